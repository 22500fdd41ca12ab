/* Paths in a problem file are relative to it, so they change when it is written elsewhere. */
#ifndef CORE_PROBLEM_REBASE_H
#define CORE_PROBLEM_REBASE_H

#include "core/base/buffer.h"

/*
 * Appends the way from the folder of the file `out` to `folder`, which is "" for the working one.
 * It is empty if they are the same, and otherwise ends in '/'.
 */
bool path_from_output_folder(const char *out, const char *folder, buffer *way, shf_error *error);

#endif
