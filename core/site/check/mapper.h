/* Applies maps to many values at once: grouped by map, on threads, and on a device if one helps. */
#ifndef CORE_SITE_CHECK_MAPPER_H
#define CORE_SITE_CHECK_MAPPER_H

#include "core/expr/evaluate.h"
#include "core/site/check/job.h"

/* From this many values, a matrix is worth compiling, and a map worth offering to a device. */
#define MAP_SHARED_FROM 32

/* One value to take through one restriction. */
typedef struct mapping {
    uint32_t map;
    uint32_t view;
    uint32_t open;   /* where it arrives */
    uint32_t source; /* these two are the caller's */
    uint32_t target;
    bool is_done;
    bool is_defined;
    const number *input;
    const number *output; /* in the store, or in a section */
} mapping;

typedef struct mapper {
    const site_job *job;
    program **programs; /* for each matrix: its compiled form, once that has been needed */
    struct output_program **outputs; /* the same for expressions, one by one; see partial.h */
    struct map_worker *workers;
    uint32_t *group_end;   /* for each map; 0 between calls */
    uint32_t *first_there; /* for each open: the first mapping to it, plus 1; 0 between calls */

    /* The mappings in hand, grouped by map. */
    mapping **grouped;
    size_t grouped_count;
    size_t grouped_capacity;
} mapper;

/* Call mapper_clear afterwards, even if this fails. */
bool mapper_init(mapper *maps, const site_job *job, shf_error *error);
/* Sets `is_defined` and `output` of each mapping. */
bool mapper_run(mapper *maps, mapping *mappings, size_t count, number_store *store,
                shf_error *error);
void mapper_clear(mapper *maps);

/*
 * A device computes no values, but can confirm them. Each mapping of the group has the same map,
 * and a guess as its `output`; those that the device confirms become done.
 */
bool confirm_on_device(const run *options, const program *code, mapping *const *group, size_t count,
                       shf_error *error);

#endif
