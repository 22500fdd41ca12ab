#include "cli/actions.h"

#include "cli/devices.h"

#include <stdio.h>
#include <stdlib.h>

static bool check(const invocation *call, size_t index, shf_result **result, shf_error *error) {
    return shf_request_check(call->parsed->request, index, call->context, call->team, result,
                             error) == SHF_OK;
}

static bool write_part(const invocation *call, shf_error *error) {
    const char *typed = option_value(call->parsed, "part");
    size_t part = 0;
    size_t count = 0;
    const char *rest = read_count(typed, &part);
    rest = rest != NULL && *rest == '/' ? read_count(rest + 1, &count) : NULL;
    if (rest == NULL || *rest != '\0') {
        return usage_error(error, "--part takes I/N, such as 2/8, not \"%s\"", typed);
    }
    shf_problem *problem = NULL;
    bool ok = shf_request_problem(call->parsed->request, 0, &problem, error) == SHF_OK &&
              shf_check_part(call->context, problem, part, count, option_value(call->parsed, "out"),
                             error) == SHF_OK;
    shf_problem_destroy(problem);
    if (ok) {
        fprintf(stderr, "wrote part %zu/%zu; `sheafcheck merge-parts` gives the verdict\n", part,
                count);
    }
    return ok;
}

/* The values of an option, in a list that the caller frees; NULL if memory runs out. */
static const char **list_of(const shf_request *request, const char *name, size_t *count) {
    while (shf_request_value(request, name, *count) != NULL) {
        ++*count;
    }
    const char **values = calloc(*count + 1, sizeof *values);
    for (size_t i = 0; values != NULL && i < *count; i++) {
        values[i] = shf_request_value(request, name, i);
    }
    return values;
}

static bool glue(const invocation *call, size_t index, shf_result **result, shf_error *error) {
    shf_request *request = call->parsed->request;
    size_t count = 0;
    const char **prefer = list_of(request, "prefer", &count);
    if (prefer == NULL) {
        return out_of_memory(error);
    }
    shf_glue_options options = {
        .size = sizeof options,
        .out = option_value(call->parsed, "out"),
        .prefer = prefer,
        .prefer_count = count,
        .verbatim = option_given(call->parsed, "verbatim"),
        .outputs = call->outputs,
    };
    shf_problem *problem = NULL;
    bool ok = shf_request_problem(request, index, &problem, error) == SHF_OK &&
              shf_glue(call->context, problem, &options, result, error) == SHF_OK;
    shf_problem_destroy(problem);
    free(prefer);
    return ok;
}

static bool repair(const invocation *call, size_t index, shf_result **result, shf_error *error) {
    size_t count = 0;
    const char **fix = list_of(call->parsed->request, "fix", &count);
    if (fix == NULL) {
        return out_of_memory(error);
    }
    shf_repair_options options = {
        .size = sizeof options,
        .norm = option_value(call->parsed, "norm"),
        .fix = fix,
        .fix_count = count,
        .exact = option_given(call->parsed, "exact"),
        .out = option_value(call->parsed, "out"),
        .outputs = call->outputs,
    };
    shf_problem *problem = NULL;
    bool ok = shf_request_problem(call->parsed->request, index, &problem, error) == SHF_OK &&
              shf_repair(call->context, problem, &options, result, error) == SHF_OK;
    shf_problem_destroy(problem);
    free(fix);
    return ok;
}

static bool cohomology(const invocation *call, size_t index, shf_result **result,
                       shf_error *error) {
    const char *typed = option_value(call->parsed, "cover");
    size_t cover = SHF_WHOLE_SITE;
    if (typed != NULL) {
        const char *rest = read_count(typed, &cover);
        if (rest == NULL || *rest != '\0' || cover == SHF_WHOLE_SITE) {
            return usage_error(error, "--cover takes a whole number, not \"%s\"", typed);
        }
    }
    const char *ring = option_value(call->parsed, "ring");
    shf_problem *problem = NULL;
    bool ok = shf_request_problem(call->parsed->request, index, &problem, error) == SHF_OK &&
              shf_cohomology(call->context, problem, ring, cover, result, error) == SHF_OK;
    shf_problem_destroy(problem);
    return ok;
}

static bool merge_parts(const invocation *call, size_t index, shf_result **result,
                        shf_error *error) {
    (void)index;
    return shf_merge_parts(call->context, call->parsed->operands, call->parsed->operand_count,
                           result, error) == SHF_OK;
}

static bool migrate(const invocation *call, shf_error *error) {
    return shf_migrate(call->parsed->operands[0], option_value(call->parsed, "out"), error) ==
           SHF_OK;
}

const command_action *action_for(const arguments *parsed) {
    static const command_action WRITE_PART = {.perform = write_part};
    static const command_action ACTIONS[] = {
        [SHF_COMMAND_DIFF] = {.answer = check, .is_shared = true},
        [SHF_COMMAND_CHECK] = {.answer = check, .is_shared = true},
        [SHF_COMMAND_DOCUMENTS] = {.answer = check, .is_shared = true},
        [SHF_COMMAND_TABLES] = {.answer = check, .is_shared = true},
        [SHF_COMMAND_ARRAYS] = {.answer = check, .is_shared = true},
        [SHF_COMMAND_GLUE] = {.answer = glue, .needs_out = "the whole"},
        [SHF_COMMAND_COHOMOLOGY] = {.answer = cohomology},
        [SHF_COMMAND_REPAIR] = {.answer = repair},
        [SHF_COMMAND_MERGE_PARTS] = {.answer = merge_parts},
        [SHF_COMMAND_MIGRATE] = {.perform = migrate, .needs_out = "the new problem"},
        [SHF_COMMAND_FORMATS] = {.perform = list_formats},
        [SHF_COMMAND_DEVICES] = {.perform = list_devices},
        [SHF_COMMAND_KERNELS] = {.perform = manage_kernels},
    };
    return option_given(parsed, "part") ? &WRITE_PART : &ACTIONS[parsed->id];
}
