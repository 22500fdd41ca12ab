/* The JSON report: indented, with small values on one line so that it reads and diffs well. */
#include "core/formats/json_write.h"
#include "reports/writers.h"

#define LINE_WIDTH 120
/* A report and its own fields always get a line for each item. */
#define OPEN_LEVELS 2

static bool has_items(const datum *value) {
    return datum_first(value) != NULL;
}

static void write_name(buffer *out, const datum *container, const datum *item) {
    if (container->type == SHF_FIELD_RECORD) {
        json_write_string(out, text_of(item->name));
        buffer_add_string(out, ": ");
    }
}

/* Gives up once `out` is longer than `limit`. */
static bool write_within(buffer *out, const datum *value, size_t limit) {
    if (!has_items(value)) {
        datum_write_json(out, value);
        return out->length <= limit;
    }
    bool is_record = value->type == SHF_FIELD_RECORD;
    buffer_add_char(out, is_record ? '{' : '[');
    for (const datum *item = datum_first(value); item != NULL; item = item->next) {
        write_name(out, value, item);
        if (!write_within(out, item, limit)) {
            return false;
        }
        buffer_add_string(out, item->next != NULL ? ", " : "");
    }
    buffer_add_char(out, is_record ? '}' : ']');
    return true;
}

void write_json_line(buffer *out, const datum *value) {
    write_within(out, value, SIZE_MAX);
}

static void start_line(buffer *out, size_t depth) {
    buffer_add_char(out, '\n');
    for (size_t level = 0; level < depth; level++) {
        buffer_add_string(out, "  ");
    }
}

static void write_indented(buffer *out, const datum *value, size_t depth, size_t open_levels) {
    if (!has_items(value)) {
        datum_write_json(out, value);
        return;
    }
    size_t start = out->length;
    if (open_levels == 0 && write_within(out, value, start + LINE_WIDTH)) {
        return;
    }
    out->length = start;
    bool is_record = value->type == SHF_FIELD_RECORD;
    buffer_add_char(out, is_record ? '{' : '[');
    for (const datum *item = datum_first(value); item != NULL; item = item->next) {
        start_line(out, depth + 1);
        write_name(out, value, item);
        write_indented(out, item, depth + 1, open_levels > 0 ? open_levels - 1 : 0);
        buffer_add_string(out, item->next != NULL ? "," : "");
    }
    start_line(out, depth);
    buffer_add_char(out, is_record ? '}' : ']');
}

static const char *joint_verdict(const report_set *run) {
    for (size_t i = 0; i < run->count; i++) {
        if (result_obstructions(&run->reports[i]->found) > 0) {
            return "\"obstructed\"";
        }
    }
    return run->unchecked > 0 ? "null" : "\"compatible\"";
}

static void write_reports(buffer *out, const char *name, report *const *reports, size_t count) {
    buffer_format(out, "  \"%s\": [", name);
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(out, i > 0 ? "," : "");
        start_line(out, 2);
        write_indented(out, reports[i]->fields, 2, OPEN_LEVELS);
    }
    buffer_add_string(out, "\n  ]");
}

void write_json_report(report_page *page, const report_set *run) {
    buffer *out = page->out;
    if (!is_several(run)) {
        write_indented(out, run->reports[0]->fields, 0, OPEN_LEVELS);
        buffer_add_char(out, '\n');
        return;
    }
    buffer_format(out, "{\n  \"sheafcheck_report\": %d,\n  \"verdict\": %s,\n",
                  REPORT_FORMAT_VERSION, joint_verdict(run));
    if (run->unchecked > 0) {
        buffer_format(out, "  \"unchecked\": %zu,\n", run->unchecked);
    }
    if (run->failure_count > 0) {
        write_reports(out, "errors", run->failures, run->failure_count);
        buffer_add_string(out, ",\n");
    }
    write_reports(out, "reports", run->reports, run->count);
    buffer_add_string(out, "\n}\n");
}
