/*
 * The devices of a pool, and one thread's turn on one of them. A turn holds the pool's lock, so
 * every turn can use the same stream, buffers and loaded kernels.
 */
#ifndef HIP_RUN_DEVICE_POOL_H
#define HIP_RUN_DEVICE_POOL_H

#include "core/problem/run.h"
#include "hip/driver.h"
#include "hip/run/box.h"
#include "hip/store/store.h"

#include <pthread.h>

/* Device memory beside as much pinned host memory. It grows when a turn needs more. */
typedef struct channel {
    uint64_t address;
    unsigned char *pinned;
    size_t size;
} channel;

typedef enum channel_use {
    CHANNEL_CONTROL, /* tallies, jobs and the descriptions of their boxes */
    CHANNEL_GATHER,  /* likewise, so that its jobs can share those descriptions */
    CHANNEL_PLACES,
    CHANNEL_GAPS,
    CHANNEL_DATA, /* host data goes through these two in turn */
    CHANNEL_MORE_DATA,
    CHANNEL_COUNT
} channel_use;

/* Once it is loaded, it lives as long as the pool and never changes. */
typedef struct kernel {
    void *function;
    const struct loaded_module *module;
    char name[KERNEL_NAME_SIZE];
} kernel;

typedef struct loaded_module {
    void *handle;
    digest source_fingerprint;
    digest object_digest;
    bool from_store;
    kernel generated; /* the one that it holds, if it is a program's */
    struct loaded_module *next;
    _Alignas(max_align_t) char image[];
} loaded_module;

typedef struct gpu {
    bool described;
    device_facts facts;
    device_context context;
    void *stream; /* for batches in host memory */
    channel channels[CHANNEL_COUNT];
    loaded_module *modules;
    kernel standard[STANDARD_KERNEL_LIMIT];
} gpu;

/* Drivers, loaded kernels and device memory, kept for the life of a context. Thread-safe. */
typedef struct device_pool {
    pthread_mutex_t lock;
    gpu *gpus; /* by ordinal; NULL until the driver, the compiler and the store are found */
    driver api;
    compiler tool;
    kernel_store store;
    _Atomic uint64_t sessions;
} device_pool;

/* Loads nothing until a run needs it. NULL if memory runs out. */
device_pool *device_pool_create(void);
void device_pool_destroy(device_pool *devices);

/* Finds the driver and the compiler, unless that is done. */
bool device_pool_prepare(device_pool *devices, shf_error *error);

typedef struct turn {
    device_pool *devices;
    const driver *api;
    gpu *device;
    void *stream;
    timings *clock;
} turn;

/*
 * Boxes with operands in device memory run on their device and their stream; any other on the
 * first device. `*count` is lowered to the first boxes that can share a launch: those wholly on
 * one device, or else just one. Call turn_end only after turn_begin succeeded.
 */
bool turn_begin(turn *now, device_pool *devices, box *boxes, size_t *count, timings *clock,
                shf_error *error);
/* Unless all went well, it first waits for whatever is still queued. */
void turn_end(turn *now, bool all_well);

/* NULL on failure. What the channel held is lost if it grows. */
channel *turn_reserve(turn *now, channel_use use, size_t size, shf_error *error);
/* These two queue a copy of a channel's first bytes; turn_wait completes it. */
bool turn_upload(turn *now, channel_use use, size_t size, shf_error *error);
bool turn_download(turn *now, channel_use use, size_t size, shf_error *error);
bool turn_wait(turn *now, shf_error *error);
/* How many bytes of data one channel should carry at a time. */
size_t turn_chunk_bytes(const turn *now);
/* How many blocks a job of `threads` gets, in a launch that has `all_threads` to run. */
uint64_t turn_blocks(const turn *now, uint64_t threads, uint64_t all_threads);

#endif
