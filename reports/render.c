#include "reports/render.h"

#include "reports/writers.h"

bool render_reports(buffer *out, report *const *reports, size_t count, shf_format format,
                    shf_error *error) {
    (void)format;
    for (size_t i = 0; i < count; i++) {
        if (!report_list_coverage(reports[i], error)) {
            return false;
        }
    }
    write_json_report(out, reports, count);
    return buffer_check(out, error);
}
