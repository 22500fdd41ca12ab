/*
 * A driver that answers at once and counts its calls, to measure the host's share of a check. Its
 * device memory is the host's. It runs no kernel: it filters dense 32-bit rows for equal bits
 * itself, and remembers the answer until the data is written again.
 */
#include "tests/emulator/instant.h"

#include "hip/kernels/arguments.h"
#include "tests/emulator/calls.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_ROWS = 1 << 12,
    MOST_REMEMBERED = 64, /* suspects of one row; with more, it is filtered each time */
    LEAST_DATA_BYTES = 1 << 20
};

typedef struct known_row {
    u64 data;
    u64 places;
    u64 count;
    u64 suspects[MOST_REMEMBERED];
} known_row;

static known_row known[MOST_ROWS];
static size_t known_count;
static instant_counts counts;
static char filter_kernel;
static char gather_kernel;

EXPORTED take_counts_function instant_take_counts;
instant_counts instant_take_counts(void) {
    const instant_counts taken = counts;
    counts = (instant_counts){0};
    return taken;
}

void *pointer_to(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static const uint32_t *row_of(const kernel_box *box, u64 operand) {
    return pointer_to(((const kernel_operand *)pointer_to(box->operands))[operand].data);
}

static u64 find_suspects(const filter_job *job, u64 *out) {
    u64 count = 0;
    for (u64 place = job->box.first; place < job->box.first + job->box.count; place++) {
        bool differs = false;
        for (u64 k = 1; k < job->box.operand_count; k++) {
            differs |= row_of(&job->box, k)[place] != row_of(&job->box, 0)[place];
        }
        if (differs && count == job->most_suspects) {
            return count + 1;
        }
        if (differs) {
            out[count++] = place;
        }
    }
    return count;
}

static u64 recall_suspects(const filter_job *job, u64 *out) {
    const u64 data = (uintptr_t)(row_of(&job->box, 0) + job->box.first);
    for (const known_row *row = known; row < known + known_count; row++) {
        if (row->data == data && row->places == job->box.count) {
            memcpy(out, row->suspects, row->count * sizeof *out);
            return row->count;
        }
    }
    const u64 count = find_suspects(job, out);
    if (count <= MOST_REMEMBERED && known_count < MOST_ROWS) {
        known[known_count] = (known_row){.data = data, .places = job->box.count, .count = count};
        memcpy(known[known_count++].suspects, out, count * sizeof *out);
    }
    return count;
}

static void filter(const filter_arguments *launch) {
    const filter_job *jobs = pointer_to(launch->jobs);
    kernel_lengths *lengths = pointer_to(launch->lengths);
    for (const filter_job *job = jobs; job < jobs + launch->job_count; job++) {
        u64 *out = (u64 *)pointer_to(launch->suspects) + lengths->suspects;
        const u64 count = recall_suspects(job, out);
        ((kernel_tally *)pointer_to(job->tally))->suspects = count;
        for (u64 i = 0; count <= job->most_suspects && i < count; i++) {
            out[i] += job->base;
            lengths->suspects++;
        }
    }
}

static void gather(const gather_arguments *launch) {
    const gather_job *jobs = pointer_to(launch->jobs);
    for (const gather_job *job = jobs; job < jobs + launch->job_count; job++) {
        const u64 *places = pointer_to(job->places);
        for (u64 k = 0; k < job->box.operand_count; k++) {
            uint32_t *out = pointer_to(job->out + k * job->column_bytes);
            for (u64 i = 0; i < job->box.count; i++) {
                out[i] = row_of(&job->box, k)[places != NULL ? places[i] : job->box.first + i];
            }
        }
    }
}

static uint64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

int hipModuleLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z,
                          unsigned shared_bytes, void *stream, void **parameters, void **extra) {
    (void)grid_x, (void)grid_y, (void)grid_z, (void)block_x, (void)block_y, (void)block_z;
    (void)shared_bytes, (void)stream, (void)parameters;
    const uint64_t started = now();
    if (function == &gather_kernel) {
        gather(extra[1]);
    } else {
        filter(extra[1]);
    }
    counts.launches++;
    counts.kernel_nanoseconds += now() - started;
    return SUCCESS;
}

int hipMemcpyHtoDAsync(uint64_t to, const void *from, size_t bytes, void *stream) {
    known_count = bytes < LEAST_DATA_BYTES ? known_count : 0;
    return hipMemcpyDtoHAsync(pointer_to(to), (uintptr_t)from, bytes, stream);
}

int hipMemcpyDtoHAsync(void *to, uint64_t from, size_t bytes, void *stream) {
    (void)stream;
    memcpy(to, pointer_to(from), bytes);
    counts.copies++;
    return SUCCESS;
}

int hipStreamSynchronize(void *stream) {
    (void)stream;
    counts.waits++;
    return SUCCESS;
}

int hipHostMalloc(void **memory, size_t bytes, unsigned flags) {
    (void)flags;
    *memory = aligned_alloc(KERNEL_PACK_BYTES, bytes);
    return *memory != NULL ? SUCCESS : OUT_OF_MEMORY;
}

int hipHostFree(void *memory) {
    free(memory);
    return SUCCESS;
}

int hipMalloc(uint64_t *address, size_t bytes) {
    void *memory = NULL;
    const int code = hipHostMalloc(&memory, bytes, 0);
    *address = (uintptr_t)memory;
    return code;
}

int hipFree(uint64_t address) {
    return hipHostFree(pointer_to(address));
}

int hipPointerGetAttribute(void *value, int attribute, uint64_t address) {
    (void)attribute, (void)address;
    *(int *)value = 0;
    return SUCCESS;
}

int hipStreamCreateWithFlags(void **stream, unsigned flags) {
    return hipHostMalloc(stream, KERNEL_PACK_BYTES, flags);
}

int hipStreamDestroy(void *stream) {
    return hipHostFree(stream);
}

int hipModuleLoadData(void **module, const void *image) {
    (void)image;
    *module = &filter_kernel;
    return SUCCESS;
}

int hipModuleUnload(void *module) {
    (void)module;
    return SUCCESS;
}

int hipModuleGetFunction(void **function, void *module, const char *name) {
    *function = strcmp(name, "shf_gather") == 0 ? &gather_kernel : module;
    return SUCCESS;
}
