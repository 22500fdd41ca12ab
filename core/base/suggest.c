#include "core/base/suggest.h"

#include "core/base/buffer.h"
#include "core/base/order.h"

enum {
    LONGEST_WORD = 64
};

static bool same_letter(char a, char b) {
    bool letter = (a | ' ') >= 'a' && (a | ' ') <= 'z';
    return a == b || (letter && (a ^ b) == ' ');
}

/* Insertions, deletions, replacements and swaps of neighbours; letter case is free. */
static size_t edit_distance(text a, text b) {
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                size_t replaced = same_letter(a.bytes[i - 1], b.bytes[j - 1]) ? 0 : 1;
                best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = smaller(best, cost[i - 1][j - 1] + replaced);
            }
            if (i > 1 && j > 1 && same_letter(a.bytes[i - 1], b.bytes[j - 2]) &&
                same_letter(a.bytes[i - 2], b.bytes[j - 1])) {
                best = smaller(best, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a.length][b.length];
}

suggestion suggestion_for(text word) {
    /* A word is near if fewer edits than this reach it. */
    size_t too_far = smaller(word.length / 3 + 2, 4);
    return (suggestion){.word = word, .distance = smaller(too_far, word.length)};
}

void suggestion_offer(suggestion *search, text known) {
    if (known.length > LONGEST_WORD || search->word.length > LONGEST_WORD) {
        return;
    }
    size_t distance = edit_distance(search->word, known);
    if (distance < search->distance) {
        search->distance = distance;
        search->nearest = known;
    }
}

bool fail_unknown(shf_error *error, position at, const char *what, const suggestion *search) {
    if (search->nearest.bytes == NULL) {
        return fail_input(error, at, "unknown %s \"%.*s\"", what, TEXT_ARG(search->word));
    }
    return fail_input(error, at, "unknown %s \"%.*s\"; did you mean \"%.*s\"?", what,
                      TEXT_ARG(search->word), TEXT_ARG(search->nearest));
}

bool choose_word(text word, const char *const *choices, const char *what, position at,
                 size_t *index, shf_error *error) {
    for (size_t i = 0; choices[i] != NULL; i++) {
        if (text_is(word, choices[i])) {
            *index = i;
            return true;
        }
    }
    suggestion search = suggestion_for(word);
    buffer listed = {0};
    for (size_t i = 0; choices[i] != NULL; i++) {
        suggestion_offer(&search, text_of(choices[i]));
        buffer_format(&listed, "%s%s", i == 0 ? "" : ", ", choices[i]);
    }
    if (search.nearest.bytes != NULL) {
        fail_unknown(error, at, what, &search);
    } else if (buffer_check(&listed, error)) {
        error_set_input(error, at, "unknown %s \"%.*s\"; use one of: %s", what, TEXT_ARG(word),
                        buffer_string(&listed));
    }
    buffer_clear(&listed);
    return false;
}
