#include "core/arrays/check/expr_error.h"

#include "core/arrays/check/expr_filter.h"
#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    SLICE_PLACES = 1 << 20
};

typedef struct element_address {
    uint32_t view;
    uint32_t file;
    uint64_t offset; /* in that file, or in the view's data */
} element_address;

/* A fragment of a view with an expression. */
typedef struct mapped_fragment {
    element_address start;
    uint32_t array;
    uint32_t fragment;
} mapped_fragment;

typedef struct search {
    const array_plan *plan;
    slab_reader reader;
    element_address first; /* of the failures so far */
    shf_error *failure;
} search;

static element_address address_of(const array_piece *piece, const int64_t *index) {
    element_address address = {piece->view, piece->file,
                               piece->stored == NULL ? 0 : piece->stored->offset};
    for (size_t axis = 0; axis < piece->rank; axis++) {
        address.offset += (uint64_t)(index[axis] * piece->strides[axis]);
    }
    return address;
}

static int compare_addresses(element_address a, element_address b) {
    if (a.view != b.view) {
        return compare_unsigned(a.view, b.view);
    }
    return a.file != b.file ? compare_unsigned(a.file, b.file)
                            : compare_unsigned(a.offset, b.offset);
}

static int compare_mapped_fragments(const void *a, const void *b) {
    return compare_addresses(((const mapped_fragment *)a)->start,
                             ((const mapped_fragment *)b)->start);
}

static size_t list_mapped_fragments(const array_plan *plan, mapped_fragment *list) {
    size_t count = 0;
    for (uint32_t array = 0; array < plan->array_count; array++) {
        for (size_t i = 0; i < plan->arrays[array].fragment_count; i++) {
            const uint32_t index = (uint32_t)(plan->arrays[array].first_fragment + i);
            const fragment *part = &plan->fragments[index];
            if (part->piece->expression != 0 && !part->piece->is_remote) {
                list[count++] =
                    (mapped_fragment){address_of(part->piece, part->start), array, index};
            }
        }
    }
    qsort(list, count, sizeof *list, compare_mapped_fragments);
    return count;
}

/* The first place of the block at which the expression fails, or the block's count. */
static size_t search_block(slab_reader *reader, shf_error *failure) {
    const place_set *unsure = &reader->filter.unsure;
    double widest = 0;
    gap_estimates unused;
    expr_filter_block(reader, &widest, &unused);
    size_t at = place_set_next(unsure, 0, reader->count);
    while (at < reader->count && reader_claims(reader, at, failure)) {
        at = place_set_next(unsure, at + 1, reader->count);
    }
    return at;
}

static void note_failure(search *job, size_t at, const shf_error *failure) {
    int64_t index[ARRAY_MAX_RANK];
    reader_own_index(&job->reader, 0, at, index);
    const element_address address = address_of(job->reader.columns[0].member->piece, index);
    if (compare_addresses(address, job->first) < 0) {
        job->first = address;
        *job->failure = *failure;
    }
}

static bool search_slab(search *job, const array_box *box, shf_error *error) {
    slab_reader *reader = &job->reader;
    if (!reader_open(reader, box, error)) {
        return false;
    }
    for (uint64_t first = 0; first < reader->part.places; first += reader->count) {
        if (!reader_load(reader, first, error)) {
            return false;
        }
        shf_error failure;
        const size_t at = search_block(reader, &failure);
        if (at < reader->count && failure.status != SHF_BAD_INPUT) {
            *error = failure;
            return false;
        }
        if (at < reader->count) {
            note_failure(job, at, &failure);
            break;
        }
    }
    return true;
}

/* A box of one member is read in the order of its file. */
static bool search_fragment(search *job, const mapped_fragment *next, shf_error *error) {
    const fragment *part = &job->plan->fragments[next->fragment];
    const array_box box = fragment_box(job->plan, &job->plan->arrays[next->array], &next->fragment);
    slab whole;
    slab_grid grid;
    slab_of_box(&whole, job->plan, &box);
    const uint64_t slices = slab_grid_plan(&grid, &whole, SLICE_PLACES, part);
    for (uint64_t slice = 0; slice < slices; slice++) {
        job->reader.part = whole;
        slab_narrow_to_slice(&job->reader.part, &grid, slice);
        if (!search_slab(job, &box, error)) {
            return false;
        }
    }
    return true;
}

void find_first_expr_error(const array_plan *plan, const run *options, shf_error *error) {
    search job = {.plan = plan, .first = {.view = UINT32_MAX}, .failure = error};
    mapped_fragment *list = allocate(plan->fragment_count, sizeof *list, error);
    bool ok = list != NULL && reader_init(&job.reader, plan, options, 1, error);
    const size_t count = ok ? list_mapped_fragments(plan, list) : 0;
    /* The fragments of a view that wraps interleave in its file, so a later one may fail first. */
    for (size_t i = 0; ok && i < count && compare_addresses(list[i].start, job.first) < 0; i++) {
        ok = search_fragment(&job, &list[i], error);
    }
    reader_clear(&job.reader);
    free(list);
}
