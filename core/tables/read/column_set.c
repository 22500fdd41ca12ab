#include "core/tables/read/column_set.h"

#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "core/value/fold.h"

#include <stdlib.h>

enum {
    NAMES_SHOWN = 12
};

/* Valid until the next call. */
static bool loosen(column_set *set, text name, text *loose, shf_error *error) {
    set->scratch.length = 0;
    fold_text(&set->scratch, trim_white_space(name), FOLD_CASE | FOLD_FORM);
    *loose = buffer_text(&set->scratch);
    return buffer_check(&set->scratch, error);
}

/* The newest column that matches loosely, or NO_COLUMN. */
static bool find_family(column_set *set, text name, uint32_t *newest, shf_error *error) {
    text loose;
    if (!loosen(set, name, &loose, error)) {
        return false;
    }
    uint32_t family = name_table_find(&set->loose, loose);
    *newest = family == NO_NAME ? NO_COLUMN : set->newest[family];
    return true;
}

static bool add_column(column_set *set, text name, uint32_t *column, shf_error *error) {
    size_t families = set->loose.count;
    uint32_t family = 0;
    text loose;
    if (!reserve(&set->entries, &set->entry_capacity, set->exact.count + 1, sizeof *set->entries,
                 error) ||
        !reserve(&set->newest, &set->family_capacity, families + 1, sizeof *set->newest, error) ||
        !loosen(set, name, &loose, error) || !name_table_add(&set->loose, loose, &family, error) ||
        !name_table_add(&set->exact, name, column, error)) {
        return false;
    }
    set->entries[*column] = (column_entry){
        .family = family, .sibling = family < families ? set->newest[family] : NO_COLUMN};
    set->newest[family] = *column;
    return true;
}

static void claim(column_set *set, uint32_t column) {
    column_entry *entry = &set->entries[column];
    entry->repeated |= entry->claimed == set->merges;
    entry->claimed = set->merges;
}

/* Counts the columns of a name's family that this merge has not used, and gives one of them. */
static bool find_unclaimed(column_set *set, text name, uint32_t *column, size_t *count,
                           shf_error *error) {
    uint32_t member = NO_COLUMN;
    if (!find_family(set, name, &member, error)) {
        return false;
    }
    *count = 0;
    for (; member != NO_COLUMN; member = set->entries[member].sibling) {
        if (set->entries[member].claimed != set->merges) {
            *column = member;
            ++*count;
        }
    }
    return true;
}

/* `left` holds all the list's names that had no exact match. */
static bool place_loosely(column_set *set, column_set *left, text name, uint32_t *column,
                          shf_error *error) {
    const column_entry *own = &left->entries[name_table_find(&left->exact, name)];
    bool has_twin = left->entries[left->newest[own->family]].sibling != NO_COLUMN;
    size_t candidates = 0;
    *column = name_table_find(&set->exact, name);
    if (*column == NO_COLUMN) {
        if (!find_unclaimed(set, name, column, &candidates, error)) {
            return false;
        }
        if (candidates != 1 || has_twin) {
            if (!add_column(set, name, column, error)) {
                return false;
            }
            set->entries[*column].ambiguous = candidates > 0;
        }
    }
    set->entries[*column].repeated |= own->repeated;
    claim(set, *column);
    return true;
}

bool column_set_merge(column_set *set, const text *names, size_t count, uint32_t *columns,
                      shf_error *error) {
    column_set left = {0};
    bool ok = true;
    set->merges++;
    for (size_t i = 0; ok && i < count; i++) {
        columns[i] = name_table_find(&set->exact, names[i]);
        uint32_t earlier =
            left.entries == NULL ? NO_COLUMN : name_table_find(&left.exact, names[i]);
        if (columns[i] != NO_COLUMN) {
            claim(set, columns[i]);
        } else if (earlier != NO_COLUMN) {
            left.entries[earlier].repeated = true;
        } else {
            ok = add_column(&left, names[i], &earlier, error);
        }
    }
    for (size_t i = 0; ok && left.entries != NULL && i < count; i++) {
        ok = columns[i] != NO_COLUMN || place_loosely(set, &left, names[i], &columns[i], error);
    }
    column_set_clear(&left);
    return ok;
}

bool column_set_find(column_set *set, text name, uint32_t *column, size_t *matches,
                     shf_error *error) {
    *column = name_table_find(&set->exact, name);
    *matches = 1;
    if (*column != NO_COLUMN) {
        return true;
    }
    set->merges++;
    bool ok = find_unclaimed(set, name, column, matches, error);
    *column = *matches == 1 ? *column : NO_COLUMN;
    return ok;
}

static bool fail_no_column(column_set *set, text name, shf_error *error) {
    suggestion search = suggestion_for(name);
    for (size_t i = 0; i < set->exact.count; i++) {
        suggestion_offer(&search, set->exact.names[i]);
    }
    if (search.nearest.bytes != NULL || set->exact.count == 0) {
        return fail_unknown(error, NOWHERE, "column", &search);
    }
    set->scratch.length = 0;
    write_name_list(&set->scratch, set->exact.names, set->exact.count);
    return buffer_check(&set->scratch, error) &&
           fail_input(error, NOWHERE, "unknown column \"%.*s\"; the columns are %s", TEXT_ARG(name),
                      buffer_string(&set->scratch));
}

bool column_set_require(column_set *set, text name, uint32_t *column, shf_error *error) {
    size_t matches = 0;
    if (!column_set_find(set, name, column, &matches, error)) {
        return false;
    }
    if (matches == 0) {
        return fail_no_column(set, name, error);
    }
    if (matches > 1) {
        return fail_input(error, NOWHERE,
                          "several columns match \"%.*s\"; spell it exactly as one of them",
                          TEXT_ARG(name));
    }
    return !set->entries[*column].repeated ||
           fail_input(error, NOWHERE, "two columns are called \"%.*s\"; rename one of them",
                      TEXT_ARG(name));
}

text column_set_name(const column_set *set, uint32_t column) {
    return trim_white_space(set->exact.names[column]);
}

void column_set_clear(column_set *set) {
    name_table_clear(&set->exact);
    name_table_clear(&set->loose);
    free(set->entries);
    free(set->newest);
    buffer_clear(&set->scratch);
    *set = (column_set){0};
}

void write_name_list(buffer *out, const text *names, size_t count) {
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        buffer_format(out, "%s\"%.*s\"", i == 0 ? "" : ", ", TEXT_ARG(names[i]));
    }
    if (count > NAMES_SHOWN) {
        buffer_format(out, " and %zu more", count - NAMES_SHOWN);
    }
}
