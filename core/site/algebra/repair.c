/* The global section nearest to a site's views. Its cost and bound come from the site itself. */
#include "core/site/algebra/site_algebra.h"

#include "core/algebra/fit/digits.h"
#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "core/site/algebra/assignment.h"
#include "core/site/algebra/certificate.h"
#include "core/site/algebra/changes.h"
#include "core/site/algebra/glued_file.h"
#include "core/site/algebra/no_gluing.h"
#include "core/site/check/check.h"

#include <stdlib.h>

/* Of a bound that is not the cost anyway. */
#define BOUND_DIGITS 18

static const char *const NORM_NAMES[NORM_COUNT + 1] = {[NORM_SQUARES] = "squares",
                                                       [NORM_MAX] = "max",
                                                       [NORM_SUM] = "sum",
                                                       [NORM_GROUPS] = "views",
                                                       [NORM_MASS] = "mass"};

typedef struct site_repairing {
    const shf_repair_options *request;
    fit_norm norm;
    sheaf values;
    bool *may_move;
    site_system system;
    solution start;
    fit_answer answer;
    number *assignment;
    site_certificate proof;
    number cost;
    number bound;
} site_repairing;

static bool prepare(site_repairing *state, shf_error *error) {
    const shf_repair_options *request = state->request;
    finite_site *site = state->values.site;
    size_t norm = NORM_SQUARES;
    if (request->norm != NULL &&
        !choose_word(text_of(request->norm), NORM_NAMES, "norm", NOWHERE, &norm, error)) {
        return false;
    }
    state->norm = (fit_norm)norm;
    if (site->numbers.kind != RING_RATIONALS) {
        return fail_input(error, site_position(site, 0),
                          "repair needs the ring Q; remove \"ring\", or use glue to learn whether "
                          "the views have a global section as they are");
    }
    if (site->section_count == 0) {
        return fail_input(
            error, site_position(site, 0),
            "the site has no section, so there is nothing to repair; add \"sections\"");
    }
    state->may_move = allocate(site->section_count, sizeof *state->may_move, error);
    if (state->may_move == NULL) {
        return false;
    }
    memset(state->may_move, true, site->section_count);
    for (size_t i = 0; i < request->fix_count; i++) {
        uint32_t section = 0;
        if (!site_require_view(site, "--fix", request->fix[i], &section, error)) {
            return false;
        }
        state->may_move[section] = false;
    }
    return (request->out == NULL || glued_file_check_name(request->out, error)) &&
           sheaf_init(&state->values, NULL, 0, error) && site_check_field_names(site, NULL, error);
}

/* Sets the cost of the assignment, and the bound that the certificate proves if there is one. */
static bool measure(site_repairing *state, shf_error *error) {
    const site_system *system = &state->system;
    const finite_site *site = state->values.site;
    cost_sum cost = {.norm = state->norm};
    bound_sum bound = {.norm = state->norm};
    number change = {0};
    bound_sum_add_right(&bound, &INTEGER_ONE, &state->proof.right);
    for (uint32_t view = 0; view < site->section_count; view++) {
        const site_section *given = &site->sections[view];
        for (size_t i = 0; state->may_move[view] && i < given->length; i++) {
            if (is_unclaimed(&given->values[i])) {
                continue;
            }
            size_t index = system->starts[given->open] + i;
            const number *weight = system_weight(system, given->open, i);
            number_subtract(&change, &state->assignment[index], &given->values[i]);
            cost_sum_add(&cost, view, weight, &change);
            if (state->norm != NORM_GROUPS) {
                bound_sum_add_observed(&bound, view, weight,
                                       &state->proof.of_kind[SOURCE_VIEW][index]);
            }
        }
    }
    number_clear(&change);
    cost_sum_finish(&cost, &state->cost);
    bool admissible = bound_sum_finish(&bound, &state->bound);
    if (state->norm == NORM_GROUPS) {
        number_set_uint64(&state->bound, state->answer.least_groups);
    }
    if (!admissible || number_compare(&state->bound, &state->cost) > 0) {
        return fail_run(error, "the bound that was found fails its check; this is a bug");
    }
    if (!number_equal(&state->bound, &state->cost)) {
        number_keep_digits(&state->bound, BOUND_DIGITS, false);
    }
    return true;
}

static void report_conflicts(const site_repairing *state, result *found, datum *record) {
    const fit_answer *answer = &state->answer;
    arena *pool = &found->pool;
    datum *certificate = datum_add_record(pool, record, "certificate");
    datum *conflicts = datum_add_list(pool, certificate, "conflicts");
    datum **lists = arena_allocate(pool, answer->conflict_count, sizeof(datum *));
    for (size_t i = 0; lists != NULL && i < answer->conflict_count; i++) {
        lists[i] = datum_add_list(pool, conflicts, NULL);
    }
    for (size_t view = 0; lists != NULL && view < found->view_count; view++) {
        if (answer->conflict_of[view] > 0) {
            datum_add_text(pool, lists[answer->conflict_of[view] - 1], NULL,
                           found->view_names[view]);
        }
    }
}

static void state_evidence(const site_repairing *state, result *found) {
    arena *pool = &found->pool;
    datum_add_format(pool, found->evidence, NULL,
                     "Searched for the nearest section %s; rows: %zu, unknowns: %zu.",
                     state->answer.proposed ? "with proposals from floating point"
                                            : "in exact arithmetic alone",
                     state->system.row_count, state->system.left.column_count);
    datum_add_string(pool, found->evidence, NULL,
                     "Checked the assignment against every restriction, bound and fixed view, and "
                     "computed its cost, exactly.");
    datum_add_string(pool, found->evidence, NULL,
                     state->norm == NORM_GROUPS
                         ? "The lower bound rests on conflicts, each found by exact elimination."
                         : "Checked the lower bound by forming the certificate's weighted sum.");
    datum_add_string(pool, found->non_claims, NULL,
                     "The nearest section need not be the true one, nor the only one at its cost.");
    if (number_sign(&state->cost) > 0) {
        datum_add_string(pool, found->non_claims, NULL,
                         "The verdict is that of the repaired values, not of the views as given.");
    }
}

static bool report_repair(const site_repairing *state, result *found, datum *record,
                          shf_error *error) {
    arena *pool = &found->pool;
    datum_add_exact(pool, record, "cost", &state->cost);
    datum_add_exact(pool, record, "lower_bound", &state->bound);
    datum_add_bool(pool, record, "optimal", number_equal(&state->cost, &state->bound));
    assignment_report(&state->system, state->assignment, pool, record);
    if (!changes_report(&state->system, state->assignment, found, record, error)) {
        return false;
    }
    if (state->norm != NORM_GROUPS) {
        certificate_report(&state->proof, false, pool, record);
    } else if (state->answer.conflict_count == state->answer.least_groups) {
        report_conflicts(state, found, record);
    }
    state_evidence(state, found);
    const finite_site *site = state->values.site;
    bool ignores_weights = state->norm == NORM_GROUPS || state->norm == NORM_MASS;
    if (ignores_weights && site_has_weights(site) &&
        !result_warn(found, error, "weights_ignored", "Weights do not count in the norm \"%s\".",
                     NORM_NAMES[state->norm])) {
        return false;
    }
    return !state->answer.ran_out ||
           result_warn(found, error, "search_cut_short",
                       "The search ended at its budget, so a cheaper repair may exist; --exact "
                       "searches for as long as --memory allows.");
}

static bool search(site_repairing *state, result *found, datum *record, shf_error *error) {
    site_system *system = &state->system;
    *system = (site_system){.values = &state->values,
                            .may_move = state->may_move,
                            .only_loses = state->norm == NORM_MASS};
    if (!site_system_make(system, error)) {
        return false;
    }
    fit_problem problem = site_system_problem(system);
    problem.insists = state->request->exact;
    if (!fit_feasible(&state->start, &problem, error)) {
        return false;
    }
    if (!state->start.exists) {
        return report_no_gluing(system, &state->start, NO_OPEN, found, error);
    }
    return fit_minimise(&state->answer, &problem, state->norm, state->start.values, error) &&
           assignment_make(&state->assignment, system, state->answer.point, error) &&
           certificate_make(&state->proof, system, state->answer.multipliers, &INTEGER_ZERO,
                            error) &&
           measure(state, error) && report_repair(state, found, record, error);
}

static bool repair(site_repairing *state, output_file *file, result *found, shf_error *error) {
    arena *pool = &found->pool;
    datum *record = datum_add_record(pool, found->sections, "repair");
    datum_add_string(pool, record, "norm", NORM_NAMES[state->norm]);
    datum *fixed = datum_add_list(pool, record, "fixed");
    for (size_t view = 0; view < found->view_count; view++) {
        if (!state->may_move[view]) {
            datum_add_text(pool, fixed, NULL, found->view_names[view]);
        }
    }
    if (result_obstructions(found) == 0 && !search(state, found, record, error)) {
        /* The usual remedy, another ring, is none here. */
        return algebra_is_past_budget(error) &&
               fail_run(error,
                        "the exact arithmetic of this repair passes its budget; allow more "
                        "with --memory%s",
                        state->request->exact ? ", or leave out --exact" : "");
    }
    return result_obstructions(found) > 0 || state->request->out == NULL ||
           (output_file_open(file, state->request->out, error) &&
            glued_file_write(file, &state->system, state->assignment, NO_OPEN, error));
}

bool site_repair(shf_problem *problem, run *options, const shf_repair_options *request,
                 result *found, shf_error *error) {
    finite_site *site = problem->body;
    const algebra setting = {&site->numbers, options->memory / MEMORY_SHARES};
    site_repairing state = {.request = request,
                            .values = {.site = site, .setting = setting, .with_offsets = true}};
    options->fallback_reason = "exact elimination runs on the CPU";
    bool ok = prepare(&state, error) && site_check_structure(problem, options, found, error);
    found->without_gaps = true;
    uint64_t started = clock_nanoseconds();
    ok = ok && repair(&state, options->output, found, error);
    timings_record(options->clock, STAGE_JUDGE, started, state.system.row_count);
    number_clear(&state.cost);
    number_clear(&state.bound);
    certificate_clear(&state.proof);
    numbers_free(state.assignment, state.system.coordinate_count);
    fit_answer_clear(&state.answer);
    solution_clear(&state.start);
    site_system_clear(&state.system);
    free(state.may_move);
    sheaf_clear(&state.values);
    return ok && arena_check(&found->pool, error);
}
