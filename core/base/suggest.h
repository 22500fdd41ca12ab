/* "Did you mean": offer each known word in turn, then read the nearest. Words are borrowed. */
#ifndef CORE_BASE_SUGGEST_H
#define CORE_BASE_SUGGEST_H

#include "core/base/error.h"

enum {
    MOST_LISTED_NAMES = 40
};

typedef struct suggestion {
    text word;
    text nearest; /* its bytes are NULL while no known word is near */
    size_t distance;
    bool is_keyword;
    text known[MOST_LISTED_NAMES]; /* the first that were offered */
    size_t known_count;
} suggestion;

suggestion suggestion_for(text word);
/* For one of the product's own words: what another tool calls the same thing is near too. */
suggestion suggestion_for_keyword(text word);
void suggestion_offer(suggestion *search, text known);

/* Fails with `unknown WHAT "word"; did you mean "nearest"?`, and the known words. */
bool fail_unknown(shf_error *error, position at, const char *what, const suggestion *search);

/* Finds `word` in a NULL-terminated list, or fails likewise. */
bool choose_word(text word, const char *const *choices, const char *what, position at,
                 size_t *index, shf_error *error);

#endif
