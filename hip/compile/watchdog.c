#include "hip/compile/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL "/bin/sh"
/* A batch system sends its signal to every process of a job. */
#define AWAIT_THE_END "trap '' HUP INT TERM; read -r nothing; "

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

/* `held` is a descriptor for the shell to keep open, or -1. Gives an errno. */
static int spawn_shell(const char *script, const char *argument, int input, int held,
                       pid_t *child) {
    const char *const arguments[] = {SHELL, "-c", script, "sheafcheck-guard", argument, NULL};
    const char *const environment[] = {NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    bool prepared =
        posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO) == 0 &&
        (held < 0 || posix_spawn_file_actions_adddup2(&files, held, STDOUT_FILENO) == 0);
    int cause = prepared ? spawn_in_group(arguments, environment, &files, 0, child) : ENOMEM;
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

static bool start(watchdog *watch, const char *script, const char *argument, int held,
                  shf_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return fail_run(error, "cannot make a pipe to compile kernels: %s", strerror(errno));
    }
    int cause = spawn_shell(script, argument, ends[0], held, &watch->group);
    close(ends[0]);
    if (cause != 0) {
        close(ends[1]);
        return fail_run(error, "cannot run " SHELL " to compile kernels: %s", strerror(cause));
    }
    watch->lifeline = ends[1];
    return true;
}

bool watchdog_folder(watchdog *watch, const char *path, shf_error *error) {
    return start(watch, AWAIT_THE_END "command -p rm -rf -- \"$1\"", path, -1, error);
}

bool watchdog_group(watchdog *watch, const watchdog *later, shf_error *error) {
    return start(watch, AWAIT_THE_END "kill -s KILL 0", NULL, later->lifeline, error);
}

void watchdog_dismiss(watchdog *watch) {
    kill(-watch->group, SIGKILL);
    (void)TEMP_FAILURE_RETRY(waitpid(watch->group, NULL, 0));
    close(watch->lifeline);
}
