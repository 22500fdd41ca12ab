/* host_share MIB: what the host does in a check of device memory, on the instant driver. */
#include "core/base/timings.h"
#include "tests/emulator/instant.h"
#include "tests/gpu/replicas.h"

#include <dlfcn.h>
#include <stdio.h>

static const scenario SCENARIOS[] = {
    {"one tensor", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE, DRIFT_PLANTED, 1, NULL, 0},
    {"256 tensors", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE, DRIFT_PLANTED, 256, NULL, 0},
    {"100 witnesses", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE, DRIFT_PLANTED, 1, NULL, 100},
    {"256 that agree", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE, DRIFT_NOWHERE, 256, NULL, 0},
    {"all different", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE, DRIFT_EVERYWHERE, 1, NULL, 0},
    {"copied back", SHF_HOST, SHF_BACKEND_CPU, SHF_ORACLE_FULL, DRIFT_EVERYWHERE, 1, NULL, 0},
};

static uint64_t copy_back(replicas *all) {
    const uint64_t started = clock_nanoseconds();
    for (size_t k = 0; k < REPLICAS; k++) {
        all->heap.api.download(all->host[k], (uintptr_t)all->device[k],
                               (size_t)all->length * sizeof(float), all->heap.stream);
    }
    all->heap.api.wait(all->heap.stream);
    return clock_nanoseconds() - started;
}

static void measure(replicas *all, const scenario *wanted, take_counts_function *take_counts) {
    posed_scenario posed = scenario_pose(all, wanted);
    uint64_t times[RUNS];
    instant_counts counts = take_counts();
    for (size_t run = 0; run < RUNS; run++) {
        times[run] = wanted->location == SHF_HOST ? copy_back(all) : 0;
        times[run] += scenario_nanoseconds(&posed);
        counts = take_counts();
        times[run] -= counts.kernel_nanoseconds;
    }
    printf(
        "{\"name\": \"%s\", \"seconds\": %.9f, \"waits\": %d, \"launches\": %d, \"copies\": %d}\n",
        wanted->label, median_seconds(times), (int)counts.waits, (int)counts.launches,
        (int)counts.copies);
    scenario_end(&posed);
}

int main(int count, char **arguments) {
    insist(count == 2, "usage: host_share MIB");
    replicas all;
    replicas_open(&all, arguments[1]);
    take_counts_function *take_counts =
        (take_counts_function *)dlsym(all.heap.api.library, "instant_take_counts");
    if (take_counts == NULL) {
        fputs("the driver is not the instant one\n", stderr);
        return 2;
    }
    for (size_t i = 0; i < sizeof SCENARIOS / sizeof *SCENARIOS; i++) {
        measure(&all, &SCENARIOS[i], take_counts);
    }
    replicas_close(&all);
    return 0;
}
