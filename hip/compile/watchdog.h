/*
 * A process that cleans up if this one ends first, whether by a signal or by _exit: a library may
 * not handle signals itself. It is a shell that waits for the end of a pipe which this process
 * holds. It keeps standard error, so whoever reads that to its end finds the work done.
 */
#ifndef HIP_COMPILE_WATCHDOG_H
#define HIP_COMPILE_WATCHDOG_H

#include "core/base/error.h"

#include <sys/types.h>

typedef struct watchdog {
    pid_t group; /* its own number, and that of the process group which it leads */
    int lifeline;
} watchdog;

/* It removes the folder, which need not exist yet, with all that it holds. */
bool watchdog_folder(watchdog *watch, const char *path, shf_error *error);
/* It kills the processes that have joined its group. Until it has, `later` waits. */
bool watchdog_group(watchdog *watch, const watchdog *later, shf_error *error);
/* Kills the guard and its group at once; a folder stays. */
void watchdog_dismiss(watchdog *watch);

#endif
