/* Reading a problem file: its version, its kind and the fields that all kinds share. */
#ifndef CORE_PROBLEM_LOAD_H
#define CORE_PROBLEM_LOAD_H

#include "core/problem/kind.h"

/* `kinds` ends in NULL. */
bool problem_choose_kind(const problem_kind *const *kinds, text name, position at,
                         const problem_kind **kind, shf_error *error);

typedef struct load_request {
    const char *shown; /* NULL if the text is no file of the user's: errors then have no place */
    text folder;       /* what paths are relative to */
    const char *const *settings; /* "NAME=VALUE" */
    size_t setting_count;
} load_request;

/* Takes `file`, also on failure. */
bool problem_load(const problem_kind *const *kinds, input_file *file, const load_request *request,
                  shf_problem **problem, shf_error *error);

#endif
