/*
 * Filtering boxes on a device. Those that lie there go in one round: one upload of their
 * descriptions, a launch for each kernel among them, and one wait for their tallies and suspects.
 * A box with host operands takes a round for each chunk, and stages the next chunk meanwhile.
 */
#ifndef HIP_RUN_LAUNCH_H
#define HIP_RUN_LAUNCH_H

#include "hip/run/device_pool.h"

/* What ran, for the report. */
typedef struct launch_record {
    const kernel *filter;
    const device_facts *device;
    unsigned grid; /* the largest */
    uint64_t launches;
} launch_record;

typedef struct filtered_box {
    const box *shape;      /* of at least one place and one operand */
    filter_answer *answer; /* empty at first */
    launch_record ran;
    kernel_box described; /* on the device, for the rest of the turn */

    /* launch.c keeps these. */
    selection launched;
    uint64_t base;
    uint64_t threads;
    uint64_t room; /* for further suspects */
    kernel_gap widest;
    bool is_queued;
} filtered_box;

/* The boxes are those that the turn began with. */
bool launch_filters(turn *now, filtered_box *boxes, size_t count, shf_error *error);

#endif
