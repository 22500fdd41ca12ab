/* Placement by dimension name. Each array takes from the shape and the origins what it has. */
#include "core/arrays/plan/plan.h"

#include "core/base/suggest.h"

#define NOT_NAMED SIZE_MAX

static size_t find_name(const text *names, size_t count, text name) {
    for (size_t i = 0; names != NULL && name.length > 0 && i < count; i++) {
        if (text_equal(names[i], name)) {
            return i;
        }
    }
    return NOT_NAMED;
}

static size_t find_in_shape(const array_model *model, const array_piece *piece, size_t axis) {
    return find_name(model->dimensions, model->rank, piece_dimension(piece, axis));
}

/* Offers every name that it meets to `search`. */
static bool has_dimension(const array_listing *listing, text name, suggestion *search) {
    for (const stored_array *array = listing->arrays; array < listing->arrays + listing->count;
         array++) {
        if (find_name(array->dimensions, array->rank, name) != NOT_NAMED) {
            return true;
        }
        for (size_t axis = 0; array->dimensions != NULL && axis < array->rank; axis++) {
            if (array->dimensions[axis].length > 0) {
                suggestion_offer(search, array->dimensions[axis]);
            }
        }
    }
    return false;
}

static bool check_origin(const array_plan *plan, const array_view *view, shf_error *error) {
    const array_model *model = plan->model;
    const json_document *source = &plan->problem->source;
    if (view->origin == NULL || !model->has_shape) {
        return true;
    }
    if ((view->origin_dimensions == NULL) != (model->dimensions == NULL)) {
        return fail_input(error, view->node == NULL ? NOWHERE : json_position(source, view->node),
                          "an origin and the problem's \"shape\" must both be lists, or both name "
                          "their dimensions");
    }
    for (size_t i = 0; view->origin_dimensions != NULL && i < view->origin_rank; i++) {
        const text name = view->origin_dimensions[i];
        if (find_name(model->dimensions, model->rank, name) == NOT_NAMED) {
            return fail_input(error, json_position(source, json_get(view->node, "origin")),
                              "the origin names \"%.*s\", which the problem's \"shape\" does not; "
                              "give its extent there",
                              TEXT_ARG(name));
        }
    }
    return true;
}

/* Otherwise its arrays would all be taken for whole, and the origin would mean nothing. */
static bool check_file(const array_plan *plan, size_t file, shf_error *error) {
    const array_file *stated = &plan->model->files[file];
    const array_view *view = &plan->model->views[stated->view];
    bool is_placed = view->origin_dimensions == NULL || view->origin_rank == 0;
    for (size_t i = 0; !is_placed && i < view->origin_rank; i++) {
        suggestion unused = suggestion_for(view->origin_dimensions[i]);
        is_placed =
            has_dimension(&plan->headers[file].listing, view->origin_dimensions[i], &unused);
    }
    return is_placed ||
           fail_input(error, (position){.file = plan->problem->inputs[stated->input].shown},
                      "it has none of the dimensions that its view's origin names; for a file with "
                      "no names, give the shape and the origin as lists");
}

bool plan_check_dimensions(const array_plan *plan, shf_error *error) {
    const array_model *model = plan->model;
    for (size_t view = 0; view < model->view_names.count; view++) {
        if (!check_origin(plan, &model->views[view], error)) {
            return false;
        }
    }
    for (size_t i = 0; model->dimensions != NULL && i < model->rank; i++) {
        const json_document *source = &plan->problem->source;
        suggestion search = suggestion_for(model->dimensions[i]);
        size_t file = 0;
        while (file < model->file_count &&
               !has_dimension(&plan->headers[file].listing, model->dimensions[i], &search)) {
            file++;
        }
        if (file == model->file_count) {
            return fail_unknown(error, json_position(source, json_get(source->nodes, "shape")),
                                "dimension", &search);
        }
    }
    bool ok = true;
    for (size_t file = 0; ok && model->dimensions != NULL && file < model->file_count; file++) {
        ok = check_file(plan, file, error);
    }
    return ok;
}

/* The first piece with a dimension of the shape; NULL if there is none. */
static const array_piece *find_named_piece(const array_model *model, const global_array *array) {
    for (const array_piece *piece = array->pieces; piece < array->pieces + array->piece_count;
         piece++) {
        for (size_t axis = 0; axis < piece->rank; axis++) {
            if (find_in_shape(model, piece, axis) != NOT_NAMED) {
                return piece;
            }
        }
    }
    return NULL;
}

static bool find_origin(array_plan *plan, const array_piece *named, array_piece *piece,
                        shf_error *error) {
    const array_model *model = plan->model;
    const array_view *view = &model->views[piece->view];
    int64_t origin[ARRAY_MAX_RANK] = {0};
    piece->placed_axes = 0;
    for (size_t axis = 0; named != NULL && piece->rank == named->rank && axis < piece->rank;
         axis++) {
        const text name = piece_dimension(piece, axis);
        const size_t in_shape = find_in_shape(model, piece, axis);
        const size_t in_origin = find_name(view->origin_dimensions, view->origin_rank, name);
        if (in_shape != NOT_NAMED && in_shape != find_in_shape(model, named, axis)) {
            return fail_input(
                error, piece_position(plan->problem, piece),
                "axis %zu of \"%.*s\" is \"%.*s\" in %s, but \"%.*s\" in %s; if the "
                "order differs, set \"transpose\" on the view",
                axis, TEXT_ARG(piece->name), TEXT_ARG(name), piece_file(plan->problem, piece),
                TEXT_ARG(piece_dimension(named, axis)), piece_file(plan->problem, named));
        }
        if (in_origin != NOT_NAMED) {
            origin[axis] = view->origin[in_origin];
            piece->placed_axes |= UINT64_C(1) << axis;
        }
    }
    piece->origin = piece->placed_axes == 0 ? NULL : copy_indices(&plan->pool, origin, piece->rank);
    piece->origin_rank = piece->rank;
    return arena_check(&plan->pool, error);
}

bool plan_place_by_name(array_plan *plan, global_array *array, shf_error *error) {
    const array_model *model = plan->model;
    const array_piece *named = find_named_piece(model, array);
    if (named != NULL) {
        int64_t *shape = arena_allocate(&plan->pool, named->rank, sizeof *shape);
        shf_boundary *boundary = arena_allocate(&plan->pool, named->rank, sizeof *boundary);
        if (!arena_check(&plan->pool, error)) {
            return false;
        }
        for (size_t axis = 0; axis < named->rank; axis++) {
            const size_t stated = find_in_shape(model, named, axis);
            shape[axis] = stated == NOT_NAMED ? named->joined[axis] : model->shape[stated];
            boundary[axis] = stated == NOT_NAMED ? SHF_BOUNDARY_ERROR : model->boundary[stated];
            array->stated_axes |= (uint64_t)(stated != NOT_NAMED) << axis;
        }
        array->rank = named->rank;
        array->shape = shape;
        array->boundary = boundary;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < array->piece_count; i++) {
        ok = find_origin(plan, named, &array->pieces[i], error);
    }
    return ok;
}
