#include "core/algebra/column_queue.h"

#include "core/base/memory.h"

#include <stdlib.h>

typedef struct queue_link {
    uint32_t next;
    uint32_t previous;
    uint32_t count; /* 0 while it is in no list */
} queue_link;

bool column_queue_init(column_queue *queue, size_t columns, size_t greatest_count,
                       shf_error *error) {
    queue->links = allocate(columns + 1, sizeof *queue->links, error);
    queue->heads = allocate(greatest_count + 1, sizeof *queue->heads, error);
    return queue->links != NULL && queue->heads != NULL;
}

void column_queue_place(column_queue *queue, uint32_t column, uint32_t count) {
    /* Link 0 belongs to no column, and absorbs the writes at the end of a list. */
    queue_link *link = &queue->links[column + 1];
    if (link->count > 0) {
        queue->links[link->next].previous = link->previous;
        if (link->previous == 0) {
            queue->heads[link->count] = link->next;
        } else {
            queue->links[link->previous].next = link->next;
        }
        queue->waiting--;
    }
    *link = (queue_link){.next = queue->heads[count], .count = count};
    if (count > 0) {
        queue->links[link->next].previous = column + 1;
        queue->heads[count] = column + 1;
        queue->least = count < queue->least ? count : queue->least;
        queue->waiting++;
    }
}

bool column_queue_take(column_queue *queue, uint32_t *column) {
    if (queue->waiting == 0) {
        return false;
    }
    while (queue->heads[queue->least] == 0) {
        queue->least++;
    }
    *column = queue->heads[queue->least] - 1;
    column_queue_place(queue, *column, 0);
    return true;
}

void column_queue_clear(column_queue *queue) {
    free(queue->links);
    free(queue->heads);
    *queue = (column_queue){0};
}
