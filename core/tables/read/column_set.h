/* Column names, which match whatever their letter case and surrounding spaces. Exact ones win. */
#ifndef CORE_TABLES_READ_COLUMN_SET_H
#define CORE_TABLES_READ_COLUMN_SET_H

#include "core/base/buffer.h"
#include "core/base/names.h"

#define NO_COLUMN NO_NAME

typedef struct column_entry {
    uint32_t family;  /* the number of its loose name */
    uint32_t sibling; /* the one before it in its family, or NO_COLUMN */
    uint32_t claimed; /* the last merge that used it */
    bool repeated;    /* one list named it twice, exactly */
    bool ambiguous;   /* it was added because it had no single match */
} column_entry;

/* Columns are numbered from 0 as they come. A zeroed set is empty. */
typedef struct column_set {
    name_table exact;
    name_table loose;
    column_entry *entries;
    size_t entry_capacity;
    uint32_t *newest; /* for each family */
    size_t family_capacity;
    uint32_t merges;
    buffer scratch;
} column_set;

/*
 * Gives each name of one list, such as a header, a column: the one that it matches, or a new one.
 * Names of one list stay apart unless they are exactly the same.
 */
bool column_set_merge(column_set *set, const text *names, size_t count, uint32_t *columns,
                      shf_error *error);

/* Sets `column` to NO_COLUMN unless there is one best match, and `matches` to how many tie. */
bool column_set_find(column_set *set, text name, uint32_t *column, size_t *matches,
                     shf_error *error);
/* Like column_set_find, but anything other than one clear match is an input error, with no
 * position. */
bool column_set_require(column_set *set, text name, uint32_t *column, shf_error *error);

static inline size_t column_set_count(const column_set *set) {
    return set->exact.count;
}

/* Whether two of its names differ only in letter case or spaces. */
static inline bool column_set_has_twins(const column_set *set) {
    return set->loose.count < set->exact.count;
}

/* Without surrounding spaces. */
text column_set_name(const column_set *set, uint32_t column);
void column_set_clear(column_set *set);

/* Appends `"a", "b", "c"`, and past a dozen only how many more there are. */
void write_name_list(buffer *out, const text *names, size_t count);

#endif
