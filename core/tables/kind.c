#include "core/tables/kind.h"

#include "core/tables/glue/glue.h"
#include "core/tables/summary.h"

static bool run_job(shf_problem *problem, run *options, table_glue *glue, result *found,
                    shf_error *error) {
    table_job job = {.plan = {.gluing = glue != NULL},
                     .problem = problem,
                     .options = options,
                     .kernels = csv_kernels_for(options->isa),
                     .found = found};
    options->fallback_reason = "tables are text and exact decimals, which the CPU checks";
    bool ok = plan_make(&job.plan, problem, options, found, error) &&
              table_summary_start(found, &job.plan, error) && job_scan(&job, error) &&
              (glue == NULL ? job_join(&job, NULL, error) : table_glue_join(glue, &job, error));
    block_store_clear(&job.records);
    plan_clear(&job.plan);
    return ok;
}

static bool check_tables(shf_problem *problem, run *options, result *found, shf_error *error) {
    return run_job(problem, options, NULL, found, error);
}

static bool glue_tables(shf_problem *problem, run *options, const shf_glue_options *request,
                        result *found, shf_error *error) {
    table_glue glue = {0};
    bool ok = table_glue_prepare(&glue, problem, request, error) &&
              run_job(problem, options, &glue, found, error);
    table_glue_clear(&glue);
    return ok;
}

static const char *const FIELDS[] = {"key",     "compare", "ignore", "blank",
                                     "columns", "partial", "views",  NULL};

const problem_kind TABLES_KIND = {
    .name = "tables",
    .traits = {.has_filter = true, .omits_some_gaps = true, .place_parts = {"column"}},
    .fields = FIELDS,
    .divides = true,
    .waivers = 1U << ALLOW_MISSING_COLUMNS | 1U << ALLOW_DTYPE_CHANGES |
               1U << ALLOW_EMPTY_AS_BLANK | 1U << ALLOW_CODE_SPELLINGS | 1U << ALLOW_BLANK_TERMS |
               1U << ALLOW_UNNAMED_COLUMNS | 1U << ALLOW_REPEATED_KEYS | 1U << ALLOW_EMPTY,
    .create = tables_create,
    .load = tables_load,
    .check = check_tables,
    .glue = glue_tables,
    .finish = table_summary_finish,
    .destroy = tables_destroy};
