#include "core/base/input_file.h"

#include "core/base/cancel.h"
#include "core/base/order.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 16
};

bool fail_reading(shf_error *error, const char *shown, int cause) {
    if (cause == ENOMEM || cause == EIO || cause == EMFILE || cause == ENFILE) {
        return fail_run(error, "%s: cannot read it: %s", shown, strerror(cause));
    }
    return fail_input(error, (position){.file = shown}, "cannot read it: %s", strerror(cause));
}

bool read_descriptor(int descriptor, size_t limit, buffer *contents) {
    while (limit > 0) {
        size_t wanted = smaller(limit, READ_SIZE);
        char *end = buffer_extend(contents, wanted);
        if (end == NULL || cancel_is_wanted()) {
            errno = ENOMEM;
            return false;
        }
        ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, end, wanted));
        contents->length -= wanted - (got > 0 ? (size_t)got : 0);
        if (got <= 0) {
            return got == 0;
        }
        limit -= (size_t)got;
    }
    return true;
}

static bool read_to_end(input_file *file, int descriptor, const char *shown, shf_error *error) {
    buffer bytes = {0};
    if (!read_descriptor(descriptor, SIZE_MAX, &bytes)) {
        if (buffer_check(&bytes, error)) {
            fail_reading(error, shown, errno);
        }
        buffer_clear(&bytes);
        return false;
    }
    *file = (input_file){.contents = {bytes.bytes, bytes.length}};
    return true;
}

bool input_file_from(input_file *file, int descriptor, const char *shown, shf_error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return fail_reading(error, shown, errno);
    }
    if (!S_ISREG(status.st_mode) || status.st_size == 0) {
        return read_to_end(file, descriptor, shown, error);
    }
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) {
        return fail_reading(error, shown, errno);
    }
    *file = (input_file){.contents = {bytes, (size_t)status.st_size}, .mapped = true};
    return true;
}

typedef bool descriptor_reader(input_file *file, int descriptor, const char *shown,
                               shf_error *error);

static bool open_with(descriptor_reader *take, input_file *file, const char *path,
                      const char *shown, shf_error *error) {
    *file = (input_file){0};
    if (strcmp(path, "-") == 0) {
        return read_to_end(file, STDIN_FILENO, shown, error);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_reading(error, shown, errno);
    }
    bool ok = take(file, descriptor, shown, error);
    close(descriptor);
    return ok;
}

bool input_file_open(input_file *file, const char *path, const char *shown, shf_error *error) {
    return open_with(input_file_from, file, path, shown, error);
}

bool input_file_read(input_file *file, const char *path, const char *shown, shf_error *error) {
    return open_with(read_to_end, file, path, shown, error);
}

void input_file_close(input_file *file) {
    if (!file->borrowed && file->mapped) {
        munmap((void *)file->contents.bytes, file->contents.length);
    } else if (!file->borrowed) {
        free((void *)file->contents.bytes);
    }
    *file = (input_file){0};
}
