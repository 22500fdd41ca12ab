/* A glob in which {name} stands for an integer, as in "tile_{i}_{j}.npy". */
#ifndef CORE_ARRAYS_FILE_PATTERN_H
#define CORE_ARRAYS_FILE_PATTERN_H

#include "core/base/arena.h"

#define PATTERN_MAX_NAMES 64

typedef struct file_pattern {
    text written; /* borrowed */
    text glob;    /* matches at least the files that the pattern does */
    size_t name_count;
    const char *names[PATTERN_MAX_NAMES + 1]; /* distinct, and ended by NULL */
} file_pattern;

/* The glob and the names are put in `pool`. The error has no position. */
bool file_pattern_read(file_pattern *pattern, text written, arena *pool, shf_error *error);

/* If the path matches, numerals[k] is the part of it that names[k] stands for. */
bool file_pattern_matches(const file_pattern *pattern, text path, text *numerals);

#endif
