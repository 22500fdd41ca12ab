#include "cli/verdicts.h"

#include "cli/ranks.h"
#include "cli/settings.h"
#include "cli/shortcuts.h"
#include "cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_shortcut(command_id id) {
    return id == COMMAND_DOCUMENTS || id == COMMAND_TABLES || id == COMMAND_ARRAYS;
}

static bool load(const arguments *parsed, size_t index, shf_problem **problem, shf_error *error) {
    bool ok = is_shortcut(parsed->command)
                  ? shortcut_build(parsed, problem, error)
                  : shf_problem_load_file(parsed->operands.items[index], problem, error) == SHF_OK;
    if (ok && option_value(parsed, OPTION_ALLOW_DISJOINT) != NULL) {
        shf_problem_set_allow_disjoint(*problem, true);
    }
    return ok;
}

static bool write_part(const arguments *parsed, const shf_context *context, shf_problem *problem,
                       shf_error *error) {
    size_t part = 0;
    size_t count = 0;
    if (!read_part_option(parsed, &part, &count, error) ||
        shf_check_part(context, problem, part, count, option_value(parsed, OPTION_OUT), error) !=
            SHF_OK) {
        return false;
    }
    fprintf(stderr, "wrote part %zu/%zu; `sheafcheck merge-parts` gives the verdict\n", part,
            count);
    return true;
}

static bool glue(const arguments *parsed, const shf_context *context, shf_problem *problem,
                 shf_result **result, shf_error *error) {
    shf_glue_options options = {
        .size = sizeof options,
        .out = option_value(parsed, OPTION_OUT),
        .prefer = (const char *const *)parsed->given[OPTION_PREFER].items,
        .prefer_count = parsed->given[OPTION_PREFER].count,
        .verbatim = option_value(parsed, OPTION_VERBATIM) != NULL,
    };
    return shf_glue(context, problem, &options, result, error) == SHF_OK;
}

static bool cohomology(const arguments *parsed, const shf_context *context, shf_problem *problem,
                       shf_result **result, shf_error *error) {
    size_t cover = SHF_WHOLE_SITE;
    const char *ring = option_value(parsed, OPTION_RING);
    return read_count_option(parsed, OPTION_COVER, &cover, error) &&
           shf_cohomology(context, problem, ring, cover, result, error) == SHF_OK;
}

static bool answer(const arguments *parsed, const shf_context *context, const shf_team *team,
                   shf_problem *problem, shf_result **result, shf_error *error) {
    if (parsed->command == COMMAND_GLUE) {
        return glue(parsed, context, problem, result, error);
    }
    if (parsed->command == COMMAND_COHOMOLOGY) {
        return cohomology(parsed, context, problem, result, error);
    }
    if (option_value(parsed, OPTION_PART) != NULL) {
        return write_part(parsed, context, problem, error);
    }
    if (team != NULL) {
        return shf_check_together(context, problem, team, result, error) == SHF_OK;
    }
    return shf_check(context, problem, result, error) == SHF_OK;
}

static bool run_one(const arguments *parsed, const shf_context *context, const shf_team *team,
                    size_t index, shf_result **result, shf_error *error) {
    if (parsed->command == COMMAND_MERGE_PARTS) {
        return shf_merge_parts(context, (const char *const *)parsed->operands.items,
                               parsed->operands.count, result, error) == SHF_OK;
    }
    shf_problem *problem = NULL;
    bool ok = ranks_agree(team, load(parsed, index, &problem, error), error) &&
              answer(parsed, context, team, problem, result, error);
    shf_problem_destroy(problem);
    return ok;
}

static bool write_files(const arguments *parsed, shf_result *const *results, size_t count,
                        shf_error *error) {
    const words *reports = &parsed->given[OPTION_REPORT];
    for (size_t i = 0; i < reports->count; i++) {
        shf_format format = SHF_FORMAT_JSON;
        if (!report_format(reports->items[i], &format, error) ||
            shf_write_report(results, count, format, reports->items[i], error) != SHF_OK) {
            return false;
        }
    }
    const char *baseline = option_value(parsed, OPTION_WRITE_BASELINE);
    return baseline == NULL || shf_write_baseline(results, count, baseline, error) == SHF_OK;
}

/* Files come first, so that a run which cannot write them prints no verdict. */
static bool write_outputs(const arguments *parsed, shf_result *const *results, size_t count,
                          bool all_checked, shf_error *error) {
    char *output = NULL;
    bool ok =
        shf_render(results, count, standard_output_format(parsed), &output, error) == SHF_OK &&
        (!all_checked || write_files(parsed, results, count, error)) && print_output(output, error);
    shf_free(output);
    return ok;
}

static int highest(int status, int other) {
    return other > status ? other : status;
}

int run_problems(const arguments *parsed, shf_context *context, const shf_team *team) {
    shf_error error;
    size_t count = parsed->command == COMMAND_CHECK ? parsed->operands.count : 1;
    shf_result **results = calloc(count, sizeof(shf_result *));
    if (!ranks_agree(team, results != NULL || out_of_memory(&error), &error) || results == NULL) {
        free(results);
        return ranks_fail(team, &error);
    }
    progress_line line;
    progress_attach(&line, context);
    int status = 0;
    size_t answered = 0;
    for (size_t i = 0; i < count; i++) {
        bool ok = run_one(parsed, context, team, i, &results[i], &error);
        progress_erase(&line);
        if (!ok) {
            status = highest(status, ranks_fail(team, &error));
        } else if (results[i] != NULL && rank_speaks(team)) {
            status = highest(status, shf_result_passes(results[i]) ? 0 : SHF_OBSTRUCTED);
            answered++;
        }
    }
    if (answered > 0 && !write_outputs(parsed, results, count, answered == count, &error)) {
        status = highest(status, ranks_fail(team, &error));
    }
    for (size_t i = 0; i < count; i++) {
        shf_result_destroy(results[i]);
    }
    free(results);
    return status;
}
