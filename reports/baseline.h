/* A baseline: obstructions that are known and accepted. */
#ifndef REPORTS_BASELINE_H
#define REPORTS_BASELINE_H

#include "core/result/report.h"

#define BASELINE_FORMAT_VERSION 1

typedef struct baseline baseline;

bool baseline_load(const char *path, baseline **known, shf_error *error);
void baseline_destroy(baseline *known);

/*
 * For a result that holds every finding, sorted, and is not yet assembled: moves the accepted
 * findings behind the others, counts them, samples the new ones, and adds the section "stale".
 */
bool baseline_apply(const baseline *known, report *done, shf_error *error);

/* The results hold every finding. */
bool baseline_write(buffer *out, report *const *reports, size_t count, shf_error *error);

#endif
