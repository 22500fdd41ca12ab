/* The problems that `documents`, `tables` and `arrays` make from their files and options. */
#ifndef CLI_SHORTCUTS_H
#define CLI_SHORTCUTS_H

#include "cli/arguments.h"

/* The caller destroys *problem, even on failure. */
bool shortcut_build(const arguments *parsed, shf_problem **problem, shf_error *error);

#endif
