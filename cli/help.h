#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

/* To standard output. COMMAND_COUNT gives the overview. */
void print_help(command_id id);

#endif
