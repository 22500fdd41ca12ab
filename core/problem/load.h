/*
 * Reading a problem. problem_load parses the JSON, and then takes, in this order:
 *
 * 1. "sheafcheck", which becomes defaults (problem_take_defaults) and is not asked again;
 * 2. "kind", whose table of functions (kind.h) creates the body;
 * 3. the fields that all kinds share, and the name of every other field;
 * 4. the kind's own fields, through its `load`, which registers files (problem.h) but reads none.
 *
 * Of several errors, the first in the file is given (first_error.h). A run then stamps and hashes
 * the files (fingerprint.h), and calls the kind's `check` with its options (run.h).
 */
#ifndef CORE_PROBLEM_LOAD_H
#define CORE_PROBLEM_LOAD_H

#include "core/problem/kind.h"

/* `kinds` ends in NULL. */
bool problem_choose_kind(const problem_kind *const *kinds, text name, position at,
                         const problem_kind **kind, shf_error *error);

/* Reads only "sheafcheck" and "kind". */
bool problem_identify(const problem_kind *const *kinds, const json_document *source,
                      int64_t *version, const problem_kind **kind, shf_error *error);
/* What the paths in a problem file are relative to. */
text problem_folder_of(const char *path);
/* A problem with no name takes its file's, without folder and extension. */
text problem_default_name(const char *shown);

typedef struct load_request {
    const char *shown; /* NULL if the text is no file of the user's: errors then have no place */
    text folder;       /* what paths are relative to */
    const char *const *settings; /* "NAME=VALUE" */
    size_t setting_count;
    bool expands_paths; /* whatever its version */
    bool *lacks_data;   /* if not NULL, a failure says whether a file was absent */
} load_request;

/* Takes `file`, also on failure. */
bool problem_load(const problem_kind *const *kinds, input_file *file, const load_request *request,
                  shf_problem **problem, shf_error *error);

#endif
