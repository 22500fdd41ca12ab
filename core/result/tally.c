#include "core/result/tally.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    FIRST_SLOTS = 64
};

static int compare_keys(tally_key a, tally_key b) {
    if (a.topic != b.topic) {
        return compare_unsigned(a.topic, b.topic);
    }
    return a.subject != b.subject ? compare_unsigned(a.subject, b.subject)
                                  : compare_unsigned(a.detail, b.detail);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *slot_for(const tally_set *set, tally_key key) {
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t rest = (key.detail * golden_ratio + key.topic) * golden_ratio;
    const uint64_t hash = (key.subject + rest) * golden_ratio;
    const size_t mask = set->slot_count - 1;
    for (size_t i = hash >> __builtin_clzll(mask);; i = (i + 1) & mask) {
        if (set->slots[i] == 0 || compare_keys(set->tallies[set->slots[i] - 1].key, key) == 0) {
            return &set->slots[i];
        }
    }
}

/* The slots are empty. */
static void fill_slots(tally_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        *slot_for(set, set->tallies[i].key) = (uint32_t)i + 1;
    }
}

static bool grow(tally_set *set, shf_error *error) {
    if (set->count >= INT32_MAX) {
        return fail_run(error, "more than 2^31 figures in a summary");
    }
    const size_t count = set->slot_count == 0 ? FIRST_SLOTS : 2 * set->slot_count;
    uint32_t *slots = reserve(&set->tallies, &set->capacity, count / 2, sizeof(tally), error)
                          ? allocate(count, sizeof *slots, error)
                          : NULL;
    if (slots == NULL) {
        return false;
    }
    free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    fill_slots(set);
    return true;
}

tally *tally_at(tally_set *set, tally_key key, shf_error *error) {
    if (2 * set->count >= set->slot_count && !grow(set, error)) {
        return NULL;
    }
    uint32_t *slot = slot_for(set, key);
    if (*slot == 0) {
        set->tallies[set->count++] = (tally){.key = key};
        *slot = (uint32_t)set->count;
    }
    return &set->tallies[*slot - 1];
}

const tally *tally_find(const tally_set *set, tally_key key) {
    const uint32_t slot = set->count == 0 ? 0 : *slot_for(set, key);
    return slot == 0 ? NULL : &set->tallies[slot - 1];
}

bool tally_add(tally_set *set, tally_key key, uint64_t count, shf_error *error) {
    tally *figure = tally_at(set, key, error);
    if (figure != NULL) {
        figure->count += count;
    }
    return figure != NULL;
}

uint64_t tally_count(const tally_set *set, tally_key key) {
    const tally *figure = tally_find(set, key);
    return figure == NULL ? 0 : figure->count;
}

uint64_t tally_topic_count(const tally_set *set, uint32_t topic) {
    uint64_t count = 0;
    for (size_t i = 0; i < set->count; i++) {
        count += set->tallies[i].key.topic == topic ? set->tallies[i].count : 0;
    }
    return count;
}

void tally_raise_gap(tally *figure, const number *gap) {
    if (!figure->has_gap || number_compare(gap, &figure->gap) > 0) {
        number_set(&figure->gap, gap);
        figure->has_gap = true;
    }
}

bool tally_widen_box(tally *figure, size_t rank, const int64_t *low, const int64_t *high,
                     shf_error *error) {
    bool is_first = figure->box == NULL;
    if (is_first) {
        figure->box = allocate(2 * rank, sizeof *figure->box, error);
        if (figure->box == NULL) {
            return false;
        }
        figure->rank = rank;
    }
    if (rank != figure->rank) {
        return fail_run(error, "boxes of different ranks cannot be merged");
    }
    int64_t *least = figure->box;
    int64_t *greatest = figure->box + rank;
    for (size_t axis = 0; axis < rank; axis++) {
        if (is_first || low[axis] < least[axis]) {
            least[axis] = low[axis];
        }
        if (is_first || high[axis] > greatest[axis]) {
            greatest[axis] = high[axis];
        }
    }
    return true;
}

bool tally_offer_example(tally *figure, text example, shf_error *error) {
    text held = buffer_text(&figure->example);
    if (example.length > 0 && (held.length == 0 || text_compare(example, held) < 0)) {
        figure->example.length = 0;
        buffer_add(&figure->example, example);
    }
    return buffer_check(&figure->example, error);
}

static bool merge_one(tally_set *into, const tally *from, shf_error *error) {
    tally *figure = tally_at(into, from->key, error);
    if (figure == NULL) {
        return false;
    }
    figure->count += from->count;
    if (from->has_gap) {
        tally_raise_gap(figure, &from->gap);
    }
    if (from->box != NULL &&
        !tally_widen_box(figure, from->rank, from->box, from->box + from->rank, error)) {
        return false;
    }
    return tally_offer_example(figure, buffer_text(&from->example), error);
}

bool tally_set_merge(tally_set *into, tally_set *from, shf_error *error) {
    if (from->count > into->count) {
        const tally_set fewer = *into;
        *into = *from;
        *from = fewer;
    }
    for (size_t i = 0; i < from->count; i++) {
        if (!merge_one(into, &from->tallies[i], error)) {
            return false;
        }
    }
    return true;
}

static int compare_tallies(const void *a, const void *b) {
    return compare_keys(((const tally *)a)->key, ((const tally *)b)->key);
}

void tally_set_sort(tally_set *set) {
    if (set->count > 1) {
        qsort(set->tallies, set->count, sizeof *set->tallies, compare_tallies);
        memset(set->slots, 0, set->slot_count * sizeof *set->slots);
        fill_slots(set);
    }
}

size_t tally_set_seek(const tally_set *set, uint32_t topic, uint64_t subject) {
    size_t first = 0;
    for (size_t end = set->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        const tally_key key = set->tallies[middle].key;
        if (key.topic < topic || (key.topic == topic && key.subject < subject)) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

void tally_set_clear(tally_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        number_clear(&set->tallies[i].gap);
        free(set->tallies[i].box);
        buffer_clear(&set->tallies[i].example);
    }
    free(set->tallies);
    free(set->slots);
    *set = (tally_set){0};
}
