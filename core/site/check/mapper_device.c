#include "core/site/check/mapper.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    MOST_VALUES_IN_A_BATCH = 1 << 24
};

/* One column of 64-bit integers for each input of a program, then one for each output. */
typedef struct device_rows {
    const program *code;
    size_t input_count;
    size_t column_count;
    size_t capacity; /* in rows */
    int64_t *columns;
    operand *operands;
    mapping **owners;
    filter_answer answer;
} device_rows;

static const int64_t ROW_STRIDE = sizeof(int64_t);

/* False if a value is not a 64-bit integer. */
static bool pack_row(device_rows *rows, size_t row, const mapping *item) {
    size_t read_count = 0;
    const uint32_t *read = program_inputs(rows->code, &read_count);
    for (size_t i = 0; i < read_count; i++) {
        int64_t *cell = &rows->columns[read[i] * rows->capacity + row];
        if (!number_get_int64(&item->input[read[i]], cell)) {
            return false;
        }
    }
    for (size_t column = rows->input_count; column < rows->column_count; column++) {
        int64_t *cell = &rows->columns[column * rows->capacity + row];
        if (!number_get_int64(&item->output[column - rows->input_count], cell)) {
            return false;
        }
    }
    return true;
}

static batch batch_of(const device_rows *rows, const int64_t *count) {
    return (batch){.rank = 1,
                   .extents = count,
                   .operand_count = rows->column_count,
                   .operands = rows->operands,
                   .program = rows->code};
}

static bool confirm_rows(const backend *device, device_rows *rows, mapping *const *group,
                         size_t count, shf_error *error) {
    int64_t packed = 0;
    for (size_t i = 0; i < count; i++) {
        if (pack_row(rows, (size_t)packed, group[i])) {
            rows->owners[packed++] = group[i];
        }
    }
    batch work = batch_of(rows, &packed);
    if (packed == 0 || !device->takes(device->state, &work)) {
        return true;
    }
    if (!device->filter(device->state, &work, &rows->answer, error)) {
        return false;
    }
    for (int64_t row = 0; row < packed; row++) {
        rows->owners[row]->is_done = true;
        rows->owners[row]->is_defined = true;
    }
    for (size_t i = 0; i < rows->answer.suspect_count; i++) {
        rows->owners[rows->answer.suspects[i]]->is_done = false;
    }
    return true;
}

bool confirm_on_device(const run *options, const program *code, mapping *const *group, size_t count,
                       shf_error *error) {
    device_rows rows = {.code = code, .input_count = program_input_count(code)};
    rows.column_count = rows.input_count + program_output_count(code);
    if (program_output_count(code) == 0) {
        return true;
    }
    rows.capacity = MOST_VALUES_IN_A_BATCH / rows.column_count;
    rows.capacity = smaller(count, rows.capacity);
    rows.columns = allocate(rows.column_count * rows.capacity, sizeof *rows.columns, error);
    rows.operands = allocate(rows.column_count, sizeof *rows.operands, error);
    rows.owners = allocate(rows.capacity, sizeof(mapping *), error);
    bool ok = rows.columns != NULL && rows.operands != NULL && rows.owners != NULL;
    for (size_t i = 0; ok && i < rows.column_count; i++) {
        rows.operands[i] = (operand){.data = (unsigned char *)(rows.columns + i * rows.capacity),
                                     .strides = &ROW_STRIDE,
                                     .dtype = SHF_INT64};
    }
    const backend *device = options->device;
    const int64_t most = (int64_t)rows.capacity;
    const batch largest = batch_of(&rows, &most);
    bool is_taken = ok && device->takes(device->state, &largest);
    for (size_t first = 0; is_taken && ok && first < count; first += rows.capacity) {
        size_t left = count - first;
        ok = confirm_rows(device, &rows, group + first, smaller(left, rows.capacity), error);
    }
    free(rows.columns);
    free(rows.operands);
    free(rows.owners);
    free(rows.answer.suspects);
    return ok;
}
