/* A glob in which {name} stands for an integer, as in "tile_{i}_{j}.npy"; and renaming. */
#ifndef CORE_ARRAYS_FILE_PATTERN_H
#define CORE_ARRAYS_FILE_PATTERN_H

#include "core/base/arena.h"
#include "core/base/buffer.h"

#define PATTERN_MAX_NAMES 64

typedef struct file_pattern {
    text written; /* borrowed */
    text glob;    /* matches at least what the pattern does; empty if `written` is a plain path */
    size_t name_count;
    const char *names[PATTERN_MAX_NAMES + 1]; /* distinct, and ended by NULL */
} file_pattern;

/* The glob and the names are put in `pool`. The error has no position. */
bool file_pattern_read(file_pattern *pattern, text written, arena *pool, shf_error *error);

/* If the path matches, numerals[k] is the part of it that names[k] stands for. */
bool file_pattern_matches(const file_pattern *pattern, text path, text *numerals);
/* Says that no file matches, with no position. Gives false. */
bool file_pattern_fail(const file_pattern *pattern, shf_error *error);
/* The pattern with those numerals in place of its names. */
void file_pattern_fill(const file_pattern *pattern, const text *numerals, buffer *out);
/* The folders of a matching path, with their last '/', that come before the first wildcard. */
text file_pattern_folder(const file_pattern *pattern, text path);

/* For "rename": each star of a replacement stands for what that star of the glob matched. */
bool glob_check_replacement(text glob, text replacement, shf_error *error);
/* The name matches the glob. Each star takes as little as it can. */
void glob_replace(text glob, text replacement, text name, buffer *out);

#endif
