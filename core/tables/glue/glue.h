/*
 * Writes the table that the views make together. The join spells a line for each key, and stores
 * each partition's lines in the order of their keys; these runs are then merged into the file.
 */
#ifndef CORE_TABLES_GLUE_GLUE_H
#define CORE_TABLES_GLUE_GLUE_H

#include "core/tables/join/join.h"

typedef struct gluing {
    const shf_glue_options *request;
    bool as_json;
    size_t *preference; /* for each view, its place in request->prefer; else NOT_PREFERRED */
    block_store lines;  /* each piece is a glued_head, a key's order, and its line */
    uint64_t guarded_count;
    uint64_t fraction_count;
    uint64_t retyped_count;
} gluing;

typedef struct glued_head {
    size_t order_length;
    size_t line_length;
} glued_head;

typedef struct glued_line {
    text order;
    text line;
} glued_line;

/* Takes a piece off the front. */
static inline glued_line glued_next(text *rest) {
    glued_head head;
    memcpy(&head, rest->bytes, sizeof head);
    const char *order = rest->bytes + sizeof head;
    *rest = text_after(*rest, sizeof head + head.order_length + head.line_length);
    return (glued_line){{order, head.order_length}, {order + head.order_length, head.line_length}};
}

/* glue.c. The gluing is zeroed before, and needs gluing_clear even after a failure. */
bool gluing_prepare(gluing *glue, const shf_problem *problem, const shf_glue_options *request,
                    shf_error *error);
/* After the scan. */
bool gluing_start(table_job *job, shf_error *error);
/* After the join. It writes the file unless an obstruction is left. */
bool gluing_finish(table_job *job, shf_error *error);
void gluing_clear(gluing *glue);

/* glue_row.c. One joiner's part. */
bool glue_writer_create(joiner *self, shf_error *error);
/* Accepts NULL. */
void glue_writer_destroy(struct glue_writer *writer);
bool glue_start_row(joiner *self, shf_error *error);
/* Writes the value of the claimants. If they disagree, a preferred view may set `settled`. */
bool glue_take_place(joiner *self, size_t column, bool *settled, shf_error *error);
bool glue_end_row(joiner *self, shf_error *error);
bool glue_end_partition(joiner *self, size_t partition, shf_error *error);
void glue_merge_writer(joiner *self);
/* Appends a CSV field, and counts it if it had to be guarded. */
void glue_write_text(buffer *out, const gluing *glue, text value, uint64_t *guarded_count);

#endif
