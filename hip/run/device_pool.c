#include "hip/run/device_pool.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    LEAST_CHANNEL_BYTES = 1 << 12,
    MOST_CHUNK_BYTES = 4 << 20, /* small enough that staging one overlaps sending another */
    MOST_IDLE_STREAMS = 16,
    MEMORY_SHARE = 16,             /* the caller's own data needs the rest */
    BLOCKS_FOR_MULTIPROCESSOR = 40 /* whole rounds, whether 4, 5 or 8 fit at a time */
};

device_pool *device_pool_create(void) {
    device_pool *devices = calloc(1, sizeof *devices);
    if (devices != NULL) {
        pthread_mutex_init(&devices->lock, NULL);
    }
    return devices;
}

static void release_channel(const driver *api, channel *memory) {
    if (memory->address != 0) {
        api->release(memory->address);
    }
    if (memory->pinned != NULL) {
        api->release_pinned(memory->pinned);
    }
    *memory = (channel){0};
}

static void close_gpu(const driver *api, gpu *device) {
    shf_error ignored;
    bool entered =
        device->stream != NULL && driver_enter(api, &device->facts, &device->context, &ignored);
    while (device->modules != NULL) {
        loaded_module *module = device->modules;
        device->modules = module->next;
        if (entered) {
            api->unload_module(module->handle);
        }
        free(module);
    }
    if (entered) {
        for (size_t use = 0; use < CHANNEL_COUNT; use++) {
            release_channel(api, &device->channels[use]);
        }
        api->destroy_stream(device->stream);
        driver_leave(api, &device->context);
    }
    driver_release(api, &device->facts, &device->context);
}

void device_pool_destroy(device_pool *devices) {
    if (devices == NULL) {
        return;
    }
    for (int i = 0; i < devices->api.device_count; i++) {
        close_gpu(&devices->api, &devices->gpus[i]);
    }
    driver_close(&devices->api);
    pthread_mutex_destroy(&devices->lock);
    free(devices->gpus);
    free(devices);
}

static bool find_tools(device_pool *devices, shf_error *error) {
    if (devices->gpus != NULL) {
        return true;
    }
    store_locate(&devices->store);
    if (driver_open_any(&devices->api, error) &&
        compiler_find(&devices->tool, devices->api.vendor, error)) {
        devices->gpus = allocate((size_t)devices->api.device_count, sizeof(gpu), error);
    }
    if (devices->gpus == NULL) {
        driver_close(&devices->api);
    }
    return devices->gpus != NULL;
}

bool device_pool_prepare(device_pool *devices, shf_error *error) {
    pthread_mutex_lock(&devices->lock);
    bool ok = find_tools(devices, error);
    pthread_mutex_unlock(&devices->lock);
    return ok;
}

static bool find_ordinal(const driver *api, box *shape, shf_error *error) {
    const batch *work = shape->work;
    bool known = false;
    if (shape->located_by == api->library && shape->ordinal < api->device_count) {
        return true;
    }
    for (size_t k = 0; k < work->operand_count; k++) {
        int owner = -1;
        if (!work->operands[k].on_device) {
            continue;
        }
        int code = api->get_pointer_attribute(&owner, DRIVER_POINTER_DEVICE_ORDINAL,
                                              (uintptr_t)work->operands[k].data);
        if (code != 0 || owner < 0 || owner >= api->device_count) {
            return fail_input(error, NOWHERE,
                              "an array is marked SHF_DEVICE, but %s does not know its address; "
                              "mark host memory SHF_HOST",
                              api->library_name);
        }
        if (known && owner != shape->ordinal) {
            return fail_input(error, NOWHERE,
                              "arrays that overlap lie on devices %d and %d; copy one to the "
                              "other's device or to the host",
                              shape->ordinal, owner);
        }
        shape->ordinal = owner;
        known = true;
    }
    shape->located_by = api->library;
    return true;
}

/*
 * The per-thread handle would name a worker's idle stream, and not the caller's. The null stream
 * waits for those of all threads.
 */
static void *stream_of(const operand *source) {
    return (uintptr_t)source->stream == DRIVER_STREAM_PER_THREAD ? NULL : source->stream;
}

static bool open_stream(turn *now, shf_error *error) {
    gpu *device = now->device;
    int code = device->stream != NULL
                   ? 0
                   : now->api->create_stream(&device->stream, DRIVER_STREAM_NON_BLOCKING);
    now->stream = device->stream;
    return driver_check(now->api, code, "create a stream", error);
}

/* The first device operand's stream orders the work, once the other operands' streams are idle. */
static bool choose_stream(turn *now, const box *boxes, size_t count, shf_error *error) {
    void *idle[MOST_IDLE_STREAMS];
    size_t idle_count = 0;
    for (const box *shape = boxes; shape < boxes + count; shape++) {
        const batch *work = shape->work;
        for (size_t k = 0; k < work->operand_count; k++) {
            void *own = stream_of(&work->operands[k]);
            bool is_ordered = !work->operands[k].on_device || own == now->stream;
            for (size_t i = 0; !is_ordered && i < smaller(idle_count, MOST_IDLE_STREAMS); i++) {
                is_ordered = idle[i] == own;
            }
            if (is_ordered) {
                continue;
            }
            if (now->stream == now->device->stream) {
                now->stream = own;
            } else if (driver_check(now->api, now->api->wait(own), "finish an array's stream",
                                    error)) {
                idle[idle_count++ % MOST_IDLE_STREAMS] = own;
            } else {
                return false;
            }
        }
    }
    return true;
}

static bool find_device(turn *now, box *boxes, size_t *count, shf_error *error) {
    if (!find_ordinal(now->api, boxes, error)) {
        return false;
    }
    size_t taken = 1;
    for (; box_is_resident(boxes) && taken < *count && box_is_resident(&boxes[taken]); taken++) {
        if (!find_ordinal(now->api, &boxes[taken], error)) {
            return false;
        }
        if (boxes[taken].ordinal != boxes->ordinal) {
            break;
        }
    }
    *count = taken;
    return true;
}

static bool enter_device(turn *now, box *boxes, size_t *count, shf_error *error) {
    if (!find_tools(now->devices, error) || !find_device(now, boxes, count, error)) {
        return false;
    }
    const int ordinal = boxes->ordinal;
    gpu *device = &now->devices->gpus[ordinal];
    now->device = device;
    device->described =
        device->described || driver_describe(now->api, ordinal, &device->facts, error);
    if (!device->described || !driver_enter(now->api, &device->facts, &device->context, error)) {
        return false;
    }
    if (!open_stream(now, error) || !choose_stream(now, boxes, *count, error)) {
        driver_leave(now->api, &device->context);
        return false;
    }
    return true;
}

bool turn_begin(turn *now, device_pool *devices, box *boxes, size_t *count, timings *clock,
                shf_error *error) {
    *now = (turn){.devices = devices, .api = &devices->api, .clock = clock};
    pthread_mutex_lock(&devices->lock);
    if (!enter_device(now, boxes, count, error)) {
        pthread_mutex_unlock(&devices->lock);
        return false;
    }
    return true;
}

void turn_end(turn *now, bool all_well) {
    if (!all_well) {
        now->api->wait(now->stream);
    }
    driver_leave(now->api, &now->device->context);
    pthread_mutex_unlock(&now->devices->lock);
}

channel *turn_reserve(turn *now, channel_use use, size_t size, shf_error *error) {
    const driver *api = now->api;
    channel *memory = &now->device->channels[use];
    if (memory->pinned != NULL && size <= memory->size) {
        return memory;
    }
    /* Freeing stalls the whole device, so sizes double. */
    size_t room = LEAST_CHANNEL_BYTES;
    while (room < size) {
        room *= 2;
    }
    release_channel(api, memory);
    uint64_t address = 0;
    void *pinned = NULL;
    if (!driver_check(api, api->allocate(&address, room), "allocate memory", error)) {
        return NULL;
    }
    if (!driver_check(api, api->allocate_pinned(&pinned, room, 0), "pin host memory", error)) {
        api->release(address);
        return NULL;
    }
    *memory = (channel){.address = address, .pinned = pinned, .size = room};
    return memory;
}

bool turn_upload(turn *now, channel_use use, size_t size, shf_error *error) {
    const channel *memory = &now->device->channels[use];
    int code = size == 0 ? 0 : now->api->upload(memory->address, memory->pinned, size, now->stream);
    return driver_check(now->api, code, "receive data", error);
}

bool turn_download(turn *now, channel_use use, size_t size, shf_error *error) {
    const channel *memory = &now->device->channels[use];
    int code =
        size == 0 ? 0 : now->api->download(memory->pinned, memory->address, size, now->stream);
    return driver_check(now->api, code, "return data", error);
}

bool turn_wait(turn *now, shf_error *error) {
    return driver_check(now->api, now->api->wait(now->stream), "finish its work", error);
}

size_t turn_chunk_bytes(const turn *now) {
    size_t bytes = MOST_CHUNK_BYTES;
    while (bytes > LEAST_CHANNEL_BYTES && bytes > now->device->facts.memory / MEMORY_SHARE) {
        bytes /= 2;
    }
    return bytes;
}

uint64_t turn_blocks(const turn *now, uint64_t threads, uint64_t all_threads) {
    int multiprocessors = now->device->facts.multiprocessors;
    uint64_t full =
        (uint64_t)(multiprocessors > 0 ? multiprocessors : 1) * BLOCKS_FOR_MULTIPROCESSOR;
    uint64_t share = (uint64_t)((double)threads / (double)all_threads * (double)full);
    return smaller((threads + KERNEL_BLOCK - 1) / KERNEL_BLOCK, larger(share, 1));
}
