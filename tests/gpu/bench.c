/* bench MIB: times shf_check on replicas of that size, beside a kernel that only reads them. */
#include "core/base/timings.h"
#include "hip/compile/compiler.h"
#include "hip/kernels/arguments.h"
#include "tests/gpu/replicas.h"

#include <stdio.h>

enum {
    READER_BLOCKS_FOR_MULTIPROCESSOR = 32
};

static const scenario SCENARIOS[] = {
    {"device memory", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE, DRIFT_PLANTED, 1, NULL, 0},
    {"device memory, 256 tensors", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE, DRIFT_PLANTED,
     256, NULL, 0},
    {"device memory, full oracle", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_FULL, DRIFT_PLANTED, 1,
     NULL, 0},
    {"host memory, uploaded", SHF_HOST, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE, DRIFT_PLANTED, 1, NULL,
     0},
    {"host memory, on the CPU", SHF_HOST, SHF_BACKEND_CPU, SHF_ORACLE_FULL, DRIFT_PLANTED, 1, NULL,
     0},
    {"device memory, all within a tolerance", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE,
     DRIFT_ONE_STEP, 1, "{\"rel\": 1e-6}", 0},
    {"device memory, all within one ulp", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE,
     DRIFT_ONE_STEP, 1, "{\"ulp\": 1}", 0},
    {"device memory, all different", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE,
     DRIFT_EVERYWHERE, 1, NULL, 0},
};

/* The store, which never happens, keeps the compiler from dropping the loads. */
static const char READER[] =
    "#ifndef __CUDACC__\n"
    "#include <hip/hip_runtime.h>\n"
    "#endif\n"
    "typedef unsigned long long u64;\n"
    "struct __attribute__((aligned(16))) pack { u64 low, high; };\n"
    "struct span { pack *packs; u64 count; };\n"
    "extern \"C\" __global__ void read_all(span all) {\n"
    "    u64 sum = 0;\n"
    "#pragma unroll 4\n"
    "    for (u64 i = blockIdx.x * 256ull + threadIdx.x; i < all.count; i += gridDim.x * 256ull)\n"
    "        sum |= all.packs[i].low | all.packs[i].high;\n"
    "    if (sum >> 63 != 0) all.packs[0].low = sum;\n"
    "}\n";
_Static_assert(KERNEL_BLOCK == 256, "READER counts on it");

static uint64_t time_reading(const replicas *all, void *function) {
    const device_heap *heap = &all->heap;
    const unsigned grid = (unsigned)heap->facts.multiprocessors * READER_BLOCKS_FOR_MULTIPROCESSOR;
    const uint64_t started = clock_nanoseconds();
    shf_error error;
    for (size_t k = 0; k < REPLICAS; k++) {
        uint64_t span[] = {(uintptr_t)all->device[k],
                           (uint64_t)all->length * sizeof(float) / KERNEL_PACK_BYTES};
        insist(driver_launch(&heap->api, function, grid, span, sizeof span, heap->stream, &error),
               error.message);
    }
    insist(driver_check(&heap->api, heap->api.wait(heap->stream), "read", &error), error.message);
    return clock_nanoseconds() - started;
}

static double seconds_of_reading(replicas *all) {
    device_heap *heap = &all->heap;
    const driver *api = &heap->api;
    compiler tool;
    buffer object = {0};
    void *module = NULL;
    void *function = NULL;
    shf_error error;
    insist(
        compiler_find(&tool, api->vendor, &error) &&
            compiler_run(&tool, heap->facts.arch, text_of(READER), &object, &error) &&
            driver_enter(api, &heap->facts, &heap->context, &error) &&
            driver_check(api, api->load_module(&module, object.bytes), "load a kernel", &error) &&
            driver_check(api, api->get_function(&function, module, "read_all"), "find a kernel",
                         &error),
        error.message);
    uint64_t times[RUNS];
    for (size_t i = 0; i < RUNS; i++) {
        times[i] = time_reading(all, function);
    }
    api->unload_module(module);
    driver_leave(api, &heap->context);
    buffer_clear(&object);
    return median_seconds(times);
}

static void show(const replicas *all, const char *label, double seconds, double least) {
    const double rate = REPLICAS * (double)all->length * sizeof(float) / seconds;
    printf("  %-40s%10.3f ms%9.1f GB/s%5.0f%%\n", label, seconds * 1e3, rate / 1e9,
           100 * least / seconds);
}

int main(int count, char **arguments) {
    insist(count == 2, "usage: bench MIB");
    replicas all;
    replicas_open(&all, arguments[1]);
    printf(
        "%d float32 replicas of %s MiB with %d mismatches, on %s (goal for device memory: 80%%)\n",
        REPLICAS, arguments[1], PLANTED, all.heap.facts.name);
    const double least = seconds_of_reading(&all);
    show(&all, "a kernel that only reads", least, least);
    for (size_t i = 0; i < sizeof SCENARIOS / sizeof *SCENARIOS; i++) {
        posed_scenario posed = scenario_pose(&all, &SCENARIOS[i]);
        uint64_t times[RUNS];
        for (size_t run = 0; run < RUNS; run++) {
            times[run] = scenario_nanoseconds(&posed);
        }
        show(&all, SCENARIOS[i].label, median_seconds(times), least);
        scenario_end(&posed);
    }
    replicas_close(&all);
    return 0;
}
