#include "core/formats/scratch_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *scratch_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder == NULL || *folder == '\0' ? "/tmp" : folder;
}

static bool fail_scratch(shf_error *error, const char *action, int cause) {
    return fail_run(error,
                    "cannot %s a temporary file in %s: %s; point TMPDIR at a folder with room, or "
                    "raise --memory",
                    action, scratch_folder(), strerror(cause));
}

bool scratch_file_open(scratch_file *file, shf_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/sheafcheck-XXXXXX", scratch_folder());
    file->descriptor = mkostemp(path, O_CLOEXEC);
    file->open = file->descriptor >= 0;
    if (!file->open) {
        return fail_scratch(error, "make", errno);
    }
    unlink(path);
    return true;
}

bool scratch_file_write(const scratch_file *file, uint64_t offset, text bytes, shf_error *error) {
    while (bytes.length > 0) {
        ssize_t done =
            TEMP_FAILURE_RETRY(pwrite(file->descriptor, bytes.bytes, bytes.length, (off_t)offset));
        if (done <= 0) {
            return fail_scratch(error, "write", done < 0 ? errno : ENOSPC);
        }
        bytes = text_after(bytes, (size_t)done);
        offset += (uint64_t)done;
    }
    return true;
}

bool scratch_file_read(const scratch_file *file, uint64_t offset, char *bytes, size_t length,
                       shf_error *error) {
    for (size_t got = 0; got < length;) {
        ssize_t done = TEMP_FAILURE_RETRY(
            pread(file->descriptor, bytes + got, length - got, (off_t)(offset + got)));
        if (done <= 0) {
            return fail_scratch(error, "read", done < 0 ? errno : EIO);
        }
        got += (size_t)done;
    }
    return true;
}

void scratch_file_close(scratch_file *file) {
    if (file->open) {
        close(file->descriptor);
    }
    *file = (scratch_file){0};
}
