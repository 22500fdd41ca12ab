/* Finds an array's global shape, and lays its pieces on it as fragments. */
#include "core/arrays/plan/plan.h"

#include "core/base/memory.h"

#include <inttypes.h>

/* A view that is far larger than a periodic shape would break into more than memory holds. */
#define MAX_FRAGMENTS_OF_PIECE (UINT64_C(1) << 20)

typedef struct placement {
    array_plan *plan;
    const shf_problem *problem;
    const array_model *model;
    global_array *array;
} placement;

/* The elements of one axis of a piece that count, and the global index of the first. */
typedef struct axis_span {
    int64_t first;
    int64_t end;
    int64_t global;
} axis_span;

static bool fail_at_piece(const placement *job, const array_piece *piece, const char *complaint,
                          shf_error *error) {
    return fail_input(error, piece_position(job->problem, piece), "the view \"%.*s\" %s",
                      TEXT_ARG(job->model->view_names.names[piece->view]), complaint);
}

static bool check_piece(const placement *job, const array_piece *piece, shf_error *error) {
    const array_model *model = job->model;
    if (piece->origin != NULL && !model->has_shape) {
        return fail_at_piece(job, piece, "has an origin, which needs the problem's \"shape\"",
                             error);
    }
    if (piece->origin != NULL && job->array->sharded != NULL) {
        return fail_at_piece(job, piece, "has an origin, so its tensors cannot be \"sharded\"",
                             error);
    }
    if (piece->origin != NULL && piece->rank == job->array->rank &&
        piece->origin_rank != piece->rank) {
        return fail_at_piece(job, piece, "needs one part in its origin for each axis of the shape",
                             error);
    }
    if (piece->expression != 0 && piece->form != FORM_NUMBER) {
        return fail_input(error, piece_position(job->problem, piece),
                          "\"%.*s\" has the dtype %s, to which no \"expr\" or \"unpack\" applies; "
                          "to leave it unchecked, name it in \"ignore\"",
                          TEXT_ARG(piece->name), piece_type_name(piece));
    }
    if (model->floats == FLOATS_BY_BITS && piece->expression != 0) {
        return fail_at_piece(
            job, piece, "has an \"expr\" or \"unpack\", whose results have no \"bits\"", error);
    }
    if (model->floats == FLOATS_BY_BITS && job->array->allowed != NULL &&
        !tolerance_is_zero(job->array->allowed)) {
        return fail_input(error, (position){.file = job->problem->source.file},
                          "comparing floats by \"bits\" allows no tolerance, and \"%.*s\" has one; "
                          "leave out one of them",
                          TEXT_ARG(piece->name));
    }
    const array_piece *first = job->array->pieces;
    if (model->floats == FLOATS_BY_BITS && !pieces_share_type(piece, first)) {
        return fail_input(error, piece_position(job->problem, piece),
                          "comparing by \"bits\" needs one dtype, but \"%.*s\" has %s and \"%.*s\" "
                          "has %s; compare by \"value\"",
                          TEXT_ARG(model->view_names.names[first->view]), piece_type_name(first),
                          TEXT_ARG(model->view_names.names[piece->view]), piece_type_name(piece));
    }
    return true;
}

/* `free_axes` has a bit for each extent that may differ. */
static bool has_shape(const array_piece *piece, size_t rank, const int64_t *shape,
                      uint64_t free_axes) {
    for (size_t axis = 0; piece->rank == rank && axis < rank; axis++) {
        if ((free_axes >> axis & 1) == 0 && piece->joined[axis] != shape[axis]) {
            return false;
        }
    }
    return piece->rank == rank;
}

static uint64_t axis_bit(size_t axis) {
    return axis < ARRAY_MAX_RANK ? UINT64_C(1) << axis : 0;
}

/* `free_axis` is the rank if there is none. */
static const array_piece *find_misfit(const global_array *array, size_t free_axis) {
    for (size_t i = 0; i < array->piece_count; i++) {
        const array_piece *piece = &array->pieces[i];
        if (!has_shape(piece, array->rank, array->shape,
                       piece->origin == NULL ? axis_bit(free_axis) : piece->placed_axes)) {
            return piece;
        }
    }
    return NULL;
}

/* The pieces from `first` to `end` are one view's: its shards, or replicas of each other. */
static bool join_view(const placement *job, array_piece *first, array_piece *end,
                      shf_error *error) {
    const size_t axis = first->is_shard ? first->shard_axis : first->rank;
    int64_t extent = 0;
    for (array_piece *piece = first; piece < end; piece++) {
        if (!has_shape(piece, first->rank, first->shape, axis_bit(axis))) {
            job->array->misfit = piece;
            job->array->misfit_beside = first;
            return true;
        }
        piece->shard_start = extent;
        if (first->is_shard && piece->shape[axis] > ARRAY_MAX_INDEX - extent) {
            return fail_at_piece(job, piece, "ends past the limit of 2^62", error);
        }
        extent += first->is_shard ? piece->shape[axis] : 0;
    }
    if (!first->is_shard) {
        return true;
    }
    int64_t shape[ARRAY_MAX_RANK];
    memcpy(shape, first->shape, first->rank * sizeof *shape);
    shape[axis] = extent;
    const int64_t *joined = copy_indices(&job->plan->pool, shape, first->rank);
    for (array_piece *piece = first; joined != NULL && piece < end; piece++) {
        piece->joined = joined;
    }
    return arena_check(&job->plan->pool, error);
}

static bool join_views(const placement *job, shf_error *error) {
    global_array *array = job->array;
    size_t first = 0;
    for (size_t end = 1; end <= array->piece_count && array->misfit == NULL; end++) {
        if (end < array->piece_count && !piece_starts_view(array, end)) {
            continue;
        }
        if (!join_view(job, array->pieces + first, array->pieces + end, error)) {
            return false;
        }
        first = end;
    }
    return true;
}

/* For the problem's "sharded", under which each view holds one piece. */
static bool join_shards(const placement *job, shf_error *error) {
    global_array *array = job->array;
    const size_t axis = array->sharded->axis;
    array->misfit = find_misfit(array, axis);
    if (array->misfit != NULL) {
        return true;
    }
    if (axis >= array->rank) {
        return plan_fail_shard_axis(job->plan, array->sharded, array->pieces, error);
    }
    int64_t joined[ARRAY_MAX_RANK];
    memcpy(joined, array->shape, array->rank * sizeof *joined);
    joined[axis] = 0;
    for (size_t i = 0; i < array->piece_count; i++) {
        const int64_t extent = piece_starts_view(array, i) ? array->pieces[i].joined[axis] : 0;
        if (extent > ARRAY_MAX_INDEX - joined[axis]) {
            return fail_at_piece(job, &array->pieces[i], "ends past the limit of 2^62", error);
        }
        joined[axis] += extent;
    }
    if ((array->stated_axes & axis_bit(axis)) != 0 && joined[axis] != array->shape[axis]) {
        array->misfit = &array->pieces[array->piece_count - 1];
        return true;
    }
    array->shape = copy_indices(&job->plan->pool, joined, array->rank);
    return arena_check(&job->plan->pool, error);
}

static bool find_span(const placement *job, const array_piece *piece, const int64_t *origin,
                      size_t axis, axis_span *span, shf_error *error) {
    const int64_t extent = job->array->shape[axis];
    const int64_t length = piece->shape[axis];
    const int64_t low = origin[axis];
    const shf_boundary boundary = job->array->boundary[axis];
    *span = (axis_span){0, length, low};
    if (low >= 0 && length <= extent - low) {
        return true;
    }
    if (boundary == SHF_BOUNDARY_WRAP && extent > 0) {
        span->global = low % extent + (low % extent < 0 ? extent : 0);
        return true;
    }
    if (boundary == SHF_BOUNDARY_IGNORE) {
        span->first = low < 0 ? -low : 0;
        span->global = low < 0 ? 0 : low;
        span->end = low + (length - 1) < extent ? length : extent - low;
        return true;
    }
    return fail_input(
        error, piece_position(job->problem, piece),
        "the view \"%.*s\" reaches index %" PRId64 " of axis %zu, outside the "
        "shape's extent of %" PRId64 "; correct its origin, or set \"boundary\": "
        "\"wrap\", or set \"boundary\": \"ignore\" to leave what is outside unchecked",
        TEXT_ARG(job->model->view_names.names[piece->view]), low < 0 ? low : low + (length - 1),
        axis, extent);
}

/* The part of a span from its start to its end, or to the edge of the shape if that comes first. */
static int64_t run_length(axis_span span, int64_t extent) {
    int64_t to_edge = extent - span.global;
    return span.end - span.first < to_edge ? span.end - span.first : to_edge;
}

static bool add_fragment(const placement *job, const array_piece *piece, const axis_span *runs,
                         shf_error *error) {
    array_plan *plan = job->plan;
    const size_t rank = piece->rank;
    int64_t *corners = arena_allocate(&plan->pool, 3 * rank, sizeof *corners);
    if (plan->fragment_count == UINT32_MAX || corners == NULL ||
        !reserve(&plan->fragments, &plan->fragment_capacity, plan->fragment_count + 1,
                 sizeof *plan->fragments, error)) {
        return fail_memory(error);
    }
    for (size_t axis = 0; axis < rank; axis++) {
        corners[axis] = runs[axis].global;
        corners[rank + axis] = runs[axis].global + run_length(runs[axis], job->array->shape[axis]);
        corners[2 * rank + axis] = runs[axis].first;
    }
    plan->fragments[plan->fragment_count++] =
        (fragment){piece, corners, corners + rank, corners + 2 * rank};
    job->array->fragment_count++;
    return true;
}

/* Steps to the next combination of runs; false after the last. */
static bool next_runs(axis_span *runs, const axis_span *spans, const global_array *array) {
    for (size_t axis = array->rank; axis-- > 0;) {
        runs[axis].first += run_length(runs[axis], array->shape[axis]);
        runs[axis].global = 0;
        if (runs[axis].first < runs[axis].end) {
            return true;
        }
        runs[axis] = spans[axis];
    }
    return false;
}

static bool place_piece(const placement *job, const array_piece *piece, const int64_t *origin,
                        shf_error *error) {
    axis_span spans[ARRAY_MAX_RANK];
    axis_span runs[ARRAY_MAX_RANK];
    uint64_t kept = 1;
    if (piece_elements(piece) == 0) {
        return true;
    }
    for (size_t axis = 0; axis < piece->rank; axis++) {
        axis_span *span = &spans[axis];
        if (!find_span(job, piece, origin, axis, span, error)) {
            return false;
        }
        kept *= span->end > span->first ? (uint64_t)(span->end - span->first) : 0;
        runs[axis] = *span;
    }
    job->plan->ignored_elements += piece_elements(piece) - kept;
    bool more = kept > 0;
    for (uint64_t count = 0; more; count++) {
        if (count == MAX_FRAGMENTS_OF_PIECE) {
            return fail_at_piece(job, piece, "wraps into more boxes than the limit of 2^20", error);
        }
        if (!add_fragment(job, piece, runs, error)) {
            return false;
        }
        more = next_runs(runs, spans, job->array);
    }
    return true;
}

/* `corner` is where its view's array starts, unless it has an origin. */
static bool place_in_view(const placement *job, const array_piece *piece, const int64_t *corner,
                          shf_error *error) {
    int64_t origin[ARRAY_MAX_RANK];
    memcpy(origin, piece->origin != NULL ? piece->origin : corner, piece->rank * sizeof *origin);
    if (piece->is_shard) {
        if (origin[piece->shard_axis] > ARRAY_MAX_INDEX - piece->shard_start) {
            return fail_at_piece(job, piece, "ends past the limit of 2^62", error);
        }
        origin[piece->shard_axis] += piece->shard_start;
    }
    return place_piece(job, piece, origin, error);
}

bool plan_place_array(array_plan *plan, global_array *array, uint32_t *faulty, shf_error *error) {
    const array_model *model = plan->model;
    const placement job = {plan, plan->problem, model, array};
    if (array->pieces->view >= *faulty) {
        return true;
    }
    bool ok = join_views(&job, error);
    const bool is_listed = model->has_shape && model->dimensions == NULL && !array->is_attribute;
    array->rank = is_listed ? model->rank : array->pieces->rank;
    array->shape = is_listed ? model->shape : array->pieces->joined;
    array->stated_axes = is_listed ? UINT64_MAX : 0;
    array->boundary = model->boundary;
    ok = ok && (model->dimensions == NULL || array->is_attribute ||
                plan_place_by_name(plan, array, error));
    for (size_t i = 0; i < array->piece_count; i++) {
        array->has_tiles |= array->pieces[i].origin != NULL;
    }
    array->first_fragment = plan->fragment_count;
    if (ok && array->misfit == NULL && array->sharded == NULL) {
        array->misfit = find_misfit(array, array->rank);
    } else if (ok && array->misfit == NULL) {
        ok = check_piece(&job, array->pieces, error) && join_shards(&job, error);
    }
    if (!ok) {
        *faulty = array->pieces->view;
        return false;
    }
    int64_t corner[ARRAY_MAX_RANK] = {0};
    for (size_t i = 0; i < array->piece_count && array->pieces[i].view < *faulty; i++) {
        const array_piece *piece = &array->pieces[i];
        if (array->sharded != NULL && array->misfit == NULL && i > 0 &&
            piece_starts_view(array, i)) {
            corner[array->sharded->axis] += piece[-1].joined[array->sharded->axis];
        }
        if (!check_piece(&job, piece, error) ||
            (array->misfit == NULL && !place_in_view(&job, piece, corner, error))) {
            *faulty = piece->view;
            return false;
        }
    }
    return true;
}
