#include "hip/compile/process_group.h"

#include <errno.h>
#include <stdbool.h>

int spawn_in_group(const char *const *arguments, const char *const *environment,
                   const posix_spawn_file_actions_t *files, pid_t group, pid_t *child) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    bool prepared = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP) == 0 &&
                    posix_spawnattr_setpgroup(&attributes, group) == 0;
    int cause = prepared ? posix_spawn(child, arguments[0], files, &attributes,
                                       (char *const *)arguments, (char *const *)environment)
                         : ENOMEM;
    posix_spawnattr_destroy(&attributes);
    return cause;
}
