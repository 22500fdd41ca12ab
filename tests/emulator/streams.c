/* Copies and launches, which run as late as a real driver could run them. */
#include "hip/kernels/arguments.h"
#include "tests/emulator/calls.h"

#include <stdlib.h>
#include <string.h>

typedef struct command {
    void *to; /* of a copy */
    const void *from;
    size_t size; /* of a copy, or of a kernel's arguments */
    void *kernel;
    unsigned blocks;
    union {
        filter_arguments filter;
        gather_arguments gather;
    };
    struct command *next;
} command;

typedef struct queue {
    command *first;
} queue;

_Static_assert(sizeof(filter_arguments) != sizeof(gather_arguments), "sizes tell kernels apart");

static queue default_stream;

static queue *queue_of(void *stream) {
    return stream != NULL ? stream : &default_stream;
}

static int enqueue(void *stream, command wanted) {
    if (!has_context()) {
        return INVALID_CONTEXT;
    }
    command *copy = fault_strikes() ? NULL : malloc(sizeof *copy);
    if (copy == NULL) {
        return OUT_OF_MEMORY;
    }
    *copy = wanted;
    emulator_lock();
    command **link = &queue_of(stream)->first;
    while (*link != NULL) {
        link = &(*link)->next;
    }
    *link = copy;
    emulator_unlock();
    count_object(1);
    return SUCCESS;
}

static int enqueue_copy(void *stream, uint64_t on_device, command wanted) {
    emulator_lock();
    bool valid = is_device_range(on_device, wanted.size);
    emulator_unlock();
    return valid ? enqueue(stream, wanted) : INVALID_VALUE;
}

int hipMemcpyHtoDAsync(uint64_t to, const void *from, size_t bytes, void *stream) {
    return enqueue_copy(stream, to, (command){.to = pointer_to(to), .from = from, .size = bytes});
}

int hipMemcpyDtoHAsync(void *to, uint64_t from, size_t bytes, void *stream) {
    return enqueue_copy(stream, from, (command){.to = to, .from = pointer_to(from), .size = bytes});
}

static int enqueue_launch(void *function, unsigned blocks, void *stream, void **extra,
                          uintptr_t end) {
    if ((uintptr_t)extra[0] != DRIVER_LAUNCH_BUFFER ||
        (uintptr_t)extra[2] != DRIVER_LAUNCH_BUFFER_SIZE || (uintptr_t)extra[4] != end) {
        return INVALID_VALUE;
    }
    command launch = {.kernel = function, .blocks = blocks, .size = *(size_t *)extra[3]};
    if (blocks == 0 ||
        (launch.size != sizeof launch.filter && launch.size != sizeof launch.gather)) {
        return INVALID_VALUE;
    }
    memcpy(&launch.filter, extra[1], launch.size);
    return fault_is("launch") ? LAUNCH_FAILED : enqueue(stream, launch);
}

static bool is_plain_launch(unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                            unsigned block_z, unsigned shared_bytes, void **parameters) {
    return grid_y == 1 && grid_z == 1 && block_x == KERNEL_BLOCK && block_y == 1 && block_z == 1 &&
           shared_bytes == 0 && parameters == NULL;
}

int hipModuleLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z,
                          unsigned shared_bytes, void *stream, void **parameters, void **extra) {
    if (!is_plain_launch(grid_y, grid_z, block_x, block_y, block_z, shared_bytes, parameters)) {
        return INVALID_VALUE;
    }
    return enqueue_launch(function, grid_x, stream, extra,
                          speaks_cuda() ? CUDA_LAUNCH_END : ROCM_LAUNCH_END);
}

static void call_kernel(void *argument) {
    const command *launch = argument;
    if (launch->size == sizeof launch->filter) {
        ((void (*)(filter_arguments))launch->kernel)(launch->filter);
    } else {
        ((void (*)(gather_arguments))launch->kernel)(launch->gather);
    }
}

static void spoil_answer(const filter_arguments *launch) {
    const filter_job *job = pointer_to(launch->jobs);
    kernel_tally *tally = pointer_to(job->tally);
    kernel_lengths *lengths = pointer_to(launch->lengths);
    if (fault_is("wrong-answer")) {
        tally->suspects = lengths->suspects = 0;
    } else if (fault_is("wrong-nans")) {
        tally->nan_places++;
    } else if (fault_is("wrong-gap")) {
        lengths->gaps = 0;
    } else if (fault_is("stray-suspect")) {
        tally->suspects = lengths->suspects = 1;
        *(u64 *)pointer_to(launch->suspects) = job->box.first + job->box.count;
    }
}

static int execute(command *next) {
    if (next->kernel == NULL) {
        memcpy(next->to, next->from, next->size);
        return SUCCESS;
    }
    if (!run_grid(next->blocks, KERNEL_BLOCK, call_kernel, next)) {
        return LAUNCH_FAILED;
    }
    if (next->size == sizeof next->filter) {
        spoil_answer(&next->filter);
    }
    return SUCCESS;
}

int hipStreamSynchronize(void *stream) {
    queue *pending = queue_of(stream);
    int code = fault_strikes() ? LAUNCH_FAILED : SUCCESS;
    emulator_lock();
    expose_device_memory(true);
    while (pending->first != NULL) {
        command *next = pending->first;
        pending->first = next->next;
        code = code == SUCCESS ? execute(next) : code;
        free(next);
        count_object(-1);
    }
    expose_device_memory(false);
    emulator_unlock();
    return code;
}

int hipStreamCreateWithFlags(void **stream, unsigned flags) {
    if (!has_context() || flags > DRIVER_STREAM_NON_BLOCKING) {
        return INVALID_VALUE;
    }
    *stream = fault_strikes() ? NULL : calloc(1, sizeof(queue));
    count_object(*stream != NULL);
    return *stream != NULL ? SUCCESS : OUT_OF_MEMORY;
}

int hipStreamDestroy(void *stream) {
    free(stream);
    count_object(-1);
    return SUCCESS;
}

ALSO_CALLED(cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync);
ALSO_CALLED(cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync);
ALSO_CALLED(cuLaunchKernel, hipModuleLaunchKernel);
ALSO_CALLED(cuStreamSynchronize, hipStreamSynchronize);
ALSO_CALLED(cuStreamCreate, hipStreamCreateWithFlags);
ALSO_CALLED(cuStreamDestroy_v2, hipStreamDestroy);
