/* What each command does. */
#ifndef CLI_ACTIONS_H
#define CLI_ACTIONS_H

#include "cli/arguments.h"

typedef struct invocation {
    const arguments *parsed;
    shf_context *context;
    size_t problem_count;
    const shf_team *team; /* NULL unless ranks share the work */
    shf_outputs *outputs;
} invocation;

/* A command has one of the two functions. */
typedef struct command_action {
    /* Gives the result of one problem. */
    bool (*answer)(const invocation *call, size_t index, shf_result **result, shf_error *error);
    /* Does all of a command that gives no report. */
    bool (*perform)(const invocation *call, shf_error *error);
    bool is_shared;        /* among ranks; the others are rank 0's alone */
    const char *needs_out; /* what --out is for, if the command cannot do without */
} command_action;

const command_action *action_for(const arguments *parsed);

#endif
