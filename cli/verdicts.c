#include "cli/verdicts.h"

#include "cli/destinations.h"
#include "cli/fatal.h"
#include "cli/ranks.h"
#include "cli/settings.h"
#include "cli/shortcuts.h"
#include "cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct invocation {
    const arguments *parsed;
    shf_context *context;
    const shf_team *team;
    shf_outputs *outputs;
    shf_result **results; /* one for each problem; NULL where there is no verdict */
    size_t count;
} invocation;

static bool load(const arguments *parsed, size_t index, shf_problem **problem, shf_error *error) {
    bool ok = COMMANDS[parsed->command].role == ROLE_CHECKS_FILES
                  ? shortcut_build(parsed, problem, error)
                  : shf_problem_load_file(parsed->operands.items[index], problem, error) == SHF_OK;
    if (ok && option_given(parsed, OPTION_ALLOW_DISJOINT)) {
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

static bool glue(const invocation *call, shf_problem *problem, shf_result **result,
                 shf_error *error) {
    const arguments *parsed = call->parsed;
    shf_glue_options options = {
        .size = sizeof options,
        .out = option_value(parsed, OPTION_OUT),
        .prefer = (const char *const *)parsed->given[OPTION_PREFER].items,
        .prefer_count = parsed->given[OPTION_PREFER].count,
        .verbatim = option_given(parsed, OPTION_VERBATIM),
        .outputs = call->outputs,
    };
    return shf_glue(call->context, problem, &options, result, error) == SHF_OK;
}

static bool cohomology(const arguments *parsed, const shf_context *context, shf_problem *problem,
                       shf_result **result, shf_error *error) {
    size_t cover = SHF_WHOLE_SITE;
    const char *ring = option_value(parsed, OPTION_RING);
    return read_count_option(parsed, OPTION_COVER, &cover, error) &&
           shf_cohomology(context, problem, ring, cover, result, error) == SHF_OK;
}

static bool answer(const invocation *call, shf_problem *problem, shf_result **result,
                   shf_error *error) {
    if (call->parsed->command == COMMAND_GLUE) {
        return glue(call, problem, result, error);
    }
    if (call->parsed->command == COMMAND_COHOMOLOGY) {
        return cohomology(call->parsed, call->context, problem, result, error);
    }
    if (option_given(call->parsed, OPTION_PART)) {
        return write_part(call->parsed, call->context, problem, error);
    }
    if (call->team != NULL) {
        return shf_check_together(call->context, problem, call->team, result, error) == SHF_OK;
    }
    return shf_check(call->context, problem, result, error) == SHF_OK;
}

static bool run_one(const invocation *call, size_t index, shf_error *error) {
    const words *operands = &call->parsed->operands;
    if (call->parsed->command == COMMAND_MERGE_PARTS) {
        return shf_merge_parts(call->context, (const char *const *)operands->items, operands->count,
                               &call->results[index], error) == SHF_OK;
    }
    shf_problem *problem = NULL;
    bool ok = ranks_agree(call->team, load(call->parsed, index, &problem, error), error) &&
              answer(call, problem, &call->results[index], error);
    shf_problem_destroy(problem);
    return ok;
}

static bool add_files(const invocation *call, shf_error *error) {
    const words *reports = &call->parsed->given[OPTION_REPORT];
    for (size_t i = 0; i < reports->count; i++) {
        shf_format format = SHF_FORMAT_JSON;
        if (!report_format(reports->items[i], &format, error) ||
            shf_outputs_add_report(call->outputs, call->results, call->count, format,
                                   reports->items[i], error) != SHF_OK) {
            return false;
        }
    }
    const char *baseline = option_value(call->parsed, OPTION_WRITE_BASELINE);
    return baseline == NULL || shf_outputs_add_baseline(call->outputs, call->results, call->count,
                                                        baseline, error) == SHF_OK;
}

static bool print_verdict(void *output, shf_error *error) {
    return print_output(output, error);
}

static bool commit_and_print(shf_outputs *outputs, char *output, shf_error *error) {
    defer_interrupts();
    return shf_outputs_commit_with(outputs, print_verdict, output, error) == SHF_OK;
}

/* A run that cannot write its files prints no verdict, and one that cannot print keeps no file. */
static bool write_outputs(const invocation *call, bool all_checked, shf_error *error) {
    char *output = NULL;
    shf_format format = standard_output_format(call->parsed);
    bool ok = shf_render(call->results, call->count, format, &output, error) == SHF_OK;
    if (ok && all_checked) {
        ok = add_files(call, error) && commit_and_print(call->outputs, output, error);
    } else if (ok) {
        ok = print_output(output, error);
    }
    shf_free(output);
    return ok;
}

static int highest(int status, int other) {
    return other > status ? other : status;
}

static int run_all(const invocation *call) {
    shf_error error;
    progress_line line;
    progress_attach(&line, call->context);
    int status = 0;
    size_t answered = 0;
    for (size_t i = 0; i < call->count; i++) {
        bool ok = run_one(call, i, &error);
        progress_erase(&line);
        if (!ok) {
            status = highest(status, ranks_fail(call->team, &error));
        } else if (call->results[i] != NULL && rank_speaks(call->team)) {
            status = highest(status, shf_result_passes(call->results[i]) ? 0 : SHF_OBSTRUCTED);
            answered++;
        }
    }
    if (answered > 0 && !write_outputs(call, answered == call->count, &error)) {
        status = highest(status, ranks_fail(call->team, &error));
    }
    for (size_t i = 0; i < call->count; i++) {
        shf_result_destroy(call->results[i]);
    }
    return status;
}

int run_problems(const arguments *parsed, shf_context *context, const shf_team *team) {
    shf_error error;
    invocation call = {.parsed = parsed, .context = context, .team = team};
    call.count =
        COMMANDS[parsed->command].role == ROLE_CHECKS_PROBLEMS ? parsed->operands.count : 1;
    call.results = calloc(call.count, sizeof(shf_result *));
    call.outputs = shf_outputs_create();
    bool ready = call.results != NULL && call.outputs != NULL;
    if (!ready) {
        out_of_memory(&error);
    }
    int status =
        ranks_agree(team, ready, &error) && ready ? run_all(&call) : ranks_fail(team, &error);
    shf_outputs_destroy(call.outputs);
    free(call.results);
    return status;
}
