#include "reports/render.h"

#include "core/base/memory.h"
#include "reports/writers.h"

#include <stdlib.h>

typedef struct writer {
    void (*write)(report_page *page, const report_set *run);
    bool lists_coverage;
} writer;

static const writer WRITERS[] = {
    [SHF_FORMAT_TEXT] = {write_text_report, false},
    [SHF_FORMAT_COLOUR_TEXT] = {write_text_report, false},
    [SHF_FORMAT_JSON] = {write_json_report, true},
    [SHF_FORMAT_MARKDOWN] = {write_markdown_report, true},
    [SHF_FORMAT_HTML] = {write_html_report, true},
    [SHF_FORMAT_JUNIT] = {write_junit_report, false},
};

bool render_reports(buffer *out, report *const *reports, size_t count, shf_format format,
                    shf_error *error) {
    if ((size_t)format >= sizeof WRITERS / sizeof WRITERS[0]) {
        return fail_input(error, NOWHERE, "unknown report format %d", (int)format);
    }
    const writer *chosen = &WRITERS[format];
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
        ok = !chosen->lists_coverage || report_list_coverage(reports[i], error);
    }
    report_page page = {.out = out, .colour = format == SHF_FORMAT_COLOUR_TEXT};
    if (ok) {
        chosen->write(&page, &run);
    }
    ok = ok && arena_check(&page.pool, error) && buffer_check(out, error);
    arena_clear(&page.pool);
    free(run.reports);
    free(run.failures);
    return ok;
}
