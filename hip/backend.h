/*
 * The device back end, as the rest of the library sees it. For each batch that it takes:
 *
 *     compile/  puts together the source of the one kernel that it needs, and runs the compiler
 *     store/    keeps the code object under a digest of all that made it, and loads it
 *     run/      stages host operands, launches the kernel, and fetches the suspects
 *     oracle/   repeats all or some places on the CPU, and records what ran
 *
 * A context calls device_pool_create once. A check calls device_session_begin, filters through
 * options->device, then calls device_session_describe and device_session_end.
 */
#ifndef HIP_BACKEND_H
#define HIP_BACKEND_H

#include "core/problem/run.h"
#include "core/result/result.h"

typedef struct device_pool device_pool;

/* One run's use of a device, and the evidence of it. */
typedef struct device_session device_session;

/*
 * Sets options->device and options->device_forced. With SHF_BACKEND_HIP it fails if no device or
 * compiler is usable; with SHF_BACKEND_AUTO it looks for one only when a batch is worth it.
 */
bool device_session_begin(device_pool *devices, shf_backend choice, shf_oracle extent, run *options,
                          device_session **session, shf_error *error);
/* Fills the report's "backend" record. */
void device_session_describe(const device_session *session, const run *options, const result *found,
                             arena *pool, datum *record);
/* Accepts NULL. The `options` that the session began with must still exist. */
void device_session_end(device_session *session);

#endif
