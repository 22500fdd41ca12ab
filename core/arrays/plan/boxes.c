/*
 * The spatial index: a k-d cut of the global array along the fragments' edges, until every fragment
 * that meets a region fills it. A region sees only its own fragments, so n tiles take about
 * n log n steps. Neighbouring boxes come out together, which keeps few files in use at a time.
 * Where many tiles pile up, their edges would cut it into n^2 boxes of a few elements, so a small
 * region is kept whole, as a ragged box.
 */
#include "core/arrays/plan/plan.h"

#include "core/base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    RAGGED_PLACES = 1024,
    RAGGED_MEMBERS = 12 /* that fill the region; the halos of a grid never make so many */
};

/* A region that waits to be cut. Its fragments lie on the cutter's stack from `first` on. */
typedef struct region {
    size_t first;
    int64_t low[ARRAY_MAX_RANK];
    int64_t high[ARRAY_MAX_RANK];
} region;

typedef struct cutter {
    array_plan *plan;
    uint32_t array;
    size_t rank;
    region *regions;
    size_t region_count;
    size_t region_capacity;
    uint32_t *stack;
    size_t stack_size;
    size_t stack_capacity;
} cutter;

typedef struct cut {
    size_t axis;
    int64_t at;
    size_t edges; /* how many lie inside the region on that axis; 0 means that there is no cut */
} cut;

/* The edge nearest to the middle. */
static cut find_cut_on(const cutter *job, const region *part, size_t axis) {
    const int64_t low = part->low[axis];
    const int64_t high = part->high[axis];
    const int64_t middle = low + (high - low) / 2;
    cut found = {axis, high, 0};
    int64_t nearest = INT64_MAX;
    for (size_t i = part->first; i < job->stack_size; i++) {
        const fragment *member = &job->plan->fragments[job->stack[i]];
        const int64_t edges[] = {member->low[axis], member->high[axis]};
        for (size_t side = 0; side < 2; side++) {
            if (edges[side] > low && edges[side] < high) {
                int64_t distance = imaxabs(edges[side] - middle);
                found.at = distance < nearest ? edges[side] : found.at;
                nearest = distance < nearest ? distance : nearest;
                found.edges++;
            }
        }
    }
    return found;
}

static cut find_cut(const cutter *job, const region *part) {
    cut best = {0};
    for (size_t axis = 0; axis < job->rank; axis++) {
        cut candidate = find_cut_on(job, part, axis);
        best = candidate.edges > best.edges ? candidate : best;
    }
    return best;
}

/* Replaces the top region by its upper side, with its lower side on top of that. */
static bool split_region(cutter *job, cut where, shf_error *error) {
    const size_t first = job->regions[job->region_count - 1].first;
    const size_t end = job->stack_size;
    if (!reserve(&job->stack, &job->stack_capacity, 2 * end - first, sizeof *job->stack, error) ||
        !reserve(&job->regions, &job->region_capacity, job->region_count + 1, sizeof(region),
                 error)) {
        return false;
    }
    size_t upper_end = first;
    size_t lower_count = 0;
    for (size_t i = first; i < end; i++) {
        const uint32_t id = job->stack[i];
        const fragment *member = &job->plan->fragments[id];
        if (member->low[where.axis] < where.at) {
            job->stack[end + lower_count++] = id;
        }
        if (member->high[where.axis] > where.at) {
            job->stack[upper_end++] = id;
        }
    }
    memmove(job->stack + upper_end, job->stack + end, lower_count * sizeof *job->stack);
    job->stack_size = upper_end + lower_count;

    region *upper = &job->regions[job->region_count - 1];
    region *lower = &job->regions[job->region_count++];
    *lower = *upper;
    lower->first = upper_end;
    lower->high[where.axis] = where.at;
    upper->low[where.axis] = where.at;
    return true;
}

static bool comes_before(const int64_t *a, const int64_t *b, size_t rank) {
    size_t axis = 0;
    while (axis < rank && a[axis] == b[axis]) {
        axis++;
    }
    return axis < rank && a[axis] < b[axis];
}

static bool add_uncovered(const cutter *job, const region *part, shf_error *error) {
    global_array *array = &job->plan->arrays[job->array];
    number volume = number_decimal(1, 0);
    for (size_t axis = 0; axis < job->rank; axis++) {
        const number extent = number_decimal(part->high[axis] - part->low[axis], 0);
        number_multiply(&volume, &volume, &extent);
    }
    number_add(&array->uncovered, &array->uncovered, &volume);
    number_clear(&volume);
    bool is_first = array->first_uncovered == NULL;
    if (is_first) {
        array->first_uncovered = arena_allocate(&job->plan->pool, job->rank, sizeof(int64_t));
        if (array->first_uncovered == NULL) {
            return fail_memory(error);
        }
    }
    if (is_first || comes_before(part->low, array->first_uncovered, job->rank)) {
        memcpy(array->first_uncovered, part->low, job->rank * sizeof(int64_t));
    }
    return true;
}

static bool add_box(const cutter *job, const region *part, bool is_ragged, shf_error *error) {
    array_plan *plan = job->plan;
    const size_t count = job->stack_size - part->first;
    uint32_t *members = arena_allocate(&plan->pool, count, sizeof *members);
    if (members == NULL || !reserve(&plan->boxes, &plan->box_capacity, plan->box_count + 1,
                                    sizeof *plan->boxes, error)) {
        return fail_memory(error);
    }
    memcpy(members, job->stack + part->first, count * sizeof *members);
    plan->boxes[plan->box_count++] =
        (array_box){.array = job->array,
                    .member_count = (uint32_t)count,
                    .members = members,
                    .low = copy_indices(&plan->pool, part->low, job->rank),
                    .high = copy_indices(&plan->pool, part->high, job->rank),
                    .is_ragged = is_ragged};
    plan->arrays[job->array].has_overlap |= count > 1;
    return arena_check(&plan->pool, error);
}

static bool fills_region(const fragment *member, const region *part, size_t rank) {
    for (size_t axis = 0; axis < rank; axis++) {
        if (member->low[axis] > part->low[axis] || member->high[axis] < part->high[axis]) {
            return false;
        }
    }
    return true;
}

static bool may_be_ragged(const cutter *job, const region *part) {
    double places = 1;
    for (size_t axis = 0; axis < job->rank; axis++) {
        places *= (double)(part->high[axis] - part->low[axis]);
    }
    size_t filling = 0;
    for (size_t i = part->first; places <= RAGGED_PLACES && i < job->stack_size; i++) {
        const fragment *member = &job->plan->fragments[job->stack[i]];
        if (member->piece->on_device || (job->plan->is_shared && member->piece->stored == NULL)) {
            return false;
        }
        filling += fills_region(member, part, job->rank);
    }
    return filling >= RAGGED_MEMBERS;
}

static bool cut_top_region(cutter *job, shf_error *error) {
    const region *part = &job->regions[job->region_count - 1];
    cut where = find_cut(job, part);
    if (where.edges > 0 && !may_be_ragged(job, part)) {
        return split_region(job, where, error);
    }
    bool ok = part->first == job->stack_size ? add_uncovered(job, part, error)
                                             : add_box(job, part, where.edges > 0, error);
    job->stack_size = part->first;
    job->region_count--;
    return ok;
}

bool plan_cut_array(array_plan *plan, uint32_t array, shf_error *error) {
    const global_array *whole = &plan->arrays[array];
    region everything = {0};
    bool is_empty = false;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        everything.high[axis] = whole->shape[axis];
        is_empty |= whole->shape[axis] == 0;
    }
    if (whole->misfit != NULL || is_empty) {
        return true;
    }
    cutter job = {.plan = plan, .array = array, .rank = whole->rank};
    bool ok =
        reserve(&job.regions, &job.region_capacity, 1, sizeof everything, error) &&
        reserve(&job.stack, &job.stack_capacity, whole->fragment_count, sizeof *job.stack, error);
    if (ok) {
        job.regions[job.region_count++] = everything;
        for (; job.stack_size < whole->fragment_count; job.stack_size++) {
            job.stack[job.stack_size] = (uint32_t)(whole->first_fragment + job.stack_size);
        }
    }
    while (ok && job.region_count > 0) {
        ok = cut_top_region(&job, error);
    }
    free(job.regions);
    free(job.stack);
    return ok;
}
