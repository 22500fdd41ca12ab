/* Reading a baseline. */
#include "core/base/input_file.h"
#include "core/base/memory.h"
#include "core/formats/json_fields.h"
#include "reports/baseline_entries.h"
#include "reports/identity.h"

#include <stdlib.h>

enum {
    ENTRY_DEPTH = 5 /* in the root, "problems", a problem, and its "obstructions" */
};

static void add_json(arena *pool, datum *parent, const char *name, const json_node *node) {
    json_type type = json_type_of(node);
    if (type == JSON_NULL) {
        datum_add_null(pool, parent, name);
    } else if (type == JSON_FALSE || type == JSON_TRUE) {
        datum_add_bool(pool, parent, name, type == JSON_TRUE);
    } else if (type == JSON_STRING) {
        datum_add_text(pool, parent, name, json_text(node));
    } else if (type == JSON_NUMBER) {
        datum_add_literal(pool, parent, name, json_text(node));
    } else if (type == JSON_LIST) {
        datum *list = datum_add_list(pool, parent, name);
        for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
            add_json(pool, list, NULL, item);
        }
    } else {
        datum *record = datum_add_record(pool, parent, name);
        for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
            add_json(pool, record, arena_copy(pool, json_text(json_name(item))).bytes, item);
        }
    }
}

/* Entries are taken as they are parsed: their nodes would need three times the file's size. */
static bool take_entry(void *user, const json_node *node, bool *taken, shf_error *error) {
    baseline *known = user;
    const json_node *kind = json_get(node, "kind");
    *taken = kind != NULL && json_type_of(kind) == JSON_STRING;
    if (!*taken) {
        return true;
    }
    if (!reserve(&known->findings, &known->capacity, known->count + 1, sizeof *known->findings,
                 error)) {
        return false;
    }
    recorded_finding origin = {.start = node->bytes};
    arena scratch = {0};
    buffer compact = {0};
    datum *list = datum_new_list(&scratch);
    add_json(&scratch, list, NULL, node);
    datum_write_json(&compact, datum_first(list));
    text identity = finding_identity(&scratch, datum_first(list));
    origin.source = arena_copy(&known->pool, buffer_text(&compact));
    bool ok = arena_check(&scratch, error) && buffer_check(&compact, error) &&
              arena_check(&known->pool, error) &&
              name_table_add(&known->identities, identity, &origin.identity, error);
    known->findings[known->count++] = origin;
    arena_clear(&scratch);
    buffer_clear(&compact);
    return ok;
}

/* Gives the next entry that was taken its problem. Anything that was not taken is at fault. */
static bool place_entry(baseline *known, const json_document *document, const json_node *node,
                        recorded_finding origin, shf_error *error) {
    recorded_finding *next = known->placed < known->count ? &known->findings[known->placed] : NULL;
    if (next != NULL && next->start == node->bytes) {
        next->problem = origin.problem;
        next->file = origin.file;
        known->placed++;
        return true;
    }
    const json_node *kind = NULL;
    return json_expect(document, node, JSON_OBJECT, "an obstruction", error) &&
           json_require(document, node, "kind", &kind, error) &&
           json_expect(document, kind, JSON_STRING, "kind", error);
}

bool recorded_unpack(const recorded_finding *recorded, arena *pool, datum *list, shf_error *error) {
    json_document document = {0};
    bool ok = json_parse(&document, NULL, recorded->source, error);
    if (ok) {
        add_json(pool, list, NULL, document.nodes);
    }
    json_document_clear(&document);
    return ok;
}

static bool read_problem(baseline *known, const json_document *document, const json_node *node,
                         shf_error *error) {
    static const char *const FIELDS[] = {"name", "file", "obstructions", NULL};
    const json_node *name = NULL;
    const json_node *findings = NULL;
    recorded_finding origin = {.file = NO_NAME};
    bool ok = json_expect_fields(document, node, FIELDS, "a baseline's problem", error) &&
              json_require(document, node, "name", &name, error) &&
              json_expect(document, name, JSON_STRING, "name", error) &&
              json_require(document, node, "obstructions", &findings, error) &&
              json_expect(document, findings, JSON_LIST, "obstructions", error) &&
              name_table_add(&known->problems, json_text(name), &origin.problem, error);
    const json_node *file = ok ? json_get(node, "file") : NULL;
    if (file != NULL) {
        ok = json_expect(document, file, JSON_STRING, "file", error) &&
             name_table_add(&known->files, json_text(file), &origin.file, error);
    }
    for (const json_node *item = ok ? json_first(findings) : NULL; ok && item != NULL;
         item = json_next(item)) {
        ok = place_entry(known, document, item, origin, error);
    }
    return ok;
}

static bool expect_version(const json_document *document, shf_error *error) {
    const json_node *root = document->nodes;
    const json_node *version =
        json_type_of(root) == JSON_OBJECT ? json_get(root, "sheafcheck_baseline") : NULL;
    if (version == NULL) {
        return fail_input(error, json_position(document, root),
                          "this is not a baseline, as it has no \"sheafcheck_baseline\" field; "
                          "make one with --write-baseline");
    }
    int64_t stated = 0;
    if (!json_read_integer(document, version, "sheafcheck_baseline", 0, INT32_MAX, &stated,
                           error)) {
        return false;
    }
    if (stated != BASELINE_FORMAT_VERSION) {
        return fail_input(error, json_position(document, version),
                          "baseline format version %d is unknown, and this sheafcheck reads "
                          "version %d; upgrade it, or write the baseline again",
                          (int)stated, BASELINE_FORMAT_VERSION);
    }
    return true;
}

static bool read_baseline(baseline *known, const json_document *document, shf_error *error) {
    static const char *const FIELDS[] = {"sheafcheck_baseline", "$schema", "problems", NULL};
    const json_node *problems = NULL;
    text schema;
    bool ok =
        expect_version(document, error) &&
        json_expect_fields(document, document->nodes, FIELDS, "a baseline", error) &&
        json_read_text(document, json_get(document->nodes, "$schema"), "$schema", &schema, error) &&
        json_require(document, document->nodes, "problems", &problems, error) &&
        json_expect(document, problems, JSON_LIST, "problems", error);
    for (const json_node *item = ok ? json_first(problems) : NULL; ok && item != NULL;
         item = json_next(item)) {
        ok = read_problem(known, document, item, error);
    }
    return ok;
}

bool baseline_load(const char *path, baseline **known, shf_error *error) {
    input_file file = {0};
    *known = allocate(1, sizeof **known, error);
    json_document document = {.take_depth = ENTRY_DEPTH, .take = take_entry, .user = *known};
    bool ok = *known != NULL && input_file_open(&file, path, path, error) &&
              json_parse(&document, path, file.contents, error) &&
              read_baseline(*known, &document, error);
    json_document_clear(&document);
    input_file_close(&file);
    if (!ok) {
        baseline_destroy(*known);
        *known = NULL;
    }
    return ok;
}

void baseline_destroy(baseline *known) {
    if (known != NULL) {
        name_table_clear(&known->problems);
        name_table_clear(&known->files);
        name_table_clear(&known->identities);
        free(known->findings);
        arena_clear(&known->pool);
        free(known);
    }
}
