#include "core/arrays/load.h"

#include "core/formats/json_fields.h"

static bool load_boundary(const json_document *source, const json_node *node, size_t rank,
                          shf_boundary *boundary, shf_error *error) {
    bool is_list = node != NULL && json_type_of(node) == JSON_LIST;
    if (is_list && json_count(node) != rank) {
        return fail_input(error, json_position(source, node),
                          "boundary must be one word, or one for each of the %zu axes of \"shape\"",
                          rank);
    }
    const json_node *word = is_list ? json_first(node) : node;
    size_t choice = SHF_BOUNDARY_ERROR;
    if (!is_list && !json_read_choice(source, word, "boundary", BOUNDARY_NAMES, &choice, error)) {
        return false;
    }
    for (size_t axis = 0; axis < rank; axis++) {
        if (is_list) {
            if (!json_read_choice(source, word, "boundary", BOUNDARY_NAMES, &choice, error)) {
                return false;
            }
            word = json_next(word);
        }
        boundary[axis] = (shf_boundary)choice;
    }
    return true;
}

static bool load_grid(shf_problem *problem, const json_node *root, shf_error *error) {
    const json_document *source = &problem->source;
    const json_node *node = json_get(root, "shape");
    const json_node *words = json_get(root, "boundary");
    int64_t shape[ARRAY_MAX_RANK];
    shf_boundary boundary[ARRAY_MAX_RANK];
    size_t rank = 0;
    if (node != NULL && !load_shape(source, node, shape, &rank, error)) {
        /* The boundary may come first, and its words can be wrong whatever the rank. */
        shf_error other;
        rank = words != NULL && json_type_of(words) == JSON_LIST ? json_count(words) : 0;
        if (rank <= ARRAY_MAX_RANK && !load_boundary(source, words, rank, boundary, &other)) {
            keep_first_error(error, &other, source->file);
        }
        return false;
    }
    return load_boundary(source, words, rank, boundary, error) &&
           (node == NULL || arrays_set_shape(problem, shape, boundary, rank, error));
}

static bool load_views(shf_problem *problem, const json_node *views, shf_error *error) {
    const json_document *source = &problem->source;
    if (views == NULL) {
        return true;
    }
    if (!json_expect(source, views, JSON_LIST, "views", error)) {
        return false;
    }
    if (json_count(views) == 0) {
        return fail_input(error, json_position(source, views), "there are no views to compare");
    }
    for (const json_node *view = json_first(views); view != NULL; view = json_next(view)) {
        if (!load_view(problem, view, error)) {
            return false;
        }
    }
    return true;
}

bool arrays_load(shf_problem *problem, const json_node *root, shf_error *error) {
    const json_document *source = &problem->source;
    array_model *model = problem->body;
    size_t floats = 0;
    load_errors errors = {.file = source->file};
    shf_error *own = &errors.latest;
    const json_node *views = NULL;
    load_step(&errors, load_grid(problem, root, own));
    load_step(&errors,
              json_read_bool(source, json_get(root, "partial"), "partial", &model->partial, own));
    load_step(&errors, json_read_choice(source, json_get(root, "floats"), "floats", FLOATS_NAMES,
                                        &floats, own));
    load_step(&errors, load_nodata(source, json_get(root, "nodata"), &model->nodata, own));
    load_rules(problem, root, &errors);
    load_step(&errors, load_views(problem, json_get(root, "views"), own));
    model->floats = (float_rule)floats;
    model->has_compare = json_get(root, "compare") != NULL;
    /* That a field is missing shows only at the end. */
    return load_succeeded(&errors, error) && problem_require_views(problem, &views, error);
}
