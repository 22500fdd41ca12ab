/* ROCm's and CUDA's module APIs behind one table, loaded when it is first needed. */
#ifndef HIP_DRIVER_H
#define HIP_DRIVER_H

#include "core/base/error.h"
#include "hip/platforms.h"

#define DEVICE_NAME_SIZE 256
#define ARCH_SIZE 16

/* "rocm" and "cuda", ended by NULL. */
extern const char *const PLATFORM_NAMES[];

/* Each call returns 0 or an error code for driver_check. */
typedef struct driver {
    platform vendor;
    const char *library_name;
    void *library;
    size_t arch_offset;
    int device_count;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DRIVER_CALL(field, rocm, cuda, result, parameters) result(*field) parameters;
#define ROCM_CALL(field, name, result, parameters) result(*field) parameters;
#define CUDA_CALL(field, name, result, parameters) result(*field) parameters;
// NOLINTEND(bugprone-macro-parentheses)
#include "hip/driver_calls.h"
} driver;

/* Fails, saying why, unless the platform has a library and at least one device. */
bool driver_open(driver *api, platform vendor, shf_error *error);
/* The platform that SHEAFCHECK_DRIVER names, else the first that opens, a loaded one first. */
bool driver_open_any(driver *api, shf_error *error);
/* Accepts a zeroed driver. */
void driver_close(driver *api);

/* The newest CUDA that the driver serves, as 1000 * major + 10 * minor; else 0. */
int driver_cuda_release(const driver *api);

/* True for 0; else fails with "the device could not ACTION" and the code's name. */
bool driver_check(const driver *api, int code, const char *action, shf_error *error);

typedef struct device_facts {
    int ordinal;
    int handle;
    char name[DEVICE_NAME_SIZE];
    char arch[ARCH_SIZE]; /* "gfx90a" or "sm_90" */
    size_t memory;
    uint64_t bandwidth; /* its memory's nominal bytes a second; 0 if it does not say */
    int multiprocessors;
} device_facts;

bool driver_describe(const driver *api, int ordinal, device_facts *facts, shf_error *error);

/* What a thread needs in order to work on a device. Start it zeroed. */
typedef struct device_context {
    void *primary;        /* CUDA's */
    int previous_ordinal; /* ROCm's */
} device_context;

/* Makes the device current until driver_leave, which restores the caller's own choice. */
bool driver_enter(const driver *api, const device_facts *device, device_context *context,
                  shf_error *error);
void driver_leave(const driver *api, const device_context *context);
void driver_release(const driver *api, const device_facts *device, device_context *context);

/* Queues a kernel whose one parameter is the struct at `arguments`. */
bool driver_launch(const driver *api, void *function, unsigned grid, void *arguments, size_t size,
                   void *stream, shf_error *error);

#endif
