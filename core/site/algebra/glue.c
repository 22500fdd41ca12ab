/* Gluing a site: a section of the first cover's target, or with no cover a value on every open. */
#include "core/site/algebra/site_algebra.h"

#include "core/site/algebra/assignment.h"
#include "core/site/algebra/glued_file.h"
#include "core/site/algebra/no_gluing.h"
#include "core/site/check/check.h"

typedef struct site_gluing {
    sheaf values;
    site_preference choice;
    uint32_t target; /* or NO_OPEN */
    site_system system;
    solution answer;
    number *assignment;
} site_gluing;

static void report_section(const site_gluing *state, result *found) {
    arena *pool = &found->pool;
    if (state->target == NO_OPEN) {
        assignment_report(&state->system, state->assignment, pool, found->sections);
    } else {
        datum *section = datum_add_list(pool, found->sections, "section");
        for (size_t i = 0; i < state->answer.count; i++) {
            datum_add_exact(pool, section, NULL, &state->answer.values[i]);
        }
    }
    datum_add_count(pool, found->sections, "freedom", state->answer.freedom);
    datum_add_string(pool, found->evidence, NULL,
                     "Checked the section by substituting it into every equation.");
    if (state->answer.freedom > 0) {
        datum_add_string(pool, found->non_claims, NULL,
                         site_has_bounds(state->values.site)
                             ? "The freedom is that of the equations: the bounds may leave less."
                             : "The views do not determine the section: it is one of several.");
    }
}

static bool solve_and_write(site_gluing *state, output_file *file, const char *path, result *found,
                            shf_error *error) {
    site_system *system = &state->system;
    *system = (site_system){
        .values = &state->values, .commutes = state->target != NO_OPEN, .choice = &state->choice};
    if (!site_system_make(system, error)) {
        return false;
    }
    const fit_problem equations = site_system_problem(system);
    if (!fit_feasible(&state->answer, &equations, error)) {
        return false;
    }
    datum_add_format(&found->pool, found->evidence, NULL,
                     "Reduced the views' linear equations exactly; equations: %zu, unknowns: %zu.",
                     system->row_count, system->left.column_count);
    if (!state->answer.exists) {
        return report_no_gluing(system, &state->answer, state->target, found, error);
    }
    if (!assignment_make(&state->assignment, system, state->answer.values, error) ||
        (state->target == NO_OPEN && !site_check_field_names(state->values.site, NULL, error))) {
        return false;
    }
    report_section(state, found);
    return path == NULL ||
           (output_file_open(file, path, error) &&
            glued_file_write(file, system, state->assignment, state->target, error));
}

static bool prepare(site_gluing *state, const shf_glue_options *request, shf_error *error) {
    finite_site *site = state->values.site;
    state->target = site->cover_count > 0 ? site->covers[0].target : NO_OPEN;
    const site_member top = {.open = state->target};
    return (request->out == NULL || glued_file_check_name(request->out, error)) &&
           site_prepare(site, error) &&
           sheaf_init(&state->values, state->target == NO_OPEN ? NULL : &top, 1, error) &&
           (state->target == NO_OPEN || sheaf_check_commutes(&state->values, error)) &&
           preference_init(&state->choice, &state->values, request->prefer, request->prefer_count,
                           error);
}

/* What lies outside the target has no part in the section. */
static bool warn_of_the_rest(const site_gluing *state, result *found, shf_error *error) {
    const finite_site *site = state->values.site;
    size_t count = 0;
    size_t first = 0;
    for (size_t view = site->section_count; view-- > 0;) {
        if (!state->values.kept[site->sections[view].open]) {
            count++;
            first = view;
        }
    }
    if (count > 0 &&
        !result_warn(found, error, "views_left_out",
                     "Views that lie outside the first cover's target, and were not glued: %zu, "
                     "starting with \"%.*s\". With no \"covers\", glue takes every view.",
                     count, TEXT_ARG(found->view_names[first]))) {
        return false;
    }
    for (size_t i = 0; i < site->annotation_count; i++) {
        const site_annotation *given = &site->annotations[i];
        if (given->kind != ANNOTATION_WEIGHT && !state->values.kept[given->open]) {
            face_name room;
            text name = site_open_name(site, given->open, &room);
            return result_warn(found, error, "bounds_left_out",
                               "Bounds outside the first cover's target were not kept to, starting "
                               "with those of \"%.*s\".",
                               TEXT_ARG(name));
        }
    }
    return true;
}

static bool check_views(site_gluing *state, shf_problem *problem, run *options, bool prefers,
                        result *found, shf_error *error) {
    const finite_site *site = state->values.site;
    const site_settler settler = {.settle = preference_settle, .user = &state->choice};
    /* Offsets alone can leave a site with no global section. */
    if (site->section_count == 0 && site->cover_count == 0) {
        return site_check_structure(problem, options, found, error);
    }
    return site_check_settling(problem, options, prefers ? &settler : NULL, found, error) &&
           warn_of_the_rest(state, found, error);
}

bool site_glue(shf_problem *problem, run *options, const shf_glue_options *request, result *found,
               shf_error *error) {
    finite_site *site = problem->body;
    const algebra setting = {&site->numbers, options->memory / MEMORY_SHARES};
    site_gluing state = {.values = {.site = site, .setting = setting, .with_offsets = true}};
    bool ok = prepare(&state, request, error) &&
              check_views(&state, problem, options, request->prefer_count > 0, found, error);
    if (ok && !site_has_bounds(site)) {
        datum_add_string(&found->pool, found->non_claims, NULL,
                         "Gluing solves linear equations only: where the sections are "
                         "probabilities, a solution may have negative entries.");
    }
    if (ok && result_obstructions(found) == 0) {
        uint64_t started = clock_nanoseconds();
        ok = solve_and_write(&state, options->output, request->out, found, error);
        timings_record(options->clock, STAGE_JUDGE, started, state.system.row_count);
    }
    numbers_free(state.assignment, state.system.coordinate_count);
    solution_clear(&state.answer);
    site_system_clear(&state.system);
    preference_clear(&state.choice);
    sheaf_clear(&state.values);
    return ok && arena_check(&found->pool, error);
}
