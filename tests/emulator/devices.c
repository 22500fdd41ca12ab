/* The emulated devices, and each thread's choice among them. */
#include "tests/emulator/calls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_MEMORY = 1 << 30,
    MULTIPROCESSORS = 1, /* so that grid-stride loops go round on modest inputs */
    MOST_CONTEXTS = 8
};

static _Atomic bool cuda_started;
static int contexts[DEVICE_COUNT] = {0, 1};
static _Thread_local int rocm_device;
static _Thread_local int *context_stack[MOST_CONTEXTS];
static _Thread_local size_t context_depth;

bool speaks_cuda(void) {
    return cuda_started;
}

int wave_size(void) {
    const char *lanes = getenv("SHEAFCHECK_EMULATOR_WAVE");
    return cuda_started || (lanes != NULL && strcmp(lanes, "32") == 0) ? 32 : MOST_LANES;
}

size_t device_memory(void) {
    const char *bytes = getenv("SHEAFCHECK_EMULATOR_MEMORY");
    return bytes != NULL ? strtoull(bytes, NULL, 10) : USUAL_MEMORY;
}

int current_device(void) {
    return context_depth > 0 ? *context_stack[context_depth - 1] : rocm_device;
}

bool has_context(void) {
    return !cuda_started || context_depth > 0;
}

static int outcome(void) {
    return fault_strikes() ? UNKNOWN_ERROR : SUCCESS;
}

int hipInit(unsigned flags) {
    if (flags != 0) {
        return INVALID_VALUE;
    }
    return fault_is("no-device") ? NO_DEVICE : outcome();
}

EXPORTED int cuInit(unsigned flags);
int cuInit(unsigned flags) {
    cuda_started = true;
    return hipInit(flags);
}

int cuDriverGetVersion(int *version) {
    *version = fault_is("old-driver") ? 12040 : 13000;
    return SUCCESS;
}

int hipGetDeviceCount(int *count) {
    *count = DEVICE_COUNT;
    return outcome();
}

int hipDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return ordinal < DEVICE_COUNT ? outcome() : INVALID_VALUE;
}

int hipDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "sheafcheck emulator %d (%d lanes)", device, wave_size());
    return outcome();
}

int hipDeviceTotalMem(size_t *bytes, int device) {
    (void)device;
    *bytes = device_memory();
    return outcome();
}

int hipDeviceGetAttribute(int *value, int attribute, int device) {
    (void)device;
    if (attribute == (cuda_started ? CUDA_MULTIPROCESSOR_COUNT : ROCM_MULTIPROCESSOR_COUNT)) {
        *value = MULTIPROCESSORS;
    } else if (cuda_started && attribute == CUDA_CAPABILITY_MAJOR) {
        *value = 9;
    } else if (cuda_started && attribute == CUDA_CAPABILITY_MINOR) {
        *value = 0;
    } else {
        return INVALID_VALUE;
    }
    return outcome();
}

static int write_arch(char *arch) {
    static const char NAME[] = "gfx90a:sramecc+:xnack-";
    memcpy(arch, NAME, sizeof NAME);
    return outcome();
}

int hipGetDeviceProperties(void *properties, int ordinal) {
    (void)ordinal;
    return write_arch((char *)properties + ROCM_ARCH_OFFSET);
}

EXPORTED int hipGetDevicePropertiesR0600(void *properties, int ordinal);
int hipGetDevicePropertiesR0600(void *properties, int ordinal) {
    (void)ordinal;
    return write_arch((char *)properties + ROCM_ARCH_OFFSET_R0600);
}

int hipGetDevice(int *ordinal) {
    *ordinal = rocm_device;
    return SUCCESS;
}

int hipSetDevice(int ordinal) {
    rocm_device = ordinal;
    return SUCCESS;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    if (fault_strikes()) {
        return UNKNOWN_ERROR;
    }
    *context = &contexts[device];
    count_object(1);
    return SUCCESS;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    (void)device;
    count_object(-1);
    return SUCCESS;
}

int cuCtxPushCurrent_v2(void *context) {
    if (context == NULL || context_depth == MOST_CONTEXTS) {
        return INVALID_CONTEXT;
    }
    context_stack[context_depth++] = context;
    count_object(1);
    return SUCCESS;
}

int cuCtxPopCurrent_v2(void **context) {
    if (context_depth == 0) {
        return INVALID_CONTEXT;
    }
    *context = context_stack[--context_depth];
    count_object(-1);
    return SUCCESS;
}

const char *hipGetErrorName(int code) {
    switch (code) {
    case OUT_OF_MEMORY:
        return "hipErrorOutOfMemory";
    case NO_DEVICE:
        return "hipErrorNoDevice";
    case LAUNCH_FAILED:
        return "hipErrorLaunchFailure";
    default:
        return "hipErrorUnknown";
    }
}

int cuGetErrorName(int code, const char **name) {
    *name = hipGetErrorName(code);
    return SUCCESS;
}

ALSO_CALLED(cuDeviceGetCount, hipGetDeviceCount);
ALSO_CALLED(cuDeviceGet, hipDeviceGet);
ALSO_CALLED(cuDeviceGetName, hipDeviceGetName);
ALSO_CALLED(cuDeviceTotalMem_v2, hipDeviceTotalMem);
ALSO_CALLED(cuDeviceGetAttribute, hipDeviceGetAttribute);
