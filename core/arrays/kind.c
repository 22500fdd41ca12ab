#include "core/arrays/kind.h"

#include "core/arrays/check/plan_warnings.h"
#include "core/arrays/check/shape_findings.h"
#include "core/arrays/glue/glue.h"
#include "core/arrays/load.h"
#include "core/arrays/ranks/layout.h"
#include "core/arrays/ranks/overlaps.h"
#include "core/arrays/summary.h"
#include "core/base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const FIELDS[] = {"views",   "shape",  "boundary", "sharded",
                                     "partial", "nodata", "floats",   "compare",
                                     "ignore",  "arrays", NULL};

/* The model comes first, since the builders take a problem's body for it. */
typedef struct array_body {
    array_model model;
    array_plan *plan; /* NULL until a check */
    rank_layout layout;
    route_list routes;
} array_body;

const array_plan *arrays_plan(const shf_problem *problem) {
    return ((const array_body *)problem->body)->plan;
}

static void destroy_arrays(void *body) {
    array_body *own = body;
    plan_destroy(own->plan);
    routes_clear(&own->routes);
    layout_clear(&own->layout);
    arrays_clear(&own->model);
    free(own);
}

static bool create_arrays(shf_problem *problem, shf_error *error) {
    problem->body = allocate(1, sizeof(array_body), error);
    return problem->body != NULL;
}

static void state_tolerances(const array_plan *plan, const run *options, result *found) {
    const array_model *model = plan->model;
    bool has_own = false;
    for (size_t i = 0; i < model->settings.globs.count; i++) {
        has_own |= model->settings.rules[i].has_tolerance;
    }
    if (options->allowed.has_ulp) {
        datum_add_format(
            &found->pool, found->evidence, NULL,
            "Under the problem's tolerance, two floats also agreed if they were at most %" PRIu64
            " apart in steps of the coarser type.",
            options->allowed.ulp);
    }
    if (has_own && !plan->is_exact) {
        datum_add_string(
            &found->pool, found->evidence, NULL,
            "A tolerance under \"arrays\" replaced the problem's for the arrays that it matched.");
    }
}

/* The stated model, or that of every rank's buffers; NULL on failure. */
static const array_model *choose_model(array_body *body, const run *options, shf_error *error) {
    if (options->team == NULL && body->model.local.count > 0) {
        error_set_input(error, NOWHERE,
                        "a local buffer is only one rank's share of the views; call "
                        "shf_check_together on every rank, or lend it with shf_arrays_add_buffer");
        return NULL;
    }
    if (options->team == NULL) {
        return &body->model;
    }
    bool is_kept = false;
    const bool ok = layout_agree(&body->layout, &body->model, options->team, &is_kept, error);
    /* Files may have changed, and are planned anew for each check. */
    if (!is_kept || body->model.file_count > 0) {
        plan_destroy(body->plan);
        body->plan = NULL;
        routes_clear(&body->routes);
    }
    if (!ok) {
        return NULL;
    }
    return layout_is_empty(&body->layout) ? &body->model : &body->layout.model;
}

static bool check_local_buffers(array_body *body, const run *options, result *found,
                                shf_error *error) {
    if (body->plan->model != &body->layout.model) {
        return true;
    }
    return (body->routes.round_count > 0 ||
            routes_plan(&body->routes, body->plan, options->team->transport, error)) &&
           overlaps_check(body->plan, &body->routes, options, found, error);
}

static bool compare_views(shf_problem *problem, run *options, bool is_exact, const size_t *standing,
                          result *found, shf_error *error) {
    array_body *body = problem->body;
    const array_model *model = choose_model(body, options, error);
    if (model == NULL) {
        return false;
    }
    if (model->floats == FLOATS_BY_BITS && !tolerance_is_zero(&options->allowed)) {
        return fail_input(
            error, (position){.file = problem->source.file},
            "comparing floats by \"bits\" allows no tolerance; leave out one of them");
    }
    if (!result_set_views(found, model->view_names.names, model->view_names.count, error) ||
        !plan_prepare(&body->plan, problem, model, options, error)) {
        return false;
    }
    body->plan->is_exact = is_exact;
    state_tolerances(body->plan, options, found);
    return summary_note_facts(body->plan, found, error) &&
           (options->part > 0 || (report_shape_findings(body->plan, found, error) &&
                                  warn_of_plan(body->plan, options, found, error))) &&
           schedule_boxes(body->plan, options, standing, found, error) &&
           check_local_buffers(body, options, found, error);
}

static bool check_arrays(shf_problem *problem, run *options, result *found, shf_error *error) {
    const fenv_t callers = use_default_floating_point();
    bool ok = compare_views(problem, options, false, NULL, found, error);
    fesetenv(&callers);
    return ok;
}

static bool glue_arrays(shf_problem *problem, run *options, const shf_glue_options *request,
                        result *found, shf_error *error) {
    const fenv_t callers = use_default_floating_point();
    size_t *standing = NULL;
    found->lists_overridden = request->prefer_count > 0;
    bool ok = glue_prepare(problem, request, &standing, error) &&
              compare_views(problem, options, true, standing, found, error) &&
              (result_obstructions(found) > 0 ||
               glue_write(arrays_plan(problem), options, request->out, standing, error));
    const size_t unwritten =
        ok && result_obstructions(found) == 0 ? glue_count_attributes(arrays_plan(problem)) : 0;
    ok = ok && (unwritten == 0 ||
                result_warn(found, error, "unwritten_attributes",
                            "Attributes that were compared, and are not in the glued file: %zu.",
                            unwritten));
    free(standing);
    fesetenv(&callers);
    return ok;
}

const problem_kind ARRAYS_KIND = {
    .name = "arrays",
    .traits = {.has_filter = true, .claims_numbers = true, .place_parts = {"array", "index"}},
    .fields = FIELDS,
    .divides = true,
    .hashes_as_it_reads = true,
    .waivers = 1U << ALLOW_UNCOMPARED_ARRAYS | 1U << ALLOW_DTYPE_CHANGES |
               1U << ALLOW_ONE_SIDED_NODATA | 1U << ALLOW_EMPTY,
    .view_for_each_file = true,
    .names_in_braces = true,
    .has_floats = true,
    .create = create_arrays,
    .load = arrays_load,
    .check = check_arrays,
    .glue = glue_arrays,
    .derive = report_uncompared_arrays,
    .finish = summary_finish,
    .summarise = summary_fill,
    .destroy = destroy_arrays};
