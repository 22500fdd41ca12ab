/*
 * A process that cleans up if this one ends first, whether by a signal or by _exit: a library may
 * not handle signals itself. It is a shell that waits for the end of a pipe which this process
 * holds. It keeps standard error, so whoever reads that to its end finds the work done.
 */
#ifndef HIP_COMPILE_WATCHDOG_H
#define HIP_COMPILE_WATCHDOG_H

#include "core/base/error.h"

#include <spawn.h>

typedef struct watchdog {
    pid_t group; /* its own number, and that of the process group which it leads */
    int lifeline;
} watchdog;

/* It removes the folder, which need not exist yet, with all that it holds. */
bool watchdog_folder(watchdog *watch, const char *path, shf_error *error);
/* It kills the processes that have joined its group. Until it has, `later` waits. */
bool watchdog_group(watchdog *watch, const watchdog *later, shf_error *error);
/* Kills the watchdog and its group at once; a folder stays. */
void watchdog_dismiss(watchdog *watch);

/* The first argument is the program. With a `group` of 0 it leads a new one. Gives an errno. */
int spawn_in_group(const char *const *arguments, const char *const *environment,
                   const posix_spawn_file_actions_t *files, pid_t group, pid_t *child);

#endif
