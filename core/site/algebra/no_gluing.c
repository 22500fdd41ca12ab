#include "core/site/algebra/no_gluing.h"

#include "core/base/memory.h"
#include "core/result/finding.h"
#include "core/site/algebra/certificate.h"

#include <stdlib.h>

#define LONGEST_LOOP_SHOWN 12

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

/*
 * For the HTML report: the certificate as one equation among the views' values, with the sum that
 * any section gives ("required") and the one that the views give ("found").
 */
static void draw_equation(const site_certificate *proof, result *found) {
    const sheaf *values = proof->system->values;
    arena *pool = &found->pool;
    datum *equation = datum_add_record(pool, found->figure, "equation");
    datum *terms = datum_add_list(pool, equation, "terms");
    number sum = {0};
    number product = {0};
    for (size_t view = 0; view < values->site->section_count; view++) {
        const site_section *given = &values->site->sections[view];
        const number *weights = proof->of_kind[SOURCE_VIEW] + proof->system->starts[given->open];
        for (size_t i = 0; values->kept[given->open] && i < given->length; i++) {
            if (number_sign(&weights[i]) != 0) {
                add_term(pool, terms, found->view_names[view], given, i, &weights[i]);
                number_multiply(&product, &weights[i], &given->values[i]);
                number_add(&sum, &sum, &product);
            }
        }
    }
    number_subtract(&product, &sum, &proof->right);
    if (number_sign(proof->modulus) != 0) {
        number_modulo(&product, &product, proof->modulus);
    }
    datum_add_exact(pool, equation, "required", &product);
    datum_add_exact(pool, equation, "found", &sum);
    datum_add_exact(pool, equation, "modulus", proof->modulus);
    number_clear(&product);
    number_clear(&sum);
}

/* Turns the tree that holds an open, so that it is the root. Parents are stored plus 1. */
static void make_root(uint32_t *parents, uint32_t open) {
    uint32_t child = 0;
    for (uint32_t next = open + 1; next != 0;) {
        uint32_t above = parents[next - 1];
        parents[next - 1] = child;
        child = next;
        next = above;
    }
}

static uint32_t tree_of(uint32_t *trees, uint32_t open) {
    while (trees[open] != 0) {
        uint32_t next = trees[open] - 1;
        trees[open] = trees[next] != 0 ? trees[next] : trees[open];
        open = next;
    }
    return open;
}

/*
 * Grows a forest of the restrictions that have a weight, until one closes a loop. The loop then
 * leads from the open that is given, through `parents`, to a root. NO_OPEN if there is none.
 */
static uint32_t find_loop(const site_certificate *proof, uint32_t *parents) {
    const finite_site *site = proof->system->values->site;
    const site_edges *up = &site->graph.up;
    uint32_t *trees = parents + site->open_count;
    uint32_t *sizes = trees + site->open_count;
    for (uint32_t open = 0; open < site->open_count; open++) {
        for (uint32_t edge = up->start[open]; edge < up->start[open + 1]; edge++) {
            if (!certificate_uses_edge(proof, open, edge)) {
                continue;
            }
            uint32_t ends[2] = {open, up->edges[edge].open};
            uint32_t leaders[2] = {tree_of(trees, ends[0]), tree_of(trees, ends[1])};
            size_t lesser = sizes[leaders[1]] < sizes[leaders[0]];
            make_root(parents, ends[lesser]);
            if (leaders[0] == leaders[1]) {
                return ends[1];
            }
            parents[ends[lesser]] = ends[!lesser] + 1;
            trees[leaders[lesser]] = leaders[!lesser] + 1;
            sizes[leaders[!lesser]] += sizes[leaders[lesser]] + 1;
        }
    }
    return NO_OPEN;
}

static void describe_loop(const finite_site *site, const uint32_t *parents, uint32_t first,
                          entry *item, buffer *message) {
    datum *loop = datum_add_list(&item->pool, item->record, "loop");
    face_name room;
    size_t length = 0;
    buffer_add_string(message, " The loop ");
    for (uint32_t next = first + 1; next != 0; next = parents[next - 1]) {
        text name = site_open_name(site, next - 1, &room);
        datum_add_text(&item->pool, loop, NULL, name);
        if (length++ < LONGEST_LOOP_SHOWN) {
            buffer_format(message, "\"%.*s\", ", TEXT_ARG(name));
        }
    }
    text name = site_open_name(site, first, &room);
    buffer_format(message, "%s\"%.*s\" does not close", length > LONGEST_LOOP_SHOWN ? "..., " : "",
                  TEXT_ARG(name));
}

static const char *what_fails(const site_certificate *proof, bool uses_views) {
    if (!uses_views) {
        return proof->uses_bounds ? "No global section keeps to the bounds."
                                  : "The site has no global section, whatever the views say.";
    }
    if (proof->system->may_move != NULL) {
        return proof->uses_bounds ? "No section fits the fixed views within the bounds."
                                  : "No section fits the fixed views: a weighted sum of their "
                                    "equations is false.";
    }
    return proof->uses_bounds
               ? "No section fits every view within the bounds."
               : "No section fits every view: a weighted sum of their equations is false.";
}

static bool list_finding(const site_certificate *proof, uint32_t target, result *found,
                         shf_error *error) {
    const finite_site *site = proof->system->values->site;
    uint32_t *parents = allocate(3 * site->open_count, sizeof *parents, error);
    if (parents == NULL) {
        return false;
    }
    uint32_t first = target == NO_OPEN ? find_loop(proof, parents) : NO_OPEN;
    uint32_t place = target == NO_OPEN ? first : target;
    entry item = finding_begin(found, OBSTRUCTION_NO_GLUING, (text){"", 0});
    face_name room;
    if (place != NO_OPEN) {
        datum_add_text(&item.pool, datum_add_record(&item.pool, item.record, "at"), "open",
                       site_open_name(site, place, &room));
    }
    datum *views = datum_add_list(&item.pool, item.record, "views");
    for (size_t view = 0; view < site->section_count; view++) {
        if (certificate_uses_view(proof, site->sections[view].open)) {
            datum_add_text(&item.pool, views, NULL, found->view_names[view]);
        }
    }
    buffer message = {0};
    buffer_add_string(&message, what_fails(proof, datum_first(views) != NULL));
    if (proof->uses_bounds && proof->system->only_loses) {
        buffer_add_string(&message, " Under mass, no value is negative and no view rises.");
    }
    if (first != NO_OPEN) {
        describe_loop(site, parents, first, &item, &message);
        bool uses_values = datum_first(views) != NULL || proof->uses_bounds;
        buffer_add_string(&message, uses_values ? " on those values." : ".");
    }
    certificate_report(proof, true, &item.pool, item.record);
    datum_add_text(&item.pool, item.record, "message", buffer_text(&message));
    item.pool.failed |= message.failed;
    buffer_clear(&message);
    free(parents);
    return finding_keep(found, &item, error);
}

bool report_no_gluing(const site_system *system, const solution *refutation, uint32_t target,
                      result *found, shf_error *error) {
    site_certificate proof = {0};
    bool ok = site_check_field_names(system->values->site, system->values->kept, error) &&
              certificate_make(&proof, system, refutation->values, &refutation->modulus, error);
    int sign = number_sign(&proof.right);
    if (ok && (sign == 0 || (proof.uses_bounds && sign < 0))) {
        ok = fail_run(error, "the certificate that was found refutes nothing; this is a bug");
    }
    if (ok) {
        found->by_kind[OBSTRUCTION_NO_GLUING]++;
        datum_add_string(&found->pool, found->evidence, NULL,
                         "Checked the certificate by forming its weighted sum of the equations.");
        if (!proof.uses_bounds) {
            draw_equation(&proof, found);
        }
        ok = !finding_wanted(found, OBSTRUCTION_NO_GLUING, (text){"", 0}) ||
             list_finding(&proof, target, found, error);
    }
    certificate_clear(&proof);
    return ok;
}
