/* A run's use of a device: which batches go there, and what is done with each. */
#include "hip/backend.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "hip/compile/generate.h"
#include "hip/oracle/evidence.h"
#include "hip/run/host_copy.h"
#include "hip/store/modules.h"

#include <stdlib.h>

/* Estimates, in CPU operations, of what `auto` has to repay. */
#define OPERATIONS_FOR_START (UINT64_C(1) << 31) /* opening a driver, and compiling */
#define OPERATIONS_FOR_UPLOAD 8                  /* of one 64-bit operand */
#define LARGE_BATCH_PLACES (UINT64_C(1) << 16)

/* Why a batch stayed on the CPU. Of several, the report gives the last in this order. */
typedef enum refusal {
    NOTHING_TO_TAKE,
    TOO_LITTLE_WORK,
    HOST_DATA,
    FULL_ORACLE,
    TOO_MANY_SUSPECTS,
    UNUSABLE,
    NO_REFUSAL
} refusal;

static const char *const REFUSALS[UNUSABLE] = {
    "nothing that the device takes",
    "too little work to repay starting a device",
    "too little work for each byte: the CPU reads host data faster than it can be uploaded",
    "the full oracle would repeat all of the device's work; use --oracle sample",
    "the device found so many suspects that the CPU checked every place",
};

struct device_session {
    shf_backend choice;
    backend table;
    oracle checker;
    uint64_t earlier_overhead;

    pthread_mutex_t lock; /* of the rest */
    refusal reason;
    shf_error unusable;
    evidence seen;
};

static refusal weigh_host_batch(const device_session *session, const batch *work) {
    uint64_t places = batch_places(work);
    if (work->program == NULL) {
        return places < LARGE_BATCH_PLACES ? TOO_LITTLE_WORK : HOST_DATA;
    }
    uint64_t cost = program_cost(work->program);
    if ((uint128)cost * places < OPERATIONS_FOR_START) {
        return TOO_LITTLE_WORK;
    }
    if (cost < work->operand_count * OPERATIONS_FOR_UPLOAD) {
        return HOST_DATA;
    }
    return session->checker.extent == SHF_ORACLE_FULL ? FULL_ORACLE : NO_REFUSAL;
}

/* With `auto`, a device or compiler that fails here costs only time, and is not tried again. */
static refusal try_device(device_session *session, const batch *work) {
    const oracle *checker = &session->checker;
    turn now;
    box on_host = {.work = work};
    size_t count = 1;
    if (session->reason == UNUSABLE || !turn_begin(&now, checker->devices, &on_host, &count,
                                                   checker->options->clock, &session->unusable)) {
        return UNUSABLE;
    }
    const bool loaded = load_filter_kernel(&now, work, &session->unusable) != NULL;
    turn_end(&now, loaded);
    return loaded ? NO_REFUSAL : UNUSABLE;
}

static bool session_takes(void *state, const batch *work) {
    device_session *session = state;
    if (work->program != NULL && !generate_takes(work->program)) {
        return false;
    }
    if (session->choice == SHF_BACKEND_HIP || device_operand_count(work) > 0) {
        return true;
    }
    pthread_mutex_lock(&session->lock);
    refusal reason = weigh_host_batch(session, work);
    if (reason == NO_REFUSAL) {
        reason = try_device(session, work);
    }
    if (reason != NO_REFUSAL && reason > session->reason) {
        session->reason = reason;
    }
    pthread_mutex_unlock(&session->lock);
    return reason == NO_REFUSAL;
}

/* The boxes of one turn. */
typedef struct filtered_group {
    filtered_box *boxes;
    size_t count;
    host_copy *samples; /* the oracle's, one for each */
    host_copy *copies;  /* all that must be filled: samples, and the caller's elements */
    size_t copy_count;
    arena pool;
} filtered_group;

static void want_copy(filtered_group *group, const filtered_box *each, host_copy copy) {
    copy.described = box_is_resident(each->shape) ? &each->described : NULL;
    group->copies[group->copy_count] = copy;
    group->copy_count += copy.chosen.count > 0;
}

static bool choose_elements(filtered_group *group, const filtered_box *each, shf_error *error) {
    const batch *work = each->shape->work;
    filter_answer *answer = each->answer;
    const size_t leading = smaller(work->leading_places, each->shape->places);
    const size_t count = answer->suspect_count + answer->has_widest + leading;
    if (!work->wants_elements || count == 0) {
        return true;
    }
    uint64_t *places = arena_allocate(&group->pool, count, sizeof *places);
    answer->column_bytes = host_copy_column_bytes(each->shape, count);
    if (!arena_check(&group->pool, error) ||
        !reserve(&answer->elements, &answer->element_capacity,
                 work->operand_count * answer->column_bytes, 1, error)) {
        return false;
    }
    want_copy(group, each,
              (host_copy){.shape = each->shape,
                          .chosen = {.places = places, .count = count},
                          .out = answer->elements,
                          .column_bytes = answer->column_bytes});
    for (size_t i = 0; i < answer->suspect_count; i++) {
        *places++ = answer->suspects[i];
    }
    if (answer->has_widest) {
        *places++ = answer->widest;
    }
    for (size_t i = 0; i < leading; i++) {
        *places++ = i;
    }
    return true;
}

static bool filter_group(turn *now, const oracle *checker, const box *shapes,
                         filter_answer *answers, filtered_group *group, shf_error *error) {
    group->boxes = arena_allocate(&group->pool, group->count, sizeof *group->boxes);
    group->samples = arena_allocate(&group->pool, group->count, sizeof *group->samples);
    group->copies = arena_allocate(&group->pool, 2 * group->count, sizeof *group->copies);
    if (!arena_check(&group->pool, error)) {
        return false;
    }
    uint64_t all_places = 0;
    for (size_t i = 0; i < group->count; i++) {
        filter_answer_reset(&answers[i]);
        group->boxes[i].shape = &shapes[i];
        group->boxes[i].answer = &answers[i];
        all_places += shapes[i].places;
    }
    bool ok = launch_filters(now, group->boxes, group->count, error);
    for (size_t i = 0; ok && i < group->count; i++) {
        if (!answers[i].gave_up) {
            ok = oracle_choose(checker, &shapes[i], &answers[i], all_places, &group->pool,
                               &group->samples[i], error) &&
                 choose_elements(group, &group->boxes[i], error);
            want_copy(group, &group->boxes[i], group->samples[i]);
        }
    }
    return ok && host_copies_fill(now, group->copies, group->copy_count, error);
}

static bool confirm_group(device_session *session, const filtered_group *group, shf_error *error) {
    uint64_t oracle_places = 0;
    bool gave_up = false;
    for (size_t i = 0; i < group->count; i++) {
        const filter_answer *answer = group->boxes[i].answer;
        uint64_t covered = 0;
        if (!answer->gave_up &&
            !oracle_confirm(&session->checker, &group->samples[i], answer, &covered, error)) {
            return false;
        }
        oracle_places += covered;
        gave_up |= answer->gave_up;
    }
    pthread_mutex_lock(&session->lock);
    if (gave_up && session->reason < TOO_MANY_SUSPECTS) {
        session->reason = TOO_MANY_SUSPECTS;
    }
    session->seen.oracle_places += oracle_places;
    bool ok = true;
    for (size_t i = 0; ok && i < group->count; i++) {
        ok = evidence_add(&session->seen, &group->boxes[i], error);
    }
    pthread_mutex_unlock(&session->lock);
    return ok;
}

static bool filter_boxes(device_session *session, box *shapes, size_t count, filter_answer *answers,
                         shf_error *error) {
    const oracle *checker = &session->checker;
    bool ok = true;
    for (size_t done = 0; ok && done < count;) {
        filtered_group group = {.count = count - done};
        turn now;
        ok = turn_begin(&now, checker->devices, shapes + done, &group.count,
                        checker->options->clock, error);
        if (ok) {
            ok = filter_group(&now, checker, shapes + done, answers + done, &group, error);
            turn_end(&now, ok);
        }
        ok = ok && confirm_group(session, &group, error);
        arena_clear(&group.pool);
        done += group.count;
    }
    return ok;
}

static bool derive_boxes(batch_list *list, shf_error *error) {
    list->pool.failed = false; /* an earlier check may have run out of memory here */
    box *shapes = arena_allocate(&list->pool, list->count, sizeof *shapes);
    bool ok = arena_check(&list->pool, error);
    for (size_t i = 0; ok && i < list->count; i++) {
        ok = box_init(&shapes[i], &list->works[i], &list->pool, error);
    }
    list->derived = ok ? shapes : NULL;
    return ok;
}

static bool session_filter_all(void *state, batch_list *list, filter_answer *answers,
                               shf_error *error) {
    return (list->derived != NULL || derive_boxes(list, error)) &&
           filter_boxes(state, list->derived, list->count, answers, error);
}

static bool session_filter(void *state, const batch *work, filter_answer *answer,
                           shf_error *error) {
    filter_answer_reset(answer);
    if (work->operand_count == 0 || batch_places(work) == 0) {
        return true;
    }
    arena pool = {0};
    box shape;
    const bool ok =
        box_init(&shape, work, &pool, error) && filter_boxes(state, &shape, 1, answer, error);
    arena_clear(&pool);
    return ok;
}

static bool session_fetch(void *state, const batch *work, uint64_t first, size_t count,
                          unsigned char *out, size_t column_bytes, shf_error *error) {
    const oracle *checker = &((device_session *)state)->checker;
    arena pool = {0};
    box shape;
    const host_copy copy = {&shape, {.first = first, .count = count}, out, column_bytes, NULL};
    bool ok = box_init(&shape, work, &pool, error) &&
              host_copy_fetch(checker->devices, &copy, checker->options->clock, error);
    arena_clear(&pool);
    return ok;
}

static uint64_t overhead_nanoseconds(const timings *clock) {
    return clock->nanoseconds[STAGE_KERNEL_BUILD] + clock->nanoseconds[STAGE_UPLOAD];
}

/* A kind times all of its filtering as one stage, with these two inside it. */
static void separate_overhead(const device_session *session) {
    timings *clock = session->checker.options->clock;
    uint64_t overhead = overhead_nanoseconds(clock) - session->earlier_overhead;
    uint64_t filtering = clock->nanoseconds[STAGE_FILTER];
    clock->nanoseconds[STAGE_FILTER] = filtering > overhead ? filtering - overhead : 0;
}

static bool insist_on_device(device_pool *devices, shf_error *error) {
    shf_error cause;
    if (device_pool_prepare(devices, &cause)) {
        return true;
    }
    error_set_failure(error, "the hip back end is not usable: %s; use --backend auto or cpu",
                      cause.message);
    error->status = cause.status;
    return false;
}

bool device_session_begin(device_pool *devices, shf_backend choice, shf_oracle extent, run *options,
                          device_session **session, shf_error *error) {
    *session = NULL;
    if (choice == SHF_BACKEND_HIP && !insist_on_device(devices, error)) {
        return false;
    }
    device_session *fresh = allocate(1, sizeof *fresh, error);
    if (fresh == NULL) {
        return false;
    }
    fresh->choice = choice;
    fresh->table = (backend){.takes = session_takes,
                             .filter = session_filter,
                             .filter_all = session_filter_all,
                             .fetch = session_fetch,
                             .state = fresh};
    /* Each check of a simulation's time steps samples other places. */
    fresh->checker = (oracle){.extent = extent,
                              .seed = atomic_fetch_add(&devices->sessions, 1),
                              .devices = devices,
                              .options = options};
    fresh->earlier_overhead = overhead_nanoseconds(options->clock);
    pthread_mutex_init(&fresh->lock, NULL);
    options->device = choice == SHF_BACKEND_CPU ? NULL : &fresh->table;
    options->device_forced = choice == SHF_BACKEND_HIP;
    *session = fresh;
    return true;
}

static const char *fallback_reason(const device_session *session, const run *options) {
    if (session->choice == SHF_BACKEND_CPU) {
        return NULL;
    }
    if (session->reason == UNUSABLE) {
        return session->unusable.message;
    }
    return options->fallback_reason != NULL ? options->fallback_reason : REFUSALS[session->reason];
}

void device_session_describe(const device_session *session, const run *options, const result *found,
                             arena *pool, datum *record) {
    if (session->seen.overlaps == 0) {
        evidence_describe_cpu(fallback_reason(session, options), pool, record);
    } else {
        evidence_describe(&session->seen, &session->checker, found->checked_overlaps, pool, record);
    }
}

void device_session_end(device_session *session) {
    if (session != NULL) {
        separate_overhead(session);
        evidence_clear(&session->seen);
        pthread_mutex_destroy(&session->lock);
        free(session);
    }
}
