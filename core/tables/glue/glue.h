/*
 * Writes the table that the views make together. As the join's row sink, it spells a line for each
 * key; the lines are sorted by key, and go to the file if no obstruction is left.
 */
#ifndef CORE_TABLES_GLUE_GLUE_H
#define CORE_TABLES_GLUE_GLUE_H

#include "core/formats/sorted_runs.h"
#include "core/tables/join/join.h"

/* Cells that will not read back as they were written. */
typedef struct spelling_counts {
    uint64_t guarded;
    uint64_t fractions;
    uint64_t retyped;
} spelling_counts;

/* One thread's state. */
typedef struct line_writer {
    buffer line;
    run_writer out;
    json_document nested;
    spelling_counts counts;
    char padding[64]; /* keeps the next thread off this cache line */
} line_writer;

typedef struct table_glue {
    row_sink sink; /* first, so that the job's sink leads here */
    const shf_glue_options *request;
    bool as_json;
    size_t *preference; /* for each view, its place in request->prefer; else NOT_PREFERRED */
    sorted_runs lines;
    line_writer *writers;
    size_t writer_count;
} table_glue;

/* glue.c. The glue is zeroed before, and needs table_glue_clear even after a failure. */
bool table_glue_prepare(table_glue *glue, const shf_problem *problem,
                        const shf_glue_options *request, shf_error *error);
/* Joins a job that has been scanned, and writes the file unless an obstruction is left. */
bool table_glue_join(table_glue *glue, table_job *job, shf_error *error);
void table_glue_clear(table_glue *glue);

/* row.c */
extern const row_sink GLUED_ROWS;
/* Appends a CSV field, and counts it if it had to be guarded. */
void glue_write_text(buffer *out, const table_glue *glue, text value, uint64_t *guarded_count);

#endif
