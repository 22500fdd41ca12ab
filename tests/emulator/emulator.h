/*
 * A test-only GPU driver that runs kernels on the CPU. It is strict where a real one is silent:
 * queued work runs only when its stream is waited for, the host cannot touch device memory, and
 * lanes that part ways at a wave operation fail their launch. It says nothing about a GPU's code
 * generation, its races or its speed.
 */
#ifndef TESTS_EMULATOR_EMULATOR_H
#define TESTS_EMULATOR_EMULATOR_H

#include "tests/emulator/lane.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

/* HIP and CUDA give these the same numbers. */
enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_DEVICE = 100,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    LAUNCH_FAILED = 719,
    UNKNOWN_ERROR = 999
};

enum {
    DEVICE_COUNT = 2,
    MOST_LANES = 64
};

/* faults.c */

/* Whether SHEAFCHECK_EMULATOR_FAULT is this name. */
bool fault_is(const char *name);
/* Counts a call that may fail, and says whether the fault "call-N" picks it. */
bool fault_strikes(void);
/* Counts allocations, streams, modules and contexts, so that tests can see a leak. */
void count_object(int change);

/* devices.c */

bool speaks_cuda(void);
int wave_size(void);
size_t device_memory(void);
int current_device(void);
/* False for a CUDA caller that has pushed no context. */
bool has_context(void);

/* memory.c; the lock guards all that the emulator holds. */

void emulator_lock(void);
void emulator_unlock(void);
/* Device memory can be read and written only between a call with true and one with false. */
void expose_device_memory(bool exposed);
bool is_device_range(uint64_t address, size_t size);
void *pointer_to(uint64_t address);

/* waves.c */

extern emulator_lane running_lane;
/* False if the lanes of a wave part ways. */
bool run_grid(unsigned blocks, unsigned threads, void (*kernel)(void *), void *argument);

#endif
