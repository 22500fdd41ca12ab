#include "reports/markup.h"

void markup_add_escaped(buffer *out, text phrase) {
    for (size_t i = 0; i < phrase.length; i++) {
        switch (phrase.bytes[i]) {
        case '&':
            buffer_add_string(out, "&amp;");
            break;
        case '<':
            buffer_add_string(out, "&lt;");
            break;
        case '>':
            buffer_add_string(out, "&gt;");
            break;
        case '"':
            buffer_add_string(out, "&quot;");
            break;
        default:
            buffer_add_char(out, phrase.bytes[i]);
        }
    }
}

void markup_add_between(buffer *out, const char *before, text phrase, const char *after) {
    buffer_add_string(out, before);
    markup_add_escaped(out, phrase);
    buffer_add_string(out, after);
}
