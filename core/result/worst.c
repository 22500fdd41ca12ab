#include "core/result/worst.h"

#include "core/base/memory.h"

#include <assert.h>
#include <stdlib.h>

static bool is_worse(const mismatch_rank *rank, const worst_mismatch *other) {
    if (rank->non_finite != other->non_finite) {
        return rank->non_finite;
    }
    if ((rank->gap != NULL) != other->has_gap) {
        return rank->gap != NULL;
    }
    int by_gap = rank->gap != NULL ? number_compare(rank->gap, &other->gap) : 0;
    return by_gap != 0 ? by_gap > 0 : text_compare(rank->order, packed_order(&other->finding)) < 0;
}

bool worst_wants(const worst_set *set, const mismatch_rank *rank) {
    const worst_mismatch *last = worst_to_beat(set, rank->subject);
    return last == NULL || is_worse(rank, last);
}

static void clear_item(worst_mismatch *item) {
    number_clear(&item->gap);
    free(item->finding.bytes);
}

static worst_list *find_list(worst_set *set, size_t subject, shf_error *error) {
    if (!reserve(&set->subjects, &set->capacity, subject + 1, sizeof(worst_list), error)) {
        return NULL;
    }
    while (set->count <= subject) {
        set->subjects[set->count++] = (worst_list){0};
    }
    worst_list *list = &set->subjects[subject];
    if (list->items == NULL) {
        list->items = allocate(WORST_COUNT, sizeof *list->items, error);
    }
    return list->items != NULL ? list : NULL;
}

/* It takes `finding`, also on failure. */
static bool insert(worst_set *set, const mismatch_rank *rank, packed_entry finding,
                   shf_error *error) {
    assert(worst_wants(set, rank));
    worst_list *list = find_list(set, rank->subject, error);
    if (list == NULL) {
        free(finding.bytes);
        return false;
    }
    if (list->count == WORST_COUNT) {
        clear_item(&list->items[--list->count]);
    }
    size_t at = list->count++;
    for (; at > 0 && is_worse(rank, &list->items[at - 1]); at--) {
        list->items[at] = list->items[at - 1];
    }
    list->items[at] = (worst_mismatch){
        .non_finite = rank->non_finite, .has_gap = rank->gap != NULL, .finding = finding};
    if (rank->gap != NULL) {
        number_set(&list->items[at].gap, rank->gap);
    }
    return true;
}

bool worst_offer(worst_set *set, const mismatch_rank *rank, const entry *item, shf_error *error) {
    packed_entry finding;
    entry ranked = *item;
    ranked.order = rank->order;
    if (!arena_check(&item->pool, error)) {
        return false;
    }
    return !worst_wants(set, rank) ||
           (entry_pack(&finding, &ranked, error) && insert(set, rank, finding, error));
}

bool worst_set_merge(worst_set *into, worst_set *from, shf_error *error) {
    for (size_t subject = 0; subject < from->count; subject++) {
        for (size_t i = 0; i < from->subjects[subject].count; i++) {
            worst_mismatch *item = &from->subjects[subject].items[i];
            packed_entry finding = item->finding;
            mismatch_rank rank = {subject, item->non_finite, item->has_gap ? &item->gap : NULL,
                                  packed_order(&finding)};
            if (!worst_wants(into, &rank)) {
                break;
            }
            item->finding.bytes = NULL;
            if (!insert(into, &rank, finding, error)) {
                return false;
            }
        }
    }
    return true;
}

void worst_set_clear(worst_set *set) {
    for (worst_list *list = set->subjects; set->count > 0; set->count--, list++) {
        for (size_t i = 0; i < list->count; i++) {
            clear_item(&list->items[i]);
        }
        free(list->items);
    }
    free(set->subjects);
    *set = (worst_set){0};
}
