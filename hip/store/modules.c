#include "hip/store/modules.h"

#include "core/base/memory.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum effort {
    ONLY_IF_STORED,
    COMPILE_IF_ABSENT
} effort;

static void copy_digest(digest *out, text hex) {
    snprintf(out->hex, sizeof out->hex, "%.*s", (int)hex.length, hex.bytes);
}

static bool explain_refusal(const turn *now, shf_error *error) {
    const int toolkit = compiler_cuda_release(&now->devices->tool);
    const int served = driver_cuda_release(now->api);
    if (served == 0 || toolkit <= served) {
        return false;
    }
    const shf_error cause = *error;
    return fail_run(error,
                    "%s; nvcc is from CUDA %d.%d, but the driver serves only up to %d.%d: update "
                    "the driver, or set SHEAFCHECK_NVCC to an older nvcc",
                    cause.message, toolkit / 1000, toolkit % 1000 / 10, served / 1000,
                    served % 1000 / 10);
}

/* The image is copied so that it is aligned, and lasts as long as a driver may read it. */
static bool load_entry(turn *now, const kernel_entry *stored, bool from_store, loaded_module **out,
                       shf_error *error) {
    text object = stored->fields[ENTRY_OBJECT];
    loaded_module *module = allocate(1, sizeof *module + object.length, error);
    if (module == NULL) {
        return false;
    }
    memcpy(module->image, object.bytes, object.length);
    int code = now->api->load_module(&module->handle, module->image);
    if (!driver_check(now->api, code, "load its kernels", error)) {
        free(module);
        return explain_refusal(now, error);
    }
    copy_digest(&module->source_fingerprint, stored->fields[ENTRY_SOURCE_FINGERPRINT]);
    copy_digest(&module->object_digest, stored->fields[ENTRY_OBJECT_DIGEST]);
    module->from_store = from_store;
    module->next = now->device->modules;
    now->device->modules = module;
    *out = module;
    return true;
}

static bool load_new_module(turn *now, const module_source *source, effort allowed,
                            loaded_module **out, shf_error *error) {
    const device_pool *devices = now->devices;
    const char *arch = now->device->facts.arch;
    kernel_entry stored = {0};
    bool ok = store_find(&devices->store, &devices->tool, arch, source, &stored, error);
    if (ok && stored.damage == NULL) {
        ok = load_entry(now, &stored, true, out, error);
    } else if (ok && allowed == COMPILE_IF_ABSENT) {
        shf_error costs_only_time;
        entry_clear(&stored);
        ok = build_entry(&devices->tool, arch, source, &stored, error) &&
             load_entry(now, &stored, false, out, error);
        if (ok) {
            store_save(&devices->store, &stored, &costs_only_time);
        }
    }
    entry_clear(&stored);
    return ok;
}

/* With ONLY_IF_STORED it may leave `out` as it is. */
static bool load_module(turn *now, const module_source *source, effort allowed, loaded_module **out,
                        shf_error *error) {
    uint64_t started = clock_nanoseconds();
    digest fingerprint;
    if (!digest_of(buffer_text(&source->code), &fingerprint, error)) {
        return false;
    }
    for (loaded_module *each = now->device->modules; each != NULL; each = each->next) {
        if (strcmp(each->source_fingerprint.hex, fingerprint.hex) == 0) {
            *out = each;
            return true;
        }
    }
    bool ok = load_new_module(now, source, allowed, out, error);
    timings_record(now->clock, STAGE_KERNEL_BUILD, started, *out != NULL);
    return ok;
}

static bool find_function(turn *now, const loaded_module *module, kernel *out, shf_error *error) {
    void *function = NULL;
    int code = now->api->get_function(&function, module->handle, out->name);
    if (!driver_check(now->api, code, "find a kernel", error)) {
        return false;
    }
    out->module = module;
    out->function = function;
    return true;
}

/* `kernels build` stores all of them as one module. Without it, only the one needed is compiled. */
static bool load_standard_module(turn *now, size_t which, loaded_module **out, shf_error *error) {
    module_source source = {0};
    bool ok = module_source_of_standard_kernels(&source, error) &&
              load_module(now, &source, ONLY_IF_STORED, out, error);
    module_source_clear(&source);
    if (ok && *out == NULL) {
        ok = module_source_of_kernel(&source, which, error) &&
             load_module(now, &source, COMPILE_IF_ABSENT, out, error);
        module_source_clear(&source);
    }
    return ok;
}

const kernel *load_standard_kernel(turn *now, size_t which, shf_error *error) {
    kernel *own = &now->device->standard[which];
    if (own->function != NULL) {
        return own;
    }
    loaded_module *module = NULL;
    standard_kernel_name(which, own->name);
    const bool ok =
        load_standard_module(now, which, &module, error) && find_function(now, module, own, error);
    return ok ? own : NULL;
}

const kernel *load_filter_kernel(turn *now, const batch *work, shf_error *error) {
    if (work->program == NULL) {
        return load_standard_kernel(now, standard_kernel_for(work), error);
    }
    loaded_module *module = NULL;
    module_source source = {0};
    bool ok = module_source_of_program(&source, work->program, error) &&
              load_module(now, &source, COMPILE_IF_ABSENT, &module, error);
    module_source_clear(&source);
    if (ok && module->generated.function == NULL) {
        module->generated = (kernel){.name = PROGRAM_KERNEL};
        ok = find_function(now, module, &module->generated, error);
    }
    return ok ? &module->generated : NULL;
}
