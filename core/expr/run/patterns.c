#include "core/expr/run/patterns.h"

#include "core/base/memory.h"
#include "core/base/names.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    /* Patterns that come from cells may all differ, so the cache starts anew when it is full. */
    MOST_PATTERNS = 64,
    MATCH_STEPS = 1000000,
    MATCH_KIBIBYTES = 32 << 10,
    CAUSE_SIZE = 256
};

typedef struct compiled_patterns {
    name_table sources;
    pcre2_code *codes[MOST_PATTERNS];
    pcre2_match_context *limits;
    pcre2_match_data *match;
} compiled_patterns;

void patterns_clear(pattern_cache *cache) {
    compiled_patterns *known = cache->compiled;
    if (known == NULL) {
        return;
    }
    for (size_t i = 0; i < known->sources.count; i++) {
        pcre2_code_free(known->codes[i]);
    }
    name_table_clear(&known->sources);
    pcre2_match_context_free(known->limits);
    pcre2_match_data_free(known->match);
    free(known);
    cache->compiled = NULL;
}

static bool start_cache(pattern_cache *cache, shf_error *error) {
    patterns_clear(cache);
    compiled_patterns *known = cache->compiled = allocate(1, sizeof *known, error);
    if (known == NULL) {
        return false;
    }
    known->limits = pcre2_match_context_create(NULL);
    known->match = pcre2_match_data_create(2, NULL);
    if (known->limits == NULL || known->match == NULL) {
        patterns_clear(cache);
        return fail_memory(error);
    }
    pcre2_set_match_limit(known->limits, MATCH_STEPS);
    pcre2_set_heap_limit(known->limits, MATCH_KIBIBYTES);
    return true;
}

static bool fail_pattern(text pattern, const char *what, int status, shf_error *error) {
    if (status == PCRE2_ERROR_HEAP_FAILED || status == PCRE2_ERROR_NOMEMORY) {
        return fail_memory(error);
    }
    PCRE2_UCHAR cause[CAUSE_SIZE] = {0};
    pcre2_get_error_message(status, cause, sizeof cause);
    return fail_input(error, NOWHERE, "the pattern '%.*s' %s: %s", TEXT_ARG(pattern), what,
                      (const char *)cause);
}

/* NULL on failure. */
static const pcre2_code *compiled_form(pattern_cache *cache, text pattern, shf_error *error) {
    compiled_patterns *known = cache->compiled;
    uint32_t id = known == NULL ? NO_NAME : name_table_find(&known->sources, pattern);
    if (id != NO_NAME) {
        return known->codes[id];
    }
    if ((known == NULL || known->sources.count == MOST_PATTERNS) && !start_cache(cache, error)) {
        return NULL;
    }
    int status = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.bytes, pattern.length,
                      PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, &status, &offset, NULL);
    if (code == NULL) {
        fail_pattern(pattern, "is no regular expression", status, error);
        return NULL;
    }
    if (!name_table_add(&cache->compiled->sources, pattern, &id, error)) {
        pcre2_code_free(code);
        return NULL;
    }
    cache->compiled->codes[id] = code;
    return code;
}

bool patterns_check(pattern_cache *cache, text pattern, shf_error *error) {
    return compiled_form(cache, pattern, error) != NULL;
}

bool patterns_extract(pattern_cache *cache, text pattern, text subject, text *part,
                      shf_error *error) {
    const pcre2_code *code = compiled_form(cache, pattern, error);
    if (code == NULL) {
        return false;
    }
    const compiled_patterns *known = cache->compiled;
    int status = pcre2_match(code, (PCRE2_SPTR)subject.bytes, subject.length, 0, 0, known->match,
                             known->limits);
    *part = (text){0};
    if (status < 0) {
        return status == PCRE2_ERROR_NOMATCH ||
               fail_pattern(pattern, "is past a limit on this cell, so simplify its nested repeats",
                            status, error);
    }
    uint32_t group_count = 0;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &group_count);
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(known->match) + (group_count > 0 ? 2 : 0);
    if (span[0] != PCRE2_UNSET && span[0] <= span[1]) {
        *part = (text){subject.bytes + span[0], span[1] - span[0]};
    }
    return true;
}
