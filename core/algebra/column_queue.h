/* The columns that wait for a pivot, fewest entries first. Zero it, and always clear it. */
#ifndef CORE_ALGEBRA_COLUMN_QUEUE_H
#define CORE_ALGEBRA_COLUMN_QUEUE_H

#include "core/base/error.h"

/* One doubly linked list for each count. Links hold a column plus 1, so that 0 ends a list. */
typedef struct column_queue {
    struct queue_link *links;
    uint32_t *heads;
    size_t least; /* every list before this one is empty */
    size_t waiting;
} column_queue;

bool column_queue_init(column_queue *queue, size_t columns, size_t greatest_count,
                       shf_error *error);
/* Puts a column first among those of its count, wherever it was. A count of 0 takes it out. */
void column_queue_place(column_queue *queue, uint32_t column, uint32_t count);
/* False if none waits. */
bool column_queue_take(column_queue *queue, uint32_t *column);
void column_queue_clear(column_queue *queue);

#endif
