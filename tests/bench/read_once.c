/*
 * read_once THREADS FILE...: maps the files and reads every byte once. No comparison of them can be
 * faster than this.
 */
#include "core/base/input_file.h"
#include "core/base/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    MOST_FILES = 16,
    LINE_BYTES = 64,
    PREFETCH_BYTES = 1024,
    TASK_BYTES = 4 << 20
};

typedef uint64_t lanes __attribute__((vector_size(16)));

typedef struct job {
    size_t file_count;
    input_file files[MOST_FILES];
    size_t length; /* of the shortest, in whole lines */
    _Atomic uint64_t checksum;
} job;

/* Reading the files side by side, and dropping their pages at once, is the fastest way found. */
static bool read_share(void *shared, size_t task, size_t worker, shf_error *error) {
    job *work = shared;
    const size_t start = task * TASK_BYTES;
    const size_t end = work->length - start < TASK_BYTES ? work->length : start + TASK_BYTES;
    lanes seen = {0};
    (void)worker;
    (void)error;
    for (size_t at = start; at < end; at += LINE_BYTES) {
        for (size_t i = 0; i < work->file_count; i++) {
            const char *bytes = work->files[i].contents.bytes + at;
            __builtin_prefetch(bytes + PREFETCH_BYTES);
#pragma GCC unroll 4
            for (size_t part = 0; part < LINE_BYTES; part += sizeof seen) {
                lanes next;
                memcpy(&next, bytes + part, sizeof next);
                seen ^= next;
            }
        }
    }
    work->checksum ^= seen[0] ^ seen[1];
    for (size_t i = 0; i < work->file_count && work->files[i].mapped; i++) {
        madvise((void *)(work->files[i].contents.bytes + start), end - start, MADV_DONTNEED);
    }
    return true;
}

int main(int count, char **arguments) {
    const size_t threads = count > 2 ? strtoul(arguments[1], NULL, 10) : 0;
    if (threads == 0 || count - 2 > MOST_FILES) {
        fputs("usage: read_once THREADS FILE...\n", stderr);
        return SHF_BAD_INPUT;
    }
    job work = {.file_count = (size_t)count - 2, .length = SIZE_MAX};
    shf_error error;
    bool ok = true;
    for (size_t i = 0; ok && i < work.file_count; i++) {
        ok = input_file_open(&work.files[i], arguments[i + 2], arguments[i + 2], &error);
        size_t length = work.files[i].contents.length / LINE_BYTES * LINE_BYTES;
        work.length = length < work.length ? length : work.length;
    }
    const size_t tasks = (work.length + TASK_BYTES - 1) / TASK_BYTES;
    if (!ok || !run_tasks(threads, tasks, read_share, &work, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return (int)error.status;
    }
    printf("%llx\n", (unsigned long long)work.checksum);
    return 0;
}
