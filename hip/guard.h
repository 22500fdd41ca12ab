/*
 * A process that cleans up if this one ends first, whether by a signal or by _exit: a library may
 * not handle signals itself. It is a shell that waits for the end of a pipe which this process
 * holds. It keeps standard error, so whoever reads that to its end finds the work done.
 */
#ifndef HIP_GUARD_H
#define HIP_GUARD_H

#include "core/base/error.h"

#include <sys/types.h>

typedef struct guard {
    pid_t group; /* its own number, and that of the process group which it leads */
    int lifeline;
} guard;

/* It removes the folder, which need not exist yet, with all that it holds. */
bool guard_folder(guard *watch, const char *path, shf_error *error);
/* It kills the processes that have joined its group. Until it has, `later` waits. */
bool guard_group(guard *watch, const guard *later, shf_error *error);
/* Kills the guard and its group at once; a folder stays. */
void guard_dismiss(guard *watch);

#endif
