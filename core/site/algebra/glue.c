/* Gluing a site: one equation for each coordinate of each view, in the target's coordinates. */
#include "core/site/algebra/site_algebra.h"

#include "core/algebra/solve.h"
#include "core/base/memory.h"
#include "core/result/finding.h"
#include "core/site/algebra/false_equation.h"
#include "core/site/algebra/glued_file.h"
#include "core/site/algebra/preference.h"
#include "core/site/check/check.h"

typedef struct site_gluing {
    sheaf values;
    site_preference choice;
    uint32_t target;
    composites walk; /* from the target */

    /* The equations, view by view in the order of their sections. */
    matrix left;
    number *right;
    size_t equation_count;
    solution answer;
} site_gluing;

static bool is_view(const site_gluing *state, size_t section) {
    return state->values.kept[state->values.site->sections[section].open];
}

/* Appends the equation of one coordinate. One that --prefer gave up is 0 = 0. */
static bool add_equation(site_gluing *state, size_t section, size_t coordinate, shf_error *error) {
    const site_section *given = &state->values.site->sections[section];
    const matrix *map = composites_find(&state->walk, given->open)->composite;
    const matrix_entry identity = {INTEGER_ONE, (uint32_t)coordinate + 1};
    matrix_row terms =
        map == NULL ? (matrix_row){&identity, 1} : matrix_row_at(map, coordinate + 1);
    number *right = &state->right[state->left.row_count];
    if (preference_gives_up(&state->choice, section, coordinate)) {
        terms.count = 0;
    } else {
        number_set(right, &given->values[coordinate]);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < terms.count; i++) {
        const matrix_entry *term = &terms.entries[i];
        if (term->column == 0) {
            number_subtract(right, right, &term->value);
        } else {
            ok = matrix_add(&state->left, term->column - 1, &term->value, error);
        }
    }
    number_normalise(right);
    return ok && matrix_end_row(&state->left, &state->values.setting, error);
}

static bool set_up_equations(site_gluing *state, shf_error *error) {
    const finite_site *site = state->values.site;
    for (size_t section = 0; section < site->section_count; section++) {
        state->equation_count += is_view(state, section) ? site->sections[section].length : 0;
    }
    state->left.column_count = sheaf_dimension(&state->values, state->target);
    state->right = allocate(state->equation_count, sizeof *state->right, error);
    bool ok = state->right != NULL && composites_init(&state->walk, &state->values, error) &&
              composites_walk(&state->walk, state->target, error);
    for (size_t section = 0; ok && section < site->section_count; section++) {
        size_t length = is_view(state, section) ? site->sections[section].length : 0;
        for (size_t coordinate = 0; ok && coordinate < length; coordinate++) {
            ok = add_equation(state, section, coordinate, error);
        }
    }
    return ok;
}

/* Lists every view's weights, and in "views" those that have one that is not 0. */
static void describe_certificate(const site_gluing *state, entry *item) {
    const finite_site *site = state->values.site;
    datum *views = datum_add_list(&item->pool, item->record, "views");
    datum *certificate = datum_add_record(&item->pool, item->record, "certificate");
    datum *weights = datum_add_record(&item->pool, certificate, "weights");
    const number *weight = state->answer.values;
    for (size_t section = 0; section < site->section_count; section++) {
        if (!is_view(state, section)) {
            continue;
        }
        face_name room;
        text name = site_open_name(site, site->sections[section].open, &room);
        datum *list = datum_add_list(&item->pool, weights, name.bytes);
        bool takes_part = false;
        for (size_t i = 0; i < site->sections[section].length; i++, weight++) {
            datum_add_numeral(&item->pool, list, NULL, weight);
            takes_part = takes_part || number_sign(weight) != 0;
        }
        if (takes_part) {
            datum_add_text(&item->pool, views, NULL, name);
        }
    }
    datum_add_numeral(&item->pool, certificate, "modulus", &state->answer.modulus);
}

/* A certificate uses the names of the views as those of fields, which end at a NUL. */
static bool check_view_names(const finite_site *site, shf_error *error) {
    for (size_t section = 0; section < site->section_count; section++) {
        face_name room;
        text name = site_open_name(site, site->sections[section].open, &room);
        if (strlen(name.bytes) < name.length) {
            return fail_input(error, site_position(site, site->sections[section].origin),
                              "a certificate cannot name this view, whose name holds \\u0000; "
                              "rename its open");
        }
    }
    return true;
}

static bool report_no_gluing(const site_gluing *state, result *found, shf_error *error) {
    const text order = {"", 0};
    found->by_kind[OBSTRUCTION_NO_GLUING]++;
    datum_add_string(&found->pool, found->evidence, NULL,
                     "Checked the certificate by forming its weighted sum of the equations.");
    false_equation_draw(&state->values, &state->answer, state->right, found);
    if (!finding_wanted(found, OBSTRUCTION_NO_GLUING, order)) {
        return true;
    }
    entry item = finding_begin(found, OBSTRUCTION_NO_GLUING, order);
    face_name room;
    datum_add_text(&item.pool, datum_add_record(&item.pool, item.record, "at"), "open",
                   site_open_name(state->values.site, state->target, &room));
    describe_certificate(state, &item);
    datum_add_string(&item.pool, item.record, "message",
                     "No section fits every view: a weighted sum of their equations is false.");
    return finding_keep(found, &item, error);
}

static void report_section(const site_gluing *state, result *found) {
    arena *pool = &found->pool;
    datum *section = datum_add_list(pool, found->sections, "section");
    for (size_t i = 0; i < state->answer.count; i++) {
        datum_add_exact(pool, section, NULL, &state->answer.values[i]);
    }
    datum_add_count(pool, found->sections, "freedom", state->answer.freedom);
    datum_add_string(pool, found->evidence, NULL,
                     "Checked the section by substituting it into every equation.");
    if (state->answer.freedom > 0) {
        datum_add_string(pool, found->non_claims, NULL,
                         "The views do not determine the section: it is one of several.");
    }
}

static bool solve_for_target(site_gluing *state, output_file *file, const char *path, result *found,
                             shf_error *error) {
    if (!set_up_equations(state, error) ||
        !solve(&state->answer, &state->left, state->right, &state->values.setting, error)) {
        return false;
    }
    datum_add_format(&found->pool, found->evidence, NULL,
                     "Reduced the views' linear equations exactly; equations: %zu, unknowns: %zu.",
                     state->left.row_count, state->left.column_count);
    if (!state->answer.exists) {
        return check_view_names(state->values.site, error) && report_no_gluing(state, found, error);
    }
    report_section(state, found);
    return output_file_open(file, path, error) &&
           glued_file_write(file, &state->walk, state->answer.values, error);
}

static bool prepare(site_gluing *state, const shf_glue_options *request, shf_error *error) {
    const finite_site *site = state->values.site;
    if (site->cover_count == 0) {
        return fail_input(error, site_position(site, 0),
                          "glue solves for the target of the first cover, and this site has none; "
                          "add \"covers\": [{\"target\": ..., \"members\": [...]}]");
    }
    state->target = site->covers[0].target;
    const site_member top = {.open = state->target};
    return glued_file_check_name(request->out, error) &&
           sheaf_init(&state->values, &top, 1, error) &&
           sheaf_check_commutes(&state->values, error) &&
           preference_init(&state->choice, &state->values, request->prefer, request->prefer_count,
                           error);
}

bool site_glue(shf_problem *problem, run *options, const shf_glue_options *request, result *found,
               shf_error *error) {
    finite_site *site = problem->body;
    const algebra setting = {&site->numbers, options->memory / MEMORY_SHARES};
    site_gluing state = {.values = {.site = site, .setting = setting, .with_offsets = true}};
    const site_settler settler = {.settle = preference_settle, .user = &state.choice};
    bool ok = prepare(&state, request, error) &&
              site_check_settling(problem, options, request->prefer_count > 0 ? &settler : NULL,
                                  found, error);
    if (ok) {
        datum_add_string(&found->pool, found->non_claims, NULL,
                         "Gluing solves linear equations only: where the sections are "
                         "probabilities, a solution may have negative entries.");
    }
    if (ok && result_obstructions(found) == 0) {
        uint64_t started = clock_nanoseconds();
        ok = solve_for_target(&state, options->output, request->out, found, error);
        timings_record(options->clock, STAGE_JUDGE, started, state.equation_count);
    }
    solution_clear(&state.answer);
    numbers_free(state.right, state.equation_count);
    matrix_clear(&state.left);
    composites_clear(&state.walk);
    preference_clear(&state.choice);
    sheaf_clear(&state.values);
    return ok && arena_check(&found->pool, error);
}
