#include "tests/gpu/rig.h"

#include <stdlib.h>

bool rig_try_open(rig *test, shf_backend choice, shf_oracle extent) {
    *test = (rig){.devices = device_pool_create()};
    ck_assert_ptr_nonnull(test->devices);
    test->options = (run){
        .threads = 1, .cpu = cpu_backend(machine_best_instruction_set()), .clock = &test->clock};
    return device_session_begin(test->devices, choice, extent, &test->options, &test->session,
                                &test->error);
}

void rig_open(rig *test, shf_backend choice, shf_oracle extent) {
    ck_assert_msg(rig_try_open(test, choice, extent), "%s", test->error.message);
}

void rig_close(rig *test) {
    device_session_end(test->session);
    device_pool_destroy(test->devices);
    free(test->answer.suspects);
    free(test->answer.elements);
    arena_clear(&test->pool);
}

bool rig_try_filter(rig *test, const batch *work) {
    return run_filter(&test->options, work, &test->answer, &test->error);
}

void rig_filter(rig *test, const batch *work) {
    ck_assert_msg(rig_try_filter(test, work), "%s", test->error.message);
}

void assert_suspects(const rig *test, const uint64_t *expected, size_t count) {
    ck_assert_uint_eq(test->answer.suspect_count, count);
    ck_assert(count == 0 || memcmp(test->answer.suspects, expected, count * sizeof *expected) == 0);
}

const datum *rig_evidence(rig *test, const char *name) {
    const result found = {0};
    datum *record = datum_new_record(&test->pool);
    device_session_describe(test->session, &test->options, &found, &test->pool, record);
    const datum *field = datum_get(record, name);
    ck_assert_msg(field != NULL, "the record has no %s", name);
    return field;
}

void row_begin(row_batch *row, size_t places, filter_rule rule) {
    *row = (row_batch){.extent = (int64_t)places};
    row->work =
        (batch){.rank = 1, .extents = &row->extent, .operands = row->operands, .rule = rule};
}

operand *row_add(row_batch *row, shf_dtype dtype, const void *data) {
    size_t k = row->work.operand_count++;
    row->strides[k] = (int64_t)dtype_size(dtype);
    row->operands[k] = (operand){.data = data, .strides = &row->strides[k], .dtype = dtype};
    return &row->operands[k];
}
