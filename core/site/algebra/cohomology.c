/* The cohomology of a site's sheaf, and how a report gives it. */
#include "core/site/algebra/site_algebra.h"

#include "core/algebra/cochains.h"
#include "core/base/memory.h"
#include "core/site/algebra/cells.h"
#include "core/site/algebra/generators.h"
#include "core/site/check/figure.h"

#include <stdlib.h>

static bool choose_ring(ring *numbers, const finite_site *site, const char *name, bool generators,
                        shf_error *error) {
    if (name == NULL) {
        numbers->kind = site->numbers.kind;
        number_set(&numbers->modulus, &site->numbers.modulus);
    } else if (!ring_parse(numbers, text_of(name), error)) {
        return false;
    }
    position at = name == NULL ? site_position(site, 0) : NOWHERE;
    if (numbers->kind == RING_RESIDUES && !integer_can_test_prime(&numbers->modulus)) {
        return fail_input(error, at,
                          "cohomology over Z/n needs a prime n, and this modulus is past the limit "
                          "of 2^15 bits on testing that; give --ring Z, or a smaller prime");
    }
    if (numbers->kind == RING_RESIDUES && !integer_is_prime(&numbers->modulus)) {
        return fail_input(error, at,
                          "cohomology over Z/n needs a prime n, and this modulus is composite; "
                          "give --ring Z, or Z/p for a prime p");
    }
    if (generators && numbers->kind == RING_INTEGERS) {
        return fail_input(error, at, "--generators needs a field; give --ring Q or --ring Z/p");
    }
    return true;
}

static bool keep_opens(sheaf *values, size_t cover, shf_error *error) {
    const finite_site *site = values->site;
    if (cover == SHF_WHOLE_SITE) {
        return sheaf_init(values, NULL, 0, error);
    }
    if (cover >= site->cover_count) {
        return fail_input(error, site_position(site, 0),
                          "there is no cover %zu: the site has %zu, and they count from 0", cover,
                          site->cover_count);
    }
    const site_member none = {0};
    const site_cover *chosen = &site->covers[cover];
    return sheaf_init(values, chosen->member_count == 0 ? &none : chosen->members,
                      chosen->member_count, error);
}

/* The most restrictions on a path through kept opens. */
static bool measure_height(const sheaf *values, size_t *height, shf_error *error) {
    const site_graph *graph = &values->site->graph;
    uint32_t *depth = allocate(values->site->open_count, sizeof *depth, error);
    if (depth == NULL) {
        return false;
    }
    for (size_t i = values->site->open_count; i-- > 0;) {
        uint32_t open = graph->order[i];
        for (uint32_t edge = graph->down.start[open]; edge < graph->down.start[open + 1]; edge++) {
            uint32_t through = depth[graph->down.edges[edge].open] + 1;
            depth[open] = through > depth[open] ? through : depth[open];
        }
        *height = values->kept[open] && depth[open] > *height ? depth[open] : *height;
    }
    free(depth);
    return true;
}

static void list_group(arena *pool, datum *groups, size_t degree, const cochains *state) {
    datum *group = datum_add_record(pool, groups, NULL);
    datum_add_count(pool, group, "degree", degree);
    datum_add_count(pool, group, "rank", state->rank);
    datum *torsion = datum_add_list(pool, group, "torsion");
    for (size_t i = state->incoming.factor_count; i-- > 0;) {
        datum_add_exact(pool, torsion, NULL, &state->incoming.factors[i]);
    }
}

/* Lists the groups up to `height`, and gives how many degrees there are up to the last non-zero. */
static bool list_groups(const cells *complex, size_t height, result *found, size_t *degrees,
                        shf_error *error) {
    datum *groups = datum_add_list(&found->pool, found->sections, "cohomology");
    cochains state = {.setting = complex->values->setting};
    bool ok = true;
    for (size_t degree = 0; ok && degree <= height; degree++) {
        matrix coboundary = {0};
        ok = (degree >= complex->layer_count ||
              cells_coboundary(complex, degree, &coboundary, error)) &&
             cochains_advance(&state, &coboundary, error);
        matrix_clear(&coboundary);
        list_group(&found->pool, groups, degree, &state);
        *degrees = state.rank > 0 ? degree + 1 : *degrees;
    }
    cochains_clear(&state);
    return ok;
}

static void state_method(const cells *complex, bool generators, result *found) {
    arena *pool = &found->pool;
    const sheaf *values = complex->values;
    size_t kept = 0;
    for (size_t open = 0; open < values->site->open_count; open++) {
        kept += values->kept[open];
    }
    if (values->has_maps) {
        datum_add_string(pool, found->evidence, NULL,
                         "Checked on their matrices that the maps' linear parts commute.");
    }
    if (values->is_cellular) {
        datum_add_format(pool, found->evidence, NULL,
                         "Reduced the cellular cochains of the complex exactly; faces: %zu.", kept);
    } else {
        datum_add_format(pool, found->evidence, NULL,
                         "Reduced the cochains on the chains of opens exactly; opens: %zu, of "
                         "which %zu could be left out without changing the groups.",
                         kept, kept - complex->layers[0].count);
    }
    if (generators) {
        datum_add_string(pool, found->evidence, NULL,
                         "Checked that each generator is a cocycle, and that no combination of "
                         "them is a coboundary.");
    }
    datum_add_string(pool, found->non_claims, NULL,
                     "The groups come from the maps' linear parts alone: they do not say whether "
                     "the sections agree.");
}

/* A site that is written as a cover of one open has no higher groups, which surprises people. */
static bool warn_of_greatest_open(const finite_site *site, result *found, shf_error *error) {
    const site_graph *graph = &site->graph;
    if (graph->height == 0 || graph->level[graph->order[1]] == 0) {
        return true;
    }
    face_name room;
    text name = site_open_name(site, graph->order[0], &room);
    return result_warn(found, error, "greatest_open",
                       "\"%.*s\" holds every other open, so all groups above degree 0 vanish; "
                       "--cover K keeps only what lies at or below the members of cover K.",
                       TEXT_ARG(name));
}

/* Offsets can leave a site with no global section, whatever its degree 0 is. */
static bool warn_of_offsets(const sheaf *values, result *found, shf_error *error) {
    const site_restriction *listed = values->with_an_offset;
    if (listed == NULL) {
        return true;
    }
    face_name rooms[2];
    text from = site_open_name(values->site, listed->from, &rooms[0]);
    text to = site_open_name(values->site, listed->to, &rooms[1]);
    return result_warn(found, error, "offsets_ignored",
                       "Offsets were ignored, starting with that of the map from \"%.*s\" to "
                       "\"%.*s\". With them there may be no global section; `sheafcheck glue` "
                       "looks for one.",
                       TEXT_ARG(from), TEXT_ARG(to));
}

static bool describe_scope(const sheaf *values, size_t cover, result *found, shf_error *error) {
    if (cover != SHF_WHOLE_SITE) {
        text scope = arena_format(&found->pool,
                                  "Kept only the opens at or below the members of cover %zu, as "
                                  "--cover asked.",
                                  cover);
        datum_add_text(&found->pool, found->evidence, NULL, scope);
        datum_add_text(&found->pool, found->figure, "scope", scope);
    }
    return !values->site->prepared || site_draw(values->site, NULL, values->kept, found, error);
}

static bool compute(const sheaf *values, bool generators, result *found, shf_error *error) {
    cells complex = {.values = values};
    size_t height = 0;
    size_t degrees = 0;
    bool ok = true;
    if (values->is_cellular) {
        ok = cells_of_complex(&complex, error);
        height = complex.layer_count - 1;
    } else {
        ok = measure_height(values, &height, error) &&
             cells_of_chains(&complex, true, height, error);
    }
    ok = ok && list_groups(&complex, height, found, &degrees, error);
    if (ok) {
        state_method(&complex, generators, found);
    }
    if (ok && generators && !values->is_cellular) {
        /* A cocycle is given on all opens, so these chains leave none out. */
        cells_clear(&complex);
        complex.values = values;
        ok = cells_of_chains(&complex, false, degrees, error);
    }
    ok = ok && (!generators || list_generators(&complex, degrees, found, error));
    cells_clear(&complex);
    return ok;
}

bool site_cohomology(shf_problem *problem, run *options, const char *ring_name, size_t cover,
                     bool generators, result *found, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    finite_site *site = problem->body;
    ring numbers = {0};
    sheaf values = {.site = site, .setting = {&numbers, options->memory / MEMORY_SHARES}};
    options->fallback_reason = "exact elimination runs on the CPU";
    bool ok = result_set_views(found, NULL, 0, error) &&
              choose_ring(&numbers, site, ring_name, generators, error) &&
              keep_opens(&values, cover, error) && sheaf_check_commutes(&values, error);
    found->without_gaps = numbers.kind == RING_RESIDUES;
    timings_record(options->clock, STAGE_PLAN, started, site->open_count);

    started = clock_nanoseconds();
    buffer name = {0};
    ring_write(&name, &numbers);
    datum_add_text(&found->pool, found->sections, "ring", buffer_text(&name));
    ok = ok && buffer_check(&name, error) && describe_scope(&values, cover, found, error) &&
         warn_of_offsets(&values, found, error) && compute(&values, generators, found, error) &&
         arena_check(&found->pool, error);
    if (ok && cover == SHF_WHOLE_SITE && !values.is_cellular) {
        ok = warn_of_greatest_open(site, found, error);
    }
    timings_record(options->clock, STAGE_JUDGE, started, site->open_count);
    buffer_clear(&name);
    sheaf_clear(&values);
    ring_clear(&numbers);
    return ok;
}
