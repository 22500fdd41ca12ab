#include "tests/gpu/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool ok, const shf_error *error) {
    if (!ok) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void enter(device_heap *heap) {
    shf_error error;
    require(driver_enter(&heap->api, &heap->facts, &heap->context, &error), &error);
}

/* The device is current only for the call, so that the library has to choose it for itself. */
static void leave(device_heap *heap, int code, const char *action) {
    shf_error error;
    require(driver_check(&heap->api, code, action, &error), &error);
    driver_leave(&heap->api, &heap->context);
}

static void finish(device_heap *heap) {
    enter(heap);
    leave(heap, heap->api.wait(heap->stream), "finish a copy");
}

void heap_open(device_heap *heap, int ordinal) {
    shf_error error;
    *heap = (device_heap){0};
    require(driver_open_any(&heap->api, &error) &&
                driver_describe(&heap->api, ordinal, &heap->facts, &error),
            &error);
    enter(heap);
    leave(heap, heap->api.create_stream(&heap->stream, DRIVER_STREAM_NON_BLOCKING),
          "make a stream");
}

void heap_queue_write(device_heap *heap, unsigned char *to, const void *bytes, size_t size) {
    enter(heap);
    leave(heap, heap->api.upload((uintptr_t)to, bytes, size, heap->stream), "receive data");
}

unsigned char *heap_copy(device_heap *heap, const void *bytes, size_t size) {
    uint64_t *address = &heap->addresses[heap->count++];
    enter(heap);
    leave(heap, heap->api.allocate(address, size), "allocate memory");
    unsigned char *copy = (unsigned char *)(uintptr_t)*address; // NOLINT(performance-no-int-to-ptr)
    heap_queue_write(heap, copy, bytes, size);
    finish(heap);
    return copy;
}

void heap_empty(device_heap *heap) {
    finish(heap);
    while (heap->count > 0) {
        enter(heap);
        leave(heap, heap->api.release(heap->addresses[--heap->count]), "free memory");
    }
}

void heap_close(device_heap *heap) {
    heap_empty(heap);
    enter(heap);
    leave(heap, heap->api.destroy_stream(heap->stream), "destroy a stream");
    driver_release(&heap->api, &heap->facts, &heap->context);
    driver_close(&heap->api);
}
