/* One item of "views": inline data, a file, or a pattern whose file names give the origins. */
#include "core/arrays/load.h"

#include "core/arrays/estimate.h"
#include "core/arrays/file_pattern.h"
#include "core/base/memory.h"
#include "core/expr/evaluate.h"
#include "core/formats/json_fields.h"

#include <stdlib.h>

static const char *const VIEW_FIELDS[] = {"name",   "file", "data",    "dtype", "shape",
                                          "origin", "expr", "partial", NULL};

typedef struct view_loader {
    problem *question;
    const json_document *source;
    array_view view;
    text name; /* its bytes are NULL if it has none */
    file_pattern pattern;

    const json_node *origin_node;
    int64_t origin[ARRAY_MAX_RANK];
    program *origin_programs[ARRAY_MAX_RANK]; /* NULL for a part that is a plain number */
    evaluator *origin_runners[ARRAY_MAX_RANK];
    number inputs[PATTERN_MAX_NAMES];
    number output;
} view_loader;

static bool compile(view_loader *loader, const json_node *node, const char *const *names,
                    program **out, shf_error *error) {
    const expr_scope scope = {.use = PROGRAM_MAP, .resolve = resolve_listed, .state = names};
    const uint64_t started = clock_nanoseconds();
    const text written = json_text(node);
    if (!program_compile(out, &written, 1, &scope, NULL, error)) {
        return json_locate_error(loader->source, node, error);
    }
    timings_record(&loader->question->clock, STAGE_COMPILE, started, program_node_count(*out));
    return true;
}

static bool load_expression(view_loader *loader, const json_node *node, shf_error *error) {
    static const char *const NAMES[] = {"x", NULL};
    array_model *model = loader->question->body;
    if (node == NULL) {
        return true;
    }
    if (!json_expect(loader->source, node, JSON_STRING, "expr", error) ||
        !reserve(&model->expressions, &model->expression_capacity, model->expression_count + 1,
                 sizeof *model->expressions, error)) {
        return false;
    }
    array_expression *made = &model->expressions[model->expression_count++];
    *made = (array_expression){0};
    loader->view.expression = model->expression_count;
    return compile(loader, node, NAMES, &made->code, error) && estimate_prepare(made, error);
}

static bool load_origin(view_loader *loader, shf_error *error) {
    const json_node *node = loader->origin_node;
    if (node == NULL) {
        return true;
    }
    if (!json_expect(loader->source, node, JSON_LIST, "origin", error)) {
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

static bool add_file_view(view_loader *loader, const input_list *files, size_t which,
                          shf_error *error) {
    const char *path = loader->question->inputs[files->items[which]].shown;
    if (loader->view.origin != NULL && loader->pattern.name_count > 0 &&
        !evaluate_origin(loader, path, error)) {
        return false;
    }
    return arrays_add_file(loader->question, loader->name, loader->view, files, which, error) ||
           json_locate_error(loader->source, loader->view.node, error);
}

static bool accepts_path(const void *pattern, text path) {
    text numerals[PATTERN_MAX_NAMES];
    return file_pattern_matches(pattern, path, numerals);
}

static bool find_files(view_loader *loader, input_list *found, shf_error *error) {
    const file_pattern *pattern = &loader->pattern;
    if (pattern->name_count == 0) {
        return problem_add_inputs(loader->question, pattern->written, NOWHERE, found, error);
    }
    return problem_add_some_inputs(loader->question, pattern->glob, NOWHERE, accepts_path, pattern,
                                   found, error) &&
           (found->count > 0 ||
            fail_input(error, NOWHERE, "no file matches \"%.*s\", with integers for the braces",
                       TEXT_ARG(pattern->written)));
}

static bool load_dtype(const view_loader *loader, shf_dtype *dtype, shf_error *error) {
    const json_node *node = NULL;
    size_t choice = 0;
    bool ok = json_require(loader->source, loader->view.node, "dtype", &node, error) &&
              json_read_choice(loader->source, node, "dtype", DTYPE_NAMES, &choice, error);
    *dtype = (shf_dtype)choice;
    return ok;
}

static bool load_raw_layout(view_loader *loader, shf_error *error) {
    const json_node *node = loader->view.node;
    arena *pool = &loader->question->pool;
    if (json_get(node, "dtype") == NULL && json_get(node, "shape") == NULL) {
        return true;
    }
    stored_array *raw = arena_allocate(pool, 1, sizeof *raw);
    int64_t *shape = arena_allocate(pool, ARRAY_MAX_RANK, sizeof *shape);
    const json_node *shape_node = NULL;
    if (!arena_check(pool, error) || !load_dtype(loader, &raw->dtype, error) ||
        !json_require(loader->source, node, "shape", &shape_node, error) ||
        !load_shape(loader->source, shape_node, shape, &raw->rank, error)) {
        return false;
    }
    raw->name = text_of("");
    raw->shape = shape;
    loader->view.raw = raw;
    return dense_length(raw->dtype, raw->rank, shape, &raw->length) ||
           fail_input(error, json_position(loader->source, shape_node),
                      "this shape passes the limit of 2^62 bytes");
}

static bool load_files(view_loader *loader, const json_node *file, shf_error *error) {
    if (!json_expect(loader->source, file, JSON_STRING, "file", error)) {
        return false;
    }
    if (!file_pattern_read(&loader->pattern, json_text(file), &loader->question->pool, error)) {
        return json_locate_error(loader->source, file, error);
    }
    input_list found = {0};
    bool ok =
        (find_files(loader, &found, error) || json_locate_error(loader->source, file, error)) &&
        load_raw_layout(loader, error) && load_origin(loader, error);
    for (size_t i = 0; ok && i < found.count; i++) {
        ok = add_file_view(loader, &found, i, error);
    }
    free(found.items);
    return ok;
}

static bool check_stated_shape(const view_loader *loader, const shf_array *array,
                               shf_error *error) {
    const json_node *node = json_get(loader->view.node, "shape");
    int64_t shape[ARRAY_MAX_RANK];
    size_t rank = 0;
    if (node == NULL) {
        return true;
    }
    if (!load_shape(loader->source, node, shape, &rank, error)) {
        return false;
    }
    return (rank == array->rank && memcmp(shape, array->shape, rank * sizeof *shape) == 0) ||
           fail_input(error, json_position(loader->source, node),
                      "this shape differs from that of the data's nested lists; leave it out");
}

static bool load_data(view_loader *loader, const json_node *data, shf_error *error) {
    array_model *model = loader->question->body;
    const json_node *node = loader->view.node;
    shf_array array = {0};
    if (loader->name.bytes == NULL) {
        return fail_input(error, json_position(loader->source, node),
                          "a view with inline data needs a \"name\"");
    }
    uint32_t view = (uint32_t)model->view_names.count;
    if (!load_dtype(loader, &array.dtype, error) ||
        !load_inline_data(loader->question, data, &array, error) ||
        !check_stated_shape(loader, &array, error) || !load_origin(loader, error)) {
        return false;
    }
    if (!arrays_add_view(loader->question, loader->name, loader->view, error) ||
        !arrays_add_memory(loader->question, view, &array, error)) {
        return json_locate_error(loader->source, node, error);
    }
    /* Unlike a descriptor's, this origin may have another rank than the data. */
    array_piece *piece = &model->pieces[model->piece_count - 1];
    piece->origin = model->views[view].origin;
    piece->origin_rank = model->views[view].origin_rank;
    return true;
}

static bool load_fields(view_loader *loader, const json_node *node, shf_error *error) {
    const json_document *source = loader->source;
    if (!json_expect_fields(source, node, VIEW_FIELDS, "a view", error) ||
        !json_read_text(source, json_get(node, "name"), "name", &loader->name, error) ||
        !json_read_bool(source, json_get(node, "partial"), "partial", &loader->view.partial,
                        error) ||
        !load_expression(loader, json_get(node, "expr"), error)) {
        return false;
    }
    const json_node *file = json_get(node, "file");
    const json_node *data = json_get(node, "data");
    if ((file == NULL) == (data == NULL)) {
        return fail_input(error, json_position(source, node),
                          "a view needs either \"file\" or \"data\"");
    }
    loader->origin_node = json_get(node, "origin");
    return file != NULL ? load_files(loader, file, error) : load_data(loader, data, error);
}

bool load_view(problem *question, const json_node *node, shf_error *error) {
    view_loader loader = {.question = question,
                          .source = &question->source,
                          .view = {.node = node, .input = NO_INPUT}};
    bool ok = load_fields(&loader, node, error);
    for (size_t axis = 0; axis < loader.view.origin_rank; axis++) {
        evaluator_destroy(loader.origin_runners[axis]);
        program_destroy(loader.origin_programs[axis]);
    }
    for (size_t k = 0; k < loader.pattern.name_count; k++) {
        number_clear(&loader.inputs[k]);
    }
    number_clear(&loader.output);
    return ok;
}
