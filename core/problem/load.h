/* Reading a problem file: its version, its kind and the fields that all kinds share. */
#ifndef CORE_PROBLEM_LOAD_H
#define CORE_PROBLEM_LOAD_H

#include "core/problem/kind.h"

/* `kinds` ends in NULL. */
bool problem_choose_kind(const problem_kind *const *kinds, text name, position at,
                         const problem_kind **kind, shf_error *error);

/* Takes `file`, also on failure. `folder` is what paths are relative to. */
bool problem_load(const problem_kind *const *kinds, input_file *file, const char *shown,
                  text folder, shf_problem **problem, shf_error *error);

#endif
