/* bench MIB: times shf_check on four float32 replicas of that size, wherever they may lie. */
#include "core/base/timings.h"
#include "tests/gpu/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    REPLICAS = 4,
    PLANTED = 37,
    RUNS = 11,
    MEBIBYTE = 1 << 20
};

typedef struct scenario {
    const char *label;
    shf_location location;
    shf_backend backend;
    shf_oracle oracle;
} scenario;

static const scenario SCENARIOS[] = {
    {"device memory, sampled oracle", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE},
    {"device memory, full oracle", SHF_DEVICE, SHF_BACKEND_HIP, SHF_ORACLE_FULL},
    {"host memory, uploaded, sampled oracle", SHF_HOST, SHF_BACKEND_HIP, SHF_ORACLE_SAMPLE},
    {"host memory, on the CPU", SHF_HOST, SHF_BACKEND_CPU, SHF_ORACLE_FULL},
};

typedef struct replicas {
    int64_t length;
    const void *data[SHF_DEVICE + 1][REPLICAS];
    device_heap heap;
} replicas;

static void insist(bool ok, const char *message) {
    if (!ok) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void make_replica(replicas *all, size_t index) {
    size_t length = (size_t)all->length;
    float *values = malloc(length * sizeof *values);
    insist(values != NULL, "out of memory");
    for (size_t i = 0; i < length; i++) {
        values[i] = (float)(i % 65521) / 7;
    }
    for (size_t i = 0; index == REPLICAS - 1 && i < PLANTED; i++) {
        values[i * (length / PLANTED)] += 1;
    }
    all->data[SHF_HOST][index] = values;
    all->data[SHF_DEVICE][index] = heap_copy(&all->heap, values, length * sizeof *values);
}

static shf_problem *pose(const replicas *all, shf_location location) {
    shf_error error;
    shf_problem *problem = NULL;
    insist(shf_problem_create("arrays", &problem, &error) == SHF_OK, error.message);
    for (size_t i = 0; i < REPLICAS; i++) {
        const char name[] = {(char)('a' + i), '\0'};
        const shf_array array = {.size = sizeof array,
                                 .data = all->data[location][i],
                                 .dtype = SHF_FLOAT32,
                                 .rank = 1,
                                 .shape = &all->length,
                                 .location = location,
                                 .stream = all->heap.stream};
        insist(shf_arrays_add_buffer(problem, name, &array, &error) == SHF_OK, error.message);
    }
    return problem;
}

static uint64_t time_check(const shf_context *context, shf_problem *problem) {
    shf_error error;
    shf_result *found = NULL;
    uint64_t started = clock_nanoseconds();
    insist(shf_check(context, problem, &found, &error) == SHF_OK, error.message);
    uint64_t nanoseconds = clock_nanoseconds() - started;
    insist(shf_result_count_kind(found, "mismatch") == PLANTED, "a planted mismatch was missed");
    shf_result_destroy(found);
    return nanoseconds;
}

static int compare_times(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

/* The median, after a first check that plans the overlaps and loads the kernels. */
static double time_scenario(const replicas *all, const scenario *wanted) {
    shf_context *context = shf_context_create();
    insist(context != NULL, "out of memory");
    shf_context_set_backend(context, wanted->backend);
    shf_context_set_oracle(context, wanted->oracle);
    shf_context_set_max_witnesses(context, 0);
    shf_problem *problem = pose(all, wanted->location);
    uint64_t times[RUNS];
    time_check(context, problem);
    for (size_t i = 0; i < RUNS; i++) {
        times[i] = time_check(context, problem);
    }
    qsort(times, RUNS, sizeof *times, compare_times);
    shf_problem_destroy(problem);
    shf_context_destroy(context);
    uint64_t median = times[RUNS / 2];
    return (double)median / 1e9;
}

int main(int count, char **arguments) {
    long mebibytes = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
    insist(mebibytes > 0 && mebibytes < MEBIBYTE, "usage: bench MIB");
    replicas all = {.length = mebibytes * MEBIBYTE / (long)sizeof(float)};
    heap_open(&all.heap, 0);
    for (size_t i = 0; i < REPLICAS; i++) {
        make_replica(&all, i);
    }
    double bandwidth = (double)all.heap.facts.bandwidth;
    printf("%d float32 replicas of %ld MiB with %d mismatches, on %s\n", REPLICAS, mebibytes,
           PLANTED, all.heap.facts.name);
    for (size_t i = 0; i < sizeof SCENARIOS / sizeof *SCENARIOS; i++) {
        double seconds = time_scenario(&all, &SCENARIOS[i]);
        double rate = REPLICAS * (double)mebibytes * MEBIBYTE / seconds;
        printf("  %-40s%10.3f ms%9.1f GB/s", SCENARIOS[i].label, seconds * 1e3, rate / 1e9);
        if (i == 0 && bandwidth > 0) {
            printf("  %.0f%% of %.0f GB/s (goal: 80%%)", 100 * rate / bandwidth, bandwidth / 1e9);
        }
        printf("\n");
    }
    for (size_t i = 0; i < REPLICAS; i++) {
        free((void *)all.data[SHF_HOST][i]);
    }
    heap_close(&all.heap);
    return EXIT_SUCCESS;
}
