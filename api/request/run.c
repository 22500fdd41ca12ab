/* Making a request's problems, and checking them. */
#include "api/request/request.h"

#include "api/context.h"
#include "api/handles.h"
#include "api/kinds.h"
#include "core/base/cancel.h"
#include "core/files/kind.h"
#include "core/problem/load.h"
#include "core/result/warnings.h"
#include "core/tables/kind.h"
#include "core/tables/model.h"

#include <assert.h>

enum {
    FIRST_HIGH_BYTE = 0x80,
    HIGH_BYTES = 0x80
};

/* With room for one for each high byte. NULL on failure. */
static const char **list_settings(shf_request *request, size_t *count, shf_error *error) {
    size_t room = datum_count(datum_get(request->given, "set")) + HIGH_BYTES;
    const char **settings = arena_allocate(&request->pool, room, sizeof *settings);
    if (!arena_check(&request->pool, error)) {
        return NULL;
    }
    for (const datum *pair = request_values(request, "set"); pair != NULL; pair = pair->next) {
        settings[(*count)++] = datum_text(pair).bytes;
    }
    return settings;
}

static bool replace_ulp(const char *typed, shf_problem *problem, shf_error *error) {
    size_t steps = 0;
    if (!read_whole_number(text_of(typed), &steps) || steps > INT64_MAX) {
        return request_refuse_value("ulp", "a whole number", text_of(typed), error);
    }
    if (!problem->kind->has_floats) {
        return fail_input(error, (position){.file = problem->source.file},
                          "--ulp is for arrays, and this problem's kind is \"%s\"",
                          problem->kind->name);
    }
    problem->allowed.has_ulp = true;
    problem->allowed.ulp = steps;
    return true;
}

static bool lend_table(shf_problem *problem, view_source *source, text name, shf_error *error) {
    if (!api_expect_kind(problem, &TABLES_KIND, error)) {
        return false;
    }
    const table_problem *tables = problem->body;
    table_view *view = tables->views;
    while (view < tables->views + tables->view_count && !text_equal(view->name, name)) {
        view++;
    }
    if (view == tables->views + tables->view_count || view->rows == NULL) {
        return fail_input(error, NOWHERE, "no view with \"rows\" is named \"%s\"", name.bytes);
    }
    if (source->bytes.bytes == NULL && source->stream == NULL) {
        return fail_input(error, NOWHERE, "the stream of \"%s\" can be used only once", name.bytes);
    }
    view->rows = NULL;
    view->memory = source->bytes;
    view->stream = source->stream;
    source->stream = NULL;
    return view->stream != NULL ||
           history_add_bytes(&problem->history, name.bytes, source->bytes, error);
}

/* Gives the view of that name what no JSON can hold. */
static bool lend_memory(shf_problem *problem, view_source *source, text name, shf_error *error) {
    bool ok = true;
    for (const array_link *lent = source->arrays; ok && lent != NULL; lent = lent->next) {
        ok = shf_arrays_add_buffer(problem, name.bytes, lent->array, error) == SHF_OK;
    }
    return ok && (source->form != SOURCE_MEMORY || source->contents != 1U << FILE_TABLE ||
                  lend_table(problem, source, name, error));
}

static bool load_operand(shf_request *request, size_t index, shf_problem **problem,
                         shf_error *error) {
    shf_load_options options = {.size = sizeof options};
    options.settings = list_settings(request, &options.setting_count, error);
    if (options.settings == NULL) {
        return false;
    }
    view_source *sources = request->sources;
    if (!request->states_problem) {
        return shf_problem_load_file_with(sources[index].name, &options, problem, error) == SHF_OK;
    }
    bool ok = shf_problem_create_with(sources->bytes.bytes, &options, problem, error) == SHF_OK;
    for (size_t i = 1; ok && i < request->source_count; i++) {
        ok = lend_memory(*problem, &sources[i], text_of(sources[i].name), error);
    }
    return ok;
}

static bool load_file(shf_request *request, size_t index, shf_problem **problem, shf_error *error) {
    bool ok = load_operand(request, index, problem, error);
    for (const datum *word = request_values(request, "allow"); ok && word != NULL;
         word = word->next) {
        ok = shf_problem_allow(*problem, datum_text(word).bytes, error) == SHF_OK;
    }
    if (ok && request_has(request, "allow-disjoint")) {
        shf_problem_set_allow_disjoint(*problem, true);
    }
    const char *ulp = request_value(request, "ulp");
    return ok && (ulp == NULL || replace_ulp(ulp, *problem, error));
}

/* A path may hold bytes that JSON cannot. Each goes through a setting, which `used` marks. */
static void spell_path_in_utf8(arena *pool, datum *path, bool used[HIGH_BYTES]) {
    buffer out = {0};
    for (text rest = datum_text(path); rest.length > 0;) {
        size_t valid = text_utf8_prefix(rest);
        buffer_add_bytes(&out, rest.bytes, valid);
        if (valid < rest.length) {
            unsigned char byte = (unsigned char)rest.bytes[valid++];
            used[byte - FIRST_HIGH_BYTE] = true;
            buffer_format(&out, "${_byte%d}", byte);
        }
        rest = text_after(rest, valid);
    }
    if (path != NULL && path->type == SHF_FIELD_TEXT) {
        path->spelling = arena_copy(pool, buffer_text(&out));
    }
    pool->failed |= out.failed;
    buffer_clear(&out);
}

static bool load_statement(shf_request *request, const planned_problem *planned, datum *statement,
                           shf_problem **problem, shf_error *error) {
    arena *pool = &request->pool;
    load_request how = {.folder = text_of(""), .expands_paths = true};
    const char **settings = list_settings(request, &how.setting_count, error);
    if (settings == NULL) {
        return false;
    }
    bool used[HIGH_BYTES] = {0};
    datum *view = datum_first(datum_get(statement, "views"));
    for (size_t i = 0; i < request->source_count; i++) {
        const view_source *source = &planned->sources[i];
        if (source_is_present(source)) {
            datum *path = datum_get(view, source_field(source, planned->content));
            text written = datum_text(path);
            spell_path_in_utf8(pool, path, used);
            if (!text_equal(written, datum_text(path)) && datum_get(view, "name") == NULL) {
                datum_add_string(pool, view, "name", source->name);
            }
            view = datum_next(view);
        }
    }
    for (int i = 0; i < HIGH_BYTES; i++) {
        if (used[i]) {
            int byte = FIRST_HIGH_BYTE + i;
            settings[how.setting_count++] = arena_format(pool, "_byte%d=%c", byte, byte).bytes;
        }
    }
    how.settings = settings;
    buffer json = {0};
    datum_write_json(&json, statement);
    if (!arena_check(pool, error) || !buffer_check(&json, error)) {
        buffer_clear(&json);
        return false;
    }
    input_file file = {.contents = buffer_text(&json)};
    return problem_load(KINDS, &file, &how, problem, error);
}

/* Gives a view what the statement could not: memory, or the name of a pipe for its findings. */
static bool complete_view(shf_problem *problem, view_source *source, const datum *view,
                          shf_error *error) {
    bool ok = lend_memory(problem, source, datum_text(datum_get(view, "name")), error);
    uint32_t input = source->form == SOURCE_PIPE
                         ? name_table_find(&problem->input_paths, text_of(source->path))
                         : NO_NAME;
    if (input != NO_NAME && strcmp(source->name, source->path) != 0) {
        problem->inputs[input].shown = arena_copy(&problem->pool, text_of(source->name)).bytes;
    }
    return ok && arena_check(&problem->pool, error);
}

static bool build_stated(shf_request *request, const planned_problem *planned,
                         shf_problem **problem, shf_error *error) {
    datum *statement = NULL;
    bool ok = request_state_problem(request, planned, &statement, error) &&
              load_statement(request, planned, statement, problem, error);
    /* Only the files of `diff -r` can be absent, and those are never pipes or memory. */
    const datum *view = datum_first(datum_get(statement, "views"));
    for (size_t i = 0; ok && view != NULL; i++, view = view->next) {
        ok = complete_view(*problem, &planned->sources[i], view, error);
    }
    if (ok && planned->content == FILE_TABLE) {
        table_problem *tables = (*problem)->body;
        tables->key_may_split = true;
        tables->names_are_optional = request_has(request, "recursive");
    }
    return ok;
}

static bool build_files(const shf_request *request, const planned_problem *planned,
                        shf_problem **problem, shf_error *error) {
    bool ok = files_create(planned->file, !planned->only_presence, problem, error) &&
              shf_problem_set_name(*problem, planned->name, error) == SHF_OK;
    for (size_t i = 0; ok && i < request->source_count; i++) {
        ok = files_add_view(*problem, planned->sources[i].name, planned->sources[i].path, error);
    }
    return ok;
}

/* NULL for a problem file. */
static const planned_problem *planned_at(const shf_request *request, size_t index) {
    return request == NULL || request->problems == NULL || index >= request->problem_count
               ? NULL
               : &request->problems[index];
}

static bool build(shf_request *request, size_t index, shf_problem **problem, shf_error *error) {
    if (!api_expect(request, "request", error)) {
        return false;
    }
    if (index >= request->problem_count) {
        return fail_input(error, NOWHERE, "the request is not prepared, or has no such problem");
    }
    const planned_problem *planned = planned_at(request, index);
    if (planned == NULL) {
        return load_file(request, index, problem, error);
    }
    if (planned->fault != NULL) {
        return fail_input(error, NOWHERE, "%s", planned->fault);
    }
    bool ok = planned->content == FILE_UNKNOWN ? build_files(request, planned, problem, error)
                                               : build_stated(request, planned, problem, error);
    return ok &&
           (index > 0 || warnings_add_all(&(*problem)->warnings, &request->first_warnings, error));
}

const char *shf_request_problem_name(const shf_request *request, size_t index) {
    if (request == NULL || index >= request->problem_count) {
        return NULL;
    }
    const planned_problem *planned = planned_at(request, index);
    if (planned == NULL) {
        return request->sources[index].name;
    }
    return planned->name != NULL ? planned->name
                                 : COMMAND_ROWS[COMMAND_FOR_CONTENT[planned->content]].shown.name;
}

shf_status shf_request_problem(shf_request *request, size_t index, shf_problem **problem,
                               shf_error *error) {
    shf_error seen;
    if (!api_expect(problem, "problem", &seen)) {
        return api_status(false, &seen, error);
    }
    *problem = NULL;
    bool ok = build(request, index, problem, &seen);
    if (!ok) {
        shf_problem_destroy(*problem);
        *problem = NULL;
        reword_error(request, planned_at(request, index), &seen);
    }
    return api_status(ok, &seen, error);
}

static bool keep_resolved_key(shf_request *request, const shf_problem *problem, shf_error *error) {
    const stated_list *key = &((const table_problem *)problem->body)->key;
    request->resolved_key = datum_new_list(&request->pool);
    for (size_t i = 0; i < key->count; i++) {
        datum_add_text(&request->pool, request->resolved_key, NULL, key->items[i].name);
    }
    return arena_check(&request->pool, error);
}

/* In `diff -r` the reference is a folder, which may lack a file that others have. */
static const char *choose_reference(const shf_request *request, const planned_problem *planned,
                                    const char *typed) {
    size_t ordinal = 0;
    for (size_t i = 0; i < request->source_count; i++) {
        ordinal = strcmp(request->sources[i].name, typed) == 0 ? i + 1 : ordinal;
    }
    if (ordinal == 0 && (!read_whole_number(text_of(typed), &ordinal) || ordinal == 0 ||
                         ordinal > request->source_count)) {
        return typed;
    }
    const view_source *source = &planned->sources[ordinal - 1];
    return source_is_present(source) ? source->name : NULL;
}

static bool check(shf_request *request, size_t index, const shf_context *context,
                  const shf_team *team, shf_result **done, shf_error *error) {
    const planned_problem *planned = planned_at(request, index);
    shf_problem *problem = NULL;
    shf_context adjusted;
    if (planned != NULL && planned->file != NULL && context != NULL && context->reference != NULL) {
        adjusted = *context;
        adjusted.reference = (char *)choose_reference(request, planned, context->reference);
        context = &adjusted;
    }
    shf_status status = shf_request_problem(request, index, &problem, error);
    if ((team == NULL ? status : shf_team_agree(team, status, error)) != SHF_OK) {
        shf_problem_destroy(problem);
        return false;
    }
    status = team == NULL ? shf_check(context, problem, done, error)
                          : shf_check_together(context, problem, team, done, error);
    bool ok = status == SHF_OK;
    if (!ok) {
        reword_error(request, planned, error);
    } else if (planned != NULL) {
        assert(problem != NULL);
        ok = (planned->content != FILE_TABLE || keep_resolved_key(request, problem, error)) &&
             reword_result(request, planned, *done, error);
    }
    shf_problem_destroy(problem);
    return ok;
}

shf_status shf_request_check(shf_request *request, size_t index, const shf_context *context,
                             const shf_team *team, shf_result **done, shf_error *error) {
    shf_error seen;
    if (!api_expect(done, "result", &seen)) {
        return api_status(false, &seen, error);
    }
    *done = NULL;
    cancel_scope cancellation = {0};
    if (context != NULL) {
        cancel_enter(&cancellation, context->wants_cancel, context->cancel_user);
    }
    bool ok = check(request, index, context, team, done, &seen);
    cancel_leave(&cancellation);
    if (!ok) {
        shf_result_destroy(*done);
        *done = NULL;
    }
    return api_status(ok, &seen, error);
}
