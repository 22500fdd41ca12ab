#include "core/tables/read/json_members.h"

const json_node *find_nested_member(const json_node *object, text path) {
    const json_node *found = NULL;
    if (json_type_of(object) != JSON_OBJECT) {
        return NULL;
    }
    for (const json_node *value = json_first(object); value != NULL; value = json_next(value)) {
        text name = json_text(json_name(value));
        if (text_equal(name, path)) {
            return value;
        }
        if (found == NULL && name.length < path.length && path.bytes[name.length] == '.' &&
            text_equal(name, (text){path.bytes, name.length})) {
            found = find_nested_member(value, text_after(path, name.length + 1));
        }
    }
    return found;
}

static bool note_nesting(member_names *names, text name, const json_node *value, shf_error *error) {
    uint32_t id = 0;
    return !json_is_container(value) || name_table_add(&names->nested, name, &id, error);
}

bool member_names_add_row(member_names *names, const json_node *row, const name_table *wanted,
                          shf_error *error) {
    uint32_t id = NO_NAME;
    for (const json_node *value = json_first(row); value != NULL; value = json_next(value)) {
        text name = json_text(json_name(value));
        id = find_member(&names->members, name, id + 1);
        if ((id == NO_NAME && !name_table_add(&names->members, name, &id, error)) ||
            !note_nesting(names, name, value, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < wanted->count; i++) {
        const json_node *value = find_nested_member(row, wanted->names[i]);
        if (value != NULL && (!name_table_add(&names->paths, wanted->names[i], &id, error) ||
                              !note_nesting(names, wanted->names[i], value, error))) {
            return false;
        }
    }
    return true;
}

static bool add_all(name_table *names, const name_table *more, shf_error *error) {
    bool ok = true;
    uint32_t id = 0;
    for (size_t i = 0; ok && i < more->count; i++) {
        ok = name_table_add(names, more->names[i], &id, error);
    }
    return ok;
}

bool member_names_merge(member_names *names, const member_names *more, shf_error *error) {
    return add_all(&names->members, &more->members, error) &&
           add_all(&names->paths, &more->paths, error) &&
           add_all(&names->nested, &more->nested, error);
}

bool member_names_give(const member_names *names, table_source *source, arena *pool,
                       shf_error *error) {
    const size_t most = names->members.count + names->paths.count;
    text *fields = arena_allocate(pool, most, sizeof *fields);
    column_type *declared = arena_allocate(pool, most, sizeof *declared);
    if (!arena_check(pool, error)) {
        return false;
    }
    for (size_t i = 0; i < most; i++) {
        bool is_path = i >= names->members.count;
        text name =
            is_path ? names->paths.names[i - names->members.count] : names->members.names[i];
        if (!is_path || name_table_find(&names->members, name) == NO_NAME) {
            bool is_nested = name_table_find(&names->nested, name) != NO_NAME;
            declared[source->name_count] = is_nested ? COLUMN_JSON : COLUMN_AUTO;
            fields[source->name_count++] = name;
            source->path_count += is_path;
        }
    }
    source->written_names = fields;
    source->declared = declared;
    return true;
}

void member_names_clear(member_names *names) {
    name_table_clear(&names->members);
    name_table_clear(&names->paths);
    name_table_clear(&names->nested);
}
