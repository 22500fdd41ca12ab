#include "reports/html/elements.h"

#include <utf8proc.h>

enum {
    /* phrase_value shows this much whole. */
    SHORT_LIST = 13,
    SHORT_TEXT = 100,
    /* More would make the page too heavy. */
    MOST_ITEMS = 5000,
    MOST_CHARACTERS = 20000
};

const char *html_tone(tone mood) {
    static const char *const NAMES[] = {[TONE_PLAIN] = "plain",
                                        [TONE_GOOD] = "good",
                                        [TONE_ACCEPTED] = "accepted",
                                        [TONE_BAD] = "bad"};
    return NAMES[mood];
}

/* The bidirectional class of the character at `*offset`, which moves past it. */
static int take_direction(text phrase, size_t *offset) {
    utf8proc_int32_t code = 0;
    text rest = text_after(phrase, *offset);
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)rest.bytes,
                                               (utf8proc_ssize_t)rest.length, &code);
    *offset += length > 0 ? (size_t)length : 1;
    return utf8proc_get_property(length > 0 ? code : 'x')->bidi_class;
}

static bool is_right_to_left(int direction) {
    return direction == UTF8PROC_BIDI_CLASS_R || direction == UTF8PROC_BIDI_CLASS_AL ||
           direction == UTF8PROC_BIDI_CLASS_AN;
}

/* A run goes on over marks, and over spaces that more such words follow. */
static size_t end_of_run(text phrase, size_t end) {
    for (size_t next = end; next < phrase.length;) {
        int direction = take_direction(phrase, &next);
        if (is_right_to_left(direction) || direction == UTF8PROC_BIDI_CLASS_NSM) {
            end = next;
        } else if (direction != UTF8PROC_BIDI_CLASS_WS) {
            break;
        }
    }
    return end;
}

void html_add(buffer *out, const char *before, text phrase, const char *after) {
    buffer_add_string(out, before);
    size_t written = 0;
    for (size_t next = 0; next < phrase.length;) {
        size_t start = next;
        if ((unsigned char)phrase.bytes[next] < 0x80) {
            next++;
        } else if (is_right_to_left(take_direction(phrase, &next))) {
            next = end_of_run(phrase, next);
            markup_add_escaped(out, (text){phrase.bytes + written, start - written});
            markup_add_between(out, "<bdi>", (text){phrase.bytes + start, next - start}, "</bdi>");
            written = next;
        }
    }
    markup_add_between(out, "", text_after(phrase, written), after);
}

void html_add_if_any(buffer *out, const char *before, text phrase, const char *after) {
    if (phrase.length > 0) {
        html_add(out, before, phrase, after);
    }
}

void html_write_note(buffer *out, text phrase) {
    html_add_if_any(out, "<p class=\"note\">", phrase, "</p>\n");
}

static void write_whole_text(arena *pool, buffer *out, text value) {
    buffer shortened = {0};
    phrase_add_shortened(&shortened, value, MOST_CHARACTERS);
    html_add(out, "", phrase_plain(pool, phrase_keep(pool, &shortened)), "");
}

void html_write_whole_value(arena *pool, buffer *out, text title, const datum *value) {
    size_t count = datum_count(value);
    bool is_long = count > SHORT_LIST || datum_text(value).length > SHORT_TEXT;
    for (const datum *item = datum_first(value); item != NULL; item = item->next) {
        is_long |= datum_text(item).length > SHORT_TEXT;
    }
    if (!is_long) {
        return;
    }
    html_add(out, "<details class=\"whole\"><summary>", title, "</summary>");
    if (count == 0) {
        buffer_add_string(out, "<code>");
        write_whole_text(pool, out, datum_text(value));
        buffer_add_string(out, "</code></details>\n");
        return;
    }
    buffer_add_string(out, "<ol start=\"0\">");
    const datum *item = datum_first(value);
    for (size_t i = 0; item != NULL && i < MOST_ITEMS; i++, item = item->next) {
        buffer_add_string(out, "<li>");
        write_whole_text(pool, out, datum_text(item));
    }
    buffer_add_string(out, "</ol>");
    if (item != NULL) {
        html_write_note(out, arena_format(pool, "The JSON report has %s more.",
                                          phrase_count(pool, count - MOST_ITEMS).bytes));
    }
    buffer_add_string(out, "</details>\n");
}

void html_open_figure(buffer *out, const char *name, text title) {
    buffer_format(out, "<figure class=\"%s\">", name);
    html_add(out, "<h3>", title, "</h3>\n<div class=\"scroll\">\n");
}

void html_close_figure(buffer *out, text caption) {
    html_add(out, "</div><figcaption>", caption, "</figcaption></figure>\n");
}

static void add_cell(buffer *out, cell_style style, text phrase) {
    html_add_if_any(out, style == CELL_CODE ? "<code>" : "", phrase,
                    style == CELL_CODE ? "</code>" : "");
}

static void write_list(buffer *out, const prose_table *list) {
    buffer_add_string(out, "<ul>\n");
    for (size_t row = 0; row < list->rows; row++) {
        buffer_add_string(out, "<li>");
        add_cell(out, list->styles[0], prose_table_row(list, row)[0]);
        buffer_add_string(out, "</li>\n");
    }
    buffer_add_string(out, "</ul>\n");
}

static void write_table(buffer *out, const prose_table *table) {
    buffer_add_string(out, "<div class=\"scroll\"><table class=\"grid\">\n<tr>");
    for (size_t i = 0; i < table->columns; i++) {
        html_add(out, table->styles[i] == CELL_NUMBER ? "<th class=\"number\">" : "<th>",
                 table->headers[i], "</th>");
    }
    for (size_t row = 0; row < table->rows; row++) {
        buffer_add_string(out, "</tr>\n<tr>");
        for (size_t i = 0; i < table->columns; i++) {
            buffer_add_string(out,
                              table->styles[i] == CELL_NUMBER ? "<td class=\"number\">" : "<td>");
            add_cell(out, table->styles[i], prose_table_row(table, row)[i]);
            buffer_add_string(out, "</td>");
        }
    }
    buffer_add_string(out, "</tr>\n</table></div>\n");
}

void html_write_tables(buffer *out, const prose_table *first) {
    for (const prose_table *table = first; table != NULL; table = table->next) {
        html_add(out, "<h3>", table->title, "</h3>\n");
        if (table->headers == NULL) {
            write_list(out, table);
        } else {
            write_table(out, table);
        }
        html_write_note(out, table->note);
    }
}
