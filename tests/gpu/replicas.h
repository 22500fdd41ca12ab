/* What the device benchmarks check: four float32 replicas, in host and in device memory. */
#ifndef TESTS_GPU_REPLICAS_H
#define TESTS_GPU_REPLICAS_H

#include "tests/gpu/memory.h"

enum {
    REPLICAS = 4,
    PLANTED = 37,
    RUNS = 11,
    MEBIBYTE = 1 << 20
};

/* How the last replica stands to the others. The first two have PLANTED mismatches. */
typedef enum drift {
    DRIFT_PLANTED,
    DRIFT_ONE_STEP,
    DRIFT_EVERYWHERE,
    DRIFT_NOWHERE
} drift;

/* Every function ends the program if it fails. */
typedef struct replicas {
    int64_t length;
    drift last;
    float *host[REPLICAS];
    unsigned char *device[REPLICAS];
    device_heap heap;
} replicas;

typedef struct scenario {
    const char *label;
    shf_location location;
    shf_backend backend;
    shf_oracle oracle;
    drift last;
    int64_t tensors;       /* into how many each replica is cut */
    const char *tolerance; /* JSON, or NULL */
    size_t witnesses;
} scenario;

typedef struct posed_scenario {
    shf_context *context;
    shf_problem *problem;
    uint64_t mismatches;
} posed_scenario;

void insist(bool ok, const char *message);
void replicas_open(replicas *all, const char *mebibytes);
void replicas_close(replicas *all);

/* It checks once, which plans the overlaps and loads the kernels. */
posed_scenario scenario_pose(replicas *all, const scenario *wanted);
uint64_t scenario_nanoseconds(const posed_scenario *posed);
void scenario_end(posed_scenario *posed);

/* Sorts RUNS times. */
double median_seconds(uint64_t *nanoseconds);

#endif
