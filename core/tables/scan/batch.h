/* A few hundred rows of one source, with their defined columns computed and `where` applied. */
#ifndef CORE_TABLES_SCAN_BATCH_H
#define CORE_TABLES_SCAN_BATCH_H

#include "core/expr/evaluate.h"
#include "core/tables/plan/plan.h"
#include "core/tables/read/reader.h"

/* What a thread keeps for one term of the view that it is reading. */
typedef struct term_state {
    evaluator *runner; /* of a computed term */
    bool ready;        /* whether its entry in `inputs` holds this batch */
    const expr_value *values;
    /* These two are made when an expression first reads the term. */
    text *cells;
    expr_value *copies;
} term_state;

/* Zero it first. It belongs to one thread. */
typedef struct batch_of_rows {
    const view_plan *view;
    row_cursor cursor;

    /* batch_evaluate works on the rows from `first`, and lists those that `where` keeps. */
    size_t first;
    uint32_t kept[BATCH_ROWS];
    size_t kept_count;
    uint32_t in_order[BATCH_ROWS]; /* 0, 1, 2, ... */

    term_state *terms;
    cell_column *inputs;
    evaluator *filter;
    arena view_pool; /* lasts until the view changes */
    workspace room;  /* lasts until the next batch */
} batch_of_rows;

/* Makes it an empty batch of that source. */
bool batch_start(batch_of_rows *rows, const view_plan *view, table_source *source,
                 instruction_set isa, shf_error *error);
void batch_empty(batch_of_rows *rows);
void batch_clear(batch_of_rows *rows);

/* Lists every row as kept, for reading the own columns before `where`. */
void batch_keep_all(batch_of_rows *rows);
/* An input error has no position, and is about one of the `count` rows from `first`. */
bool batch_evaluate(batch_of_rows *rows, size_t first, size_t count, shf_error *error);

/* Of the kept rows, those in which the source holds empty text for the term. */
uint64_t batch_count_empty_texts(batch_of_rows *rows, uint32_t term);
/* False if it is known that the term is blank in every row. */
bool batch_may_fill(const batch_of_rows *rows, uint32_t term);
/* A term's cell in each kept row. The caller checks the pool of `room`. */
void batch_read_column(batch_of_rows *rows, uint32_t term, const column_rule *rule, cell *out);

#endif
