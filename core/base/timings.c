#include "core/base/timings.h"

#include <time.h>

const char *const STAGE_NAMES[STAGE_COUNT] = {
    "read", "parse", "compile", "plan", "kernel build", "upload", "filter", "judge", "report",
};

uint64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

void timings_record_share(timings *clock, stage step, uint64_t started, uint64_t items,
                          uint64_t workers) {
    uint64_t elapsed = clock_nanoseconds() - started;
    atomic_fetch_add(&clock->nanoseconds[step], workers > 1 ? elapsed / workers : elapsed);
    atomic_fetch_add(&clock->items[step], items);
}

void timings_record(timings *clock, stage step, uint64_t started, uint64_t items) {
    timings_record_share(clock, step, started, items, 1);
}
