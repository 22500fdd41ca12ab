/* The commands that give reports: they run their problems, then write every output. */
#ifndef CLI_VERDICTS_H
#define CLI_VERDICTS_H

#include "cli/actions.h"
#include "cli/terminal.h"

/* Prints its own errors and gives the exit status. */
int run_problems(const invocation *call, const command_action *action, progress_line *line);

#endif
