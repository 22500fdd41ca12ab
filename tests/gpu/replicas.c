#include "tests/gpu/replicas.h"

#include "core/base/order.h"
#include "core/base/timings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void insist(bool ok, const char *message) {
    if (!ok) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void fill_last(replicas *all, drift wanted) {
    const size_t length = (size_t)all->length;
    float *values = all->host[REPLICAS - 1];
    for (size_t i = 0; i < length; i++) {
        const float same = all->host[0][i];
        values[i] = wanted == DRIFT_EVERYWHERE ? same + 1
                    : wanted == DRIFT_ONE_STEP ? nextafterf(same, INFINITY)
                                               : same;
    }
    for (size_t i = 0; wanted != DRIFT_NOWHERE && i < PLANTED; i++) {
        values[i * (length / PLANTED)] += 1;
    }
    all->last = wanted;
}

void replicas_open(replicas *all, const char *mebibytes) {
    const long size = strtol(mebibytes, NULL, 10);
    insist(size > 0 && size < MEBIBYTE, "give the size of a replica in MiB");
    *all = (replicas){.length = size * MEBIBYTE / (long)sizeof(float)};
    heap_open(&all->heap, 0);
    for (size_t k = 0; k < REPLICAS; k++) {
        all->host[k] = malloc((size_t)size * MEBIBYTE);
        insist(all->host[k] != NULL, "out of memory");
        if (k == REPLICAS - 1) {
            fill_last(all, DRIFT_PLANTED);
        }
        for (int64_t i = 0; k < REPLICAS - 1 && i < all->length; i++) {
            all->host[k][i] = (float)(i % 65521 + 1) / 7;
        }
        all->device[k] = heap_copy(&all->heap, all->host[k], (size_t)size * MEBIBYTE);
    }
}

void replicas_close(replicas *all) {
    heap_close(&all->heap);
    for (size_t k = 0; k < REPLICAS; k++) {
        free(all->host[k]);
    }
}

static void add_replica(const replicas *all, const scenario *wanted, size_t k,
                        shf_problem *problem) {
    const char view[] = {(char)('a' + k), '\0'};
    const int64_t length = all->length / wanted->tensors;
    const unsigned char *data =
        wanted->location == SHF_HOST ? (unsigned char *)all->host[k] : all->device[k];
    for (int64_t tensor = 0; tensor < wanted->tensors; tensor++) {
        char name[48];
        snprintf(name, sizeof name, "layers.%03d.weight", (int)tensor);
        const shf_array array = {.size = sizeof array,
                                 .data = data + tensor * length * (int64_t)sizeof(float),
                                 .dtype = SHF_FLOAT32,
                                 .rank = 1,
                                 .shape = &length,
                                 .location = wanted->location,
                                 .stream = all->heap.stream,
                                 .name = name};
        shf_error error;
        insist(shf_arrays_add_buffer(problem, view, &array, &error) == SHF_OK, error.message);
    }
}

static uint64_t count_mismatches(const replicas *all) {
    if (all->last == DRIFT_EVERYWHERE) {
        return (uint64_t)all->length;
    }
    return all->last == DRIFT_NOWHERE ? 0 : PLANTED;
}

posed_scenario scenario_pose(replicas *all, const scenario *wanted) {
    if (wanted->last != all->last) {
        fill_last(all, wanted->last);
        heap_queue_write(&all->heap, all->device[REPLICAS - 1], all->host[REPLICAS - 1],
                         (size_t)all->length * sizeof(float));
    }
    posed_scenario posed = {.context = shf_context_create(), .mismatches = count_mismatches(all)};
    shf_error error;
    insist(posed.context != NULL, "out of memory");
    shf_context_set_backend(posed.context, wanted->backend);
    shf_context_set_oracle(posed.context, wanted->oracle);
    shf_context_set_max_witnesses(posed.context, wanted->witnesses);
    char fields[128];
    snprintf(fields, sizeof fields, "{\"sheafcheck\": 1, \"kind\": \"arrays\", \"tolerance\": %s}",
             wanted->tolerance != NULL ? wanted->tolerance : "{}");
    insist(shf_problem_create_with(fields, NULL, &posed.problem, &error) == SHF_OK, error.message);
    for (size_t k = 0; k < REPLICAS; k++) {
        add_replica(all, wanted, k, posed.problem);
    }
    scenario_nanoseconds(&posed);
    return posed;
}

uint64_t scenario_nanoseconds(const posed_scenario *posed) {
    shf_error error;
    shf_result *found = NULL;
    const uint64_t started = clock_nanoseconds();
    insist(shf_check(posed->context, posed->problem, &found, &error) == SHF_OK, error.message);
    const uint64_t nanoseconds = clock_nanoseconds() - started;
    insist(shf_result_count_kind(found, "mismatch") == posed->mismatches,
           "a planted mismatch was missed");
    shf_result_destroy(found);
    return nanoseconds;
}

void scenario_end(posed_scenario *posed) {
    shf_problem_destroy(posed->problem);
    shf_context_destroy(posed->context);
}

double median_seconds(uint64_t *nanoseconds) {
    qsort(nanoseconds, RUNS, sizeof *nanoseconds, compare_uint64s);
    const uint64_t median = nanoseconds[RUNS / 2];
    return (double)median / 1e9;
}
