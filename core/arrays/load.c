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

/* A dimension that it does not name has the default. */
static bool load_named_boundary(const json_document *source, const json_node *node,
                                const json_node *shape, shf_boundary *boundary, shf_error *error) {
    const char *names[ARRAY_MAX_RANK + 1] = {0};
    arena pool = {0};
    size_t axis = 0;
    bool ok = true;
    for (const json_node *item = json_first(shape); ok && item != NULL; item = json_next(item)) {
        size_t choice = SHF_BOUNDARY_ERROR;
        names[axis] = arena_copy(&pool, json_text(json_name(item))).bytes;
        ok = json_read_choice(source, json_get(node, names[axis]), "boundary", BOUNDARY_NAMES,
                              &choice, error);
        boundary[axis++] = (shf_boundary)choice;
    }
    ok = ok && arena_check(&pool, error) &&
         json_expect_fields(source, node, names, "boundary", error);
    arena_clear(&pool);
    return ok;
}

static bool load_grid(shf_problem *problem, const json_node *root, shf_error *error) {
    const json_document *source = &problem->source;
    const json_node *node = json_get(root, "shape");
    const json_node *words = json_get(root, "boundary");
    int64_t shape[ARRAY_MAX_RANK];
    shf_boundary boundary[ARRAY_MAX_RANK];
    size_t rank = 0;
    if (node != NULL && !load_shape(source, node, true, shape, &rank, error)) {
        /* The boundary may come first, and its words can be wrong whatever the rank. */
        shf_error other;
        rank = words != NULL && json_type_of(words) == JSON_LIST ? json_count(words) : 0;
        if (rank <= ARRAY_MAX_RANK && json_type_of(node) != JSON_OBJECT &&
            !load_boundary(source, words, rank, boundary, &other)) {
            keep_first_error(error, &other, source->file);
        }
        return false;
    }
    const text *dimensions = load_dimensions(&problem->pool, node);
    const bool is_named =
        node != NULL && dimensions != NULL && words != NULL && json_type_of(words) == JSON_OBJECT;
    const bool ok = arena_check(&problem->pool, error) &&
                    (is_named ? load_named_boundary(source, words, node, boundary, error)
                              : load_boundary(source, words, rank, boundary, error)) &&
                    (node == NULL || arrays_set_shape(problem, shape, boundary, rank, error));
    arrays_edit(problem)->dimensions = dimensions;
    return ok;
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
