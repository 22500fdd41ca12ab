/*
 * A list of globs to look names up in, at a cost that does not grow with the list: exact names are
 * hashed, and so is the literal start of each pattern. A zeroed set is empty. Lookups change
 * nothing, so threads may share one.
 */
#ifndef CORE_BASE_GLOB_SET_H
#define CORE_BASE_GLOB_SET_H

#include "core/base/names.h"

#define NO_GLOB NO_NAME

typedef struct glob_set {
    struct glob_entry *entries;
    size_t count;
    size_t capacity;
    name_table labels; /* whole globs, and the starts of patterns */
    struct glob_chains *chains;
    size_t chain_capacity;
    uint64_t start_lengths; /* bit N: some pattern is filed under its first N bytes */
} glob_set;

/* Copies the glob. Globs are numbered from 0 as they come, repeated ones too. */
bool glob_set_add(glob_set *set, text glob, shf_error *error);
text glob_set_text(const glob_set *set, size_t number);
/* The first glob that is this very name, else the first that matches it, else NO_GLOB. */
uint32_t glob_set_find(const glob_set *set, text name);
/* Adds 1 to uses[N] for every glob N that matches, and says whether any did. */
bool glob_set_count_uses(const glob_set *set, text name, uint64_t *uses);
void glob_set_clear(glob_set *set);

#endif
