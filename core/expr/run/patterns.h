/* Regular expressions, by PCRE2, with limits on the work of a match. */
#ifndef CORE_EXPR_RUN_PATTERNS_H
#define CORE_EXPR_RUN_PATTERNS_H

#include "core/base/error.h"

/* The patterns that one thread has compiled. Zero it first. */
typedef struct pattern_cache {
    struct compiled_patterns *compiled;
} pattern_cache;

/* Input errors have no position. */
bool patterns_check(pattern_cache *cache, text pattern, shf_error *error);
/* The first group of the first match, or the match if there is no group. NULL bytes for none. */
bool patterns_extract(pattern_cache *cache, text pattern, text subject, text *part,
                      shf_error *error);
void patterns_clear(pattern_cache *cache);

#endif
