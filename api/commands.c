/* check, glue, repair and cohomology in one process. */
#include "api/checkpoint.h"
#include "api/finish.h"
#include "api/handles.h"
#include "api/outputs.h"
#include "core/site/algebra/site_algebra.h"
#include "core/site/kind.h"

static bool wants_digests(const shf_context *context) {
    return context != NULL && context->digests;
}

shf_status shf_check(const shf_context *context, shf_problem *problem, shf_result **out,
                     shf_error *error) {
    shf_error seen;
    job work = {0};
    report *done = NULL;
    bool resumable = context != NULL && context->checkpoint != NULL;
    bool ok = finish_prepare(out, &seen) &&
              job_begin(&work, context, problem, resumable || wants_digests(context), &seen);
    if (ok) {
        ok = resumable ? checkpoint_run(&work, &done, &seen)
                       : job_check_share(&work, 0, 1, &done, &seen);
    }
    ok = finish_result(ok, context, &work.clock, done, out, &seen);
    job_end(&work);
    return api_status(ok, &seen, error);
}

static bool glue_step(job *work, const void *detail, report *done, shf_error *error) {
    const shf_glue_options *request = detail;
    result *found = &done->found;
    if (request->out == NULL && work->problem->kind != &SITE_KIND) {
        return fail_input(error, NOWHERE, "glue needs \"out\", the file where the whole is to go");
    }
    if ((request->out != NULL && !refuse_overwriting_input(done, request->out, error)) ||
        !work->problem->kind->glue(work->problem, &work->options, request, found, error)) {
        return false;
    }
    datum_add_string(&found->pool, found->sections, "output",
                     result_obstructions(found) == 0 ? request->out : NULL);
    return true;
}

static bool read_glue_options(shf_glue_options *options, const shf_glue_options *given,
                              shf_error *error) {
    if (!api_expect(given, "options", error) ||
        !api_read_sized(options, sizeof *options, given, SIZE_THROUGH(shf_glue_options, outputs),
                        "shf_glue_options", error)) {
        return false;
    }
    return options->prefer_count == 0 || api_expect(options->prefer, "options.prefer", error);
}

/* These commands are exact, whatever tolerance the problem has. */
static bool run_exactly(job *work, const command_traits *command, job_step step, const void *detail,
                        shf_result **out, shf_error *error) {
    report *done = NULL;
    tolerance_clear(&work->options.allowed);
    bool ok = job_run(work, command, step, detail, &done, error);
    return finish_result(ok, work->context, &work->clock, done, out, error);
}

/* Last of all, so that a run which fails leaves an earlier file as it was. */
static bool release_glued(job *work, shf_outputs *outputs, shf_result **out, shf_error *error) {
    if (!work->output.open || result_obstructions(&(*out)->found) > 0) {
        return true;
    }
    bool ok = outputs_take(outputs, &work->output, error);
    if (!ok) {
        report_destroy(*out);
        *out = NULL;
    }
    return ok;
}

shf_status shf_glue(const shf_context *context, shf_problem *problem, const shf_glue_options *given,
                    shf_result **out, shf_error *error) {
    shf_error seen;
    job work = {0};
    shf_glue_options options;
    bool ok = finish_prepare(out, &seen) && read_glue_options(&options, given, &seen) &&
              job_begin(&work, context, problem, wants_digests(context), &seen) &&
              run_exactly(&work, &GLUE_COMMAND, glue_step, &options, out, &seen) &&
              release_glued(&work, options.outputs, out, &seen);
    job_end(&work);
    return api_status(ok, &seen, error);
}

static bool repair_step(job *work, const void *detail, report *done, shf_error *error) {
    const shf_repair_options *request = detail;
    result *found = &done->found;
    if ((request->out != NULL && !refuse_overwriting_input(done, request->out, error)) ||
        !site_repair(work->problem, &work->options, request, found, error)) {
        return false;
    }
    datum_add_string(&found->pool, found->sections, "output",
                     result_obstructions(found) == 0 ? request->out : NULL);
    return true;
}

static bool read_repair_options(shf_repair_options *options, const shf_repair_options *given,
                                shf_error *error) {
    bool ok = given == NULL || api_read_sized(options, sizeof *options, given,
                                              SIZE_THROUGH(shf_repair_options, outputs),
                                              "shf_repair_options", error);
    for (size_t i = 0; ok && i < options->fix_count; i++) {
        ok = api_expect(options->fix, "options.fix", error) &&
             api_expect(options->fix[i], "an item of options.fix", error);
    }
    return ok;
}

shf_status shf_repair(const shf_context *context, shf_problem *problem,
                      const shf_repair_options *given, shf_result **out, shf_error *error) {
    shf_error seen;
    job work = {0};
    shf_repair_options options = {0};
    bool ok = finish_prepare(out, &seen) && read_repair_options(&options, given, &seen) &&
              api_expect_kind(problem, &SITE_KIND, &seen) &&
              job_begin(&work, context, problem, wants_digests(context), &seen) &&
              run_exactly(&work, &REPAIR_COMMAND, repair_step, &options, out, &seen) &&
              release_glued(&work, options.outputs, out, &seen);
    job_end(&work);
    return api_status(ok, &seen, error);
}

typedef struct cohomology_request {
    const char *ring_name;
    size_t cover;
} cohomology_request;

static bool cohomology_step(job *work, const void *detail, report *done, shf_error *error) {
    const cohomology_request *request = detail;
    return site_cohomology(work->problem, &work->options, request->ring_name, request->cover,
                           work->context->generators, &done->found, error);
}

shf_status shf_cohomology(const shf_context *context, shf_problem *problem, const char *ring_name,
                          size_t cover, shf_result **out, shf_error *error) {
    shf_error seen;
    job work = {0};
    cohomology_request request = {ring_name, cover};
    bool ok = finish_prepare(out, &seen) && api_expect_kind(problem, &SITE_KIND, &seen) &&
              job_begin(&work, context, problem, wants_digests(context), &seen) &&
              run_exactly(&work, &COHOMOLOGY_COMMAND, cohomology_step, &request, out, &seen);
    job_end(&work);
    return api_status(ok, &seen, error);
}
