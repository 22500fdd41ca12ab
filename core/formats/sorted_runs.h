/*
 * An external sort of items, each a payload under an order, which is compared as bytes.
 *
 * Each thread adds items to a run_writer, which sorts them a few megabytes at a time. These runs
 * stay in memory while they fit, and go to a temporary file after that. Reading merges them.
 *
 *     sorted_runs_init; in each thread, run_writer_add... and run_writer_flush;
 *     sorted_runs_next until the end; run_writer_clear and sorted_runs_clear.
 */
#ifndef CORE_FORMATS_SORTED_RUNS_H
#define CORE_FORMATS_SORTED_RUNS_H

#include "core/base/buffer.h"
#include "core/formats/scratch_file.h"

#include <pthread.h>

typedef struct sorted_item {
    text order;
    text payload;
} sorted_item;

typedef struct sorted_runs {
    uint64_t memory;
    size_t run_size;
    pthread_mutex_t lock; /* guards the rest while writers are at work */
    struct sorted_run *runs;
    size_t count;
    size_t capacity;
    uint64_t resident;
    scratch_file overflow;
    uint64_t spilled;
    struct sorted_run **heap; /* the runs that have an item, with the first in order on top */
    size_t heap_count;
} sorted_runs;

/* Zero it, and set `target`. It belongs to one thread. */
typedef struct run_writer {
    sorted_runs *target;
    buffer items;
    size_t count;
} run_writer;

/* `memory` is for the runs and for so many writers together. */
void sorted_runs_init(sorted_runs *sorter, uint64_t memory, size_t writers);
/* Copies the item. Each part must be shorter than 4 GiB. */
bool run_writer_add(run_writer *writer, sorted_item item, shf_error *error);
bool run_writer_flush(run_writer *writer, shf_error *error);
/*
 * Once every writer is flushed: the next item, valid until the next call. At the end its order has
 * NULL bytes. Items of equal order come in any order.
 */
bool sorted_runs_next(sorted_runs *sorter, sorted_item *item, shf_error *error);
/* Both accept a zeroed value. */
void run_writer_clear(run_writer *writer);
void sorted_runs_clear(sorted_runs *sorter);

#endif
