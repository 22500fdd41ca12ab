/* The device back end, reached as a kind reaches it. */
#ifndef TESTS_GPU_RIG_H
#define TESTS_GPU_RIG_H

#include "core/value/dtype.h"
#include "hip/backend.h"
#include "hip/run/device_pool.h"
#include "tests/unit/support/support.h"

#define ROW_OPERANDS 4

/* It must not move between rig_open and rig_close. */
typedef struct rig {
    device_pool *devices;
    device_session *session;
    timings clock;
    run options;
    filter_answer answer;
    shf_error error;
    arena pool;
} rig;

/* Call rig_close afterwards, even if it fails. */
bool rig_try_open(rig *test, shf_backend choice, shf_oracle extent);
void rig_open(rig *test, shf_backend choice, shf_oracle extent);
void rig_close(rig *test);

/* These two fill `answer`. */
bool rig_try_filter(rig *test, const batch *work);
void rig_filter(rig *test, const batch *work);
void assert_suspects(const rig *test, const uint64_t *expected, size_t count);
/* A field of the report's "backend" record, as it stands now. */
const datum *rig_evidence(rig *test, const char *name);

/* A batch with one axis and dense operands. It must not move either. */
typedef struct row_batch {
    batch work;
    int64_t extent;
    operand operands[ROW_OPERANDS];
    int64_t strides[ROW_OPERANDS];
} row_batch;

void row_begin(row_batch *row, size_t places, filter_rule rule);
operand *row_add(row_batch *row, shf_dtype dtype, const void *data);

#endif
