/*
 * The files that several folders hold under one name, for `diff -r`. A folder may lack it, and
 * files of no known format are compared as bytes. No problem file has this kind.
 */
#ifndef CORE_FILES_KIND_H
#define CORE_FILES_KIND_H

#include "core/problem/kind.h"

extern const problem_kind FILES_KIND;

/* `file` is the place: a path within the folders. The caller destroys *problem, even on failure. */
bool files_create(const char *file, bool compares_bytes, shf_problem **problem, shf_error *error);
/* `path` is NULL if that folder lacks the file. */
bool files_add_view(shf_problem *problem, const char *name, const char *path, shf_error *error);

#endif
