/* --save-problem. */
#include "api/request/request.h"

#include "api/finish.h"
#include "api/handles.h"
#include "api/outputs.h"
#include "core/base/uri.h"
#include "core/formats/json_write.h"
#include "core/problem/rebase.h"

static bool check_savable(const view_source *source, shf_error *error) {
    if (source->form == SOURCE_MEMORY ||
        (source->form == SOURCE_PIPE && strcmp(source->path, "-") != 0)) {
        return fail_input(error, NOWHERE,
                          "--save-problem needs files that can be read again, and \"%s\" is none",
                          source->name);
    }
    text path = text_of(source->path);
    return text_utf8_prefix(path) == path.length ||
           fail_input(error, NOWHERE, "--save-problem cannot spell the path \"%s\" in UTF-8",
                      source->path);
}

/* A view keeps the name that it had, so that baselines still match. */
static bool rebase_view(shf_request *request, const view_source *source, text prefix, datum *view,
                        shf_error *error) {
    const file_content content = request->problems->content;
    datum *path = datum_get(view, source_field(source, content));
    if (!check_savable(source, error)) {
        return false;
    }
    if (request_command(request)->version == 1) {
        path->spelling = text_of(source->path);
    }
    datum *database = datum_get(view, "database");
    if (database != NULL && database->type == SHF_FIELD_TEXT) {
        database->spelling = uri_for_showing(&request->pool, database->spelling);
    }
    if (prefix.length == 0 || source->path[0] == '/' || strcmp(source->path, "-") == 0 ||
        source->format->prefix != NULL) {
        return true;
    }
    bool is_one_view = content == FILE_TABLE || strpbrk(source->path, "*?[{") == NULL ||
                       (datum_get(view, "files") != NULL && strchr(source->path, '{') == NULL);
    if (is_one_view && datum_get(view, "name") == NULL) {
        datum_add_string(&request->pool, view, "name", source->name);
    }
    path->spelling = arena_format(&request->pool, "%s%s", prefix.bytes, path->spelling.bytes);
    return true;
}

static void write_spaced(buffer *out, const datum *value) {
    const bool is_record = value->type == SHF_FIELD_RECORD;
    if (!is_record && value->type != SHF_FIELD_LIST) {
        datum_write_json(out, value);
        return;
    }
    buffer_add_char(out, is_record ? '{' : '[');
    for (const datum *item = datum_first(value); item != NULL; item = item->next) {
        if (is_record) {
            json_write_string(out, text_of(item->name));
            buffer_add_string(out, ": ");
        }
        write_spaced(out, item);
        buffer_add_string(out, item->next == NULL ? "" : ", ");
    }
    buffer_add_char(out, is_record ? '}' : ']');
}

/* A line for each field, and one for each view, which come last. */
static void write_statement(buffer *out, const datum *statement) {
    const datum *views = datum_get(statement, "views");
    buffer_add_string(out, "{\n");
    for (const datum *field = datum_first(statement); field != views; field = field->next) {
        buffer_format(out, "  \"%s\": ", field->name);
        write_spaced(out, field);
        buffer_add_string(out, ",\n");
    }
    buffer_add_string(out, "  \"views\": [\n");
    for (const datum *view = datum_first(views); view != NULL; view = view->next) {
        buffer_add_string(out, "    ");
        write_spaced(out, view);
        buffer_add_string(out, view->next == NULL ? "\n" : ",\n");
    }
    buffer_add_string(out, "  ]\n}\n");
}

static bool state_for_saving(shf_request *request, const char *path, buffer *out,
                             shf_error *error) {
    datum *statement = NULL;
    buffer prefix = {0};
    bool ok = request_state_problem(request, request->problems, &statement, error) &&
              path_from_output_folder(path, "", &prefix, error);
    buffer_string(&prefix);
    datum *view = datum_first(datum_get(statement, "views"));
    for (size_t i = 0; ok && view != NULL; i++, view = view->next) {
        ok = rebase_view(request, &request->sources[i], buffer_text(&prefix), view, error);
    }
    datum *key = datum_get(statement, "key");
    if (ok && request_has(request, "key") && request->resolved_key != NULL) {
        key->first = request->resolved_key->first;
        key->last = request->resolved_key->last;
    }
    ok = ok && buffer_check(&prefix, error) && arena_check(&request->pool, error);
    if (ok) {
        write_statement(out, statement);
    }
    buffer_clear(&prefix);
    return ok && buffer_check(out, error);
}

static bool expect_one_stated(const shf_request *request, shf_error *error) {
    return api_expect(request, "request", error) &&
           ((request->problems != NULL && request->problem_count == 1 &&
             !request_has(request, "recursive")) ||
            fail_input(error, NOWHERE,
                       "only a request that compares views as one problem can be saved"));
}

shf_status shf_outputs_add_problem(shf_outputs *outputs, shf_request *request,
                                   const shf_result *done, const char *path, shf_error *error) {
    shf_error seen;
    buffer written = {0};
    output_file file = {0};
    bool ok = expect_one_stated(request, &seen) && api_expect(done, "result", &seen) &&
              api_expect(path, "path", &seen) && refuse_overwriting_input(done, path, &seen) &&
              state_for_saving(request, path, &written, &seen) &&
              output_file_open(&file, path, &seen) &&
              output_file_write(&file, buffer_text(&written), &seen) &&
              outputs_take(outputs, &file, &seen);
    output_file_close(&file);
    buffer_clear(&written);
    return api_status(ok, &seen, error);
}
