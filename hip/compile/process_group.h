/* Starts a child in a process group, so that one signal ends all that it starts. */
#ifndef HIP_COMPILE_PROCESS_GROUP_H
#define HIP_COMPILE_PROCESS_GROUP_H

#include <spawn.h>

/* The first argument is the program. With a `group` of 0 it leads a new one. Gives an errno. */
int spawn_in_group(const char *const *arguments, const char *const *environment,
                   const posix_spawn_file_actions_t *files, pid_t group, pid_t *child);

#endif
