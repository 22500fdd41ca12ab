#include "core/algebra/line_queue.h"

#include "core/base/memory.h"

#include <stdlib.h>

typedef struct queue_link {
    uint32_t next;
    uint32_t previous;
    uint32_t count; /* 0 while it is in no list */
} queue_link;

bool line_queue_init(line_queue *queue, size_t lines, size_t greatest_count, shf_error *error) {
    queue->links = allocate(lines + 1, sizeof *queue->links, error);
    queue->heads = allocate(greatest_count + 1, sizeof *queue->heads, error);
    return queue->links != NULL && queue->heads != NULL;
}

void line_queue_place(line_queue *queue, uint32_t line, uint32_t count) {
    /* Link 0 belongs to no line, and absorbs the writes at the end of a list. */
    queue_link *link = &queue->links[line + 1];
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
        queue->links[link->next].previous = line + 1;
        queue->heads[count] = line + 1;
        queue->least = count < queue->least ? count : queue->least;
        queue->waiting++;
    }
}

bool line_queue_take(line_queue *queue, uint32_t *line) {
    if (queue->waiting == 0) {
        return false;
    }
    while (queue->heads[queue->least] == 0) {
        queue->least++;
    }
    *line = queue->heads[queue->least] - 1;
    line_queue_place(queue, *line, 0);
    return true;
}

void line_queue_clear(line_queue *queue) {
    free(queue->links);
    free(queue->heads);
    *queue = (line_queue){0};
}
