#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/arguments.h"

#define TAGLINE "check exactly whether overlapping views agree, and if not, where"
#define EXIT_STATUSES                                                                              \
    "0 compatible (or accepted by a baseline or --max-mismatches), 1 obstructed, 2 wrong usage "   \
    "or bad input, 3 the run failed. Of several problems, the highest."

static inline bool command_takes(size_t id, const shf_option *option) {
    return (option->commands >> id & 1U) != 0;
}

/* To standard output. With no command, it gives the overview. */
void print_help(const arguments *parsed);

#endif
