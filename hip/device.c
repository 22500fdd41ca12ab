#include "hip/device.h"

#include "core/base/memory.h"

#include <stdlib.h>

struct device_pool {
    const char *unusable;
};

struct device_session {
    const char *fallback_reason;
};

device_pool *device_pool_create(void) {
    device_pool *devices = calloc(1, sizeof *devices);
    if (devices != NULL) {
        devices->unusable = "no device: this build has no device driver";
    }
    return devices;
}

void device_pool_destroy(device_pool *devices) {
    free(devices);
}

bool device_session_begin(device_pool *devices, shf_backend choice, shf_oracle oracle, run *options,
                          device_session **session, shf_error *error) {
    (void)oracle;
    options->device = NULL;
    options->device_forced = false;
    *session = NULL;
    if (choice == SHF_BACKEND_HIP) {
        return fail_run(error, "%s; use --backend auto or cpu", devices->unusable);
    }
    *session = allocate(1, sizeof **session, error);
    if (*session != NULL && choice == SHF_BACKEND_AUTO) {
        (*session)->fallback_reason = devices->unusable;
    }
    return *session != NULL;
}

void device_session_describe(const device_session *session, const run *options, const result *found,
                             arena *pool, datum *record) {
    static const char *const ABSENT[] = {"cpu_oracle_matches",   "kernel_source_fingerprint",
                                         "compiler_fingerprint", "launch_grid",
                                         "launch_block",         "device"};
    (void)options;
    (void)found;
    datum_add_string(pool, record, "name", "cpu");
    datum_add_bool(pool, record, "hip_executed", false);
    datum_add_string(pool, record, "fallback_reason", session->fallback_reason);
    for (size_t i = 0; i < sizeof ABSENT / sizeof *ABSENT; i++) {
        datum_add_null(pool, record, ABSENT[i]);
    }
}

void device_session_end(device_session *session) {
    free(session);
}
