#include "hip/compile/temp_folder.h"

#include "core/base/input_file.h"
#include "core/base/memory.h"
#include "core/base/output_file.h"
#include "core/base/timings.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PRIVATE_FILE = 0600,
    PRIVATE_FOLDER = 0700,
    OPEN_FOLDERS = 16,
    POLL_NANOSECONDS = 2000000,
    NANOSECONDS = 1000000000,
    SEARCHED_BYTES = 1 << 16,
    COMPLAINT_BYTES = 600
};

/* These replace the caller's own. */
static const char *const SETTINGS[] = {"TMPDIR=.", "HIP_PLATFORM=amd", "LC_ALL=C"};
#define SETTING_COUNT (sizeof SETTINGS / sizeof *SETTINGS)

static bool fail_opening(const char *parent, shf_error *error) {
    return fail_run(error, "%s: cannot make a folder there to compile kernels: %s; set TMPDIR",
                    parent, strerror(errno));
}

/* Not mkdtemp: the watchdog must know the name before there is a folder to leave behind. */
static bool choose_name(temp_folder *scratch, const char *parent) {
    uint64_t unique = 0;
    if (getrandom(&unique, sizeof unique, 0) < 0) {
        return false;
    }
    int length =
        snprintf(scratch->path, sizeof scratch->path, "%s/sheafcheck-%" PRIx64, parent, unique);
    errno = ENAMETOOLONG;
    return length < (int)sizeof scratch->path;
}

bool temp_folder_open(temp_folder *scratch, shf_error *error) {
    const char *parent = getenv("TMPDIR");
    if (parent == NULL || parent[0] == '\0') {
        parent = "/tmp";
    }
    if (!choose_name(scratch, parent)) {
        return fail_opening(parent, error);
    }
    if (!watchdog_folder(&scratch->sweeper, scratch->path, error)) {
        return false;
    }
    bool made = mkdir(scratch->path, PRIVATE_FOLDER) == 0;
    scratch->folder = made ? open(scratch->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (scratch->folder >= 0) {
        return true;
    }
    fail_opening(parent, error);
    if (made) {
        rmdir(scratch->path);
    }
    watchdog_dismiss(&scratch->sweeper);
    return false;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    remove(path);
    return 0;
}

void temp_folder_close(temp_folder *scratch) {
    close(scratch->folder);
    nftw(scratch->path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    watchdog_dismiss(&scratch->sweeper);
}

bool temp_folder_write(const temp_folder *scratch, const char *name, text contents,
                       shf_error *error) {
    char path[PATH_MAX + NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", scratch->path, name);
    return write_whole_file(path, contents, error);
}

bool temp_folder_read(const temp_folder *scratch, const char *name, size_t limit, buffer *contents,
                      shf_error *error) {
    int descriptor = openat(scratch->folder, name, O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 ? read_descriptor(descriptor, limit, contents) : errno == ENOENT;
    if (!ok) {
        error_set_failure(error, "%s/%s: cannot read it: %s", scratch->path, name, strerror(errno));
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    return ok;
}

static bool is_replaced(const char *variable) {
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (strncmp(variable, SETTINGS[i], strcspn(SETTINGS[i], "=") + 1) == 0) {
            return true;
        }
    }
    return false;
}

static const char **make_environment(shf_error *error) {
    size_t count = 0;
    while (environ != NULL && environ[count] != NULL) {
        count++;
    }
    const char **variables = allocate(count + SETTING_COUNT + 1, sizeof *variables, error);
    if (variables == NULL) {
        return NULL;
    }
    memcpy(variables, SETTINGS, sizeof SETTINGS);
    size_t kept = SETTING_COUNT;
    for (size_t i = 0; i < count; i++) {
        if (!is_replaced(environ[i])) {
            variables[kept++] = environ[i];
        }
    }
    return variables;
}

/* The child runs in the folder, and writes to its files. Gives an errno. */
static int spawn(const temp_folder *scratch, const char *const *arguments, const char **environment,
                 pid_t group, pid_t *child) {
    const int fresh = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    bool prepared =
        posix_spawn_file_actions_addfchdir_np(&files, scratch->folder) == 0 &&
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, COMPILER_OUTPUT, fresh,
                                         PRIVATE_FILE) == 0 &&
        posix_spawn_file_actions_addopen(&files, STDERR_FILENO, COMPILER_ERRORS, fresh,
                                         PRIVATE_FILE) == 0;
    int cause = prepared ? spawn_in_group(arguments, environment, &files, group, child) : ENOMEM;
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

/* It polls, since a library may not take over SIGCHLD. */
static bool await_child(pid_t child, const char *name, unsigned seconds, int *status,
                        shf_error *error) {
    const struct timespec pause = {.tv_nsec = POLL_NANOSECONDS};
    uint64_t deadline = clock_nanoseconds() + (uint64_t)seconds * NANOSECONDS;
    pid_t ended = 0;
    while ((ended = waitpid(child, status, WNOHANG)) == 0 && clock_nanoseconds() < deadline) {
        nanosleep(&pause, NULL);
    }
    if (ended < 0) {
        return fail_run(error, "cannot wait for the compiler %s: %s; SIGCHLD must not be ignored",
                        name, strerror(errno));
    }
    if (ended == 0) {
        kill(child, SIGKILL);
        (void)TEMP_FAILURE_RETRY(waitpid(child, status, 0));
        return fail_run(error,
                        "the compiler %s did not finish in %u s; SHEAFCHECK_COMPILE_SECONDS sets "
                        "the time limit",
                        name, seconds);
    }
    return true;
}

/* Warnings may come first, so it starts at the line of the first error, and is made one line. */
static text find_complaint(buffer *said) {
    const char *whole = buffer_string(said);
    const char *first_error = strcasestr(whole, "error");
    size_t start = first_error != NULL ? (size_t)(first_error - whole) : 0;
    while (start > 0 && whole[start - 1] != '\n') {
        start--;
    }
    size_t end = start;
    for (; end < said->length && end - start < COMPLAINT_BYTES; end++) {
        if (said->bytes[end] == '\n') {
            said->bytes[end] = ' ';
        }
    }
    return text_trim((text){whole + start, end - start});
}

static bool fail_with_complaint(const temp_folder *scratch, const char *name, int status,
                                shf_error *error) {
    buffer complaint = {0};
    if (temp_folder_read(scratch, COMPILER_ERRORS, SEARCHED_BYTES, &complaint, error) &&
        temp_folder_read(scratch, COMPILER_OUTPUT, SEARCHED_BYTES, &complaint, error)) {
        text said = find_complaint(&complaint);
        error_set_failure(error, "the compiler %s failed with %s %d%s%.*s", name,
                          WIFEXITED(status) ? "status" : "signal",
                          WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
                          said.length > 0 ? ": " : "", (int)said.length, said.bytes);
    }
    buffer_clear(&complaint);
    return false;
}

static bool run_in_group(const temp_folder *scratch, const char *const *arguments, unsigned seconds,
                         pid_t group, shf_error *error) {
    const char **environment = make_environment(error);
    if (environment == NULL) {
        return false;
    }
    pid_t child = 0;
    int cause = spawn(scratch, arguments, environment, group, &child);
    free(environment);
    if (cause != 0) {
        return fail_run(error, "cannot run the compiler %s: %s", arguments[0], strerror(cause));
    }
    int status = 0;
    return await_child(child, arguments[0], seconds, &status, error) &&
           (status == 0 || fail_with_complaint(scratch, arguments[0], status, error));
}

bool temp_folder_run(const temp_folder *scratch, const char *const *arguments, unsigned seconds,
                     shf_error *error) {
    watchdog killer;
    if (!watchdog_group(&killer, &scratch->sweeper, error)) {
        return false;
    }
    bool ok = run_in_group(scratch, arguments, seconds, killer.group, error);
    watchdog_dismiss(&killer);
    return ok;
}
