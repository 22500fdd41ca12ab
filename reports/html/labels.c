/*
 * Short labels. A label keeps the words in which it parts from each other label, and then those
 * nearest to these and to its end, as far as there is room.
 */
#include "core/base/order.h"
#include "core/value/scan.h"
#include "reports/html/elements.h"

enum {
    /* A longer run without punctuation counts as several words. */
    LONGEST_WORD = 10,
    /* An ellipsis stands for no fewer bytes than this. */
    SHORTEST_CUT = 3
};

typedef struct label_word {
    size_t start;
    size_t distance; /* in words, from the nearest that must stay */
} label_word;

static size_t common_prefix(text a, text b) {
    size_t length = 0;
    while (length < a.length && length < b.length && a.bytes[length] == b.bytes[length]) {
        length++;
    }
    return length;
}

/* A word ends with its punctuation. One more item marks the end of the last. */
static size_t split_words(text own, label_word *words) {
    size_t count = 0;
    for (size_t i = 0; i < own.length; i++) {
        if (i == 0 || is_among(own.bytes[i - 1], " ./_-:,\\") ||
            (i - words[count - 1].start >= LONGEST_WORD && !is_continuation_byte(own.bytes[i]))) {
            words[count++].start = i;
        }
    }
    words[count].start = own.length;
    return count;
}

static void measure_distances(const text *phrases, size_t total, text own, label_word *words,
                              size_t count) {
    bool has_parting = false;
    for (size_t i = 0; i < count; i++) {
        words[i].distance = count - i;
    }
    for (size_t other = 0; other < total; other++) {
        size_t parting = common_prefix(own, phrases[other]);
        for (size_t i = 0; i < count && words[i].start <= parting; i++) {
            if (parting < words[i + 1].start) {
                words[i].distance = 0;
                has_parting = true;
            }
        }
    }
    words[count - 1].distance = has_parting ? words[count - 1].distance : 0;
    for (size_t i = 1; i < count; i++) {
        words[i].distance = smaller(words[i].distance, words[i - 1].distance + 1);
    }
    for (size_t i = count - 1; i-- > 0;) {
        words[i].distance = smaller(words[i].distance, words[i + 1].distance + 1);
    }
}

static void write_within(buffer *out, text own, const label_word *words, size_t count,
                         size_t reach) {
    out->length = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_kept = words[first].distance <= reach;
        while (end < count && (words[end].distance <= reach) == is_kept) {
            end++;
        }
        text run = {own.bytes + words[first].start, words[end].start - words[first].start};
        buffer_add(out, is_kept || run.length < SHORTEST_CUT ? run : text_of(ELLIPSIS));
    }
}

text *html_short_labels(arena *pool, const text *phrases, size_t count, size_t most) {
    text *labels = arena_allocate(pool, count + 1, sizeof *labels);
    for (size_t i = 0; labels != NULL && i < count; i++) {
        labels[i] = phrases[i];
        if (phrase_width(phrases[i]) <= most) {
            continue;
        }
        label_word *words = arena_allocate(pool, phrases[i].length + 1, sizeof *words);
        if (words == NULL) {
            return NULL;
        }
        size_t word_count = split_words(phrases[i], words);
        measure_distances(phrases, count, phrases[i], words, word_count);
        buffer out = {0};
        size_t reach = most;
        do {
            write_within(&out, phrases[i], words, word_count, reach);
        } while (phrase_width(buffer_text(&out)) > most && reach-- > 0);
        labels[i] = phrase_keep(pool, &out);
    }
    return labels;
}
