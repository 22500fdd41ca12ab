#include "core/base/suggest.h"

#include "core/base/buffer.h"
#include "core/base/order.h"

#include <ctype.h>

enum {
    LONGEST_WORD = 64,
    LONGEST_LIST = 600
};

/* Our option, field, word or function, and its names in NumPy, pandas, SQL and other diff tools. */
static const struct {
    const char *ours;
    const char *theirs;
} FOREIGN_NAMES[] = {
    {"abs-tol", " atol abs absolute abs-tolerance absolute-tolerance tolerance epsilon eps delta "},
    {"rel-tol", " rtol rel relative rel-tolerance relative-tolerance "},
    {"abs", " atol abs-tol absolute epsilon eps delta "},
    {"rel", " rtol rel-tol relative "},
    {"tolerance", " atol rtol abs-tol rel-tol tol epsilon eps delta "},
    {"key", " on by id pk index index-col join-columns key-columns primary-key unique-key "},
    {"ignore", " exclude exclude-columns exclude-paths drop omit skip-columns ignore-columns "},
    {"compare", " include only select usecols "},
    {"columns", " dtypes types schema "},
    {"delimiter", " sep separator delim "},
    {"blanks", " na na-values null null-values nullstr "},
    {"encoding", " charset "},
    {"header", " skiprows skip-rows "},
    {"column_names", " names fieldnames "},
    {"where", " filter "},
    {"rollup", " agg aggregate group-by groupby "},
    {"views", " files inputs sources "},
    {"file", " path filename source "},
    {"fold", " ignore-case ignore-spaces ignore-whitespace "},
    {"nodata", " fill-value missing-value "},
    {"threads", " jobs n-jobs workers nproc "},
    {"max-findings", " limit max-diffs max-rows "},
    {"report", " output output-file "},
    {"diff", " compare cmp "},
    {"mean", " avg average "},
    {"text", " str string varchar "},
    {"number", " int integer float double decimal numeric "},
    {"boolean", " bool "},
    {"timestamp", " datetime "},
    {"coalesce", " ifnull nvl fillna "},
    {"is_blank", " isnull is-null isna "},
    {"substr", " substring mid "},
    {"trim", " strip "},
    {"if", " iif where "},
};

static bool is_foreign_name(text word, text known) {
    char spaced[LONGEST_WORD + sizeof "  "] = " ";
    for (size_t i = 0; i < word.length; i++) {
        spaced[1 + i] = (char)(word.bytes[i] == '_' ? '-' : tolower((unsigned char)word.bytes[i]));
    }
    spaced[1 + word.length] = ' ';
    for (size_t i = 0; i < sizeof FOREIGN_NAMES / sizeof *FOREIGN_NAMES; i++) {
        if (text_is(known, FOREIGN_NAMES[i].ours)) {
            return strstr(FOREIGN_NAMES[i].theirs, spaced) != NULL;
        }
    }
    return false;
}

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

suggestion suggestion_for_keyword(text word) {
    suggestion search = suggestion_for(word);
    search.is_keyword = true;
    return search;
}

void suggestion_offer(suggestion *search, text known) {
    if (search->known_count < MOST_LISTED_NAMES) {
        search->known[search->known_count] = known;
    }
    search->known_count++;
    if (known.length > LONGEST_WORD || search->word.length > LONGEST_WORD) {
        return;
    }
    bool is_foreign = search->is_keyword && is_foreign_name(search->word, known);
    size_t distance = is_foreign ? 0 : edit_distance(search->word, known);
    if (distance < search->distance) {
        search->distance = distance;
        search->nearest = known;
    }
}

static void list_known(const suggestion *search, buffer *out) {
    size_t listed = 0;
    while (listed < smaller(search->known_count, MOST_LISTED_NAMES) && out->length < LONGEST_LIST) {
        buffer_format(out, "%s%.*s", listed == 0 ? "" : ", ", TEXT_ARG(search->known[listed]));
        listed++;
    }
    if (listed < search->known_count) {
        buffer_format(out, " and %zu more", search->known_count - listed);
    }
}

bool fail_unknown(shf_error *error, position at, const char *what, const suggestion *search) {
    buffer remedy = {0};
    if (search->nearest.bytes != NULL) {
        buffer_format(&remedy, "; did you mean \"%.*s\"?", TEXT_ARG(search->nearest));
    }
    if (search->known_count > (search->nearest.bytes != NULL ? 1U : 0U)) {
        buffer_add_string(&remedy, remedy.length == 0 ? "; use one of: " : " Use one of: ");
        list_known(search, &remedy);
    }
    if (buffer_check(&remedy, error)) {
        error_set_input(error, at, "unknown %s \"%.*s\"%s", what, TEXT_ARG(search->word),
                        buffer_string(&remedy));
    }
    buffer_clear(&remedy);
    return false;
}

bool choose_word(text word, const char *const *choices, const char *what, position at,
                 size_t *index, shf_error *error) {
    for (size_t i = 0; choices[i] != NULL; i++) {
        if (text_is(word, choices[i])) {
            *index = i;
            return true;
        }
    }
    suggestion search = suggestion_for_keyword(word);
    for (size_t i = 0; choices[i] != NULL; i++) {
        suggestion_offer(&search, text_of(choices[i]));
    }
    return fail_unknown(error, at, what, &search);
}
