#include "core/problem/load.h"

#include "core/base/suggest.h"
#include "core/formats/json_fields.h"

enum {
    MOST_WORDS = 48
};

static const char *const COMMON_FIELDS[] = {
    "sheafcheck", "kind", "name", "description", "$schema", "tolerance", "allow_disjoint", NULL,
};

bool problem_choose_kind(const problem_kind *const *kinds, text name, position at,
                         const problem_kind **kind, shf_error *error) {
    const char *names[MOST_WORDS] = {0};
    for (size_t i = 0; kinds[i] != NULL; i++) {
        names[i] = kinds[i]->name;
    }
    size_t index = 0;
    if (!choose_word(name, names, "kind", at, &index, error)) {
        return false;
    }
    *kind = kinds[index];
    return true;
}

static bool check_version(const json_document *source, shf_error *error) {
    const json_node *root = source->nodes;
    const json_node *node = json_type_of(root) == JSON_OBJECT ? json_get(root, "sheafcheck") : NULL;
    if (node == NULL) {
        return fail_input(error, json_position(source, root),
                          "not a problem file, which is an object with \"sheafcheck\": 1 (the "
                          "format version); to compare JSON files, run `sheafcheck documents`");
    }
    const number known = number_decimal(PROBLEM_FORMAT_VERSION, 0);
    number version = {0};
    bool ok = json_read_number(source, node, "the format version", &version, error);
    if (ok && !number_equal(&version, &known)) {
        ok = fail_input(error, json_position(source, node),
                        "unknown format version %.*s; this release reads version %d",
                        TEXT_ARG(json_text(node)), PROBLEM_FORMAT_VERSION);
    }
    number_clear(&version);
    return ok;
}

static bool read_kind(const json_document *source, const problem_kind *const *kinds,
                      const problem_kind **kind, shf_error *error) {
    const json_node *node = NULL;
    text name = {0};
    if (!json_require(source, source->nodes, "kind", &node, error) ||
        !json_read_text(source, node, "kind", &name, error)) {
        return false;
    }
    if (!problem_choose_kind(kinds, name, NOWHERE, kind, error)) {
        error_locate(error, json_position(source, node));
        return false;
    }
    return true;
}

static bool check_field_names(const problem *question, shf_error *error) {
    const char *known[MOST_WORDS] = {0};
    size_t count = 0;
    for (const char *const *field = question->kind->fields; *field != NULL; field++) {
        known[count++] = *field;
    }
    memcpy(&known[count], COMMON_FIELDS, sizeof COMMON_FIELDS);
    return json_expect_fields(&question->source, question->source.nodes, known, "the problem",
                              error);
}

/* A problem with no name takes its file's, without folder and extension. */
static text default_name(const char *shown) {
    const char *slash = strrchr(shown, '/');
    text name = text_of(slash == NULL ? shown : slash + 1);
    if (text_has_extension(name, ".json")) {
        name.length -= strlen(".json");
    }
    return name;
}

static bool read_common_fields(problem *question, shf_error *error) {
    const json_document *source = &question->source;
    const json_node *root = source->nodes;
    text name = default_name(source->file);
    text unused = {0};
    if (!check_field_names(question, error) ||
        !json_read_text(source, json_get(root, "name"), "name", &name, error) ||
        !json_read_text(source, json_get(root, "description"), "description", &unused, error) ||
        !json_read_text(source, json_get(root, "$schema"), "$schema", &unused, error) ||
        !problem_read_tolerance(source, json_get(root, "tolerance"), &question->allowed, error) ||
        !json_read_bool(source, json_get(root, "allow_disjoint"), "allow_disjoint",
                        &question->allow_disjoint, error)) {
        return false;
    }
    question->name = arena_copy(&question->pool, name).bytes;
    return arena_check(&question->pool, error);
}

bool problem_load(const problem_kind *const *kinds, input_file *file, const char *shown,
                  text folder, problem **question, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    json_document source = {0};
    const problem_kind *kind = NULL;
    problem *made = NULL;
    *question = NULL;
    if (!json_parse(&source, shown, file->contents, error) || !check_version(&source, error) ||
        !read_kind(&source, kinds, &kind, error) || !problem_create(kind, &made, error)) {
        json_document_clear(&source);
        input_file_close(file);
        return false;
    }
    made->source = source;
    made->source.file = arena_copy(&made->pool, text_of(shown)).bytes;
    made->source_file = *file;
    made->folder = arena_copy(&made->pool, folder).bytes;
    if (!read_common_fields(made, error) || !kind->load(made, source.nodes, error)) {
        problem_destroy(made);
        return false;
    }
    /* The kind may have recorded stages of its own, which are not parsing. */
    for (size_t step = 0; step < STAGE_COUNT; step++) {
        started += made->clock.nanoseconds[step];
    }
    timings_record(&made->clock, STAGE_PARSE, started, source.node_count);
    made->clock.items[STAGE_READ] += source.source.length;
    *question = made;
    return true;
}
