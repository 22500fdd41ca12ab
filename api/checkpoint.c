#include "api/checkpoint.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    /* More parts lose less at a crash, but each part of a table reads the files again. */
    CHECKPOINT_PARTS = 8,
    NAME_DIGITS = 16
};

static bool make_folder(const char *folder, shf_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, ACCESSPERMS) != 0 && errno != EEXIST) {
            return fail_run(error, "%s: cannot make this folder: %s", path, strerror(errno));
        }
        *slash = '/';
    }
    return true;
}

/* Anything but the very part that is wanted counts as absent, and is done again. */
static bool resume(const char *path, part *wanted) {
    shf_error ignored;
    part kept;
    if (!part_read(path, &kept, &ignored) || kept.index != wanted->index ||
        kept.count != wanted->count ||
        identity_difference(&kept.identity, &wanted->identity) != NULL) {
        report_destroy(kept.share);
        return false;
    }
    wanted->share = kept.share;
    return true;
}

/* Each part reads a database afresh, and only then has its digest. */
static bool check_part(job *work, part *piece, shf_error *error) {
    const run_identity before = piece->identity;
    return job_check_share(work, piece->index, piece->count, &piece->share, error) &&
           job_identity(work, true, &piece->identity, error) &&
           (piece->index == 0 || job_expect_same_rows(&before, &piece->identity, error));
}

bool checkpoint_run(job *work, report **whole, shf_error *error) {
    const char *folder = work->context->checkpoint;
    part piece = {.count = work->problem->kind->divides ? CHECKPOINT_PARTS : 1};
    /* Several problems can share a folder, and a changed one replaces its own parts. */
    digest name;
    bool ok = job_expect_source(work, error) && job_identity(work, true, &piece.identity, error) &&
              digest_of(text_of(work->problem->source.file), &name, error) &&
              make_folder(folder, error);
    size_t resumed = 0;
    for (; ok && piece.index < piece.count; piece.index++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%.*s-%zu-of-%zu.part", folder, NAME_DIGITS, name.hex,
                 piece.index + 1, piece.count);
        if ((piece.index > 0 || !problem_reads_database(work->problem)) && resume(path, &piece)) {
            resumed++;
        } else {
            ok = check_part(work, &piece, error) && part_write(path, &piece, error);
        }
        ok = ok && part_merge(whole, &piece, error);
    }
    report_destroy(piece.share);
    if (ok && *whole != NULL) {
        datum_add_count(&(*whole)->found.pool, (*whole)->backend, "parts_resumed", resumed);
    }
    /* Resumed parts speak for the files only as they were when they were hashed. */
    return ok && fingerprints_hold(&work->inputs, error) && job_note_inputs(work, *whole, error);
}
