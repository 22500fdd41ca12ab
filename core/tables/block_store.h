/*
 * Bytes sorted into partitions. Each partition is a list of blocks, which stay in memory up to a
 * budget and go to a temporary file after that. A piece that is appended is never split.
 */
#ifndef CORE_TABLES_BLOCK_STORE_H
#define CORE_TABLES_BLOCK_STORE_H

#include "core/base/buffer.h"
#include "core/formats/scratch_file.h"

#include <pthread.h>

/* This many bytes after any block may be read. */
#define STORE_PADDING 64

typedef struct store_block {
    const char *bytes; /* NULL if it is in the file */
    uint64_t offset;
    size_t length;
} store_block;

typedef struct store_partition {
    store_block *blocks; /* those of one writer keep their order */
    size_t count;
    size_t capacity;
} store_partition;

typedef struct block_store {
    store_partition *partitions;
    size_t partition_count;
    size_t block_size;
    uint64_t budget;

    pthread_mutex_t lock; /* guards the partitions' lists and all below */
    struct store_slab *slabs;
    char *free;
    size_t room;
    uint64_t resident;
    scratch_file overflow;
    uint64_t spilled;
} block_store;

typedef struct open_block {
    char *start;
    char *next;
    char *end;
} open_block;

/* One thread's way into a store. It holds a block of memory for each partition that it uses. */
typedef struct store_writer {
    block_store *target;
    open_block *blocks;
} store_writer;

/* Both clear functions accept a zeroed value, and are needed even after a failed start. */
bool block_store_init(block_store *rows, size_t partition_count, size_t block_size, uint64_t budget,
                      shf_error *error);
void block_store_clear(block_store *rows);
bool store_writer_init(store_writer *writer, block_store *target, shf_error *error);
void store_writer_clear(store_writer *writer);

/* Appends one piece, which comes in two parts. */
bool store_append(store_writer *writer, size_t partition, text head, text body, shf_error *error);

/* The quick way: room for a piece, if the partition's open block has it. Else NULL. */
static inline char *store_take_room(store_writer *writer, size_t partition, size_t size) {
    open_block *block = &writer->blocks[partition];
    char *room = block->next;
    if (size >= (uintptr_t)block->end - (uintptr_t)room) {
        return NULL;
    }
    block->next = room + size;
    /* So many streams are too many for the processor to follow by itself. */
    __builtin_prefetch(room + size + STORE_PADDING, 1);
    __builtin_prefetch(room + 2 * size + STORE_PADDING, 1);
    return room;
}

/* Hands a partition's open block over to the store, or every one. */
bool store_flush_partition(store_writer *writer, size_t partition, shf_error *error);
bool store_flush(store_writer *writer, shf_error *error);

/* Once writing has ended: a block's bytes. If it is in the file, they are read into `room`. */
bool block_store_read(const block_store *rows, const store_block *block, char *room, text *bytes,
                      shf_error *error);

#endif
