/* Rendering results, and writing them to files. */
#include "api/csv_report.h"
#include "api/finish.h"
#include "api/handles.h"
#include "api/outputs.h"
#include "reports/render.h"

static bool expect_results(shf_result *const *results, size_t count, shf_error *error) {
    for (size_t i = 0; results != NULL && i < count; i++) {
        if (results[i] != NULL) {
            return true;
        }
    }
    return fail_input(error, NOWHERE, "there is no result to report");
}

static bool expect_output(shf_result *const *results, size_t count, const char *path,
                          shf_error *error) {
    return expect_results(results, count, error) && api_expect(path, "path", error) &&
           refuse_overwriting_inputs(results, count, path, error);
}

shf_status shf_render(shf_result *const *results, size_t count, shf_format format, char **rendered,
                      shf_error *error) {
    shf_error seen;
    buffer written = {0};
    if (rendered != NULL) {
        *rendered = NULL;
    }
    bool ok =
        api_expect(rendered, "rendered", &seen) && expect_results(results, count, &seen) &&
        (format == SHF_FORMAT_CSV ? csv_render(&written, results, count, &seen)
                                  : render_reports(&written, results, count, format, &seen)) &&
        api_hand_over(&written, rendered, &seen);
    buffer_clear(&written);
    return api_status(ok, &seen, error);
}

static bool expect_complete(shf_result *const *results, size_t count, shf_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (results[i] == NULL || results[i]->failure != NULL ||
            results[i]->found.findings.count < result_obstructions(&results[i]->found)) {
            return fail_input(error, NOWHERE,
                              "a baseline needs every obstruction of every problem; call "
                              "shf_context_set_record_baseline before checking");
        }
    }
    return true;
}

static bool write_out(shf_outputs *outputs, const buffer *written, const char *path,
                      shf_error *error) {
    output_file file = {0};
    bool ok = buffer_check(written, error) && output_file_open(&file, path, error) &&
              output_file_write(&file, buffer_text(written), error) &&
              outputs_take(outputs, &file, error);
    output_file_close(&file);
    return ok;
}

shf_status shf_outputs_add_report(shf_outputs *outputs, shf_result *const *results, size_t count,
                                  shf_format format, const char *path, shf_error *error) {
    shf_error seen;
    buffer written = {0};
    bool ok = expect_output(results, count, path, &seen);
    if (format == SHF_FORMAT_CSV) {
        ok = ok && csv_write_files(outputs, results, count, path, &seen);
    } else {
        ok = ok && render_reports(&written, results, count, format, &seen) &&
             write_out(outputs, &written, path, &seen);
    }
    buffer_clear(&written);
    return api_status(ok, &seen, error);
}

shf_status shf_outputs_add_baseline(shf_outputs *outputs, shf_result *const *results, size_t count,
                                    const char *path, shf_error *error) {
    shf_error seen;
    buffer written = {0};
    bool ok = expect_output(results, count, path, &seen) &&
              expect_complete(results, count, &seen) &&
              baseline_write(&written, results, count, &seen) &&
              write_out(outputs, &written, path, &seen);
    buffer_clear(&written);
    return api_status(ok, &seen, error);
}

shf_status shf_write_report(shf_result *const *results, size_t count, shf_format format,
                            const char *path, shf_error *error) {
    return shf_outputs_add_report(NULL, results, count, format, path, error);
}

shf_status shf_write_baseline(shf_result *const *results, size_t count, const char *path,
                              shf_error *error) {
    return shf_outputs_add_baseline(NULL, results, count, path, error);
}
