#include "hip/driver.h"

#include "core/base/suggest.h"
#include "hip/kernels/arguments.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *const PLATFORM_NAMES[] = {"rocm", "cuda", NULL};

static const char *const LIBRARIES[PLATFORM_COUNT][4] = {
    {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", NULL},
    {"libcuda.so.1", NULL},
};

static const struct {
    size_t offset;
    const char *names[PLATFORM_COUNT];
} SYMBOLS[] = {
#define DRIVER_CALL(field, rocm, cuda, result, parameters)                                         \
    {offsetof(driver, field), {#rocm, #cuda}},
#define ROCM_CALL(field, name, result, parameters) {offsetof(driver, field), {#name, NULL}},
#define CUDA_CALL(field, name, result, parameters) {offsetof(driver, field), {NULL, #name}},
#include "hip/driver_calls.h"
};

static bool open_library(driver *api, const char *path, const char *name, int flags) {
    /* A driver's threads outlive dlclose. */
    api->library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE | flags);
    api->library_name = name;
    return api->library != NULL;
}

/* The caller's device memory belongs to the copy that it has loaded, so that one comes first. */
static bool open_loaded_library(driver *api) {
    for (const char *const *name = LIBRARIES[api->vendor]; *name != NULL; name++) {
        if (open_library(api, *name, *name, RTLD_NOLOAD)) {
            return true;
        }
    }
    return false;
}

/* The loader names a library that it did not find as it was asked for, and any other by path. */
static bool was_found(const char *path, const char *complaint) {
    return strchr(path, '/') != NULL ? access(path, F_OK) == 0
                                     : !text_starts_with(text_of(complaint), path);
}

/* With no `root` the loader searches. `fault` keeps why the first library that exists failed. */
static bool open_under(driver *api, const char *root, shf_error *fault) {
    for (const char *const *name = LIBRARIES[api->vendor]; *name != NULL; name++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s", root != NULL ? root : "", root != NULL ? "/lib/" : "",
                 *name);
        if (open_library(api, path, *name, 0)) {
            return true;
        }
        const char *complaint = dlerror();
        if (fault->status == SHF_OK && complaint != NULL && was_found(path, complaint)) {
            error_set_failure(fault, "%s cannot be loaded: %s", *name, complaint);
        }
    }
    return false;
}

/* ROCm is sought in the order in which its compiler is, so that both come from one release. */
static bool load_library(driver *api, shf_error *error) {
    const bool rocm = api->vendor == PLATFORM_ROCM;
    const char *chosen = rocm ? getenv("ROCM_PATH") : NULL;
    shf_error fault = {0};
    if (open_loaded_library(api) ||
        (chosen != NULL && chosen[0] != '\0' && open_under(api, chosen, &fault)) ||
        open_under(api, NULL, &fault) || (rocm && open_under(api, ROCM_USUAL_ROOT, &fault))) {
        return true;
    }
    if (fault.status != SHF_OK) {
        return fail_run(error, "%s", fault.message);
    }
    return fail_run(
        error, "%s",
        rocm ? "libamdhip64 is not on the library path, under ROCM_PATH or in " ROCM_USUAL_ROOT
             : "libcuda.so.1 is not on the library path");
}

static bool bind_symbol(driver *api, size_t offset, const char *name) {
    void *function = dlsym(api->library, name);
    if (function != NULL) {
        memcpy((char *)api + offset, &function, sizeof function);
    }
    return function != NULL;
}

static bool bind_symbols(driver *api, shf_error *error) {
    for (size_t i = 0; i < sizeof SYMBOLS / sizeof *SYMBOLS; i++) {
        const char *name = SYMBOLS[i].names[api->vendor];
        if (name != NULL && !bind_symbol(api, SYMBOLS[i].offset, name)) {
            return fail_run(error, "%s lacks %s, so it is too old", api->library_name, name);
        }
    }
    bool newer = api->vendor == PLATFORM_ROCM &&
                 bind_symbol(api, offsetof(driver, rocm_properties), "hipGetDevicePropertiesR0600");
    api->arch_offset = newer ? ROCM_ARCH_OFFSET_R0600 : ROCM_ARCH_OFFSET;
    return true;
}

static const char *error_name(const driver *api, int code) {
    const char *name = NULL;
    if (api->vendor == PLATFORM_ROCM) {
        name = api->rocm_error_name(code);
    } else {
        api->cuda_error_name(code, &name);
    }
    return name != NULL ? name : "an unknown error";
}

bool driver_check(const driver *api, int code, const char *action, shf_error *error) {
    return code == 0 ||
           fail_run(error, "the device could not %s: %s (%d)", action, error_name(api, code), code);
}

static bool count_devices(driver *api, shf_error *error) {
    int code = api->initialise(0);
    if (code == 0) {
        code = api->count_devices(&api->device_count);
    }
    if (code != 0) {
        return fail_run(error, "%s finds no device: %s", api->library_name, error_name(api, code));
    }
    return api->device_count > 0 || fail_run(error, "%s finds no device", api->library_name);
}

bool driver_open(driver *api, platform vendor, shf_error *error) {
    *api = (driver){.vendor = vendor};
    if (load_library(api, error) && bind_symbols(api, error) && count_devices(api, error)) {
        return true;
    }
    driver_close(api);
    return false;
}

static bool is_loaded(platform vendor) {
    driver api = {.vendor = vendor};
    bool loaded = open_loaded_library(&api);
    driver_close(&api);
    return loaded;
}

/* A process that has loaded one vendor's library holds that vendor's memory. */
static platform likelier_platform(void) {
    return is_loaded(PLATFORM_CUDA) && !is_loaded(PLATFORM_ROCM) ? PLATFORM_CUDA : PLATFORM_ROCM;
}

bool driver_open_any(driver *api, shf_error *error) {
    shf_error causes[PLATFORM_COUNT];
    const char *wanted = getenv("SHEAFCHECK_DRIVER");
    if (wanted != NULL && wanted[0] != '\0') {
        size_t vendor = 0;
        return choose_word(text_of(wanted), PLATFORM_NAMES, "SHEAFCHECK_DRIVER", NOWHERE, &vendor,
                           error) &&
               (driver_open(api, (platform)vendor, causes) ||
                fail_run(error, "no device (%s: %s)", wanted, causes[0].message));
    }
    const platform first = likelier_platform();
    const platform second = first == PLATFORM_ROCM ? PLATFORM_CUDA : PLATFORM_ROCM;
    return driver_open(api, first, &causes[first]) || driver_open(api, second, &causes[second]) ||
           fail_run(error, "no device (rocm: %s; cuda: %s)", causes[PLATFORM_ROCM].message,
                    causes[PLATFORM_CUDA].message);
}

int driver_cuda_release(const driver *api) {
    int version = 0;
    return api->vendor == PLATFORM_CUDA && api->cuda_version(&version) == 0 ? version : 0;
}

void driver_close(driver *api) {
    if (api->library != NULL) {
        dlclose(api->library);
    }
    *api = (driver){0};
}

/* Features such as ":xnack-" are dropped: code built without them runs in either mode. */
static int read_rocm_arch(const driver *api, device_facts *facts) {
    _Alignas(max_align_t) char properties[ROCM_PROPERTIES_ROOM] = {0};
    int code = api->rocm_properties(properties, facts->ordinal);
    const char *arch = properties + api->arch_offset;
    snprintf(facts->arch, sizeof facts->arch, "%.*s", (int)strcspn(arch, ":"), arch);
    return code;
}

static int read_cuda_arch(const driver *api, device_facts *facts) {
    int major = 0;
    int minor = 0;
    int code = api->get_attribute(&major, CUDA_CAPABILITY_MAJOR, facts->handle);
    if (code == 0) {
        code = api->get_attribute(&minor, CUDA_CAPABILITY_MINOR, facts->handle);
    }
    snprintf(facts->arch, sizeof facts->arch, "sm_%d", major * 10 + minor);
    return code;
}

/* Memory moves data on both edges of its clock. */
static uint64_t read_bandwidth(const driver *api, int device) {
    bool rocm = api->vendor == PLATFORM_ROCM;
    int kilohertz = 0;
    int bits = 0;
    api->get_attribute(&kilohertz, rocm ? ROCM_MEMORY_KILOHERTZ : CUDA_MEMORY_KILOHERTZ, device);
    api->get_attribute(&bits, rocm ? ROCM_MEMORY_BUS_BITS : CUDA_MEMORY_BUS_BITS, device);
    return 2 * (uint64_t)kilohertz * 1000 * (uint64_t)bits / CHAR_BIT;
}

bool driver_describe(const driver *api, int ordinal, device_facts *facts, shf_error *error) {
    static const char ACTION[] = "describe itself";
    bool rocm = api->vendor == PLATFORM_ROCM;
    int units = rocm ? ROCM_MULTIPROCESSOR_COUNT : CUDA_MULTIPROCESSOR_COUNT;
    *facts = (device_facts){.ordinal = ordinal};
    if (!driver_check(api, api->get_device(&facts->handle, ordinal), ACTION, error)) {
        return false;
    }
    int device = facts->handle;
    facts->bandwidth = read_bandwidth(api, device);
    return driver_check(api, api->get_name(facts->name, DEVICE_NAME_SIZE - 1, device), ACTION,
                        error) &&
           driver_check(api, api->get_memory(&facts->memory, device), ACTION, error) &&
           driver_check(api, api->get_attribute(&facts->multiprocessors, units, device), ACTION,
                        error) &&
           driver_check(api, rocm ? read_rocm_arch(api, facts) : read_cuda_arch(api, facts), ACTION,
                        error);
}

bool driver_enter(const driver *api, const device_facts *device, device_context *context,
                  shf_error *error) {
    static const char ACTION[] = "be opened";
    if (api->vendor == PLATFORM_ROCM) {
        return driver_check(api, api->rocm_current_device(&context->previous_ordinal), ACTION,
                            error) &&
               driver_check(api, api->rocm_set_device(device->ordinal), ACTION, error);
    }
    /* The primary context is the one that CUDA's runtime, and so the caller's memory, uses. */
    return (context->primary != NULL ||
            driver_check(api, api->cuda_retain_context(&context->primary, device->handle), ACTION,
                         error)) &&
           driver_check(api, api->cuda_push_context(context->primary), ACTION, error);
}

void driver_leave(const driver *api, const device_context *context) {
    void *popped = NULL;
    if (api->vendor == PLATFORM_ROCM) {
        api->rocm_set_device(context->previous_ordinal);
    } else {
        api->cuda_pop_context(&popped);
    }
}

void driver_release(const driver *api, const device_facts *device, device_context *context) {
    if (context->primary != NULL) {
        api->cuda_release_context(device->handle);
    }
    *context = (device_context){0};
}

bool driver_launch(const driver *api, void *function, unsigned grid, void *arguments, size_t size,
                   void *stream, shf_error *error) {
    /* ROCm 5 documents only this way of passing arguments, whose tags are small integers. */
    // NOLINTBEGIN(performance-no-int-to-ptr)
    uintptr_t end = api->vendor == PLATFORM_ROCM ? ROCM_LAUNCH_END : CUDA_LAUNCH_END;
    void *extra[] = {(void *)DRIVER_LAUNCH_BUFFER, arguments, (void *)DRIVER_LAUNCH_BUFFER_SIZE,
                     &size, (void *)end};
    // NOLINTEND(performance-no-int-to-ptr)
    int code = api->launch(function, grid, 1, 1, KERNEL_BLOCK, 1, 1, 0, stream, NULL, extra);
    return driver_check(api, code, "launch a kernel", error);
}
