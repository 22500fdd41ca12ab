/* Warns of a file that two views read alike, as when a glob also catches the other view's file. */
#ifndef CORE_PROBLEM_SHARED_FILES_H
#define CORE_PROBLEM_SHARED_FILES_H

#include "core/problem/fingerprint.h"
#include "core/result/result.h"

/* Zero it but for `options` and `found`, which has its views; shared_files_clear ends it. */
typedef struct shared_files {
    const run *options;
    result *found;
    name_table readings;
    size_t *first_view; /* for each reading */
    size_t capacity;
    size_t warned_up_to; /* one warning is enough for a view */
    buffer key;
} shared_files;

/*
 * Call it for each file of each view, in the order of the views. `how` is any bytes that differ
 * where views take different things from one file, such as a pointer or an origin.
 */
bool shared_files_note(shared_files *seen, size_t view, size_t input, text how, shf_error *error);
void shared_files_clear(shared_files *seen);

#endif
