/* Writing a baseline: problems by name, then a line for each finding in the order of a report. */
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/formats/json_write.h"
#include "reports/baseline.h"
#include "reports/identity.h"
#include "reports/writers.h"

#include <stdlib.h>

static void write_finding(buffer *out, const datum *finding) {
    const char *separator = "{";
    for (const datum *field = datum_first(finding); field != NULL; field = field->next) {
        if (is_identifying_field(field)) {
            buffer_add_string(out, separator);
            json_write_string(out, text_of(field->name));
            buffer_add_string(out, ": ");
            write_json_line(out, field);
            separator = ", ";
        }
    }
    buffer_add_char(out, '}');
}

/* A text to sort by, and the position of what it stands for. */
typedef struct sort_key {
    text key;
    size_t index;
} sort_key;

static int compare_keys(const void *left, const void *right) {
    const sort_key *a = left;
    const sort_key *b = right;
    int order = text_compare(a->key, b->key);
    return order != 0 ? order : compare_unsigned(a->index, b->index);
}

static bool write_problem(buffer *out, const report *done, bool shares_name, shf_error *error) {
    const listing *findings = &done->found.findings;
    /* An earlier baseline may have moved the findings that it accepted. */
    sort_key *keys = allocate(findings->count, sizeof *keys, error);
    if (keys == NULL) {
        return false;
    }
    for (size_t i = 0; i < findings->count; i++) {
        keys[i] = (sort_key){packed_order(&findings->entries[i]), i};
    }
    qsort(keys, findings->count, sizeof *keys, compare_keys);

    buffer_add_string(out, "\n    {\n      \"name\": ");
    json_write_string(out, text_of(done->name));
    if (shares_name && done->problem_file != NULL) {
        buffer_add_string(out, ",\n      \"file\": ");
        json_write_string(out, text_of(done->problem_file));
    }
    buffer_add_string(out, ",\n      \"obstructions\": [");
    arena scratch = {0};
    for (size_t i = 0; i < findings->count && !scratch.failed; i++) {
        arena_reset(&scratch);
        buffer_add_string(out, i > 0 ? ",\n        " : "\n        ");
        write_finding(out, packed_record(&findings->entries[keys[i].index], &scratch));
    }
    buffer_add_string(out, findings->count > 0 ? "\n      ]\n    }" : "]\n    }");
    bool ok = arena_check(&scratch, error);
    arena_clear(&scratch);
    free(keys);
    return ok;
}

bool baseline_write(buffer *out, report *const *reports, size_t count, shf_error *error) {
    sort_key *keys = allocate(count, sizeof *keys, error);
    if (keys == NULL) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        keys[i] = (sort_key){text_of(reports[i]->name), i};
    }
    qsort(keys, count, sizeof *keys, compare_keys);

    buffer_format(out, "{\n  \"sheafcheck_baseline\": %d,\n  \"problems\": [",
                  BASELINE_FORMAT_VERSION);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        buffer_add_string(out, i > 0 ? "," : "");
        bool shares_name = (i > 0 && text_equal(keys[i - 1].key, keys[i].key)) ||
                           (i + 1 < count && text_equal(keys[i + 1].key, keys[i].key));
        ok = write_problem(out, reports[keys[i].index], shares_name, error);
    }
    buffer_add_string(out, "\n  ]\n}\n");
    free(keys);
    return ok && buffer_check(out, error);
}
