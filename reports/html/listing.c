/* The findings on the page: those that the report lists, and the worst or first of every kind. */
#include "reports/html/html.h"
#include "reports/prose/selection.h"

enum {
    MOST_OF_A_GROUP = 100,
    MOST_SELECTED = 200
};

static obstruction_kind kind_of(const datum *finding) {
    obstruction_kind kind = 0;
    while (kind + 1 < OBSTRUCTION_KIND_COUNT &&
           !text_is(datum_text(datum_get(finding, "kind")), OBSTRUCTION_NAMES[kind])) {
        kind++;
    }
    return kind;
}

static void append(arena *pool, datum **list, const datum *finding) {
    *list = *list != NULL ? *list : datum_new_list(pool);
    selection_append(pool, *list, finding);
}

static bool is_among_first(const datum *list, size_t count, const datum *finding) {
    const datum *item = datum_first(list);
    for (; item != NULL && count > 0; item = item->next, count--) {
        if (datum_equal(datum_get(item, "at"), datum_get(finding, "at")) &&
            datum_equal(item, finding)) {
            return true;
        }
    }
    return false;
}

void html_listing_of(arena *pool, const report *done, html_listing *listed) {
    *listed = (html_listing){0};
    datum **mismatches = &listed->fresh[OBSTRUCTION_MISMATCH];
    finding_group *groups = selection_of(pool, done, MOST_OF_A_GROUP);
    selection_trim(pool, groups, MOST_SELECTED);
    for (const finding_group *group = groups; group != NULL; group = group->next) {
        listed->worst_first |= group->is_ranked;
        for (const datum *item = datum_first(group->findings); group->is_ranked && item != NULL;
             item = item->next) {
            append(pool, mismatches, item);
        }
    }
    size_t worst_count = datum_count(*mismatches);
    for (const datum *item = datum_first(datum_get(done->fields, "obstructions")); item != NULL;
         item = item->next) {
        obstruction_kind kind = kind_of(item);
        if (datum_get(item, "accepted") != NULL) {
            append(pool, &listed->accepted[kind], item);
        } else if (kind != OBSTRUCTION_MISMATCH ||
                   !is_among_first(*mismatches, worst_count, item)) {
            append(pool, &listed->fresh[kind], item);
        }
    }
    /* Both are the first of their kind, so the longer holds the other. */
    for (const finding_group *group = groups; group != NULL; group = group->next) {
        if (!group->is_ranked &&
            selection_count(group->findings) > selection_count(listed->fresh[group->kind])) {
            listed->fresh[group->kind] = group->findings;
        }
    }
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        listed->count +=
            selection_count(listed->fresh[kind]) + selection_count(listed->accepted[kind]);
    }
}
