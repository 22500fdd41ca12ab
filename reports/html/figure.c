/* The markup that the page and its pictures share. */
#include "reports/html/html.h"

void html_add_if_any(buffer *out, const char *before, text phrase, const char *after) {
    if (phrase.length > 0) {
        markup_add_between(out, before, phrase, after);
    }
}

void html_open_figure(buffer *out, const char *name, text title) {
    buffer_format(out, "<figure class=\"%s\">", name);
    markup_add_between(out, "<h3>", title, "</h3>\n<div class=\"scroll\">\n");
}

void html_close_figure(buffer *out, text caption) {
    markup_add_between(out, "</div><figcaption>", caption, "</figcaption></figure>\n");
}

void html_write_note(buffer *out, text phrase) {
    html_add_if_any(out, "<p class=\"note\">", phrase, "</p>\n");
}

text html_short_label(arena *pool, text phrase, size_t characters) {
    buffer out = {0};
    phrase_add_shortened(&out, phrase, characters);
    return phrase_keep(pool, &out);
}
