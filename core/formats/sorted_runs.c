#include "core/formats/sorted_runs.h"

#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/text_sort.h"
#include "core/value/wide.h"

#include <stdlib.h>

enum {
    LARGEST_RUN = 4 << 20,
    PREFETCHED_AHEAD = 256,
    SMALLEST_READ = 4 << 10
};

typedef struct item_head {
    uint32_t order_length;
    uint32_t payload_length;
} item_head;

typedef struct sorted_run {
    buffer held; /* all of it, or what was last read from the file */
    size_t taken;
    uint64_t offset; /* of what is still in the file */
    uint64_t end;
    sorted_item current;
    uint128 digits; /* the start of its order, which settles most comparisons */
} sorted_run;

static sorted_item item_at(const char *bytes) {
    item_head head;
    memcpy(&head, bytes, sizeof head);
    const char *order = bytes + sizeof head;
    return (sorted_item){{order, head.order_length},
                         {order + head.order_length, head.payload_length}};
}

static size_t size_of(sorted_item item) {
    return sizeof(item_head) + item.order.length + item.payload.length;
}

/* Half of the memory is for finished runs. A writer needs about four times its run to sort it. */
void sorted_runs_init(sorted_runs *sorter, uint64_t memory, size_t writers) {
    *sorter = (sorted_runs){.memory = memory,
                            .run_size = smaller(memory / 8 / writers, LARGEST_RUN),
                            .lock = PTHREAD_MUTEX_INITIALIZER};
}

bool run_writer_add(run_writer *writer, sorted_item item, shf_error *error) {
    item_head head = {(uint32_t)item.order.length, (uint32_t)item.payload.length};
    buffer_add_bytes(&writer->items, &head, sizeof head);
    buffer_add(&writer->items, item.order);
    buffer_add(&writer->items, item.payload);
    writer->count++;
    return buffer_check(&writer->items, error) &&
           (writer->items.length < writer->target->run_size || run_writer_flush(writer, error));
}

static bool sort_items(const run_writer *writer, buffer *sorted, shf_error *error) {
    sort_entry *orders = allocate(writer->count, sizeof *orders, error);
    if (orders == NULL) {
        return false;
    }
    for (size_t i = 0, offset = 0; i < writer->count; i++) {
        sorted_item item = item_at(writer->items.bytes + offset);
        orders[i].value = item.order;
        offset += size_of(item);
    }
    bool ok = text_sort(orders, writer->count, error);
    char *next = ok ? buffer_extend(sorted, writer->items.length) : NULL;
    for (size_t i = 0; next != NULL && i < writer->count; i++) {
        const char *start = orders[i].value.bytes - sizeof(item_head);
        size_t size = size_of(item_at(start));
        memcpy(next, start, size);
        next += size;
    }
    free(orders);
    return ok && buffer_check(sorted, error);
}

/* It needs the lock. A run that stays in memory takes `sorted`; any other gets a place to go to. */
static bool list_run(sorted_runs *sorter, buffer *sorted, uint64_t *offset, shf_error *error) {
    if (!reserve(&sorter->runs, &sorter->capacity, sorter->count + 1, sizeof(sorted_run), error)) {
        return false;
    }
    if (sorter->resident + sorted->length <= sorter->memory / 2) {
        sorter->resident += sorted->length;
        sorter->runs[sorter->count++] = (sorted_run){.held = *sorted};
        *sorted = (buffer){0};
        return true;
    }
    *offset = sorter->spilled;
    sorter->spilled += sorted->length;
    sorter->runs[sorter->count++] = (sorted_run){.offset = *offset, .end = sorter->spilled};
    return sorter->overflow.open || scratch_file_open(&sorter->overflow, error);
}

bool run_writer_flush(run_writer *writer, shf_error *error) {
    if (writer->count == 0) {
        return true;
    }
    sorted_runs *sorter = writer->target;
    buffer sorted = {0};
    uint64_t offset = 0;
    bool ok = sort_items(writer, &sorted, error);
    writer->items.length = 0;
    writer->count = 0;
    pthread_mutex_lock(&sorter->lock);
    ok = ok && list_run(sorter, &sorted, &offset, error);
    pthread_mutex_unlock(&sorter->lock);
    ok = ok && (sorted.length == 0 ||
                scratch_file_write(&sorter->overflow, offset, buffer_text(&sorted), error));
    buffer_clear(&sorted);
    return ok;
}

/* Makes sure that the next `size` bytes of the run are held. */
static bool hold(const sorted_runs *sorter, sorted_run *run, size_t size, shf_error *error) {
    size_t left = run->held.length - run->taken;
    if (left >= size) {
        return true;
    }
    uint64_t share = smaller(sorter->memory / 4 / sorter->count, LARGEST_RUN / 32);
    run->offset -= left;
    size_t length = smaller(larger(size, larger(share, SMALLEST_READ)), run->end - run->offset);
    run->held.length = 0;
    run->taken = 0;
    char *room = buffer_extend(&run->held, length);
    run->offset += length;
    return buffer_check(&run->held, error) &&
           scratch_file_read(&sorter->overflow, run->offset - length, room, length, error);
}

static bool advance(const sorted_runs *sorter, sorted_run *run, shf_error *error) {
    if (run->taken == run->held.length && run->offset == run->end) {
        run->current = (sorted_item){0};
        return true;
    }
    if (!hold(sorter, run, sizeof(item_head), error) ||
        !hold(sorter, run, size_of(item_at(run->held.bytes + run->taken)), error)) {
        return false;
    }
    run->current = item_at(run->held.bytes + run->taken);
    run->digits = (uint128)text_digits(run->current.order, 0) << 64 |
                  text_digits(run->current.order, sizeof(uint64_t));
    run->taken += size_of(run->current);
    /* The processor does not foresee so many streams. */
    __builtin_prefetch(run->held.bytes + smaller(run->taken + PREFETCHED_AHEAD, run->held.length));
    return true;
}

static bool comes_first(const sorted_run *a, const sorted_run *b) {
    if (a->digits != b->digits) {
        return a->digits < b->digits;
    }
    return text_compare(a->current.order, b->current.order) < 0;
}

static void sift_down(sorted_runs *sorter, size_t at) {
    sorted_run **heap = sorter->heap;
    sorted_run *moved = heap[at];
    for (size_t child = 2 * at + 1; child < sorter->heap_count; child = 2 * at + 1) {
        child += child + 1 < sorter->heap_count && comes_first(heap[child + 1], heap[child]);
        if (!comes_first(heap[child], moved)) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = moved;
}

static bool start_merge(sorted_runs *sorter, shf_error *error) {
    sorter->heap = allocate(sorter->count, sizeof(sorted_run *), error);
    bool ok = sorter->heap != NULL;
    for (size_t i = 0; ok && i < sorter->count; i++) {
        sorter->heap[sorter->heap_count++] = &sorter->runs[i];
        ok = advance(sorter, &sorter->runs[i], error);
    }
    for (size_t i = sorter->count / 2; ok && i-- > 0;) {
        sift_down(sorter, i);
    }
    return ok;
}

bool sorted_runs_next(sorted_runs *sorter, sorted_item *item, shf_error *error) {
    if (sorter->heap == NULL) {
        if (!start_merge(sorter, error)) {
            return false;
        }
    } else if (sorter->heap_count > 0) {
        if (!cancel_check(error) || !advance(sorter, sorter->heap[0], error)) {
            return false;
        }
        if (sorter->heap[0]->current.order.bytes == NULL) {
            sorter->heap[0] = sorter->heap[--sorter->heap_count];
        }
        sift_down(sorter, 0);
    }
    *item = sorter->heap_count > 0 ? sorter->heap[0]->current : (sorted_item){0};
    return true;
}

void run_writer_clear(run_writer *writer) {
    buffer_clear(&writer->items);
    writer->count = 0;
}

void sorted_runs_clear(sorted_runs *sorter) {
    for (size_t i = 0; i < sorter->count; i++) {
        buffer_clear(&sorter->runs[i].held);
    }
    free(sorter->runs);
    free(sorter->heap);
    scratch_file_close(&sorter->overflow);
    *sorter = (sorted_runs){0};
}
