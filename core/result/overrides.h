/* The mismatches that `glue --prefer` settles: the report's "overridden" and "overridden_count". */
#ifndef CORE_RESULT_OVERRIDES_H
#define CORE_RESULT_OVERRIDES_H

#include "core/result/result.h"

/* Start it zeroed. It serves one thread, which meets the mismatches in the order of the report. */
typedef struct override_log {
    datum *listed;
    uint64_t count;
} override_log;

/*
 * Counts one. If it will be listed, starts `item` and gives true; the caller then adds "at", "view"
 * and "values", and passes it to override_keep.
 */
bool override_begin(override_log *settled, const result *found, entry *item);
bool override_keep(override_log *settled, result *found, entry *item, shf_error *error);
/* Adds both fields to the report, unless nothing was settled. */
bool overrides_conclude(const override_log *settled, result *found, shf_error *error);

#endif
