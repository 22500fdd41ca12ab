/* Rows or columns that wait for a pivot, fewest entries first. Zero it, and always clear it. */
#ifndef CORE_ALGEBRA_LINE_QUEUE_H
#define CORE_ALGEBRA_LINE_QUEUE_H

#include "core/base/error.h"

/* One doubly linked list for each count. Links hold a line plus 1, so that 0 ends a list. */
typedef struct line_queue {
    struct queue_link *links;
    uint32_t *heads;
    size_t least; /* every list before this one is empty */
    size_t waiting;
} line_queue;

bool line_queue_init(line_queue *queue, size_t lines, size_t greatest_count, shf_error *error);
/* Puts a line first among those of its count, wherever it was. A count of 0 takes it out. */
void line_queue_place(line_queue *queue, uint32_t line, uint32_t count);
/* False if none waits. */
bool line_queue_take(line_queue *queue, uint32_t *line);
void line_queue_clear(line_queue *queue);

#endif
