#include "core/problem/fingerprint.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/formats/spool.h"
#include "core/problem/kind.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HASHED_AT_ONCE = 8 << 20
};

static bool take_one(void *shared, size_t index, size_t worker, shf_error *error) {
    (void)worker;
    fingerprint_set *set = shared;
    problem_input *input = &set->problem->inputs[index];
    fingerprint *print = &set->prints[index];
    print->input = input;
    if (input->is_database) {
        return true;
    }
    struct stat status;
    if (strcmp(input->path, "-") != 0 && stat(input->path, &status) == 0 &&
        S_ISREG(status.st_mode)) {
        if (input->shaped_problem && !file_stamp_matches(&input->stamp, &status)) {
            return fail_input(error, (position){.file = input->shown},
                              "it changed after the problem was loaded; load the problem again");
        }
        input->stamp = file_stamp_of(&status);
        input_file_close(&input->stream);
        /* Those of /proc state no size, and may differ each time that they are read. */
        print->is_regular = status.st_size > 0;
    }
    if (!print->is_regular && input->stream.contents.bytes == NULL &&
        !spool_stream(&input->stream, input->path, input->shown, set->options->memory / 16,
                      error)) {
        return false;
    }
    print->size = print->is_regular ? input->stamp.size : input->stream.contents.length;
    return true;
}

bool fingerprints_take(fingerprint_set *set, shf_problem *problem, const run *options,
                       shf_error *error) {
    *set = (fingerprint_set){.problem = problem, .options = options, .kind = DIGEST_NONE};
    set->prints = allocate(problem->input_count, sizeof *set->prints, error);
    if (set->prints == NULL) {
        return false;
    }
    set->count = problem->input_count;
    problem->is_running = true;
    return run_tasks(options->threads, set->count, take_one, set, error);
}

static void hash_up_to(const fingerprint_set *set, fingerprint *print, const input_file *file,
                       size_t end) {
    while (print->hashed < end && !atomic_load(&set->cancelled) && !cancel_is_wanted()) {
        const size_t start = print->hashed - print->hashed % HASHED_AT_ONCE;
        const size_t stop = smaller(start + HASHED_AT_ONCE, end);
        hasher_add(&print->so_far,
                   (text){file->contents.bytes + print->hashed, stop - print->hashed});
        print->hashed = stop;
        if (file->mapped && end - stop >= HASHED_AT_ONCE) {
            /* So that a large file does not count against the memory of the process. */
            (void)madvise((void *)(file->contents.bytes + start), HASHED_AT_ONCE, MADV_DONTNEED);
        }
    }
}

static bool start_hasher(const fingerprint_set *set, fingerprint *print, shf_error *error) {
    if (print->so_far.state == NULL &&
        !hasher_start(&print->so_far, set->kind, set->options->isa, error)) {
        hasher_clear(&print->so_far);
        return false;
    }
    return true;
}

size_t fingerprint_follow(const run *options, size_t input, const input_file *file, size_t end) {
    fingerprint_set *set = options->inputs;
    fingerprint *print = &set->prints[input];
    if (!set->follows_reader || atomic_exchange(&print->busy, true)) {
        return end;
    }
    const size_t start = smaller(print->hashed, end);
    shf_error ignored; /* fingerprints_wait tries again */
    if (start_hasher(set, print, &ignored)) {
        hash_up_to(set, print, file, end);
    }
    atomic_store(&print->busy, false);
    return start;
}

static bool hash_one(void *shared, size_t index, size_t worker, shf_error *error) {
    (void)worker;
    fingerprint_set *set = shared;
    fingerprint *print = &set->prints[index];
    input_file file = {0};
    if (atomic_load(&set->cancelled) || print->input->is_database) {
        return true;
    }
    bool ok =
        problem_open_input(set->problem, index, &file, error) && start_hasher(set, print, error);
    if (ok) {
        hash_up_to(set, print, &file, file.contents.length);
        ok = cancel_check(error) && hasher_finish(&print->so_far, &print->sum, error);
    }
    hasher_clear(&print->so_far);
    input_file_close(&file);
    return ok;
}

static void *hash_all(void *shared) {
    fingerprint_set *set = shared;
    shf_error error;
    cancel_adopt(set->scope);
    if (!run_tasks(set->options->threads, set->count, hash_one, set, &error)) {
        set->failure = error;
    }
    return NULL;
}

void fingerprints_hash(fingerprint_set *set, digest_kind kind) {
    set->kind = kind;
    set->scope = cancel_current();
    for (size_t i = 0; i < set->count; i++) {
        file_stamp_settle(&set->problem->inputs[i].stamp);
    }
    /* SHA-256 is slow enough to want threads of its own. */
    set->follows_reader = kind == DIGEST_XXH128 && set->problem->kind->hashes_as_it_reads;
    if (set->follows_reader) {
        return;
    }
    set->is_hashing =
        set->options->threads > 1 && set->count > 0 && start_thread(&set->thread, hash_all, set);
    if (!set->is_hashing) {
        hash_all(set);
    }
}

bool fingerprints_wait(fingerprint_set *set, shf_error *error) {
    if (set->follows_reader) {
        set->follows_reader = false;
        hash_all(set);
    }
    if (set->is_hashing) {
        pthread_join(set->thread, NULL);
        set->is_hashing = false;
    }
    if (set->failure.status != SHF_OK) {
        *error = set->failure;
    }
    return set->failure.status == SHF_OK;
}

static bool hold_one(void *shared, size_t index, size_t worker, shf_error *error) {
    (void)worker;
    const fingerprint_set *set = shared;
    const problem_input *input = &set->problem->inputs[index];
    struct stat status;
    return !set->prints[index].is_regular ||
           (stat(input->path, &status) == 0 && file_stamp_matches(&input->stamp, &status)) ||
           fail_changed_input(input, error);
}

bool fingerprints_hold(fingerprint_set *set, shf_error *error) {
    return run_tasks(set->options->threads, set->count, hold_one, set, error);
}

void fingerprints_clear(fingerprint_set *set) {
    shf_error ignored;
    atomic_store(&set->cancelled, true);
    fingerprints_wait(set, &ignored);
    if (set->problem != NULL) {
        set->problem->is_running = false;
    }
    for (size_t i = 0; i < set->count; i++) {
        hasher_clear(&set->prints[i].so_far);
    }
    free(set->prints);
    set->prints = NULL;
    set->count = 0;
}
