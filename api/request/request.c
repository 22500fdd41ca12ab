#include "api/request/request.h"

#include "api/handles.h"
#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "core/formats/arrow_abi.h"
#include "core/result/warnings.h"
#include "core/tables/read/lent_stream.h"

#include <assert.h>
#include <stdlib.h>

shf_status shf_request_create(shf_command_id id, shf_request **request, shf_error *error) {
    shf_error seen;
    if (!api_expect(request, "request", &seen)) {
        return api_status(false, &seen, error);
    }
    *request = NULL;
    bool ok = (size_t)id < COMMAND_COUNT || fail_input(&seen, NOWHERE, "there is no such command");
    shf_request *made = ok ? allocate(1, sizeof *made, &seen) : NULL;
    if (made != NULL) {
        made->command = id;
        made->given = datum_new_record(&made->pool);
        if (arena_check(&made->pool, &seen)) {
            *request = made;
        } else {
            shf_request_destroy(made);
        }
    }
    return api_status(*request != NULL, &seen, error);
}

void shf_request_destroy(shf_request *request) {
    if (request != NULL) {
        for (size_t i = 0; i < request->source_count; i++) {
            lent_stream_destroy(request->sources[i].stream);
        }
        free(request->sources);
        name_table_clear(&request->warnings);
        name_table_clear(&request->first_warnings);
        variables_clear(&request->settings);
        arena_clear(&request->pool);
        free(request);
    }
}

const datum *request_values(const shf_request *request, const char *name) {
    assert(option_named(name) != NULL);
    return datum_first(datum_get(request->given, name));
}

const char *request_value(const shf_request *request, const char *name) {
    const datum *value = request_values(request, name);
    return value == NULL ? NULL : datum_text(value).bytes;
}

const char *shf_request_value(const shf_request *request, const char *name, size_t index) {
    const option_row *option = request == NULL || name == NULL ? NULL : option_named(name);
    const datum *value = option == NULL ? NULL : request_values(request, option->shown.name);
    for (size_t i = 0; i < index && value != NULL; i++) {
        value = value->next;
    }
    return value == NULL ? NULL : datum_text(value).bytes;
}

/* SIZE_MAX if the value is not among the choices. */
static size_t find_choice(const char *choices, const char *value) {
    for (size_t index = 0; *choices != '\0'; index++) {
        size_t length = strcspn(choices, "|");
        if (text_is((text){choices, length}, value)) {
            return index;
        }
        choices += choices[length] == '|' ? length + 1 : length;
    }
    return SIZE_MAX;
}

size_t request_choice(const shf_request *request, const char *name) {
    const char *value = request_value(request, name);
    return value == NULL ? 0 : find_choice(option_named(name)->shown.value, value);
}

bool request_refuse_value(const char *name, const char *wanted, text value, shf_error *error) {
    return fail_input(error, NOWHERE, "--%s takes %s, not \"%.*s\"", name, wanted, TEXT_ARG(value));
}

bool read_whole_number(text spelling, size_t *count) {
    *count = 0;
    for (size_t i = 0; i < spelling.length; i++) {
        size_t digit = (size_t)(spelling.bytes[i] - '0');
        if (digit > 9 || *count > (SIZE_MAX - 1 - digit) / 10) {
            return false;
        }
        *count = 10 * *count + digit;
    }
    return spelling.length > 0;
}

bool request_note_repeat(shf_request *request, const char *what, text earlier, text later,
                         shf_error *error) {
    if (text_equal(earlier, later)) {
        return true;
    }
    if (request->command == SHF_COMMAND_DIFF) {
        return fail_input(error, NOWHERE,
                          "--%s takes one value, but was given \"%.*s\" and \"%.*s\"", what,
                          TEXT_ARG(earlier), TEXT_ARG(later));
    }
    return warnings_add(&request->warnings, error, "repeated_option",
                        "--%s takes one value, so \"%.*s\" replaced \"%.*s\".", what,
                        TEXT_ARG(later), TEXT_ARG(earlier));
}

static bool find_option(const char *name, const option_row **option, shf_error *error) {
    if (!api_expect(name, "name", error)) {
        return false;
    }
    *option = option_named(name);
    if (*option != NULL) {
        return true;
    }
    suggestion search = suggestion_for_keyword(text_of(name));
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        suggestion_offer(&search, text_of(OPTION_ROWS[i].shown.name));
    }
    if (search.nearest.bytes != NULL) {
        return fail_input(error, NOWHERE, "unknown option --%s; did you mean --%s?", name,
                          search.nearest.bytes);
    }
    return fail_input(error, NOWHERE, "unknown option --%s; `sheafcheck COMMAND --help` lists them",
                      name);
}

shf_status shf_option_find(const char *name, const shf_option **option, shf_error *error) {
    shf_error seen;
    const option_row *found = NULL;
    bool ok = api_expect(option, "option", &seen) && find_option(name, &found, &seen);
    if (ok) {
        *option = &found->shown;
    }
    return api_status(ok, &seen, error);
}

static bool expect_taken(const shf_request *request, const option_row *option, shf_error *error) {
    const command_row *chosen = request_command(request);
    if (option_applies(option, request->command)) {
        return true;
    }
    if (chosen->operands == OPERANDS_ARE_VIEWS && option_applies(option, SHF_COMMAND_CHECK)) {
        return fail_input(error, NOWHERE,
                          "--%s needs a problem file, and `sheafcheck check`; --save-problem FILE "
                          "writes one",
                          option->shown.name);
    }
    return fail_input(error, NOWHERE,
                      "%s has no option --%s; `sheafcheck %s --help` lists those that it has",
                      chosen->shown.name, option->shown.name, chosen->shown.name);
}

static bool expect_value(const shf_option *option, const char *value, shf_error *error) {
    const char *wanted = option->value;
    if (wanted == NULL) {
        return value == NULL || fail_input(error, NOWHERE, "--%s takes no value", option->name);
    }
    if (value == NULL) {
        return fail_input(error, NOWHERE, "--%s needs a value: %s", option->name, wanted);
    }
    bool lists_choices = wanted[0] >= 'a' && wanted[0] <= 'z';
    if (lists_choices && find_choice(wanted, value) == SIZE_MAX) {
        return request_refuse_value(option->name, wanted, text_of(value), error);
    }
    bool is_path = strcmp(wanted, "FILE") == 0 || strcmp(wanted, "FOLDER") == 0;
    return !is_path || *value != '\0' ||
           fail_input(error, NOWHERE, "--%s needs a path, but its value is empty", option->name);
}

static bool expect_unprepared(const shf_request *request, shf_error *error) {
    return api_expect(request, "request", error) &&
           (!request->prepared || fail_input(error, NOWHERE, "a prepared request cannot change"));
}

void add_split_list(arena *pool, datum *list, text joined) {
    size_t start = 0;
    for (size_t end = 0; end <= joined.length; end++) {
        if (end == joined.length || joined.bytes[end] == ',') {
            datum_add_text(pool, list, NULL, (text){joined.bytes + start, end - start});
            start = end + 1;
        }
    }
}

static bool store(shf_request *request, const char *name, const char *value, bool splits,
                  shf_error *error) {
    const option_row *option = NULL;
    if (!expect_unprepared(request, error) || !find_option(name, &option, error) ||
        !expect_taken(request, option, error) || !expect_value(&option->shown, value, error)) {
        return false;
    }
    arena *pool = &request->pool;
    text typed = text_of(value == NULL ? "" : value);
    datum *values = datum_get(request->given, option->shown.name);
    if (values != NULL && option->use == USE_ONCE) {
        if (!request_note_repeat(request, option->shown.name, datum_text(values->first), typed,
                                 error)) {
            return false;
        }
        values->first = values->last = NULL;
    } else if (values == NULL) {
        values = datum_add_list(pool, request->given, option->shown.name);
    }
    if (splits && option->use == USE_LIST) {
        add_split_list(pool, values, typed);
    } else {
        datum_add_text(pool, values, NULL, typed);
    }
    return arena_check(pool, error);
}

shf_status shf_request_set(shf_request *request, const char *name, const char *value,
                           shf_error *error) {
    shf_error seen;
    return api_status(store(request, name, value, true, &seen), &seen, error);
}

shf_status shf_request_set_item(shf_request *request, const char *name, const char *value,
                                shf_error *error) {
    shf_error seen;
    return api_status(store(request, name, value, false, &seen), &seen, error);
}

/* NULL on failure. `content` is that of a view in memory. */
static view_source *add_source(shf_request *request, const char *name, file_content content,
                               shf_error *error) {
    if (!expect_unprepared(request, error) || !api_expect(name, "name", error)) {
        return NULL;
    }
    if (request->states_problem && content != FILE_TABLE && content != FILE_ARRAYS) {
        error_set_input(error, NOWHERE, "a problem in memory must be the only one");
        return NULL;
    }
    if (content != FILE_UNKNOWN && !request->states_problem &&
        request_command(request)->operands != OPERANDS_ARE_VIEWS) {
        error_set_input(error, NOWHERE, "%s takes no views", request_command(request)->shown.name);
        return NULL;
    }
    const char *kept = arena_copy(&request->pool, text_of(name)).bytes;
    if (!arena_check(&request->pool, error) ||
        !reserve(&request->sources, &request->source_capacity, request->source_count + 1,
                 sizeof *request->sources, error)) {
        return NULL;
    }
    view_source *source = &request->sources[request->source_count++];
    *source = (view_source){.form = content == FILE_UNKNOWN ? SOURCE_FILE : SOURCE_MEMORY,
                            .name = kept,
                            .format = file_format_of(text_of("")),
                            .contents = 1U << content};
    return source;
}

shf_status shf_request_add_operand(shf_request *request, const char *typed, shf_error *error) {
    shf_error seen;
    return api_status(add_source(request, typed, FILE_UNKNOWN, &seen) != NULL, &seen, error);
}

shf_status shf_request_add_table(shf_request *request, const char *name, const void *bytes,
                                 size_t length, shf_error *error) {
    shf_error seen;
    bool ok = length == 0 || api_expect(bytes, "bytes", &seen);
    view_source *source = ok ? add_source(request, name, FILE_TABLE, &seen) : NULL;
    if (source != NULL) {
        source->bytes = (text){length == 0 ? "" : bytes, length};
    }
    return api_status(source != NULL, &seen, error);
}

shf_status shf_request_add_arrow(shf_request *request, const char *name,
                                 struct ArrowArrayStream *stream, shf_error *error) {
    shf_error seen;
    bool ok = api_expect(stream, "stream", &seen) &&
              (stream->release != NULL ||
               fail_input(&seen, NOWHERE, "the Arrow stream has already been released"));
    lent_stream *lent = ok ? lent_stream_create(stream, &seen) : NULL;
    view_source *source = lent != NULL ? add_source(request, name, FILE_TABLE, &seen) : NULL;
    if (source != NULL) {
        source->stream = lent;
    } else {
        lent_stream_destroy(lent);
    }
    return api_status(source != NULL, &seen, error);
}

shf_status shf_request_add_problem(shf_request *request, const char *json, size_t length,
                                   shf_error *error) {
    shf_error seen;
    bool ok = expect_unprepared(request, &seen) && api_expect(json, "json", &seen);
    if (ok && (request_command(request)->operands != OPERANDS_ARE_PROBLEMS ||
               request->source_count > 0)) {
        ok = fail_input(
            &seen, NOWHERE,
            "a problem in memory must be the only one, of a command that takes problems");
    }
    view_source *source = ok ? add_source(request, "problem", FILE_UNKNOWN, &seen) : NULL;
    if (source != NULL) {
        source->bytes = arena_copy(&request->pool, (text){json, length});
        request->states_problem = true;
    }
    return api_status(source != NULL && arena_check(&request->pool, &seen), &seen, error);
}

shf_status shf_request_add_document(shf_request *request, const char *name, const char *json,
                                    size_t length, shf_error *error) {
    shf_error seen;
    json_document parsed = {0};
    /* It is to stand within the problem's text, so it must be one whole value. */
    bool ok =
        api_expect(json, "json", &seen) && json_parse(&parsed, name, (text){json, length}, &seen);
    view_source *source = ok ? add_source(request, name, FILE_DOCUMENT, &seen) : NULL;
    if (source != NULL) {
        text whole = {json, length};
        source->bytes =
            arena_copy(&request->pool, text_after(whole, json_offset(&parsed, parsed.nodes)));
        /* As in a .json file, a list may be the rows of a table. */
        source->contents |= json_type_of(parsed.nodes) == JSON_LIST ? 1U << FILE_TABLE : 0;
    }
    json_document_clear(&parsed);
    return api_status(source != NULL && arena_check(&request->pool, &seen), &seen, error);
}

static bool add_array(shf_request *request, const char *name, const shf_array *array,
                      shf_error *error) {
    view_source *source =
        request->source_count == 0 ? NULL : &request->sources[request->source_count - 1];
    if (source == NULL || source->arrays == NULL || strcmp(source->name, name) != 0) {
        source = add_source(request, name, FILE_ARRAYS, error);
    }
    array_link *lent = arena_allocate(&request->pool, 1, sizeof *lent);
    if (source == NULL || !arena_check(&request->pool, error)) {
        return false;
    }
    lent->array = array;
    *(source->arrays == NULL ? &source->arrays : &source->last_array->next) = lent;
    source->last_array = lent;
    return true;
}

shf_status shf_request_add_array(shf_request *request, const char *name, const shf_array *array,
                                 shf_error *error) {
    shf_error seen;
    bool ok = expect_unprepared(request, &seen) && api_expect(name, "name", &seen) &&
              api_expect(array, "array", &seen) && add_array(request, name, array, &seen);
    return api_status(ok, &seen, error);
}
