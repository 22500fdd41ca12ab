#include "core/formats/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static bool spool_flush(spool *out, shf_error *error) {
    bool ok = (out->overflow.open || scratch_file_open(&out->overflow, error)) &&
              scratch_file_write(&out->overflow, out->written, buffer_text(&out->pending), error);
    out->written += out->pending.length;
    out->pending.length = 0;
    return ok;
}

bool spool_flush_if_full(spool *out, shf_error *error) {
    bool full = out->overflow.open || out->pending.length > out->memory;
    return !full || spool_flush(out, error);
}

char *spool_room(spool *out, shf_error *error) {
    if (!spool_flush_if_full(out, error)) {
        return NULL;
    }
    char *room = buffer_extend(&out->pending, SPOOL_STEP);
    return buffer_check(&out->pending, error) ? room : NULL;
}

bool spool_finish(spool *out, input_file *file, shf_error *error) {
    input_file_close(file);
    if (!out->overflow.open) {
        *file = (input_file){.contents = {out->pending.bytes, out->pending.length}};
        out->pending = (buffer){0};
        return true;
    }
    if (!spool_flush(out, error)) {
        return false;
    }
    void *bytes = mmap(NULL, out->written, PROT_READ, MAP_PRIVATE, out->overflow.descriptor, 0);
    if (bytes == MAP_FAILED) {
        return fail_memory(error);
    }
    *file = (input_file){.contents = {bytes, out->written}, .mapped = true};
    return true;
}

void spool_clear(spool *out) {
    buffer_clear(&out->pending);
    scratch_file_close(&out->overflow);
}

static bool read_to_end(spool *out, int descriptor, const char *shown, shf_error *error) {
    for (size_t got = SPOOL_STEP; got == SPOOL_STEP;) {
        if (!spool_flush_if_full(out, error)) {
            return false;
        }
        size_t before = out->pending.length;
        if (!read_descriptor(descriptor, SPOOL_STEP, &out->pending)) {
            return buffer_check(&out->pending, error) && fail_reading(error, shown, errno);
        }
        got = out->pending.length - before;
    }
    return true;
}

bool spool_stream(input_file *file, const char *path, const char *shown, uint64_t memory,
                  shf_error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    int descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_reading(error, shown, errno);
    }
    spool out = {.memory = memory};
    bool ok = read_to_end(&out, descriptor, shown, error) && spool_finish(&out, file, error);
    spool_clear(&out);
    if (!is_standard) {
        close(descriptor);
    }
    return ok;
}
