/* One item of "views": inline data, a file, a pattern that gives several views, or a set of files.
 */
#include "core/arrays/load.h"

#include "core/arrays/file_pattern.h"
#include "core/arrays/file_set.h"
#include "core/base/memory.h"
#include "core/expr/evaluate.h"
#include "core/formats/json_fields.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const VIEW_FIELDS[] = {"name",   "file",      "files",  "data",    "dtype",
                                          "shape",  "origin",    "expr",   "partial", "sharded",
                                          "rename", "transpose", "unpack", NULL};

typedef struct view_loader {
    shf_problem *problem;
    const json_document *source;
    array_view view;
    text name; /* its bytes are NULL if it has none */
    text path; /* as it is written */
    file_pattern pattern;
    input_list files;   /* for "file" */
    match_list matches; /* for "files" */
    shf_array array;    /* its dtype, and any inline data */
    size_t rank;        /* of the shape that it states */
    int64_t shape[ARRAY_MAX_RANK];

    const json_node *origin_node;
    int64_t origin[ARRAY_MAX_RANK];
    program *origin_programs[ARRAY_MAX_RANK]; /* NULL for a part that is a plain number */
    evaluator *origin_runners[ARRAY_MAX_RANK];
    number inputs[PATTERN_MAX_NAMES];
    number output;
} view_loader;

const text *load_dimensions(arena *pool, const json_node *node) {
    if (node == NULL || json_type_of(node) != JSON_OBJECT) {
        return NULL;
    }
    text *names = arena_allocate(pool, json_count(node) + 1, sizeof *names);
    text *next = names;
    for (const json_node *item = json_first(node); names != NULL && item != NULL;
         item = json_next(item)) {
        *next++ = arena_copy(pool, json_text(json_name(item)));
    }
    return names;
}

bool load_shape(const json_document *source, const json_node *node, bool by_name, int64_t *shape,
                size_t *rank, shf_error *error) {
    if (!(by_name && json_type_of(node) == JSON_OBJECT) &&
        !json_expect(source, node, JSON_LIST, "shape", error)) {
        return false;
    }
    if (json_count(node) > ARRAY_MAX_RANK) {
        return fail_input(error, json_position(source, node),
                          "the rank of the shape passes the limit of %d", ARRAY_MAX_RANK);
    }
    *rank = 0;
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        if (!json_read_integer(source, item, "an extent", 0, ARRAY_MAX_INDEX, &shape[(*rank)++],
                               error)) {
            return false;
        }
    }
    return true;
}

static bool compile(view_loader *loader, const json_node *node, const char *const *names,
                    program **out, shf_error *error) {
    const expr_scope scope = {.use = PROGRAM_MAP,
                              .resolve = resolve_listed,
                              .state = names,
                              .settings = &loader->problem->settings};
    const uint64_t started = clock_nanoseconds();
    const text written = json_text(node);
    if (!program_compile(out, &written, 1, &scope, NULL, error)) {
        return json_locate_error(loader->source, node, error);
    }
    timings_record(&loader->problem->clock, STAGE_COMPILE, started, program_node_count(*out));
    return true;
}

static bool load_expression(view_loader *loader, const json_node *node, shf_error *error) {
    static const char *const NAMES[] = {"x", NULL};
    array_model *model = loader->problem->body;
    if (node == NULL) {
        return true;
    }
    if (!json_expect(loader->source, node, JSON_STRING, "expr", error) ||
        !reserve(&model->expressions, &model->expression_capacity, model->expression_count + 1,
                 sizeof(program *), error)) {
        return false;
    }
    program **made = &model->expressions[model->expression_count++];
    *made = NULL;
    loader->view.expression = model->expression_count;
    return compile(loader, node, NAMES, made, error);
}

static bool load_origin(view_loader *loader, shf_error *error) {
    const json_node *node = loader->origin_node;
    if (node == NULL) {
        return true;
    }
    /* Only files name their dimensions. */
    if (json_get(loader->view.node, "data") == NULL) {
        loader->view.origin_dimensions = load_dimensions(&loader->problem->pool, node);
    }
    if (!arena_check(&loader->problem->pool, error) ||
        (loader->view.origin_dimensions == NULL &&
         !json_expect(loader->source, node, JSON_LIST, "origin", error))) {
        return false;
    }
    if (json_count(node) > ARRAY_MAX_RANK) {
        return fail_input(error, json_position(loader->source, node),
                          "the rank of the origin passes the limit of %d", ARRAY_MAX_RANK);
    }
    loader->view.origin = loader->origin;
    bool ok = true;
    for (const json_node *part = json_first(node); ok && part != NULL; part = json_next(part)) {
        size_t axis = loader->view.origin_rank++;
        if (json_type_of(part) == JSON_STRING && loader->pattern.name_count > 0) {
            ok = compile(loader, part, loader->pattern.names, &loader->origin_programs[axis],
                         error) &&
                 evaluator_create(&loader->origin_runners[axis], loader->origin_programs[axis],
                                  ISA_PORTABLE, error);
        } else {
            ok = json_read_integer(loader->source, part, "an origin", -ARRAY_MAX_INDEX,
                                   ARRAY_MAX_INDEX, &loader->origin[axis], error);
        }
    }
    return ok;
}

/* File names may pad a number with zeros, which a number in a problem may not have. */
static bool read_numeral(number *out, text numeral, shf_error *error) {
    bool negative = numeral.bytes[0] == '-';
    text digits = text_after(numeral, negative ? 1 : 0);
    while (digits.length > 1 && digits.bytes[0] == '0') {
        digits = text_after(digits, 1);
    }
    if (!number_parse(out, digits, error)) {
        return false;
    }
    if (negative) {
        number_negate(out, out);
    }
    return true;
}

static bool evaluate_origin(view_loader *loader, const char *path, shf_error *error) {
    text numerals[PATTERN_MAX_NAMES];
    bool ok = file_pattern_matches(&loader->pattern, text_of(path), numerals);
    for (size_t k = 0; ok && k < loader->pattern.name_count; k++) {
        ok = read_numeral(&loader->inputs[k], numerals[k], error);
    }
    for (size_t axis = 0; ok && axis < loader->view.origin_rank; axis++) {
        evaluator *runner = loader->origin_runners[axis];
        if (runner != NULL) {
            ok = evaluate_map(runner, loader->inputs, &loader->output, NULL, error) &&
                 (number_get_int64(&loader->output, &loader->origin[axis]) ||
                  fail_input(error, NOWHERE, "it is not an integer within the limit of 2^62"));
        }
    }
    if (!ok && error->status == SHF_BAD_INPUT) {
        return fail_input(error, json_position(loader->source, loader->origin_node),
                          "the origin of %s: %s", path, error->message);
    }
    return ok;
}

static bool add_file_view(view_loader *loader, size_t which, shf_error *error) {
    const input_list *files = &loader->files;
    const char *path = loader->problem->inputs[files->items[which]].shown;
    if (loader->view.origin != NULL && loader->pattern.name_count > 0 &&
        !evaluate_origin(loader, path, error)) {
        return false;
    }
    return arrays_add_file(loader->problem, loader->name, loader->view, files, which, error) ||
           json_locate_error(loader->source, loader->view.node, error);
}

static bool accepts_path(const void *pattern, text path) {
    text numerals[PATTERN_MAX_NAMES];
    return file_pattern_matches(pattern, path, numerals);
}

static bool find_files(view_loader *loader, input_list *found, shf_error *error) {
    const file_pattern *pattern = &loader->pattern;
    if (pattern->name_count == 0) {
        return problem_add_inputs(loader->problem, loader->path, NOWHERE, found, error);
    }
    return refuse_descending_glob(pattern->written, NOWHERE, error) &&
           problem_add_some_inputs(loader->problem, pattern->glob, NOWHERE, accepts_path, pattern,
                                   found, error) &&
           (found->count > 0 || file_pattern_fail(pattern, error));
}

static bool load_dtype(view_loader *loader, const json_node *node, shf_error *error) {
    size_t choice = 0;
    bool ok = json_read_choice(loader->source, node, "dtype", DTYPE_NAMES, &choice, error);
    loader->array.dtype = (shf_dtype)choice;
    return ok;
}

static bool load_raw_layout(view_loader *loader, shf_error *error) {
    const json_node *node = loader->view.node;
    const json_node *required = NULL;
    arena *pool = &loader->problem->pool;
    if (json_get(node, "dtype") == NULL && json_get(node, "shape") == NULL) {
        return true;
    }
    stored_array *raw = arena_allocate(pool, 1, sizeof *raw);
    const int64_t *shape = copy_indices(pool, loader->shape, loader->rank);
    if (!arena_check(pool, error) ||
        !json_require(loader->source, node, "dtype", &required, error) ||
        !json_require(loader->source, node, "shape", &required, error)) {
        return false;
    }
    *raw = (stored_array){.name = text_of(""), .rank = loader->rank, .shape = shape};
    stored_set_type(raw, loader->array.dtype);
    loader->view.format = &RAW_FORMAT;
    loader->view.raw = raw;
    return dense_length(element_width(raw->dtype, raw->form), raw->rank, shape, &raw->length) ||
           fail_input(error, json_position(loader->source, json_get(node, "shape")),
                      "this shape passes the limit of 2^62 bytes");
}

/* Whatever has that very name wins over the pattern. */
static bool read_pattern(view_loader *loader, buffer *path, shf_error *error) {
    shf_problem *problem = loader->problem;
    arena *pool = &problem->pool;
    if (!problem_expand_path(problem, loader->path, false, NOWHERE, path, error)) {
        return false;
    }
    const text plain = arena_copy(pool, buffer_text(path));
    const char *folder = text_starts_with(plain, "/") ? "" : problem->folder;
    if (access(arena_format(pool, "%s%s", folder, plain.bytes).bytes, F_OK) == 0) {
        loader->pattern = (file_pattern){.written = plain};
        return arena_check(pool, error);
    }
    path->length = 0;
    return problem_expand_path(problem, loader->path, true, NOWHERE, path, error) &&
           file_pattern_read(&loader->pattern, arena_copy(pool, buffer_text(path)), pool, error);
}

static bool load_pattern(view_loader *loader, const json_node *file, const char *field,
                         shf_error *error) {
    if (!json_read_text(loader->source, file, field, &loader->path, error)) {
        return false;
    }
    buffer path = {0};
    bool ok = read_pattern(loader, &path, error);
    buffer_clear(&path);
    return ok || json_locate_error(loader->source, file, error);
}

static bool add_set_view(view_loader *loader, const set_match *members, size_t count,
                         shf_error *error) {
    shf_problem *problem = loader->problem;
    text name = loader->name.bytes == NULL ? members->set : loader->name;
    if (loader->name.bytes != NULL && count < loader->matches.count) {
        name = arena_format(&problem->pool, "%.*s:%s", TEXT_ARG(name), members->set.bytes);
    }
    if (loader->view.origin != NULL && loader->pattern.name_count > 0 &&
        !evaluate_origin(loader, members->path.bytes, error)) {
        return false;
    }
    file_set set = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = file_set_add(&set, problem, members[i].path,
                          file_pattern_folder(&loader->pattern, members[i].path), error) ||
             json_locate_error(loader->source, loader->view.node, error);
    }
    ok = ok &&
         (arrays_add_view(problem, name, loader->view, error) ||
          json_locate_error(loader->source, loader->view.node, error)) &&
         file_set_give(&set, problem, error);
    file_set_clear(&set);
    return ok;
}

static bool add_set_views(view_loader *loader, shf_error *error) {
    const set_match *members = loader->matches.items;
    bool ok = load_raw_layout(loader, error);
    for (size_t first = 0, end = 0; ok && first < loader->matches.count; first = end) {
        while (end < loader->matches.count && text_equal(members[end].set, members[first].set)) {
            end++;
        }
        ok = add_set_view(loader, members + first, end - first, error);
    }
    return ok;
}

static bool add_file_views(view_loader *loader, shf_error *error) {
    bool ok = load_raw_layout(loader, error);
    for (size_t i = 0; ok && i < loader->files.count; i++) {
        ok = add_file_view(loader, i, error);
    }
    return ok;
}

static bool check_stated_shape(const view_loader *loader, shf_error *error) {
    const json_node *node = json_get(loader->view.node, "shape");
    const shf_array *array = &loader->array;
    return node == NULL ||
           (loader->rank == array->rank &&
            memcmp(loader->shape, array->shape, array->rank * sizeof *array->shape) == 0) ||
           fail_input(error, json_position(loader->source, node),
                      "this shape differs from that of the data's nested lists; leave it out");
}

static bool add_data_view(view_loader *loader, shf_error *error) {
    array_model *model = loader->problem->body;
    const json_node *node = loader->view.node;
    const json_node *required = NULL;
    if (loader->name.bytes == NULL) {
        return fail_input(error, json_position(loader->source, node),
                          "a view with inline data needs a \"name\"");
    }
    uint32_t view = (uint32_t)model->view_names.count;
    if (!json_require(loader->source, node, "dtype", &required, error) ||
        !check_stated_shape(loader, error)) {
        return false;
    }
    if (!arrays_add_view(loader->problem, loader->name, loader->view, error) ||
        !arrays_add_memory(loader->problem, view, &loader->array, error)) {
        return json_locate_error(loader->source, node, error);
    }
    /* Unlike a descriptor's, this origin may have another rank than the data. */
    array_piece *piece = &model->pieces[model->piece_count - 1];
    piece->origin = model->views[view].origin;
    piece->origin_rank = model->views[view].origin_rank;
    return true;
}

/* An origin's names come from the pattern, and data's meaning from the dtype. */
static bool read_fields(view_loader *loader, const json_node *node, shf_error *error) {
    const json_document *source = loader->source;
    const bool is_set = json_get(node, "files") != NULL;
    const char *field = is_set ? "files" : "file";
    const json_node *file = json_get(node, field);
    const json_node *data = json_get(node, "data");
    const json_node *dtype = json_get(node, "dtype");
    const json_node *shape = json_get(node, "shape");
    load_errors errors = {.file = source->file};
    shf_error *own = &errors.latest;
    load_step(&errors, json_read_text(source, json_get(node, "name"), "name", &loader->name, own));
    load_step(&errors, json_read_bool(source, json_get(node, "partial"), "partial",
                                      &loader->view.partial, own));
    load_step(&errors, json_read_bool(source, json_get(node, "unpack"), "unpack",
                                      &loader->view.unpacks, own));
    loader->view.rules = load_view_rules(loader->problem, node, &errors);
    load_step(&errors, load_expression(loader, json_get(node, "expr"), own));
    load_step(&errors,
              shape == NULL || load_shape(source, shape, false, loader->shape, &loader->rank, own));
    load_step(&errors, load_dtype(loader, dtype, own) &&
                           (data == NULL || dtype == NULL ||
                            load_inline_data(loader->problem, data, &loader->array, own)));
    const bool has_pattern = file == NULL || load_pattern(loader, file, field, own);
    load_step(&errors, has_pattern);
    if (has_pattern) {
        load_step(&errors, file == NULL ||
                               (is_set ? file_set_find(loader->problem, &loader->pattern,
                                                       &loader->matches, own)
                                       : find_files(loader, &loader->files, own)) ||
                               json_locate_error(source, file, own));
        load_step(&errors, load_origin(loader, own));
    }
    return load_succeeded(&errors, error);
}

/* In a problem that is built by calls, shf_arrays_add_buffer fills it later. */
static bool add_view_for_buffers(view_loader *loader, shf_error *error) {
    const json_node *node = loader->view.node;
    if (loader->name.bytes == NULL || json_get(node, "dtype") != NULL ||
        json_get(node, "shape") != NULL || json_get(node, "origin") != NULL) {
        return fail_input(error, NOWHERE,
                          "a view with neither \"file\" nor \"data\" needs a \"name\", and takes "
                          "its dtype, shape and origin from the buffers that are added to it");
    }
    return arrays_add_view(loader->problem, loader->name, loader->view, error);
}

static bool load_fields(view_loader *loader, const json_node *node, shf_error *error) {
    if (!json_expect_fields(loader->source, node, VIEW_FIELDS, "a view", error)) {
        return false;
    }
    const bool has_file = json_get(node, "file") != NULL;
    const bool has_data = json_get(node, "data") != NULL;
    const bool has_files = json_get(node, "files") != NULL;
    if (!has_file && !has_files && !has_data && loader->source->file == NULL) {
        return read_fields(loader, node, error) && add_view_for_buffers(loader, error);
    }
    if (has_file + has_files + has_data != 1) {
        return fail_input(
            error, json_position(loader->source, node),
            "a view needs either \"file\" or \"data\", or \"files\" for several that are one view");
    }
    loader->origin_node = json_get(node, "origin");
    if (has_files) {
        return read_fields(loader, node, error) && add_set_views(loader, error);
    }
    return read_fields(loader, node, error) &&
           (has_file ? add_file_views(loader, error) : add_data_view(loader, error));
}

bool load_view(shf_problem *problem, const json_node *node, shf_error *error) {
    view_loader loader = {.problem = problem, .source = &problem->source, .view = {.node = node}};
    bool ok = load_fields(&loader, node, error);
    for (size_t axis = 0; axis < loader.view.origin_rank; axis++) {
        evaluator_destroy(loader.origin_runners[axis]);
        program_destroy(loader.origin_programs[axis]);
    }
    for (size_t k = 0; k < loader.pattern.name_count; k++) {
        number_clear(&loader.inputs[k]);
    }
    number_clear(&loader.output);
    free(loader.files.items);
    free(loader.matches.items);
    return ok;
}
