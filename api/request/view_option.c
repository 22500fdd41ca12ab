/* --view N:FIELD=VALUE, where FIELD may be FIELD.MEMBER and VALUE is JSON or else text. */
#include "api/request/request.h"

#include "core/formats/json.h"

static bool is_among(text field, const char *const *names) {
    while (*names != NULL && !text_is(field, *names)) {
        names++;
    }
    return *names != NULL;
}

bool view_field_takes_commas(text field) {
    static const char *const LISTS[] = {"allow", "blanks", "column_names", NULL};
    return is_among(field, LISTS);
}

/* Here 2024 and true are text, though JSON would read them otherwise. */
static bool takes_text(text field) {
    static const char *const TEXTS[] = {"name",  "where", "expr",      "define",  "rename",
                                        "table", "query", "delimiter", "comment", NULL};
    return is_among(field, TEXTS);
}

bool view_option_read(text typed, view_option *option, shf_error *error) {
    const char *equals = memchr(typed.bytes, '=', typed.length);
    text target = {typed.bytes, equals == NULL ? 0 : (size_t)(equals - typed.bytes)};
    text digits = {typed.bytes, strspn(typed.bytes, "0123456789")};
    *option = (view_option){.field = target};
    bool ok = target.length > 0;
    if (ok && digits.length > 0) {
        ok = digits.length + 1 < target.length && typed.bytes[digits.length] == ':' &&
             read_whole_number(digits, &option->number) && option->number > 0;
    }
    if (!ok) {
        return request_refuse_value(
            "view", "N:FIELD=VALUE with N from 1, such as 2:encoding=windows-1252", typed, error);
    }
    option->field = text_after(target, digits.length == 0 ? 0 : digits.length + 1);
    option->value = text_after(typed, target.length + 1);
    return true;
}

static bool reads_as_json(text field, const json_node *value) {
    json_type type = json_type_of(value);
    if (view_field_takes_commas(field)) {
        return type == JSON_LIST;
    }
    return !takes_text(field) || type == JSON_STRING || type == JSON_OBJECT;
}

static bool add_value(arena *pool, datum *parent, const char *name, text field, text value,
                      shf_error *error) {
    json_document parsed = {0};
    shf_error unparsed;
    bool is_json = json_parse(&parsed, NULL, value, &unparsed);
    bool ok = true;
    if (is_json && reads_as_json(field, parsed.nodes) &&
        json_type_of(parsed.nodes) == JSON_STRING) {
        datum_add_text(pool, parent, name, json_text(parsed.nodes));
    } else if (is_json && reads_as_json(field, parsed.nodes)) {
        datum_add_literal(pool, parent, name, value);
    } else if (!is_json && unparsed.status == SHF_FAILED) {
        ok = fail_memory(error);
    } else if (!is_json && (text_starts_with(value, "[\"") || text_starts_with(value, "{\""))) {
        ok = fail_input(error, NOWHERE, "the value of --view %s is not valid JSON: %s", name,
                        unparsed.message);
    } else if (view_field_takes_commas(field)) {
        datum *list = datum_add_list(pool, parent, name);
        bool is_quoted = is_json && json_type_of(parsed.nodes) == JSON_STRING;
        add_split_list(pool, list, is_quoted ? json_text(parsed.nodes) : value);
        if (text_is(field, "blanks")) {
            datum_add_string(pool, list, NULL, "");
        }
    } else {
        datum_add_text(pool, parent, name, with_typed_tab(value));
    }
    json_document_clear(&parsed);
    return ok;
}

bool view_option_apply(const view_option *option, arena *pool, datum *view, shf_error *error) {
    const char *dot = memchr(option->field.bytes, '.', option->field.length);
    text field = option->field;
    text name = field;
    datum *parent = view;
    if (dot != NULL) {
        field.length = (size_t)(dot - field.bytes);
        name = text_after(name, field.length + 1);
        parent = statement_record(pool, view, arena_copy(pool, field).bytes);
    }
    const char *member = arena_copy(pool, name).bytes;
    statement_remove(parent, member);
    return add_value(pool, parent, member, field, option->value, error);
}

text source_view_name(const shf_request *request, const view_source *source, size_t ordinal) {
    text name = text_of(source->name);
    for (const datum *typed = request_values(request, "view"); typed != NULL; typed = typed->next) {
        view_option option;
        shf_error unread;
        if (view_option_read(datum_text(typed), &option, &unread) && option.number == ordinal &&
            text_is(option.field, "name")) {
            name = option.value;
        }
    }
    return name;
}
