/* Reading a baseline, and accepting the findings that it records. */
#include "reports/baseline.h"

#include "core/base/input_file.h"
#include "core/base/memory.h"
#include "core/formats/json_fields.h"
#include "reports/identity.h"

#include <stdlib.h>

typedef struct recorded_finding {
    uint32_t problem;  /* in `problems` */
    uint32_t identity; /* in `identities` */
    uint32_t file;     /* in `files`; NO_NAME unless its problem shares its name with another */
    const datum *fields;
} recorded_finding;

struct baseline {
    name_table problems;
    name_table files;
    name_table identities;
    recorded_finding *findings; /* in the order of the file */
    size_t count;
    size_t capacity;
    datum *records; /* a list of every `fields` */
    arena pool;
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

static bool read_finding(baseline *known, const json_document *document, const json_node *node,
                         recorded_finding origin, shf_error *error) {
    const json_node *kind = NULL;
    if (!json_expect(document, node, JSON_OBJECT, "an obstruction", error) ||
        !json_require(document, node, "kind", &kind, error) ||
        !json_expect(document, kind, JSON_STRING, "kind", error) ||
        !reserve(&known->findings, &known->capacity, known->count + 1, sizeof *known->findings,
                 error)) {
        return false;
    }
    add_json(&known->pool, known->records, NULL, node);
    if (!arena_check(&known->pool, error)) {
        return false;
    }
    recorded_finding *added = &known->findings[known->count++];
    *added = origin;
    added->fields = known->records->last;
    arena scratch = {0};
    text identity = finding_identity(&scratch, added->fields);
    bool ok = arena_check(&scratch, error) &&
              name_table_add(&known->identities, identity, &added->identity, error);
    arena_clear(&scratch);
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
        ok = read_finding(known, document, item, origin, error);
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
    known->records = datum_new_list(&known->pool);
    bool ok = arena_check(&known->pool, error) && expect_version(document, error) &&
              json_expect_fields(document, document->nodes, FIELDS, "a baseline", error) &&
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
    json_document document = {0};
    *known = allocate(1, sizeof **known, error);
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

/* How an identity stands in the problem at hand. */
typedef enum standing {
    NOT_RECORDED,
    RECORDED,
    RECORDED_AND_FOUND
} standing;

static bool mark_accepted(const baseline *known, report *done, standing *standings,
                          shf_error *error) {
    arena scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < done->found.findings.count; i++) {
        entry *item = &done->found.findings.entries[i];
        arena_reset(&scratch);
        uint32_t id = name_table_find(&known->identities, finding_identity(&scratch, item->record));
        ok = arena_check(&scratch, error);
        if (!ok || id == NO_NAME || standings[id] == NOT_RECORDED) {
            continue;
        }
        standings[id] = RECORDED_AND_FOUND;
        text kind = datum_text(datum_get(item->record, "kind"));
        if (!text_is(kind, OBSTRUCTION_NAMES[OBSTRUCTION_NOTHING_COMPARED]) &&
            !text_is(kind, OBSTRUCTION_NAMES[OBSTRUCTION_UNCOMPARED_ARRAY])) {
            datum_add_bool(&item->pool, item->record, "accepted", true);
            ok = arena_check(&item->pool, error);
            done->accepted++;
        }
    }
    arena_clear(&scratch);
    return ok;
}

static int compare_new_first(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    bool a_accepted = datum_get(a->record, "accepted") != NULL;
    bool b_accepted = datum_get(b->record, "accepted") != NULL;
    if (a_accepted != b_accepted) {
        return a_accepted ? 1 : -1;
    }
    return text_compare(a->order, b->order);
}

/* Entries that were recorded for another problem of the same name are not this one's to miss. */
static bool list_stale(const baseline *known, report *done, uint32_t problem,
                       const standing *standings, shf_error *error) {
    uint32_t file = done->problem_file == NULL
                        ? NO_NAME
                        : name_table_find(&known->files, text_of(done->problem_file));
    arena *pool = &done->found.pool;
    datum *stale = datum_add_list(pool, done->found.sections, "stale");
    for (size_t i = 0; i < known->count; i++) {
        const recorded_finding *recorded = &known->findings[i];
        bool of_namesake = file != NO_NAME && recorded->file != NO_NAME && recorded->file != file;
        if (recorded->problem != problem || of_namesake ||
            standings[recorded->identity] == RECORDED_AND_FOUND) {
            continue;
        }
        if (done->stale < done->max_findings) {
            datum_add_copy(pool, stale, NULL, recorded->fields);
        }
        done->stale++;
    }
    return arena_check(pool, error);
}

bool baseline_apply(const baseline *known, report *done, shf_error *error) {
    standing *standings = allocate(known->identities.count, sizeof *standings, error);
    if (standings == NULL) {
        return false;
    }
    uint32_t problem = name_table_find(&known->problems, text_of(done->name));
    for (size_t i = 0; i < known->count; i++) {
        if (known->findings[i].problem == problem) {
            standings[known->findings[i].identity] = RECORDED;
        }
    }
    done->has_baseline = true;
    bool ok = mark_accepted(known, done, standings, error) &&
              list_stale(known, done, problem, standings, error);
    free(standings);
    listing *findings = &done->found.findings;
    if (ok && done->accepted > 0) {
        qsort(findings->entries, findings->count, sizeof *findings->entries, compare_new_first);
    }
    if (ok && problem == NO_NAME && findings->count > 0) {
        ok = result_warn(&done->found, error, "not_in_baseline",
                         "the baseline has no problem named \"%s\", so it accepts nothing here",
                         done->name);
    }
    return ok;
}
