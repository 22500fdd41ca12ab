#include "core/problem/load.h"

#include "core/base/suggest.h"
#include "core/formats/json_fields.h"
#include "core/problem/first_error.h"

#include <sys/stat.h>

enum {
    MOST_WORDS = 64
};

static const char *const COMMON_FIELDS[] = {
    "sheafcheck", "kind",      "name",  "description",    "$schema",
    "folder",     "tolerance", "allow", "allow_disjoint", NULL,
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

static bool read_version(const json_document *source, int64_t *version, shf_error *error) {
    const json_node *root = source->nodes;
    const json_node *node = json_type_of(root) == JSON_OBJECT ? json_get(root, "sheafcheck") : NULL;
    if (node == NULL) {
        return fail_input(error, json_position(source, root),
                          "not a problem file, which is an object with \"sheafcheck\": 2 (the "
                          "format version); to compare JSON files, run `sheafcheck documents`");
    }
    number stated = {0};
    bool ok = json_read_number(source, node, "the format version", &stated, error);
    if (ok && (!number_get_int64(&stated, version) || *version < 1 ||
               *version > LATEST_PROBLEM_VERSION)) {
        ok = fail_input(error, json_position(source, node),
                        "unknown format version %.*s; this release reads versions 1 and 2",
                        TEXT_ARG(json_text(node)));
    }
    number_clear(&stated);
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

bool problem_identify(const problem_kind *const *kinds, const json_document *source,
                      int64_t *version, const problem_kind **kind, shf_error *error) {
    return read_version(source, version, error) && read_kind(source, kinds, kind, error);
}

static bool check_field_name(const shf_problem *problem, const json_node *value, shf_error *error) {
    const char *known[MOST_WORDS] = {0};
    size_t count = 0;
    for (const char *const *field = problem->kind->fields; *field != NULL; field++) {
        known[count++] = *field;
    }
    memcpy(&known[count], COMMON_FIELDS, sizeof COMMON_FIELDS);
    size_t index = 0;
    return choose_word(json_text(json_name(value)), known, "field", NOWHERE, &index, error) ||
           json_locate_error(&problem->source, json_name(value), error);
}

text problem_folder_of(const char *path) {
    struct stat status;
    /* A pipe such as /dev/fd/63 has no folder of its own. */
    bool has_folder = !text_starts_with(text_of(path), "/dev/") && stat(path, &status) == 0 &&
                      S_ISREG(status.st_mode);
    const char *slash = has_folder ? strrchr(path, '/') : NULL;
    return (text){path, slash == NULL ? 0 : (size_t)(slash - path) + 1};
}

text problem_default_name(const char *shown) {
    const char *slash = strrchr(shown, '/');
    text name = text_of(slash == NULL ? shown : slash + 1);
    if (text_has_extension(name, ".json")) {
        name.length -= strlen(".json");
    }
    return name;
}

static bool read_folder(shf_problem *problem, const json_node *node, shf_error *error) {
    const json_document *source = &problem->source;
    buffer expanded = {0};
    bool ok = json_expect(source, node, JSON_STRING, "folder", error) &&
              problem_expand_path(problem, json_text(node), false, json_position(source, node),
                                  &expanded, error);
    const char *folder = buffer_string(&expanded);
    if (ok && *folder != '\0') {
        const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
        const char *base = *folder == '/' ? "" : problem->folder;
        problem->folder = arena_format(&problem->pool, "%s%s%s", base, folder, slash).bytes;
    }
    buffer_clear(&expanded);
    return ok && arena_check(&problem->pool, error);
}

/* Of a field that belongs to the kind, it checks only the name. */
static bool read_common_field(shf_problem *problem, const json_node *value, text *name,
                              shf_error *error) {
    const json_document *source = &problem->source;
    text field = json_text(json_name(value));
    if (text_is(field, "name")) {
        return json_read_text(source, value, "name", name, error);
    }
    if (text_is(field, "description")) {
        problem->description = arena_copy(&problem->pool, json_text(value));
        return json_expect(source, value, JSON_STRING, "description", error) &&
               arena_check(&problem->pool, error);
    }
    if (text_is(field, "$schema")) {
        return json_expect(source, value, JSON_STRING, "$schema", error);
    }
    if (text_is(field, "folder")) {
        return read_folder(problem, value, error);
    }
    if (text_is(field, "tolerance")) {
        return problem->kind->has_floats
                   ? problem_read_float_tolerance(source, value, &problem->allowed, error)
                   : problem_read_tolerance(source, value, &problem->allowed, error);
    }
    if (text_is(field, "allow")) {
        return waivers_read(source, value, &problem->waived, error);
    }
    if (text_is(field, "allow_disjoint")) {
        return json_read_bool(source, value, "allow_disjoint", &problem->allow_disjoint, error);
    }
    return check_field_name(problem, value, error);
}

static bool misspells_absent_field(const shf_problem *problem, const json_node *value) {
    suggestion search = suggestion_for(json_text(json_name(value)));
    for (const char *const *field = problem->kind->fields; *field != NULL; field++) {
        if (json_get(problem->source.nodes, *field) == NULL) {
            suggestion_offer(&search, text_of(*field));
        }
    }
    return search.nearest.bytes != NULL;
}

/* `error` is about the field `faulty`. One of the kind's own fields may have an earlier error. */
static void look_for_earlier_error(shf_problem *problem, const json_node *faulty,
                                   shf_error *error) {
    const json_document *source = &problem->source;
    const shf_error later = *error;
    bool may_be_the_cause = misspells_absent_field(problem, faulty);
    /* An error at the root is about a missing field, which shows only at the end. */
    position root = json_position(source, source->nodes);
    shf_error own = {0};
    if (problem->kind->load(problem, source->nodes, &own) || error_is_at(&own, root)) {
        return;
    }
    if (keep_first_error(error, &own, source->file) && own.status == SHF_BAD_INPUT &&
        may_be_the_cause) {
        error_set_input(error, NOWHERE, "%s (see also %s)", own.message, later.message);
    }
}

static bool read_fields(shf_problem *problem, shf_error *error) {
    const json_node *root = problem->source.nodes;
    const char *shown = problem->source.file;
    text name = shown == NULL ? text_of(problem->kind->name) : problem_default_name(shown);
    for (const json_node *value = json_first(root); value != NULL; value = json_next(value)) {
        if (!read_common_field(problem, value, &name, error)) {
            look_for_earlier_error(problem, value, error);
            return false;
        }
    }
    problem->name = arena_copy(&problem->pool, name).bytes;
    return arena_check(&problem->pool, error) && problem->kind->load(problem, root, error);
}

static bool take_request(shf_problem *problem, const load_request *request, shf_error *error) {
    if (request->shown != NULL) {
        problem->source.file = arena_copy(&problem->pool, text_of(request->shown)).bytes;
    }
    problem->folder = arena_copy(&problem->pool, request->folder).bytes;
    problem->expands_paths |= request->expands_paths;
    bool ok = arena_check(&problem->pool, error);
    for (size_t i = 0; ok && i < request->setting_count; i++) {
        ok = variables_add(&problem->settings, text_of(request->settings[i]), error);
    }
    return ok;
}

bool problem_load(const problem_kind *const *kinds, input_file *file, const load_request *request,
                  shf_problem **problem, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    json_document source = {0};
    const problem_kind *kind = NULL;
    shf_problem *made = NULL;
    int64_t version = 0;
    *problem = NULL;
    if (!json_parse(&source, request->shown, file->contents, error) ||
        !problem_identify(kinds, &source, &version, &kind, error) ||
        !problem_create(kind, &made, error)) {
        json_document_clear(&source);
        input_file_close(file);
        return false;
    }
    problem_take_defaults(made, version);
    made->source = source;
    made->source_file = *file;
    if (!take_request(made, request, error) || !read_fields(made, error)) {
        if (request->lacks_data != NULL) {
            *request->lacks_data = made->lacks_data;
        }
        problem_destroy(made);
        return false;
    }
    /* The kind may have recorded stages of its own, which are not parsing. */
    for (size_t step = 0; step < STAGE_COUNT; step++) {
        started += made->clock.nanoseconds[step];
    }
    timings_record(&made->clock, STAGE_PARSE, started, source.node_count);
    made->clock.items[STAGE_READ] += source.source.length;
    *problem = made;
    return true;
}
