/* A certificate, written out as the equation that the views' values make false. */
#include "reports/html/html.h"

#define MOST_TERMS 200

static void write_term(arena *pool, buffer *out, const datum *term, bool is_first, bool as_value) {
    text weight = phrase_plain(pool, datum_text(datum_get(term, "weight")));
    bool is_negative = text_starts_with(weight, "-");
    weight = text_after(weight, is_negative);
    buffer_format(out, "%s%s%s", is_first ? "" : " ", is_negative ? "−" : "",
                  is_first || is_negative ? "" : "+");
    buffer_add_string(out, is_first ? "" : " ");
    html_add_if_any(out, "", text_is(weight, "1") ? NO_TEXT : weight, "·");
    if (as_value) {
        text value = phrase_plain(pool, datum_text(datum_get(term, "value")));
        bool is_signed = text_starts_with(value, "-");
        html_add(out, is_signed ? "(" : "", value, is_signed ? ")" : "");
        return;
    }
    html_add(out, "<var>", phrase_plain(pool, datum_text(datum_get(term, "view"))), "</var>");
    const datum *coordinate = datum_get(term, "coordinate");
    html_add_if_any(out, "[", coordinate == NULL ? NO_TEXT : phrase_value(pool, coordinate), "]");
}

static void write_sum(arena *pool, buffer *out, const datum *terms, bool as_values) {
    buffer_add_string(out, "<p class=\"sum\">");
    const datum *term = datum_first(terms);
    for (size_t i = 0; term != NULL && i < MOST_TERMS; i++, term = term->next) {
        write_term(pool, out, term, i == 0, as_values);
    }
    if (term != NULL) {
        buffer_format(out, " + " ELLIPSIS " (%s more)",
                      phrase_count(pool, datum_count(terms) - MOST_TERMS).bytes);
    }
}

void html_write_equation(report_page *page, const report *done) {
    arena *pool = &page->pool;
    buffer *out = page->out;
    const datum *equation = datum_get(done->found.figure, "equation");
    const datum *terms = datum_get(equation, "terms");
    if (datum_first(terms) == NULL) {
        return;
    }
    text modulus = phrase_plain(pool, datum_text(datum_get(equation, "modulus")));
    modulus = text_is(modulus, "0") ? NO_TEXT : modulus;
    buffer_add_string(out, "<div class=\"equation\"><p>Whatever the whole is, its maps give</p>\n");
    write_sum(pool, out, terms, false);
    html_add(out, modulus.length > 0 ? " ≡ " : " = ",
             phrase_plain(pool, datum_text(datum_get(equation, "required"))), "");
    html_add_if_any(out, " (mod ", modulus, ")");
    buffer_add_string(out, "</p>\n<p>but the views' own values give</p>\n");
    write_sum(pool, out, terms, true);
    html_add(out, " = <strong class=\"odd\">",
             phrase_plain(pool, datum_text(datum_get(equation, "found"))), "</strong></p></div>\n");
}
