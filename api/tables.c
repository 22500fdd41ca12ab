/* The public builders of tables problems. */
#include "api/handles.h"

#include "core/base/suggest.h"
#include "core/formats/arrow_abi.h"
#include "core/formats/json_fields.h"
#include "core/tables/kind.h"
#include "core/tables/model.h"
#include "core/tables/read/lent_stream.h"

static table_problem *body_of(shf_problem *problem) {
    return problem->body;
}

static bool expect_tables(const shf_problem *problem, const void *argument, const char *name,
                          shf_error *error) {
    return api_expect_kind(problem, &TABLES_KIND, error) && api_expect(argument, name, error);
}

static stated_name stated(const char *name) {
    return (stated_name){text_of(name), NOWHERE};
}

shf_status shf_tables_add_key(shf_problem *tables, const char *column, shf_error *error) {
    shf_error seen;
    bool ok = expect_tables(tables, column, "column", &seen) &&
              tables_add_name(tables, &body_of(tables)->key, stated(column), &seen);
    ok = ok && api_record(tables, (builder_call){__func__, .strings = {column}}, &seen);
    return api_built(tables, ok, &seen, error);
}

shf_status shf_tables_compare(shf_problem *tables, const char *column, shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(tables, &TABLES_KIND, &seen);
    if (ok) {
        body_of(tables)->has_compare = true;
        ok = column == NULL ||
             tables_add_name(tables, &body_of(tables)->compare, stated(column), &seen);
    }
    ok = ok && api_record(tables, (builder_call){__func__, .strings = {column}}, &seen);
    return api_built(tables, ok, &seen, error);
}

shf_status shf_tables_ignore(shf_problem *tables, const char *glob, shf_error *error) {
    shf_error seen;
    bool ok = expect_tables(tables, glob, "glob", &seen) &&
              tables_add_name(tables, &body_of(tables)->ignore, stated(glob), &seen);
    ok = ok && api_record(tables, (builder_call){__func__, .strings = {glob}}, &seen);
    return api_built(tables, ok, &seen, error);
}

shf_status shf_tables_set_partial(shf_problem *tables, bool partial, shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(tables, &TABLES_KIND, &seen);
    if (ok) {
        body_of(tables)->partial = partial;
    }
    ok = ok && api_record(tables, (builder_call){__func__, .numbers = {partial}}, &seen);
    return api_built(tables, ok, &seen, error);
}

shf_status shf_tables_set_blank(shf_problem *tables, const char *meaning, shf_error *error) {
    shf_error seen;
    size_t chosen = 0;
    bool ok =
        expect_tables(tables, meaning, "meaning", &seen) &&
        choose_word(text_of(meaning), BLANK_MEANINGS, "meaning of blank", NOWHERE, &chosen, &seen);
    if (ok) {
        body_of(tables)->blank_is_unknown = chosen != 0;
    }
    ok = ok && api_record(tables, (builder_call){__func__, .strings = {meaning}}, &seen);
    return api_built(tables, ok, &seen, error);
}

static bool parse_options(json_document *document, const char *options, shf_error *error) {
    return json_parse(document, NULL, text_of(options == NULL ? "{}" : options), error);
}

shf_status shf_tables_set_column(shf_problem *tables, const char *column, const char *options,
                                 shf_error *error) {
    shf_error seen;
    json_document document = {0};
    bool ok =
        expect_tables(tables, column, "column", &seen) && parse_options(&document, options, &seen);
    column_options *made = ok ? tables_add_column(tables, stated(column), &seen) : NULL;
    ok = made != NULL && tables_read_column(&document, document.nodes, made, &seen);
    json_document_clear(&document);
    ok = ok && api_record(tables, (builder_call){__func__, .strings = {column, options}}, &seen);
    return api_built(tables, ok, &seen, error);
}

/* NULL on failure. */
static table_view *add_view(shf_problem *tables, const char *name, const char *options,
                            shf_error *error) {
    json_document document = {0};
    table_view *view = tables_add_view(tables, stated(name), error);
    bool ok = view != NULL && parse_options(&document, options, error) &&
              json_expect_fields(&document, document.nodes, VIEW_OPTION_NAMES, "a view", error) &&
              tables_read_view(tables, &document, document.nodes, view, error);
    json_document_clear(&document);
    return ok ? view : NULL;
}

shf_status shf_tables_add_file(shf_problem *tables, const char *name, const char *path,
                               const char *options, shf_error *error) {
    shf_error seen;
    bool ok = expect_tables(tables, path, "path", &seen);
    table_view *view = ok ? add_view(tables, name == NULL ? path : name, options, &seen) : NULL;
    ok = view != NULL && tables_add_files(tables, view, text_of(path), NOWHERE, &seen);
    ok =
        ok && api_record(tables, (builder_call){__func__, .strings = {name, path, options}}, &seen);
    return api_built(tables, ok, &seen, error);
}

shf_status shf_tables_add_buffer(shf_problem *tables, const char *name, const void *bytes,
                                 size_t length, const char *options, shf_error *error) {
    shf_error seen;
    bool ok = expect_tables(tables, name, "name", &seen) &&
              (length == 0 || api_expect(bytes, "bytes", &seen));
    table_view *view = ok ? add_view(tables, name, options, &seen) : NULL;
    if (view != NULL) {
        view->memory = (text){length == 0 ? "" : bytes, length};
    }
    ok = view != NULL &&
         api_record(tables, (builder_call){__func__, .strings = {options}}, &seen) &&
         history_add_bytes(&tables->history, name, view->memory, &seen);
    return api_built(tables, ok, &seen, error);
}

shf_status shf_tables_add_arrow(shf_problem *tables, const char *name,
                                struct ArrowArrayStream *stream, const char *options,
                                shf_error *error) {
    shf_error seen;
    bool ok = api_expect(stream, "stream", &seen) &&
              (stream->release != NULL ||
               fail_input(&seen, NOWHERE, "the Arrow stream has already been released"));
    lent_stream *lent = ok ? lent_stream_create(stream, &seen) : NULL;
    ok = lent != NULL && expect_tables(tables, name, "name", &seen);
    table_view *view = ok ? add_view(tables, name, options, &seen) : NULL;
    if (view != NULL) {
        view->stream = lent;
    } else {
        lent_stream_destroy(lent);
    }
    ok = view != NULL &&
         api_record(tables, (builder_call){__func__, .strings = {name, options}}, &seen);
    return api_built(tables, ok, &seen, error);
}
