/* The commands that give reports: they run their problems, then write every output. */
#ifndef CLI_VERDICTS_H
#define CLI_VERDICTS_H

#include "cli/actions.h"
#include "cli/terminal.h"

bool keeps_going(const arguments *parsed);

/* Adds the files that the options name to the call's outputs. `is_complete`: no problem failed. */
bool add_output_files(const invocation *call, shf_result *const *results, size_t count,
                      bool is_complete, shf_error *error);

/* Prints its own errors and gives the exit status. */
int run_problems(const invocation *call, const command_action *action, progress_line *line);

#endif
