/* The fields of JSON rows: the members that any row has, and the nested ones that a view names. */
#ifndef CORE_TABLES_READ_JSON_MEMBERS_H
#define CORE_TABLES_READ_JSON_MEMBERS_H

#include "core/tables/read/source.h"

/* A zeroed one is empty. */
typedef struct member_names {
    name_table members;
    name_table paths;  /* such as a.b */
    name_table nested; /* those of both that hold a list or an object in some row */
} member_names;

/* The number of a member's name, or NO_NAME. Most rows list them in one order, so try `likely`. */
static inline uint32_t find_member(const name_table *members, text name, uint32_t likely) {
    if (likely < members->count && text_equal(members->names[likely], name)) {
        return likely;
    }
    return name_table_find(members, name);
}

/* The value that a path such as a.b names, or NULL. A member's name may itself hold points. */
const json_node *find_nested_member(const json_node *object, text path);

bool member_names_add_row(member_names *names, const json_node *row, const name_table *wanted,
                          shf_error *error);
bool member_names_merge(member_names *names, const member_names *more, shf_error *error);
/* Sets the source's fields: the members, then the paths that are no member's name. */
bool member_names_give(const member_names *names, table_source *source, arena *pool,
                       shf_error *error);
void member_names_clear(member_names *names);

#endif
