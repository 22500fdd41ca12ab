/* A message is bare elements: both ends list the same routes, and their members, in one order. */
#include "core/arrays/ranks/overlaps.h"

#include "core/arrays/check/schedule.h"
#include "core/base/memory.h"
#include "core/compare/gather.h"
#include "core/problem/ranks.h"

#include <stdlib.h>

typedef struct overlap_round {
    const array_plan *plan;
    const run *options;
    size_t rank;
    size_t rank_count;
    const slice_route *routes;
    size_t route_count;

    /* One of each for every rank. */
    buffer *packed;
    text *messages; /* those that go out; then what is unread of those that came */
    shf_bytes *incoming;

    box_slice *own; /* the slices that this rank checks */
    size_t own_count;
    arena pool;
} overlap_round;

/* Appends the number at `offset` within each element, in the order in which the slab is read. */
static bool pack_numbers(const run *options, const slab *part, const fragment *member,
                         size_t offset, buffer *out, shf_error *error) {
    const array_piece *piece = member->piece;
    int64_t extents[ARRAY_MAX_RANK];
    int64_t strides[ARRAY_MAX_RANK];
    operand source = {.data = piece->memory + offset,
                      .strides = strides,
                      .dtype = piece->dtype,
                      .on_device = piece->on_device,
                      .stream = piece->stream};
    for (size_t step = 0; step < part->rank; step++) {
        const size_t axis = slab_axis(part, step);
        strides[step] = piece->strides[axis];
        source.data += fragment_own_index(member, axis, part->low[axis]) * strides[step];
    }
    batch work = slab_batch(part, extents);
    work.operand_count = 1;
    work.operands = &source;
    const size_t bytes = part->places * dtype_size(piece->dtype);
    unsigned char *room = (unsigned char *)buffer_extend(out, bytes);
    if (room == NULL) {
        return fail_memory(error);
    }
    if (piece->on_device) {
        const backend *device = options->device;
        return device == NULL
                   ? fail_without_device(error)
                   : device->fetch(device->state, &work, 0, part->places, room, bytes, error);
    }
    route way;
    route_plan(&way, &work, &source);
    route_gather(&way, source.data, 0, part->places, room);
    return true;
}

static bool pack_member(const run *options, const slab *part, const fragment *member, buffer *out,
                        shf_error *error) {
    const array_piece *piece = member->piece;
    return pack_numbers(options, part, member, 0, out, error) &&
           (piece->form != FORM_COMPLEX ||
            pack_numbers(options, part, member, dtype_size(piece->dtype), out, error));
}

static bool pack_slice(overlap_round *job, const slice_route *path, shf_error *error) {
    const array_box *box = &job->plan->boxes[path->box];
    slab part;
    slab_of_slice(&part, job->plan, box, path->slice);
    for (size_t i = 0; i < box->member_count; i++) {
        const fragment *member = &job->plan->fragments[box->members[i]];
        if (member->piece->is_local && !member->piece->is_remote &&
            !pack_member(job->options, &part, member, &job->packed[path->checker], error)) {
            return false;
        }
    }
    return true;
}

static bool send_slices(overlap_round *job, shf_error *error) {
    for (size_t i = 0; i < job->route_count; i++) {
        if (job->routes[i].checker != job->rank && !pack_slice(job, &job->routes[i], error)) {
            return false;
        }
    }
    for (size_t rank = 0; rank < job->rank_count; rank++) {
        job->messages[rank] = buffer_text(&job->packed[rank]);
        job->packed[rank].length = 0;
    }
    return team_exchange(job->options->team, job->messages, job->incoming, error);
}

static bool take_slice(overlap_round *job, const slice_route *path, shf_error *error) {
    const array_box *box = &job->plan->boxes[path->box];
    const unsigned char **received =
        (const unsigned char **)arena_allocate(&job->pool, box->member_count, sizeof *received);
    if (received == NULL) {
        return fail_memory(error);
    }
    job->own[job->own_count++] = (box_slice){path->box, path->slice, received};
    if (box->member_count == 1) {
        return true;
    }
    slab part;
    slab_of_slice(&part, job->plan, box, path->slice);
    for (size_t i = 0; i < box->member_count; i++) {
        const array_piece *piece = job->plan->fragments[box->members[i]].piece;
        if (!piece->is_remote) {
            continue;
        }
        text *unread = &job->messages[piece->holder];
        const size_t bytes = part.places * element_width(piece->dtype, piece->form);
        if (unread->length < bytes) {
            return fail_damaged_message(piece->holder, error);
        }
        received[i] = (const unsigned char *)unread->bytes;
        *unread = text_after(*unread, bytes);
    }
    return true;
}

static bool take_slices(overlap_round *job, shf_error *error) {
    job->own_count = 0;
    job->own = arena_allocate(&job->pool, job->route_count, sizeof *job->own);
    bool ok = arena_check(&job->pool, error);
    for (size_t rank = 0; rank < job->rank_count; rank++) {
        job->messages[rank] = (text){job->incoming[rank].data, job->incoming[rank].length};
    }
    for (size_t i = 0; ok && i < job->route_count; i++) {
        ok = job->routes[i].checker != job->rank || take_slice(job, &job->routes[i], error);
    }
    for (size_t rank = 0; ok && rank < job->rank_count; rank++) {
        ok = job->messages[rank].length == 0 || fail_damaged_message(rank, error);
    }
    return ok;
}

static bool check_round(overlap_round *job, result *found, shf_error *error) {
    const bool ok =
        send_slices(job, error) && take_slices(job, error) &&
        schedule_slices(job->plan, job->options, job->own, job->own_count, found, error);
    team_release(job->options->team, job->incoming);
    arena_clear(&job->pool);
    return ok;
}

bool overlaps_check(const array_plan *plan, const route_list *list, const run *options,
                    result *found, shf_error *error) {
    const size_t count = options->team->transport->rank_count;
    overlap_round job = {.plan = plan,
                         .options = options,
                         .rank = options->team->transport->rank,
                         .rank_count = count,
                         .packed = allocate(count, sizeof(buffer), error),
                         .messages = allocate(count, sizeof(text), error),
                         .incoming = allocate(count, sizeof(shf_bytes), error)};
    bool ok = job.packed != NULL && job.messages != NULL && job.incoming != NULL;
    size_t next = 0;
    for (uint64_t round = 0; ok && round < list->round_count; round++) {
        job.routes = next < list->count ? &list->routes[next] : NULL;
        for (job.route_count = 0; next < list->count && list->routes[next].round == round; next++) {
            job.route_count++;
        }
        ok = check_round(&job, found, error);
    }
    for (size_t rank = 0; job.packed != NULL && rank < count; rank++) {
        buffer_clear(&job.packed[rank]);
    }
    free(job.packed);
    free(job.messages);
    free(job.incoming);
    return ok;
}
