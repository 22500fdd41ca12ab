/*
 * The scan: reads every source in chunks, on all threads, and stores a record for each row.
 *
 *   scan.c     runs it, picks the first error in file order, and tallies the rows
 *   ranks.c    with several ranks, runs it in waves and exchanges the records
 *   scanner.c  gives each thread a scanner, and each scanner its chunks
 *   chunk.c    splits a chunk into rows, and fills batches with them
 *   batch.c    computes a batch's defined columns and filter; cells.c validates its cells
 *   records.c  hashes each key, and stores the row in its partition or adds it to a roll-up
 */
#ifndef CORE_TABLES_SCAN_SCAN_H
#define CORE_TABLES_SCAN_SCAN_H

#include "core/tables/job.h"
#include "core/tables/scan/batch.h"
#include "core/tables/scan/rollup_table.h"

/*
 * Only the chunk before can tell where a chunk's first row starts. So a thread splits its chunk
 * from a guess, waits for its turn, splits again if the guess was wrong, and passes on its own end.
 */
typedef struct handover {
    pthread_mutex_t lock;
    pthread_cond_t passed;
    size_t turn; /* the chunk that may read the rest */
    size_t offset;
    uint64_t line;
    bool broken; /* an earlier chunk failed */
    size_t counted_view;
    uint64_t rows; /* of that view so far, if it numbers them */
} handover;

typedef struct scan {
    table_job *job;
    /* Whether this rank reads only its own chunks, and sends others the rows that they join. */
    bool exchanges;
    bool on_one_machine; /* the ranks share a page cache, so a row need not be copied to be sent */
    size_t first_chunk;
    size_t first_offset; /* where it took its first row to start */
    size_t wave;         /* the chunk of task 0 */
    handover passed_on;
    _Atomic currency *key_currencies; /* for each column that names a row, those met in it */
    struct scanner **scanners;        /* for each thread; made by that thread */
} scan;

typedef struct scanner {
    scan *shared;
    table_source *source;
    batch_of_rows rows;
    uint64_t row_count;
    uint64_t dropped_count;
    uint64_t failed_at; /* the origin of an input error; UINT64_MAX if there is none */

    uint32_t failed_term; /* or NO_COLUMN, if the error is not about one cell */

    cell *cells; /* a full batch of them for each part of the key, or each filled slot */
    size_t cell_capacity;
    uint32_t *absent_before; /* for each filled slot, how many that are not come just before it */
    size_t absent_capacity;
    cell *key_cells;
    text keys[BATCH_ROWS]; /* of the kept rows */
    uint64_t hashes[BATCH_ROWS];
    cell_value value;
    rollup_table totals;
    buffer body;
    store_writer writer;
    buffer *outboxes; /* for each rank */

    /* With no key, each view's first chunk shows which columns could be one. */
    bool samples_chunk;
    name_table sampled_values;
    tally_set tallies;
} scanner;

/* scanner.c. It sets the worker's scanner, which needs scanner_destroy even after a failure. */
bool scanner_create(scan *shared, size_t worker, shf_error *error);
void scanner_destroy(scanner *self);
/* Reads the chunks from `first` up to `end`, in order of their errors. */
bool scan_chunks(scan *shared, size_t first, size_t end, shf_error *error);
/* Makes every thread's pending totals into records. */
bool scan_flush_totals(scan *shared, shf_error *error);
table_source *source_of_chunk(const table_plan *plan, size_t chunk);

/* chunk.c */
bool scanner_read_chunk(scanner *self, size_t chunk, shf_error *error);
/* Lets later chunks go on after this one failed before its turn. */
void handover_give_up(handover *next, size_t chunk);

/* records.c. Makes records or totals of the batch, and empties it. */
bool scanner_take_batch(scanner *self, shf_error *error);
bool scanner_flush_totals(scanner *self, shf_error *error);
/* Puts the records that a rank sent into their partitions. */
bool scanner_receive(scanner *self, size_t sender, text records, shf_error *error);

/* marks.c. In a semicolon file, these note the decimal marks of a batch, or of a computed cell. */
void scanner_note_marks(scanner *self);
void scanner_note_mark(scanner *self, uint32_t term, size_t row, cell item,
                       const column_rule *rule);
/* Fails at the first row before `limit` that brings a second decimal mark into its column. */
bool marks_refuse_both(const table_job *job, uint64_t limit, shf_error *error);
/* Of marks that may group thousands: an error for money, else a warning. */
bool marks_report_doubts(const table_job *job, shf_error *error);
/* Whether neither of those two would have anything to say. */
bool marks_are_settled(const table_plan *plan);

/* row_hashes.c. With no key: sets `hashes`, and empty `keys`. An error has no position. */
bool scanner_hash_rows(scanner *self, shf_error *error);

/* cells.c. Reads a cell into `value`. The input errors of these two have no position. */
bool scanner_read_cell(scanner *self, uint32_t term, size_t row, cell item, const column_rule *rule,
                       shf_error *error);
bool scanner_check_cells(scanner *self, shf_error *error);
/* Places such an error at a row of the batch, and at the cell of `failed_term`. It gives false. */
bool scanner_fail_at(scanner *self, size_t row, shf_error *error);

/* ranks.c. Sets `done` unless the ranks find that each must read everything after all. */
bool scan_together(scan *shared, bool *done, shf_error *error);

#endif
