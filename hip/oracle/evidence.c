#include "hip/oracle/evidence.h"

#include "core/base/memory.h"

#include <stdlib.h>

enum {
    SHARE_DECIMALS = 4
};

bool evidence_add(evidence *seen, const filtered_box *filtered, shf_error *error) {
    const batch *work = filtered->shape->work;
    const launch_record *ran = &filtered->ran;
    size_t index = 0;
    while (index < seen->kernel_count && seen->kernels[index].ran.filter != ran->filter) {
        index++;
    }
    if (index == seen->kernel_count) {
        if (!reserve(&seen->kernels, &seen->kernel_capacity, index + 1, sizeof(kernel_use),
                     error)) {
            return false;
        }
        seen->kernels[seen->kernel_count++] =
            (kernel_use){.ran = {.filter = ran->filter, .device = ran->device}};
    }
    kernel_use *use = &seen->kernels[index];
    use->ran.launches += ran->launches;
    use->ran.grid = ran->grid > use->ran.grid ? ran->grid : use->ran.grid;
    if (!filtered->answer->gave_up) {
        use->places += filtered->shape->places;
        seen->overlaps += work->overlaps != 0 ? work->overlaps : filtered->shape->places;
    }
    return true;
}

void evidence_clear(evidence *seen) {
    free(seen->kernels);
    *seen = (evidence){0};
}

void evidence_describe_cpu(const char *reason, arena *pool, datum *record) {
    static const char *const ABSENT[] = {"cpu_oracle_matches",   "kernel_source_fingerprint",
                                         "compiler_fingerprint", "launch_grid",
                                         "launch_block",         "device"};
    datum_add_string(pool, record, "name", "cpu");
    datum_add_bool(pool, record, "hip_executed", false);
    datum_add_string(pool, record, "fallback_reason", reason);
    for (size_t i = 0; i < sizeof ABSENT / sizeof *ABSENT; i++) {
        datum_add_null(pool, record, ABSENT[i]);
    }
}

/* Rounded down, so that "1" means all. */
static void add_share(arena *pool, datum *record, const char *name, uint64_t part, uint64_t whole) {
    int64_t one = POWERS_OF_TEN[SHARE_DECIMALS];
    int64_t digits = part >= whole ? one : (int64_t)((int128)part * one / whole);
    number share = number_decimal(digits, SHARE_DECIMALS);
    datum_add_exact(pool, record, name, &share);
}

static void describe_kernel(const kernel_use *use, arena *pool, datum *record) {
    const loaded_module *module = use->ran.filter->module;
    datum_add_string(pool, record, "name", use->ran.filter->name);
    datum_add_string(pool, record, "source_fingerprint", module->source_fingerprint.hex);
    datum_add_string(pool, record, "code_object_sha256", module->object_digest.hex);
    datum_add_bool(pool, record, "from_store", module->from_store);
    datum_add_count(pool, record, "launches", use->ran.launches);
    datum_add_count(pool, record, "places", use->places);
}

void evidence_describe(const evidence *seen, const oracle *checker, uint64_t checked_overlaps,
                       arena *pool, datum *record) {
    const device_pool *devices = checker->devices;
    const kernel_use *busiest = seen->kernels;
    uint64_t places = 0;
    for (size_t i = 0; i < seen->kernel_count; i++) {
        busiest = seen->kernels[i].places > busiest->places ? &seen->kernels[i] : busiest;
        places += seen->kernels[i].places;
    }
    const loaded_module *module = busiest->ran.filter->module;
    datum_add_string(pool, record, "name", "hip");
    datum_add_bool(pool, record, "hip_executed", true);
    datum_add_null(pool, record, "fallback_reason");
    /* A run in which they do not match has no report. */
    datum_add_bool(pool, record, "cpu_oracle_matches", true);
    datum_add_string(pool, record, "kernel_source_fingerprint", module->source_fingerprint.hex);
    datum_add_string(pool, record, "compiler_fingerprint", devices->tool.fingerprint.hex);
    datum_add_count(pool, record, "launch_grid", busiest->ran.grid);
    datum_add_count(pool, record, "launch_block", KERNEL_BLOCK);
    datum_add_string(pool, record, "device", busiest->ran.device->name);
    datum_add_string(pool, record, "arch", busiest->ran.device->arch);
    datum_add_string(pool, record, "driver", PLATFORM_NAMES[devices->api.vendor]);
    datum_add_string(pool, record, "compiler", devices->tool.version);
    datum_add_string(pool, record, "code_object_sha256", module->object_digest.hex);
    datum_add_count(pool, record, "device_places", places);
    add_share(pool, record, "device_share", seen->overlaps, checked_overlaps);
    datum_add_string(pool, record, "oracle",
                     checker->extent == SHF_ORACLE_FULL ? "full" : "sample");
    datum_add_count(pool, record, "oracle_places", seen->oracle_places);
    if (checker->extent == SHF_ORACLE_SAMPLE) {
        datum_add_count(pool, record, "oracle_seed", checker->seed);
    }
    datum *kernels = datum_add_list(pool, record, "kernels");
    for (size_t i = 0; i < seen->kernel_count; i++) {
        describe_kernel(&seen->kernels[i], pool, datum_add_record(pool, kernels, NULL));
    }
}
