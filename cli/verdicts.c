#include "cli/verdicts.h"

#include "cli/destinations.h"
#include "cli/fatal.h"
#include "cli/ranks.h"

#include <stdlib.h>

typedef struct verdicts {
    shf_result **results; /* one for each problem; NULL where there is nothing to report */
    size_t count;
    size_t reported;
    size_t failed; /* the problems that could not be checked */
    int status;
} verdicts;

bool add_output_files(const invocation *call, shf_result *const *results, size_t count,
                      bool is_complete, shf_error *error) {
    shf_request *request = call->parsed->request;
    const char *path = NULL;
    for (size_t i = 0; (path = shf_request_value(request, "report", i)) != NULL; i++) {
        shf_format format = SHF_FORMAT_JSON;
        if (!report_format(path, &format, error) ||
            shf_outputs_add_report(call->outputs, results, count, format, path, error) != SHF_OK) {
            return false;
        }
    }
    /* A baseline that lacked a problem would forget what the earlier one accepted. */
    if (!is_complete) {
        return true;
    }
    const char *baseline = option_value(call->parsed, "write-baseline");
    const char *problem = option_value(call->parsed, "save-problem");
    return (baseline == NULL ||
            shf_outputs_add_baseline(call->outputs, results, count, baseline, error) == SHF_OK) &&
           (problem == NULL ||
            shf_outputs_add_problem(call->outputs, request, results[0], problem, error) == SHF_OK);
}

static bool print_verdict(void *output, shf_error *error) {
    return print_output(output, error);
}

static bool commit_and_print(shf_outputs *outputs, char *output, shf_error *error) {
    defer_interrupts();
    return shf_outputs_commit_with(outputs, print_verdict, output, error) == SHF_OK;
}

bool keeps_going(const arguments *parsed) {
    return option_given(parsed, "keep-going") || option_given(parsed, "recursive");
}

/* A run that cannot write its files prints no verdict, and one that cannot print keeps no file. */
static bool write_outputs(const invocation *call, const verdicts *all, shf_error *error) {
    char *output = NULL;
    shf_format format = standard_output_format(option_value(call->parsed, "format"));
    bool ok = shf_render(all->results, all->count, format, &output, error) == SHF_OK;
    if (ok && all->reported == all->count) {
        ok = add_output_files(call, all->results, all->count, all->failed == 0, error) &&
             commit_and_print(call->outputs, output, error);
    } else if (ok) {
        ok = print_output(output, error);
    }
    shf_free(output);
    return ok;
}

static void raise_status(verdicts *all, int status) {
    all->status = status > all->status ? status : all->status;
}

static void note_failure(const invocation *call, size_t index, const shf_error *cause,
                         verdicts *all) {
    shf_error error;
    all->failed++;
    raise_status(all, ranks_fail(call->team, cause));
    if (keeps_going(call->parsed) &&
        shf_result_create_unchecked(shf_request_problem_name(call->parsed->request, index), cause,
                                    &all->results[index], &error) != SHF_OK) {
        raise_status(all, ranks_fail(call->team, &error));
    }
}

static void run_all(const invocation *call, const command_action *action, progress_line *line,
                    verdicts *all) {
    shf_error error;
    for (size_t i = 0; i < all->count; i++) {
        bool ok = action->answer(call, i, &all->results[i], &error);
        progress_erase(line);
        if (!ok) {
            note_failure(call, i, &error, all);
        }
        if (all->results[i] != NULL && rank_speaks(call->team)) {
            raise_status(all, shf_result_passes(all->results[i]) ? 0 : SHF_OBSTRUCTED);
            all->reported++;
        }
    }
    if (all->reported > 0 && !write_outputs(call, all, &error)) {
        raise_status(all, ranks_fail(call->team, &error));
    }
}

int run_problems(const invocation *call, const command_action *action, progress_line *line) {
    shf_error error;
    /* merge-parts names no problem, and gives one result. */
    verdicts all = {.count = call->problem_count == 0 ? 1 : call->problem_count};
    all.results = calloc(all.count, sizeof(shf_result *));
    if (!ranks_agree(call->team, all.results != NULL || out_of_memory(&error), &error) ||
        all.results == NULL) {
        free(all.results);
        return ranks_fail(call->team, &error);
    }
    run_all(call, action, line, &all);
    for (size_t i = 0; i < all.count; i++) {
        shf_result_destroy(all.results[i]);
    }
    free(all.results);
    return all.status;
}
