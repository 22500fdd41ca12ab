#include "core/base/variables.h"

#include "core/base/memory.h"

#include <stdlib.h>

static bool is_name_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

text variable_name_at(text rest) {
    text name = {rest.bytes, 0};
    while (name.length < rest.length && is_name_character(rest.bytes[name.length])) {
        name.length++;
    }
    return name;
}

bool variables_add(variables *set, text assignment, shf_error *error) {
    text name = variable_name_at(assignment);
    if (name.length == 0 || !text_starts_with(text_after(assignment, name.length), "=")) {
        return fail_input(error, NOWHERE,
                          "--set takes NAME=VALUE, with a name of ASCII letters, digits and _, "
                          "not \"%.*s\"",
                          TEXT_ARG(assignment));
    }
    text value = text_after(assignment, name.length + 1);
    size_t known = set->names.count;
    uint32_t id = 0;
    if (!reserve(&set->values, &set->capacity, known + 1, sizeof *set->values, error) ||
        !name_table_add(&set->names, name, &id, error)) {
        return false;
    }
    /* The values are not shown, since one may be a database's password. */
    if (id < known) {
        return text_equal(set->values[id], value) ||
               fail_input(error, NOWHERE, "--set gives \"%.*s\" two values", TEXT_ARG(name));
    }
    set->values[id] = arena_copy(&set->names.storage, value);
    return arena_check(&set->names.storage, error);
}

bool variables_get(const variables *set, text name, text *value, shf_error *error) {
    uint32_t id = set == NULL ? NO_NAME : name_table_find(&set->names, name);
    if (id != NO_NAME) {
        *value = set->values[id];
        return true;
    }
    buffer known = {0};
    for (size_t i = 0; set != NULL && i < set->names.count; i++) {
        buffer_format(&known, "%s%s", i == 0 ? "; those that are set: " : ", ",
                      set->names.names[i].bytes);
    }
    if (buffer_check(&known, error)) {
        error_set_input(error, NOWHERE, "the name \"%.*s\" is not set; pass --set %.*s=VALUE%s",
                        TEXT_ARG(name), TEXT_ARG(name), buffer_string(&known));
    }
    buffer_clear(&known);
    return false;
}

static void add_literally(buffer *out, text value, bool for_glob) {
    for (size_t i = 0; i < value.length; i++) {
        char character = value.bytes[i];
        if (for_glob && character == '\\') {
            buffer_add_string(out, "[\\\\]");
        } else if (for_glob && character != '\0' && strchr("*?[{", character) != NULL) {
            buffer_format(out, "[%c]", character);
        } else {
            buffer_add_char(out, character);
        }
    }
}

/* `rest` starts with "${". */
static bool take_variable(const variables *set, text *rest, text *value, shf_error *error) {
    text name = variable_name_at(text_after(*rest, strlen("${")));
    text after = text_after(*rest, strlen("${") + name.length);
    if (name.length == 0 || !text_starts_with(after, "}")) {
        return fail_input(error, NOWHERE,
                          "\"%.*s\" does not start with ${NAME}; write $${ for the text ${",
                          TEXT_ARG(*rest));
    }
    *rest = text_after(after, 1);
    return variables_get(set, name, value, error);
}

bool variables_expand(const variables *set, text written, bool for_glob, buffer *out,
                      shf_error *error) {
    for (text rest = written; rest.length > 0;) {
        text value = {0};
        if (text_starts_with(rest, "$${")) {
            add_literally(out, text_of("${"), for_glob);
            rest = text_after(rest, strlen("$${"));
        } else if (!text_starts_with(rest, "${")) {
            buffer_add_char(out, rest.bytes[0]);
            rest = text_after(rest, 1);
        } else if (take_variable(set, &rest, &value, error)) {
            add_literally(out, value, for_glob);
        } else {
            return false;
        }
    }
    return buffer_check(out, error);
}

void variables_clear(variables *set) {
    name_table_clear(&set->names);
    free(set->values);
    *set = (variables){0};
}
