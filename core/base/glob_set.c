#include "core/base/glob_set.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    LONGEST_START = 63
};

/* Chains run from the latest glob to the earliest, and end in NO_GLOB. */
typedef struct glob_entry {
    uint32_t label;
    uint32_t same_text;
    uint32_t same_start;
} glob_entry;

typedef struct glob_chains {
    uint32_t whole;    /* the globs that are this label */
    uint32_t patterns; /* those that are filed under it */
} glob_chains;

static bool is_wildcard(char byte) {
    return byte == '*' || byte == '?' || byte == '[';
}

static size_t literal_length(text glob) {
    size_t length = 0;
    while (length < glob.length && !is_wildcard(glob.bytes[length])) {
        length++;
    }
    return length;
}

static bool add_label(glob_set *set, text label, uint32_t *id, shf_error *error) {
    size_t known = set->labels.count;
    if (!reserve(&set->chains, &set->chain_capacity, known + 1, sizeof *set->chains, error) ||
        !name_table_add(&set->labels, label, id, error)) {
        return false;
    }
    if (*id == known) {
        set->chains[known] = (glob_chains){NO_GLOB, NO_GLOB};
    }
    return true;
}

bool glob_set_add(glob_set *set, text glob, shf_error *error) {
    glob_entry entry = {.same_start = NO_GLOB};
    if (!reserve(&set->entries, &set->capacity, set->count + 1, sizeof entry, error) ||
        !add_label(set, glob, &entry.label, error)) {
        return false;
    }
    size_t literal = literal_length(glob);
    if (literal < glob.length) {
        text start = {glob.bytes, smaller(literal, LONGEST_START)};
        uint32_t label = 0;
        if (!add_label(set, start, &label, error)) {
            return false;
        }
        entry.same_start = set->chains[label].patterns;
        set->chains[label].patterns = (uint32_t)set->count;
        set->start_lengths |= UINT64_C(1) << start.length;
    }
    entry.same_text = set->chains[entry.label].whole;
    set->chains[entry.label].whole = (uint32_t)set->count;
    set->entries[set->count++] = entry;
    return true;
}

text glob_set_text(const glob_set *set, size_t number) {
    return set->labels.names[set->entries[number].label];
}

static glob_chains chains_of(const glob_set *set, text label) {
    uint32_t id = name_table_find(&set->labels, label);
    return id == NO_NAME ? (glob_chains){NO_GLOB, NO_GLOB} : set->chains[id];
}

static void note_match(uint32_t glob, uint32_t *first, uint64_t *uses) {
    *first = glob < *first ? glob : *first;
    if (uses != NULL) {
        uses[glob]++;
    }
}

static uint32_t look_up(const glob_set *set, text name, uint64_t *uses) {
    uint32_t exact = NO_GLOB;
    for (uint32_t i = chains_of(set, name).whole; i != NO_GLOB; i = set->entries[i].same_text) {
        note_match(i, &exact, uses);
    }
    uint32_t matched = NO_GLOB;
    for (uint64_t lengths = set->start_lengths; lengths != 0; lengths &= lengths - 1) {
        text start = {name.bytes, (size_t)__builtin_ctzll(lengths)};
        uint32_t i = start.length <= name.length ? chains_of(set, start).patterns : NO_GLOB;
        for (; i != NO_GLOB; i = set->entries[i].same_start) {
            text glob = glob_set_text(set, i);
            if (!text_equal(name, glob) && text_matches_glob(name, glob)) {
                note_match(i, &matched, uses);
            }
        }
    }
    return exact != NO_GLOB ? exact : matched;
}

uint32_t glob_set_find(const glob_set *set, text name) {
    return look_up(set, name, NULL);
}

bool glob_set_count_uses(const glob_set *set, text name, uint64_t *uses) {
    return look_up(set, name, uses) != NO_GLOB;
}

void glob_set_clear(glob_set *set) {
    free(set->entries);
    free(set->chains);
    name_table_clear(&set->labels);
    *set = (glob_set){0};
}
