#include "reports/render.h"

#include "core/base/memory.h"
#include "core/base/printable.h"
#include "core/result/deferred.h"
#include "reports/writers.h"

#include <stdlib.h>

typedef struct writer {
    void (*write)(report_page *page, const report_set *run);
    bool lists_coverage;
    const char *escaped_hash; /* NULL if the writer escapes it itself */
} writer;

static const writer WRITERS[] = {
    [SHF_FORMAT_TEXT] = {write_text_report, false, "\\u0023"},
    [SHF_FORMAT_COLOUR_TEXT] = {write_text_report, false, "\\u0023"},
    [SHF_FORMAT_JSON] = {write_json_report, true, "\\u0023"},
    [SHF_FORMAT_MARKDOWN] = {write_markdown_report, true, NULL},
    [SHF_FORMAT_HTML] = {write_html_report, true, "&#35;"},
    [SHF_FORMAT_JUNIT] = {write_junit_report, false, "&#35;"},
};

/* Any format may be printed to a log. Users' text and a writer's may meet to make a command. */
static void disarm_ci_commands(buffer *out, const char *escaped_hash) {
    buffer safe = {0};
    text rest = buffer_text(out);
    text whole = rest;
    const char *hash = memchr(whole.bytes, '#', whole.length);
    while (hash != NULL) {
        text from_hash = text_after(whole, (size_t)(hash - whole.bytes));
        if (starts_with_ci_command(from_hash)) {
            buffer_add_bytes(&safe, rest.bytes, rest.length - from_hash.length);
            buffer_add_string(&safe, escaped_hash);
            rest = text_after(from_hash, 1);
        }
        hash = memchr(hash + 1, '#', from_hash.length - 1);
    }
    if (rest.length < whole.length) {
        buffer_add(&safe, rest);
        buffer_clear(out);
        *out = safe;
    }
}

bool render_reports(buffer *out, report *const *reports, size_t count, shf_format format,
                    shf_error *error) {
    if ((size_t)format >= sizeof WRITERS / sizeof WRITERS[0]) {
        return fail_input(error, NOWHERE, "unknown report format %d", (int)format);
    }
    const writer *chosen = &WRITERS[format];
    const unsigned shown = DEFERRED_ALL - (chosen->lists_coverage ? 0 : DEFERRED_COVERAGE);
    report_set run = {.reports = allocate(count, sizeof(report *), error),
                      .failures = allocate(count, sizeof(report *), error)};
    bool ok = run.reports != NULL && run.failures != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        if (reports[i] == NULL || reports[i]->failure != NULL) {
            run.failures[run.failure_count] = reports[i];
            run.failure_count += reports[i] != NULL;
            run.unchecked++;
            continue;
        }
        run.reports[run.count++] = reports[i];
        ok = report_fill(reports[i], shown, error);
    }
    report_page page = {.out = out, .colour = format == SHF_FORMAT_COLOUR_TEXT};
    if (ok) {
        chosen->write(&page, &run);
    }
    if (ok && chosen->escaped_hash != NULL) {
        disarm_ci_commands(out, chosen->escaped_hash);
    }
    ok = ok && arena_check(&page.pool, error) && buffer_check(out, error);
    arena_clear(&page.pool);
    free(run.reports);
    free(run.failures);
    return ok;
}
