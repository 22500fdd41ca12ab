#include "core/problem/fingerprint.h"

#include "core/base/memory.h"
#include "core/base/threads.h"
#include "core/formats/spool.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct fingerprinting {
    shf_problem *problem;
    bool hashed;
    uint64_t stream_memory;
    fingerprint *prints;
} fingerprinting;

static bool take_one(void *shared, size_t index, size_t worker, shf_error *error) {
    (void)worker;
    fingerprinting *work = shared;
    problem_input *input = &work->problem->inputs[index];
    fingerprint *print = &work->prints[index];
    struct stat status;
    if (strcmp(input->path, "-") != 0 && stat(input->path, &status) == 0 &&
        S_ISREG(status.st_mode)) {
        print->is_regular = true;
        print->size = (uint64_t)status.st_size;
        print->modified = status.st_mtim;
        print->identity[0] = status.st_dev;
        print->identity[1] = status.st_ino;
        return !work->hashed || digest_of_file(input->path, input->shown, &print->sum, error);
    }
    if (input->stream.contents.bytes == NULL &&
        !spool_stream(&input->stream, input->path, input->shown, work->stream_memory, error)) {
        return false;
    }
    print->size = input->stream.contents.length;
    return !work->hashed || digest_of(input->stream.contents, &print->sum, error);
}

fingerprint *fingerprints_take(shf_problem *problem, bool hashed, const run *options,
                               shf_error *error) {
    fingerprinting work = {problem, hashed, options->memory / 16,
                           allocate(problem->input_count, sizeof(fingerprint), error)};
    if (work.prints != NULL &&
        !run_tasks(options->threads, problem->input_count, take_one, &work, error)) {
        free(work.prints);
        return NULL;
    }
    return work.prints;
}

static bool check_one(void *shared, size_t index, size_t worker, shf_error *error) {
    (void)worker;
    const fingerprinting *work = shared;
    const problem_input *input = &work->problem->inputs[index];
    const fingerprint *print = &work->prints[index];
    struct stat status;
    if (!print->is_regular ||
        (stat(input->path, &status) == 0 && (uint64_t)status.st_size == print->size &&
         status.st_mtim.tv_sec == print->modified.tv_sec &&
         status.st_mtim.tv_nsec == print->modified.tv_nsec)) {
        return true;
    }
    return fail_run(error, "%s: it changed while it was being checked; run again", input->shown);
}

bool fingerprints_hold(shf_problem *problem, fingerprint *prints, size_t threads,
                       shf_error *error) {
    fingerprinting work = {.problem = problem, .prints = prints};
    return run_tasks(threads, problem->input_count, check_one, &work, error);
}
