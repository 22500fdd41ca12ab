/* Loads a partition's records, and groups them by hash. */
#include "core/tables/join/join.h"

#include "core/base/memory.h"
#include "core/base/order.h"

enum {
    ROWS_AHEAD = 12,
    BYTES_AHEAD = 2048,
    MOST_ROWS = 1 << 30,
    LARGEST_PORTION = 16 << 20
};

static bool hold_records(joiner *self, text records, shf_error *error) {
    size_t most = self->row_count + records.length / sizeof(record_head);
    if (most > MOST_ROWS) {
        return fail_run(error, "more than 2^30 rows fall into one partition; check the key");
    }
    if (!reserve(&self->rows, &self->row_capacity, most, sizeof *self->rows, error)) {
        return false;
    }
    held_row *next = self->rows + self->row_count;
    while (records.length > 0) {
        record_head head;
        /* Each record's place follows from the one before, so a cache miss would hold up all. */
        __builtin_prefetch(records.bytes + smaller(BYTES_AHEAD, records.length));
        __builtin_prefetch(records.bytes + smaller(BYTES_AHEAD + CSV_BLOCK, records.length));
        text body = record_next(&records, &head);
        *next++ = (held_row){body, head.origin, head.hash, 0};
    }
    self->row_count = (size_t)(next - self->rows);
    return true;
}

static bool load_blocks(joiner *self, const store_block *blocks, size_t count, shf_error *error) {
    size_t spilled = 0;
    for (size_t i = 0; i < count; i++) {
        spilled += blocks[i].bytes == NULL ? blocks[i].length : 0;
    }
    self->loaded.length = 0;
    char *room = buffer_extend(&self->loaded, spilled + STORE_PADDING);
    bool ok = buffer_check(&self->loaded, error);
    for (size_t i = 0; ok && i < count; i++) {
        text records;
        ok = block_store_read(&self->job->records, &blocks[i], room, &records, error) &&
             hold_records(self, records, error);
        room += blocks[i].bytes == NULL ? blocks[i].length : 0;
    }
    return ok;
}

/*
 * A counting sort by hash. `numbers` is left with the rows in their new order, and holds on the
 * way: each row's group, named by its first row; each group's size and then place; a hash table.
 */
static bool group_rows(joiner *self, shf_error *error) {
    size_t count = self->row_count;
    size_t slot_count = 2;
    while (slot_count < 2 * count) {
        slot_count *= 2;
    }
    if (!reserve(&self->numbers, &self->number_capacity, 3 * count + slot_count, sizeof(uint32_t),
                 error)) {
        return false;
    }
    const held_row *rows = self->rows;
    uint32_t *sorted = self->numbers;
    uint32_t *group_of = sorted + count;
    uint32_t *places = group_of + count;
    uint32_t *slots = places + count;
    memset(places, 0, count * sizeof *places);
    memset(slots, 0xff, slot_count * sizeof *slots);
    for (uint32_t row = 0; row < count; row++) {
        size_t i = rows[row].hash & (slot_count - 1);
        /* An empty slot is above every row and yields to this one, so only a collision branches. */
        while (rows[smaller(slots[i], row)].hash != rows[row].hash) {
            i = (i + 1) & (slot_count - 1);
        }
        group_of[row] = slots[i] = (uint32_t)smaller(slots[i], row);
        places[group_of[row]]++;
    }
    uint32_t next = 0;
    for (size_t group = 0; group < count; group++) {
        uint32_t size = places[group];
        places[group] = next;
        next += size;
    }
    for (uint32_t row = 0; row < count; row++) {
        sorted[places[group_of[row]]++] = row;
    }
    return true;
}

static uint64_t first_portion(const joiner *self) {
    return smaller(self->job->worker_memory / 8, LARGEST_PORTION);
}

/* Rows that are left out may have to be read again with the whole partition, so few groups qualify.
 */
static bool is_heavy(const joiner *self, size_t size) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < size; i++) {
        bytes += sizeof(held_row) + self->group[i].row.body.length;
    }
    return size > MOST_ROWS_SHOWN && bytes > first_portion(self) / 8;
}

/* Appends the rows of a group that a finding could show. Each counts those left out after it. */
static bool thin_group(joiner *self, size_t size, buffer *kept, shf_error *error) {
    const keyed_row *rows = self->group;
    const bool thins = is_heavy(self, size);
    if (thins && !joiner_sort_group(self, size, error)) {
        return false;
    }
    size_t repeats = 0;
    for (size_t i = 0; i < size && !kept->failed; i++) {
        const table_source *source = source_at(self->job, rows[i].row.origin);
        bool repeated = thins && i > 0 && !source->rolls_up &&
                        source->view == source_at(self->job, rows[i - 1].row.origin)->view &&
                        text_equal(rows[i].key, rows[i - 1].key);
        repeats = repeated ? repeats + 1 : 0;
        if (repeats < MOST_ROWS_SHOWN) {
            buffer_add_bytes(kept, &rows[i].row, sizeof rows[i].row);
        } else {
            held_row *last = (held_row *)(void *)(kept->bytes + kept->length) - 1;
            last->left_out += 1 + rows[i].row.left_out;
        }
    }
    bool ok = arena_check(&self->room.pool, error) && buffer_check(kept, error);
    arena_reset(&self->room.pool);
    return ok;
}

/* Makes the rows independent of the blocks that they were loaded from. */
static bool copy_bodies(joiner *self, shf_error *error) {
    size_t length = STORE_PADDING;
    for (size_t i = 0; i < self->row_count; i++) {
        length += self->rows[i].body.length;
    }
    buffer copies = {0};
    char *next = buffer_extend(&copies, length);
    for (size_t i = 0; next != NULL && i < self->row_count; i++) {
        text *body = &self->rows[i].body;
        body->bytes = memcpy(next, body->bytes, body->length);
        next += body->length;
    }
    buffer_clear(&self->thinned);
    self->thinned = copies;
    return buffer_check(&copies, error);
}

/* So that a key on a billion rows takes no more memory than a key on five. */
static bool thin_rows(joiner *self, shf_error *error) {
    buffer kept = {0};
    bool ok = true;
    for (size_t next = 0, size = 0; ok && next < self->row_count; next += size) {
        ok = partition_next_group(self, next, &size, error) && thin_group(self, size, &kept, error);
    }
    if (ok && kept.length > 0) {
        memcpy(self->rows, kept.bytes, kept.length);
        self->row_count = kept.length / sizeof *self->rows;
    }
    buffer_clear(&kept);
    return ok && copy_bodies(self, error);
}

bool partition_load(joiner *self, const store_partition *list, shf_error *error) {
    uint64_t portion = first_portion(self);
    self->stored = list;
    self->row_count = 0;
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        for (size_t length = 0; end < list->count && length < portion; end++) {
            length += list->blocks[end].length;
        }
        if (!load_blocks(self, list->blocks + first, end - first, error) ||
            !group_rows(self, error) || (end < list->count && !thin_rows(self, error))) {
            return false;
        }
        /* Where little repeats, the portions grow, which keeps the work linear. */
        portion =
            end < list->count && self->thinned.length > portion ? self->thinned.length : portion;
    }
    return true;
}

/*
 * Rows lie on pages all over the files. Fetched in a burst, their page walks overlap. GCC drops a
 * call to a function that only prefetches, so it must be inlined.
 */
__attribute__((always_inline)) static inline void fetch_ahead(const joiner *self, size_t first) {
    size_t end = first + ROWS_AHEAD < self->row_count ? first + ROWS_AHEAD : self->row_count;
    for (size_t i = first; i < end; i++) {
        __builtin_prefetch(self->rows[self->numbers[i]].body.bytes);
    }
    for (size_t i = first; i < end; i++) {
        text body = self->rows[self->numbers[i]].body;
        __builtin_prefetch(body.bytes + CSV_BLOCK - 1);
        __builtin_prefetch(body.bytes + body.length);
    }
}

bool partition_next_group(joiner *self, size_t first, size_t *size, shf_error *error) {
    const uint32_t *sorted = self->numbers;
    const held_row *rows = self->rows;
    const size_t count = self->row_count;
    const bool scattered = self->sliced.count == 0;
    size_t i = first;
    do {
        if (scattered && i % ROWS_AHEAD == 0) {
            fetch_ahead(self, i + 2 * (size_t)ROWS_AHEAD);
        }
        if (i - first == self->group_capacity &&
            !reserve(&self->group, &self->group_capacity, i - first + 1, sizeof *self->group,
                     error)) {
            return false;
        }
        self->group[i - first].row = rows[sorted[i]];
    } while (++i < count && rows[sorted[i]].hash == rows[sorted[first]].hash);
    *size = i - first;
    return true;
}
