/*
 * One entry of `columns` applies to a column, but options add up: after --tol '*=1' --type v=money,
 * v should have both. So an entry takes the settings of the globs that cover it, and goes before
 * them.
 */
#include "api/request/request.h"

static bool is_pattern(const datum *entry) {
    return strpbrk(entry->name, "*?[") != NULL;
}

/* Only a star is sure to match whatever the wildcards in another glob do. */
static bool covers(const datum *wide, const datum *narrow) {
    const bool is_sure = !is_pattern(narrow) || strcmp(wide->name, "*") == 0 ||
                         (strpbrk(wide->name, "?[") == NULL && strchr(narrow->name, '[') == NULL);
    return wide != narrow && is_sure && is_pattern(wide) &&
           text_matches_glob(text_of(narrow->name), text_of(wide->name));
}

static void add_absent_settings(arena *pool, datum *merged, const datum *entry) {
    for (const datum *setting = datum_first(entry); setting != NULL; setting = setting->next) {
        if (datum_get(merged, setting->name) == NULL) {
            datum_add_copy(pool, merged, setting->name, setting);
        }
    }
}

/* For each setting an exact name wins, and then the earlier glob. */
static void add_entry(arena *pool, datum *columns, const datum *stated, const datum *entry) {
    if (datum_get(columns, entry->name) != NULL) {
        return;
    }
    datum *merged = datum_add_record(pool, columns, entry->name);
    if (!is_pattern(entry)) {
        add_absent_settings(pool, merged, entry);
    }
    for (const datum *other = datum_first(stated); other != NULL; other = other->next) {
        if (other == entry || covers(other, entry)) {
            add_absent_settings(pool, merged, other);
        }
    }
}

void statement_merge_columns(arena *pool, datum *root) {
    const datum *stated = datum_get(root, "columns");
    bool has_pattern = false;
    for (const datum *entry = datum_first(stated); entry != NULL; entry = entry->next) {
        has_pattern |= is_pattern(entry);
    }
    if (!has_pattern) {
        return;
    }
    statement_remove(root, "columns");
    datum *columns = datum_add_record(pool, root, "columns");
    for (const datum *entry = datum_first(stated); entry != NULL; entry = entry->next) {
        for (const datum *later = entry->next; later != NULL; later = later->next) {
            if (covers(entry, later)) {
                add_entry(pool, columns, stated, later);
            }
        }
        add_entry(pool, columns, stated, entry);
    }
}
