#include "core/result/tally.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* A key without padding, so that its bytes can be looked up. */
typedef struct packed_key {
    uint64_t parts[3];
} packed_key;

static packed_key pack(tally_key key) {
    return (packed_key){{key.topic, key.subject, key.detail}};
}

static text bytes_of(const packed_key *key) {
    return (text){(const char *)key, sizeof *key};
}

tally *tally_at(tally_set *set, tally_key key, shf_error *error) {
    packed_key packed = pack(key);
    uint32_t id = 0;
    if (!reserve(&set->tallies, &set->capacity, set->count + 1, sizeof(tally), error) ||
        !name_table_add(&set->keys, bytes_of(&packed), &id, error)) {
        return NULL;
    }
    if (id == set->count) {
        set->tallies[set->count++] = (tally){.key = key};
    }
    return &set->tallies[id];
}

const tally *tally_find(const tally_set *set, tally_key key) {
    packed_key packed = pack(key);
    uint32_t id = name_table_find(&set->keys, bytes_of(&packed));
    return id == NO_NAME ? NULL : &set->tallies[id];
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

bool tally_set_merge(tally_set *into, const tally_set *from, shf_error *error) {
    for (size_t i = 0; i < from->count; i++) {
        if (!merge_one(into, &from->tallies[i], error)) {
            return false;
        }
    }
    return true;
}

static int compare_tallies(const void *a, const void *b) {
    packed_key left = pack(((const tally *)a)->key);
    packed_key right = pack(((const tally *)b)->key);
    for (size_t i = 0; i < sizeof left.parts / sizeof *left.parts; i++) {
        if (left.parts[i] != right.parts[i]) {
            return left.parts[i] < right.parts[i] ? -1 : 1;
        }
    }
    return 0;
}

bool tally_set_sort(tally_set *set, shf_error *error) {
    size_t sorted = 1;
    while (sorted < set->count &&
           compare_tallies(&set->tallies[sorted - 1], &set->tallies[sorted]) < 0) {
        sorted++;
    }
    if (sorted >= set->count) {
        return true;
    }
    qsort(set->tallies, set->count, sizeof *set->tallies, compare_tallies);
    name_table_clear(&set->keys);
    for (size_t i = 0; i < set->count; i++) {
        packed_key packed = pack(set->tallies[i].key);
        uint32_t id = 0;
        if (!name_table_add(&set->keys, bytes_of(&packed), &id, error)) {
            return false;
        }
    }
    return true;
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
    name_table_clear(&set->keys);
    *set = (tally_set){0};
}
