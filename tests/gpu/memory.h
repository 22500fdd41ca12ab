/* Device memory as a caller of the library would hold it, for tests and benchmarks. */
#ifndef TESTS_GPU_MEMORY_H
#define TESTS_GPU_MEMORY_H

#include "hip/driver.h"

#define MOST_ALLOCATIONS 64

/* Its functions end the program if the driver fails. */
typedef struct device_heap {
    driver api;
    device_facts facts;
    device_context context;
    void *stream;
    uint64_t addresses[MOST_ALLOCATIONS];
    size_t count;
} device_heap;

void heap_open(device_heap *heap, int ordinal);
/* A copy of the bytes, which the host cannot read. It lasts until heap_empty. */
unsigned char *heap_copy(device_heap *heap, const void *bytes, size_t size);
/* Queues a write on the heap's stream, and does not wait for it. */
void heap_queue_write(device_heap *heap, unsigned char *to, const void *bytes, size_t size);
void heap_empty(device_heap *heap);
void heap_close(device_heap *heap);

#endif
