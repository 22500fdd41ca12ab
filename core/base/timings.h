/* Wall time and item counts for each stage of a run. Any thread may record. */
#ifndef CORE_BASE_TIMINGS_H
#define CORE_BASE_TIMINGS_H

#include <stdatomic.h>
#include <stdint.h>

typedef enum stage {
    STAGE_READ,         /* bytes opened or hashed */
    STAGE_PARSE,        /* JSON values, rows or array headers */
    STAGE_COMPILE,      /* expression nodes */
    STAGE_PLAN,         /* claims, keys or boxes laid out */
    STAGE_KERNEL_BUILD, /* kernels compiled or taken from the store */
    STAGE_UPLOAD,       /* bytes sent to a device */
    STAGE_FILTER,       /* places filtered */
    STAGE_JUDGE,        /* places judged exactly */
    STAGE_REPORT,       /* findings listed */
    STAGE_COUNT
} stage;

extern const char *const STAGE_NAMES[STAGE_COUNT];

typedef struct timings {
    _Atomic uint64_t nanoseconds[STAGE_COUNT];
    _Atomic uint64_t items[STAGE_COUNT];
} timings;

uint64_t clock_nanoseconds(void);

/* Adds the time since `started`. Stages must not nest, or their time is counted twice. */
void timings_record(timings *clock, stage step, uint64_t started, uint64_t items);
/* The same from one of `workers` threads that run side by side: it adds its share of wall time. */
void timings_record_share(timings *clock, stage step, uint64_t started, uint64_t items,
                          uint64_t workers);

#endif
