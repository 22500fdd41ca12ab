/* What a run did on a device, and the report's "backend" record of it. */
#ifndef HIP_ORACLE_EVIDENCE_H
#define HIP_ORACLE_EVIDENCE_H

#include "core/result/datum.h"
#include "hip/oracle/oracle.h"
#include "hip/run/launch.h"

typedef struct kernel_use {
    launch_record ran;
    uint64_t places;
} kernel_use;

/* A zeroed one is empty. */
typedef struct evidence {
    kernel_use *kernels;
    size_t kernel_count;
    size_t kernel_capacity;
    uint64_t overlaps;
    uint64_t oracle_places;
} evidence;

/* Records a batch that the oracle has confirmed, or that was given up. */
bool evidence_add(evidence *seen, const filtered_box *filtered, shf_error *error);
void evidence_clear(evidence *seen);

/* For a run that launched nothing. `reason` is NULL if the CPU was asked for. */
void evidence_describe_cpu(const char *reason, arena *pool, datum *record);
void evidence_describe(const evidence *seen, const oracle *checker, uint64_t checked_overlaps,
                       arena *pool, datum *record);

#endif
