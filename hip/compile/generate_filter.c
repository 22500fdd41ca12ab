/* What a generated kernel is checked against: the same batch, run exactly on the CPU. */
#include "hip/compile/generate.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/expr/evaluate.h"
#include "core/expr/program.h"
#include "core/value/dtype.h"

#include <stdlib.h>

#define ROWS_AT_ONCE 256
#define NUMBERS_AT_ONCE (1UL << 20)

typedef struct reference_rows {
    const batch *work;
    evaluator *runner;
    number *numbers; /* each row's inputs, and then its outputs */
    const number *inputs[ROWS_AT_ONCE];
    number *outputs[ROWS_AT_ONCE];
    bool defined[ROWS_AT_ONCE];
} reference_rows;

static uint64_t bits_at(const operand *from, uint64_t place) {
    size_t size = dtype_size(from->dtype);
    uint64_t bits = element_load(from->data + (int64_t)place * from->strides[0], size);
    return from->swapped ? element_swap(bits, size) : bits;
}

static number operand_at(const batch *work, size_t index, uint64_t place) {
    const operand *from = &work->operands[index];
    uint64_t bits = bits_at(from, place);
    bool is_signed = DTYPE_LAYOUTS[from->dtype].is_signed;
    return number_decimal(is_signed ? element_to_int64(from->dtype, bits) : (int64_t)bits, 0);
}

static bool holds_nodata(const batch *work, uint64_t place) {
    for (size_t k = 0; k < work->operand_count; k++) {
        const operand *from = &work->operands[k];
        if (from->has_nodata && bits_at(from, place) == from->nodata_bits) {
            return true;
        }
    }
    return false;
}

/* A row that fails is one more that is not defined. Only running out of memory is an error. */
static bool evaluate_rows(reference_rows *space, size_t count, shf_error *error) {
    size_t done = 0;
    while (done < count) {
        const map_rows rows = {count - done, space->inputs + done, space->outputs + done,
                               space->defined + done};
        size_t failed = 0;
        shf_error failure;
        if (evaluate_map_rows(space->runner, &rows, &failed, &failure)) {
            break;
        }
        if (failure.status != SHF_BAD_INPUT) {
            return fail_memory(error);
        }
        space->defined[done + failed] = false;
        done += failed + 1;
    }
    return true;
}

static bool row_agrees(const reference_rows *space, size_t row, uint64_t place) {
    const program *code = space->work->program;
    size_t input_count = program_input_count(code);
    bool agrees = space->defined[row] && !holds_nodata(space->work, place);
    for (size_t i = 0; agrees && i < code->output_count; i++) {
        number expected = operand_at(space->work, input_count + i, place);
        agrees = number_equal(&expected, &space->outputs[row][i]);
    }
    return agrees;
}

static bool filter_rows(reference_rows *space, uint64_t first, size_t count, filter_answer *answer,
                        shf_error *error) {
    const program *code = space->work->program;
    size_t input_count = program_input_count(code);
    for (size_t row = 0; row < count; row++) {
        number *inputs = &space->numbers[row * (input_count + code->output_count)];
        for (size_t i = 0; i < code->named_input_count; i++) {
            number *input = &inputs[code->inputs[i]];
            number_clear(input);
            *input = operand_at(space->work, code->inputs[i], first + row);
            ring_reduce(&code->numbers, input);
        }
        space->inputs[row] = inputs;
        space->outputs[row] = inputs + input_count;
    }
    if (!evaluate_rows(space, count, error) ||
        !reserve(&answer->suspects, &answer->suspect_capacity, answer->suspect_count + count,
                 sizeof *answer->suspects, error)) {
        return false;
    }
    for (size_t row = 0; row < count; row++) {
        if (!row_agrees(space, row, first + row)) {
            answer->suspects[answer->suspect_count++] = first + row;
        }
    }
    return true;
}

bool program_filter(const batch *work, filter_answer *answer, shf_error *error) {
    const program *code = work->program;
    size_t width = program_input_count(code) + code->output_count;
    size_t step = NUMBERS_AT_ONCE / (width + 1) + 1;
    step = smaller(step, ROWS_AT_ONCE);
    *answer =
        (filter_answer){.suspects = answer->suspects, .suspect_capacity = answer->suspect_capacity};
    reference_rows space = {.work = work, .numbers = allocate(step * width, sizeof(number), error)};
    bool ok = space.numbers != NULL &&
              evaluator_create(&space.runner, code, machine_best_instruction_set(), error);
    uint64_t total = (uint64_t)work->extents[0];
    for (uint64_t first = 0; ok && first < total; first += step) {
        ok = filter_rows(&space, first, total - first < step ? total - first : step, answer, error);
    }
    for (size_t i = 0; space.numbers != NULL && i < step * width; i++) {
        number_clear(&space.numbers[i]);
    }
    free(space.numbers);
    evaluator_destroy(space.runner);
    return ok;
}
