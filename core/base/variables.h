/* The values of `--set NAME=VALUE`, for ${NAME} in paths and $NAME in expressions. */
#ifndef CORE_BASE_VARIABLES_H
#define CORE_BASE_VARIABLES_H

#include "core/base/buffer.h"
#include "core/base/names.h"

/* A zeroed set is empty. */
typedef struct variables {
    name_table names;
    text *values; /* one for each name, in its table's storage */
    size_t capacity;
} variables;

/* The letters, digits and underscores that `rest` starts with. */
text variable_name_at(text rest);

/* Takes "NAME=VALUE". A name may be set twice only to one value. */
bool variables_add(variables *set, text assignment, shf_error *error);
/* `set` may be NULL. The error for an unset name has no position. */
bool variables_get(const variables *set, text name, text *value, shf_error *error);

/*
 * Appends `written` with each ${NAME} replaced, and $${ turned into ${. For a glob, what is put in
 * is escaped with brackets, so that it matches only itself and is no name in braces.
 */
bool variables_expand(const variables *set, text written, bool for_glob, buffer *out,
                      shf_error *error);
void variables_clear(variables *set);

#endif
