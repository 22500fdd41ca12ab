/*
 * The join: a hash join of all views at once. A thread's joiner takes one partition at a time.
 *
 *   join.c       shares out the partitions, and merges the joiners' results
 *   slices.c     copies a large partition into slices that fit the cache
 *   partition.c  loads a partition or slice, and groups its rows by hash
 *   group.c      splits a group by key, and finds each view's row there: the key's holders
 *   compare.c    compares the holders, as bytes where that settles it and else by value
 *   blame.c      at a mismatch, counts who differs from whom; patterns.c, in what way
 *   multiset.c   compares whole rows, where there is no key or one key names several
 *   findings.c   describes what will be listed, with hints from hint.c and near_keys.c
 *   csv_lines.c  spells every finding for a CSV report
 */
#ifndef CORE_TABLES_JOIN_JOIN_H
#define CORE_TABLES_JOIN_JOIN_H

#include "core/result/finding.h"
#include "core/tables/job.h"
#include "core/tables/join/hint.h"
#include "core/tables/join/patterns.h"
#include "core/tables/join/slices.h"

enum {
    MOST_ROWS_SHOWN = 5
};

typedef struct held_row {
    text body;
    uint64_t origin;
    uint64_t hash;
    uint64_t left_out; /* further rows of its view and key, which were only counted */
} held_row;

typedef struct keyed_row {
    held_row row;
    text key;
} keyed_row;

/* The rows of one key, by origin. */
typedef struct key_run {
    const keyed_row *rows;
    size_t count;
} key_run;

/* One view's part in a key. */
typedef struct key_holder {
    size_t view;
    const table_source *source; /* of its first row */
    uint64_t origin;
    uint64_t row_count;
    const cell *cells; /* for each slot; NULL if it has several rows, or there is no key */
    key_run rows;      /* where there are no cells; fewer than row_count if some were left out */
} key_holder;

static inline bool same_cell(const cell *a, const cell *b) {
    return a == b || (a->form == b->form && a->length == b->length &&
                      same_bytes(a->bytes, b->bytes, a->length));
}

/* A roll-up makes one row of many. */
static inline uint64_t copies_of(const key_holder *held) {
    return held->cells == NULL ? held->row_count : 1;
}

/* One view's claim at a place. */
typedef struct cell_claim {
    const key_holder *holder;
    const cell *item; /* among the holder's cells */
} cell_claim;

typedef struct column_figures {
    cell_claim *claims; /* at the current key; there is room for each view that has the column */
    size_t claim_count;
    uint64_t overlaps;
    uint64_t mismatches;
    number gap;
    pattern_counts *patterns; /* made at the first mismatch */
} column_figures;

typedef struct view_figures {
    cell *cells;        /* room for its row at the current key */
    uint64_t *dissents; /* for each slot */
    uint64_t missing_rows;
    uint64_t duplicate_keys;
    uint64_t identical_keys; /* that it was the first to hold, in rows that all had one spelling */
    size_t linked_to;        /* the view that it was last linked to, plus 1 */
} view_figures;

/* One thread's state. */
typedef struct joiner {
    table_job *job;
    const table_plan *plan;
    const struct row_sink *sink; /* may be NULL */
    size_t worker;
    result found;
    column_figures *columns;
    view_figures *views;
    uint64_t *pairs; /* mismatches for each two views; NULL if the views are many */
    uint64_t judged_count;
    uint64_t row_overlaps;
    uint64_t repeated_keys;

    /* The partition. */
    const store_partition *stored;
    slice_set sliced;
    buffer loaded;  /* the blocks that were read from disk */
    buffer thinned; /* the rows that are left of earlier blocks */
    held_row *rows;
    size_t row_count;
    size_t row_capacity;
    uint32_t *numbers; /* working space for grouping the rows */
    size_t number_capacity;

    /* The rows that share a hash. Nearly always they share a key too; if not, there are runs. */
    keyed_row *group;
    size_t group_capacity;
    const key_run *runs;
    size_t run_count;
    const key_run *run;

    /* The key; with none, the whole row's spelling. */
    text key;
    buffer order; /* it starts with the key's place in the order of findings */
    size_t key_order_length;
    key_holder *holders;
    size_t holder_count;
    uint32_t *claimed_columns;
    cell *key_cells;
    uint32_t *ends;
    struct total *totals;
    workspace room;
    workspace row_room; /* for one of its rows at a time */
    buffer spelled_row;

    /* The place. */
    const cell_claim *claims;
    size_t claim_count;
    cell_value *values; /* for each claim */
    number gap;
    bool has_gap;

    arena pool; /* holds what is sized by the plan */
} joiner;

/* Is given every key, and then each of its columns in order, with the claims' values read. */
typedef struct row_sink {
    bool (*start_row)(joiner *self, shf_error *error);
    /* If the claims disagree, it may set `settled`; that is then no mismatch. */
    bool (*take_place)(joiner *self, size_t column, bool *settled, shf_error *error);
    bool (*end_row)(joiner *self, shf_error *error);
} row_sink;

/* The key's order, followed by two numbers. Valid until the next call. */
static inline text joiner_order(joiner *self, size_t first, size_t second) {
    self->order.length = self->key_order_length;
    order_add_count(&self->order, (uint64_t)first << 32 | second);
    return buffer_text(&self->order);
}

/* partition.c. Sets `rows`, and their order by hash in `numbers`. */
bool partition_load(joiner *self, const store_partition *list, shf_error *error);
/* Puts the rows that share a hash, from `first` in that order on, in `group`. */
bool partition_next_group(joiner *self, size_t first, size_t *size, shf_error *error);

/* group.c. Reads the keys of the rows in `group`, and sorts them by key and origin. */
bool joiner_sort_group(joiner *self, size_t count, shf_error *error);
/* Sets the row's key, and its view's cells. They may borrow from `room`. */
bool joiner_read_row(joiner *self, keyed_row *row, workspace *room, shf_error *error);
/* Checks the rows in `group`. */
bool joiner_take_group(joiner *self, size_t count, shf_error *error);

/* compare.c. Both check `key` and `holders`; the second needs no cells, and may decline. */
bool joiner_compare(joiner *self, shf_error *error);
bool joiner_can_skip_cells(const joiner *self);
bool joiner_compare_identical(joiner *self, shf_error *error);
/* Moves its figures into its result. */
bool joiner_settle(joiner *self, shf_error *error);

/* Whether a view that is not partial is absent from the holders. */
bool joiner_lacks_view(const joiner *self);
/* Counts missing_row for the views that are not among the holders. */
bool joiner_check_missing_rows(joiner *self, shf_error *error);

static inline void joiner_link_views(joiner *self, size_t view, size_t other) {
    if (self->views[view].linked_to != other + 1) {
        self->views[view].linked_to = other + 1;
        result_link_views(&self->found, view, other);
    }
}

/* Whether the first claim is empty text, and the second a blank that may have been one. */
static inline bool claim_may_be_empty(cell_claim empty, cell_claim blank) {
    return empty.item->length == 0 && empty.item->form != CELL_BLANK &&
           empty.holder->source->style.tells_empty && blank.item->form == CELL_BLANK &&
           !blank.holder->source->style.empty_is_text;
}

/* blame.c. The first counts a mismatch; the second moves the counts into the result. */
bool joiner_blame(joiner *self, size_t column, shf_error *error);
bool joiner_settle_blame(joiner *self, shf_error *error);

/* multiset.c. With no key: whether the holders agree, so that the row need not be spelled. */
bool joiner_take_copies_unseen(joiner *self);
/* With no key, these check the holders of a row; with one, the holders of a repeated key. */
bool joiner_compare_copies(joiner *self, shf_error *error);
bool joiner_compare_repeated(joiner *self, shf_error *error);
/* Adds a record of each of a holder's rows to a list, within {"view", "row"} if `wrapped`. */
bool joiner_describe_rows(joiner *self, const key_holder *held, bool wrapped, entry *item,
                          datum *list, shf_error *error);

/* findings.c. These list what the caller has counted. */
bool list_mismatch(joiner *self, size_t column, shf_error *error);
bool list_witnesses(joiner *self, size_t column, shf_error *error);
bool list_missing_row(joiner *self, size_t view, shf_error *error);
/* Each adds "at", and gives it. */
datum *describe_key(joiner *self, entry *item);
void describe_place(joiner *self, entry *item, size_t column);
/* Adds "values" from the claims. */
void describe_values(joiner *self, entry *item, size_t column);

/* row_findings.c. The same for whole rows. */
bool list_duplicate_key(joiner *self, const key_holder *twice, shf_error *error);
bool list_unequal_rows(joiner *self, shf_error *error);
bool list_unmatched_row(joiner *self, shf_error *error);
/* `place` is the first bytes of the witnesses' order. */
bool list_copies(joiner *self, text place, shf_error *error);
/* Adds the values of a row's spelling to a record, under the names of that view's columns. */
void describe_row(const joiner *self, size_t view, text row, arena *pool, datum *record);

/* csv_lines.c. Where a CSV report is wanted, every finding of these kinds goes to it this way. */
#define STREAMED_KINDS                                                                             \
    (1U << OBSTRUCTION_MISMATCH | 1U << OBSTRUCTION_MISSING_ROW | 1U << OBSTRUCTION_UNMATCHED_ROW)

static inline bool joiner_streams(const joiner *self) {
    return self->found.csv.sink != NULL;
}

bool stream_mismatch(joiner *self, size_t column, text order, shf_error *error);
bool stream_missing_row(joiner *self, text order, shf_error *error);
bool stream_unmatched_row(joiner *self, text order, shf_error *error);

/* near_keys.c. A key that one option would make equal to another, and that other views hold. */
typedef struct near_key {
    text key;
    uint64_t origin;
    size_t column;
    size_t remedy;
    size_t view; /* which the remedy is for, if it is for one */
} near_key;

/* Looks for one near the current key among those of `view`. */
bool find_near_key(joiner *self, size_t view, near_key *near);
bool tally_near_keys(joiner *self, shf_error *error);

#endif
