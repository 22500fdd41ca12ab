#include "core/site/algebra/false_equation.h"

static void add_product(number *sum, const number *a, const number *b) {
    number product = {0};
    number_multiply(&product, a, b);
    number_add(sum, sum, &product);
    number_clear(&product);
}

static void add_term(arena *pool, datum *terms, text view, const site_section *given,
                     size_t coordinate, const number *weight) {
    datum *term = datum_add_record(pool, terms, NULL);
    datum_add_text(pool, term, "view", view);
    if (given->length > 1) {
        datum_add_count(pool, term, "coordinate", coordinate);
    }
    datum_add_exact(pool, term, "weight", weight);
    datum_add_exact(pool, term, "value", &given->values[coordinate]);
}

void false_equation_draw(const sheaf *values, const solution *certificate, const number *right,
                         result *found) {
    const finite_site *site = values->site;
    arena *pool = &found->pool;
    datum *equation = datum_add_record(pool, found->figure, "equation");
    datum *terms = datum_add_list(pool, equation, "terms");
    number given_sum = {0};
    number right_sum = {0};
    size_t row = 0;
    for (size_t section = 0; section < site->section_count; section++) {
        const site_section *given = &site->sections[section];
        for (size_t i = 0; values->kept[given->open] && i < given->length; i++, row++) {
            const number *weight = &certificate->values[row];
            if (number_sign(weight) != 0) {
                add_term(pool, terms, found->view_names[section], given, i, weight);
                add_product(&given_sum, weight, &given->values[i]);
                add_product(&right_sum, weight, &right[row]);
            }
        }
    }
    /* A right side is the view's value less the offset of its map. */
    number required = {0};
    number_subtract(&required, &given_sum, &right_sum);
    if (number_sign(&certificate->modulus) != 0) {
        number_modulo(&required, &required, &certificate->modulus);
    }
    datum_add_exact(pool, equation, "required", &required);
    datum_add_exact(pool, equation, "found", &given_sum);
    datum_add_exact(pool, equation, "modulus", &certificate->modulus);
    number_clear(&required);
    number_clear(&given_sum);
    number_clear(&right_sum);
}
