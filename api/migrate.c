#include "core/problem/migrate.h"

#include "api/handles.h"
#include "api/kinds.h"
#include "core/problem/load.h"
#include "core/problem/rebase.h"

static bool refuse_overwriting_data(const shf_problem *problem, const char *out, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < problem->input_count; i++) {
        ok = !is_same_file(problem->inputs[i].path, out) ||
             fail_input(error, (position){.file = out},
                        "the problem reads that file; write to another");
    }
    return ok;
}

/* The loader is the judge of the fields, as far as it gets: the data need not be at hand. */
static bool validate(input_file file, const char *path, const char *out, shf_error *error) {
    bool lacks_data = false;
    const load_request request = {
        .shown = path, .folder = problem_folder_of(path), .lacks_data = &lacks_data};
    shf_problem *problem = NULL;
    file.borrowed = true;
    bool ok = problem_load(KINDS, &file, &request, &problem, error)
                  ? refuse_overwriting_data(problem, out, error)
                  : lacks_data && error->status == SHF_BAD_INPUT;
    problem_destroy(problem);
    return ok;
}

static bool migrate(const input_file *file, const char *path, const char *out, shf_error *error) {
    json_document source = {0};
    const problem_kind *kind = NULL;
    int64_t version = 0;
    buffer folder = {0};
    buffer way_back = {0};
    buffer written = {0};
    bool ok = json_parse(&source, path, file->contents, error) &&
              problem_identify(KINDS, &source, &version, &kind, error);
    if (ok && version == LATEST_PROBLEM_VERSION) {
        /* It may need settings to load, and stays as it is anyway. */
        ok = write_whole_file(out, file->contents, error);
    } else if (ok) {
        buffer_add(&folder, problem_folder_of(path));
        ok = validate(*file, path, out, error) && buffer_check(&folder, error) &&
             path_from_output_folder(out, buffer_string(&folder), &way_back, error) &&
             problem_migrate(&source, kind, buffer_text(&way_back), &written, error) &&
             write_whole_file(out, buffer_text(&written), error);
    }
    buffer_clear(&folder);
    buffer_clear(&way_back);
    buffer_clear(&written);
    json_document_clear(&source);
    return ok;
}

shf_status shf_migrate(const char *path, const char *out, shf_error *error) {
    shf_error seen;
    input_file file = {0};
    bool ok = api_expect(path, "path", &seen) && api_expect(out, "out", &seen) &&
              input_file_read(&file, path, path, &seen) && migrate(&file, path, out, &seen);
    input_file_close(&file);
    return api_status(ok, &seen, error);
}
