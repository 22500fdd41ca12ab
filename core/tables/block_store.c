#include "core/tables/block_store.h"

#include "core/base/memory.h"
#include "core/tables/huge_pages.h"

#include <stdlib.h>

enum {
    FIRST_SLAB = 16 << 10,
    LARGEST_SLAB = 16 << 20
};

typedef struct store_slab {
    struct store_slab *older;
    char bytes[];
} store_slab;

bool block_store_init(block_store *rows, size_t partition_count, size_t block_size, uint64_t budget,
                      shf_error *error) {
    *rows = (block_store){
        .block_size = block_size, .budget = budget, .lock = PTHREAD_MUTEX_INITIALIZER};
    rows->partitions = allocate(partition_count, sizeof *rows->partitions, error);
    rows->partition_count = rows->partitions == NULL ? 0 : partition_count;
    return rows->partitions != NULL;
}

void block_store_clear(block_store *rows) {
    for (size_t i = 0; i < rows->partition_count; i++) {
        free(rows->partitions[i].blocks);
    }
    free(rows->partitions);
    while (rows->slabs != NULL) {
        store_slab *older = rows->slabs->older;
        free(rows->slabs);
        rows->slabs = older;
    }
    scratch_file_close(&rows->overflow);
    *rows = (block_store){0};
}

bool store_writer_init(store_writer *writer, block_store *target, shf_error *error) {
    writer->target = target;
    writer->blocks = allocate(target->partition_count, sizeof *writer->blocks, error);
    return writer->blocks != NULL;
}

void store_writer_clear(store_writer *writer) {
    free(writer->blocks);
    *writer = (store_writer){0};
}

static bool add_slab(block_store *rows, size_t needed) {
    const size_t overhead = sizeof(store_slab) + STORE_PADDING;
    size_t size = FIRST_SLAB;
    while (size < rows->resident / 2 && size < LARGEST_SLAB) {
        size *= 2;
    }
    size = size - overhead < needed ? needed : size - overhead;
    store_slab *slab = allocate_huge(size + overhead);
    if (slab == NULL) {
        return false;
    }
    slab->older = rows->slabs;
    rows->slabs = slab;
    rows->free = slab->bytes;
    rows->room = size;
    return true;
}

/* This and the next two need the lock. */
static char *take_memory(block_store *rows, size_t size, shf_error *error) {
    if (size > rows->room && !add_slab(rows, size)) {
        (void)fail_memory(error);
        return NULL;
    }
    char *taken = rows->free;
    rows->free += size;
    rows->room -= size;
    rows->resident += size;
    return taken;
}

static bool list_block(block_store *rows, size_t partition, store_block block, shf_error *error) {
    store_partition *list = &rows->partitions[partition];
    if (!reserve(&list->blocks, &list->capacity, list->count + 1, sizeof block, error)) {
        return false;
    }
    list->blocks[list->count++] = block;
    return true;
}

static bool list_in_file(block_store *rows, size_t partition, size_t length, uint64_t *offset,
                         shf_error *error) {
    *offset = rows->spilled;
    rows->spilled += length;
    return (rows->overflow.open || scratch_file_open(&rows->overflow, error)) &&
           list_block(rows, partition, (store_block){NULL, *offset, length}, error);
}

/* A block whose bytes went to the file stays open, to be filled again. */
bool store_flush_partition(store_writer *writer, size_t partition, shf_error *error) {
    block_store *rows = writer->target;
    open_block *block = &writer->blocks[partition];
    text filled = {block->start, (size_t)(block->next - block->start)};
    if (filled.length == 0) {
        return true;
    }
    uint64_t offset = 0;
    pthread_mutex_lock(&rows->lock);
    bool spills = rows->resident >= rows->budget;
    bool ok =
        spills ? list_in_file(rows, partition, filled.length, &offset, error)
               : list_block(rows, partition, (store_block){filled.bytes, 0, filled.length}, error);
    pthread_mutex_unlock(&rows->lock);
    if (spills) {
        block->next = block->start;
        return ok && scratch_file_write(&rows->overflow, offset, filled, error);
    }
    *block = (open_block){0};
    return ok;
}

bool store_flush(store_writer *writer, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < writer->target->partition_count; i++) {
        ok = store_flush_partition(writer, i, error);
    }
    return ok;
}

/* A piece that no block can hold becomes a block of its own. */
static bool append_alone(block_store *rows, size_t partition, text head, text body,
                         shf_error *error) {
    size_t length = head.length + body.length;
    uint64_t offset = 0;
    char *copy = NULL;
    bool ok = false;
    pthread_mutex_lock(&rows->lock);
    if (rows->resident + length > rows->budget) {
        ok = list_in_file(rows, partition, length, &offset, error);
    } else {
        copy = take_memory(rows, length, error);
        ok = copy != NULL && list_block(rows, partition, (store_block){copy, 0, length}, error);
    }
    pthread_mutex_unlock(&rows->lock);
    if (copy != NULL) {
        memcpy(copy, head.bytes, head.length);
        memcpy(copy + head.length, body.bytes, body.length);
        return ok;
    }
    return ok && scratch_file_write(&rows->overflow, offset, head, error) &&
           scratch_file_write(&rows->overflow, offset + head.length, body, error);
}

static bool open_next_block(store_writer *writer, size_t partition, shf_error *error) {
    block_store *rows = writer->target;
    open_block *block = &writer->blocks[partition];
    if (!store_flush_partition(writer, partition, error)) {
        return false;
    }
    if (block->start != NULL) {
        return true;
    }
    pthread_mutex_lock(&rows->lock);
    char *start = take_memory(rows, rows->block_size, error);
    pthread_mutex_unlock(&rows->lock);
    if (start != NULL) {
        *block = (open_block){start, start, start + rows->block_size};
    }
    return start != NULL;
}

bool store_append(store_writer *writer, size_t partition, text head, text body, shf_error *error) {
    size_t size = head.length + body.length;
    if (size >= writer->target->block_size) {
        return store_flush_partition(writer, partition, error) &&
               append_alone(writer->target, partition, head, body, error);
    }
    char *room = NULL;
    while ((room = store_take_room(writer, partition, size)) == NULL) {
        if (!open_next_block(writer, partition, error)) {
            return false;
        }
    }
    memcpy(room, head.bytes, head.length);
    memcpy(room + head.length, body.bytes, body.length);
    return true;
}

bool block_store_read(const block_store *rows, const store_block *block, char *room, text *bytes,
                      shf_error *error) {
    *bytes = (text){block->bytes != NULL ? block->bytes : room, block->length};
    return block->bytes != NULL ||
           scratch_file_read(&rows->overflow, block->offset, room, block->length, error);
}
