/* "Did you mean": offer each known word in turn, then read the nearest. Words are borrowed. */
#ifndef CORE_BASE_SUGGEST_H
#define CORE_BASE_SUGGEST_H

#include "core/base/error.h"

typedef struct suggestion {
    text word;
    text nearest; /* its bytes are NULL while no known word is near */
    size_t distance;
} suggestion;

suggestion suggestion_for(text word);
void suggestion_offer(suggestion *search, text known);

/* Fails with `unknown WHAT "word"; did you mean "nearest"?`. */
bool fail_unknown(shf_error *error, position at, const char *what, const suggestion *search);

/* Finds `word` in a NULL-terminated list, or fails with a suggestion or the choices. */
bool choose_word(text word, const char *const *choices, const char *what, position at,
                 size_t *index, shf_error *error);

#endif
