/* The commands that give reports: they run their problems, then write every output. */
#ifndef CLI_VERDICTS_H
#define CLI_VERDICTS_H

#include "cli/arguments.h"

/* Prints its own errors and gives the exit status. `team` may be NULL. */
int run_problems(const arguments *parsed, shf_context *context, const shf_team *team);

#endif
