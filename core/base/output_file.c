#include "core/base/output_file.h"

#include "core/base/cancel.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777
};

static bool fail_writing(const output_file *file, shf_error *error) {
    return fail_run(error, "%s: cannot write it: %s", file->path, strerror(errno));
}

/* With its final '/'; 0 for a bare name. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? 0 : (int)(slash - path) + 1;
}

static bool choose_hidden_name(const output_file *file, char **chosen) {
    uint64_t unique = 0;
    char name[PATH_MAX];
    if (getrandom(&unique, sizeof unique, 0) < 0) {
        return false;
    }
    snprintf(name, sizeof name, "%.*s.sheafcheck-%016" PRIx64, folder_length(file->target),
             file->target, unique);
    *chosen = strdup(name);
    return *chosen != NULL;
}

/* A file with no name leaves nothing behind when the process is killed. NFS has no such files. */
static int open_temporary(output_file *file) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(file->target), file->target);
    if (access("/proc/self/fd", F_OK) == 0) {
        int descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
        if (descriptor >= 0) {
            return descriptor;
        }
    }
    if (!choose_hidden_name(file, &file->temporary)) {
        return -1;
    }
    return open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
}

/* The descriptor that a path such as /dev/stdout stands for, or -1. */
static int descriptor_named(const char *path) {
    if (text_starts_with(text_of(path), "/dev/fd/")) {
        char *rest = NULL;
        long number = strtol(path + strlen("/dev/fd/"), &rest, 10);
        return *rest == '\0' && number <= INT_MAX ? (int)number : -1;
    }
    if (strcmp(path, "/dev/stderr") == 0) {
        return STDERR_FILENO;
    }
    return strcmp(path, "/dev/stdout") == 0 ? STDOUT_FILENO : -1;
}

bool output_file_open(output_file *file, const char *path, shf_error *error) {
    *file = (output_file){.path = path, .descriptor = -1};
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        /* A rename would replace the device or pipe itself. */
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else if (exists && descriptor_named(path) >= 0) {
        /* The shell has opened that file, perhaps to append to it. */
        file->descriptor = fcntl(descriptor_named(path), F_DUPFD_CLOEXEC, 0);
    } else {
        file->target = exists ? realpath(path, NULL) : strdup(path);
        file->descriptor = file->target == NULL ? -1 : open_temporary(file);
    }
    file->open = file->descriptor >= 0;
    if (!file->open) {
        return fail_writing(file, error);
    }
    if (exists && file->target != NULL) {
        /* Some file systems have no permissions to keep. */
        (void)fchmod(file->descriptor, earlier.st_mode & PERMISSION_BITS);
    }
    return true;
}

bool output_file_write(output_file *file, text bytes, shf_error *error) {
    if (!cancel_check(error)) {
        return false;
    }
    while (bytes.length > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file->descriptor, bytes.bytes, bytes.length));
        if (written < 0) {
            return fail_writing(file, error);
        }
        bytes = text_after(bytes, (size_t)written);
    }
    return true;
}

static bool give_temporary_name(output_file *file) {
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", file->descriptor);
    return choose_hidden_name(file, &file->temporary) &&
           linkat(AT_FDCWD, self, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

bool output_file_commit(output_file *file, shf_error *error) {
    return output_file_flush(file, error) && output_file_publish(file, error);
}

bool output_file_flush(output_file *file, shf_error *error) {
    if (file->target != NULL &&
        (fsync(file->descriptor) != 0 || (file->temporary == NULL && !give_temporary_name(file)))) {
        return fail_writing(file, error);
    }
    return true;
}

bool output_file_keep_earlier(output_file *file, shf_error *error) {
    if (file->target == NULL) {
        return true;
    }
    if (!choose_hidden_name(file, &file->earlier)) {
        return fail_writing(file, error);
    }
    if (link(file->target, file->earlier) != 0) {
        file->is_first = errno == ENOENT;
        free(file->earlier);
        file->earlier = NULL;
    }
    return true;
}

bool output_file_publish(output_file *file, shf_error *error) {
    if (file->target != NULL && rename(file->temporary, file->target) != 0) {
        return fail_writing(file, error);
    }
    free(file->temporary);
    file->temporary = NULL;
    return true;
}

void output_file_retract(output_file *file) {
    if (file->is_first) {
        unlink(file->target);
    } else if (file->earlier != NULL) {
        /* Should this fail, the earlier file at least stays under its hidden name. */
        (void)rename(file->earlier, file->target);
        free(file->earlier);
        file->earlier = NULL;
    }
}

void output_file_close(output_file *file) {
    if (file->open) {
        close(file->descriptor);
    }
    if (file->temporary != NULL) {
        unlink(file->temporary);
    }
    if (file->earlier != NULL) {
        unlink(file->earlier);
    }
    free(file->earlier);
    free(file->temporary);
    free(file->target);
    *file = (output_file){0};
}

bool write_whole_file(const char *path, text bytes, shf_error *error) {
    output_file file;
    bool ok = output_file_open(&file, path, error) && output_file_write(&file, bytes, error) &&
              output_file_commit(&file, error);
    output_file_close(&file);
    return ok;
}
