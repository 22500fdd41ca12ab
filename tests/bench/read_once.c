/*
 * read_once THREADS FILE...: maps the files and reads every byte once. No comparison of them can be
 * faster than this. Their lengths must be multiples of the shortest's, but for a header.
 */
#include "core/base/input_file.h"
#include "core/base/order.h"
#include "core/base/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_RUNS = 16,
    LINE_BYTES = 64,
    PREFETCH_BYTES = 1024,
    TASK_BYTES = 4 << 20
};

typedef uint64_t lanes __attribute__((vector_size(16)));

typedef struct job {
    size_t run_count;
    const char *runs[MOST_RUNS]; /* a file that is twice as long as the shortest gives two */
    size_t length;               /* of each, in whole pages */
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
        for (size_t i = 0; i < work->run_count; i++) {
            const char *bytes = work->runs[i] + at;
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
    for (size_t i = 0; i < work->run_count; i++) {
        madvise((void *)(work->runs[i] + start), end - start, MADV_DONTNEED);
    }
    return true;
}

static bool find_runs(job *work, char **paths, size_t count, shf_error *error) {
    input_file files[MOST_RUNS];
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < count; i++) {
        if (!input_file_open(&files[i], paths[i], paths[i], error)) {
            return false;
        }
        if (!files[i].mapped || files[i].contents.length < page) {
            return fail_input(error, NOWHERE, "%s is not a large file", paths[i]);
        }
        work->length = smaller(work->length, files[i].contents.length / page * page);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at + work->length <= files[i].contents.length; at += work->length) {
            if (work->run_count == MOST_RUNS) {
                return fail_input(error, NOWHERE, "the files differ too much in length");
            }
            work->runs[work->run_count++] = files[i].contents.bytes + at;
        }
    }
    return true;
}

int main(int count, char **arguments) {
    const size_t threads = count > 2 ? strtoul(arguments[1], NULL, 10) : 0;
    if (threads == 0 || count - 2 > MOST_RUNS) {
        fputs("usage: read_once THREADS FILE...\n", stderr);
        return SHF_BAD_INPUT;
    }
    job work = {.length = SIZE_MAX};
    shf_error error;
    const bool ok = find_runs(&work, arguments + 2, (size_t)count - 2, &error);
    const size_t tasks = (work.length + TASK_BYTES - 1) / TASK_BYTES;
    if (!ok || !run_tasks(threads, tasks, read_share, &work, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return (int)error.status;
    }
    printf("%llx\n", (unsigned long long)work.checksum);
    return 0;
}
