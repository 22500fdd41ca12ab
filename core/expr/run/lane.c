#include "core/expr/run/lane.h"

#include "core/value/rational.h"

void lane_begin(lane *out, lane_form form) {
    if (out->flagged) {
        memset(out->flags, 0, sizeof out->flags);
    }
    out->form = form;
    out->flagged = false;
    out->unreduced = false;
    out->scale = 0;
    out->bound = 1;
}

static void merge_flags(uint8_t *restrict out, const uint8_t *restrict from) {
    for (size_t row = 0; row < LANE_ROWS; row++) {
        out[row] |= from[row];
    }
}

void lane_add_flags(lane *out, const lane *from) {
    if (from->flagged) {
        merge_flags(out->flags, from->flags);
        out->flagged = true;
    }
}

void lane_give_up(const expr_batch *runner, lane *out) {
    lane_begin(out, out->form);
    for (size_t row = 0; row < runner->count; row++) {
        lane_flag_row(out, row, ROW_UNSURE);
    }
}

static uint8_t greatest_scale(const uint8_t scales[LANE_ROWS]) {
    uint8_t greatest = 0;
    for (size_t row = 0; row < LANE_ROWS; row++) {
        greatest = scales[row] > greatest ? scales[row] : greatest;
    }
    return greatest;
}

void lane_finish_numbers(expr_batch *runner, lane *out) {
    uint8_t scale = greatest_scale(runner->scales);
    bool uniform = memcmp(runner->scales, runner->scales + 1, runner->count - 1) == 0;
    for (size_t row = 0; !uniform && row < runner->count; row++) {
        int64_t factor = POWERS_OF_TEN[scale - runner->scales[row]];
        if (__builtin_mul_overflow(out->digits[row], factor, &out->digits[row])) {
            lane_flag_row(out, row, ROW_UNSURE);
        }
    }
    memset(runner->scales, 0, sizeof runner->scales);
    out->scale = scale;
    out->bound = runner->loops->measure(out->digits, runner->count);
    if (scale > 0 && runner->code->numbers.kind != RING_RATIONALS) {
        /* The loops of the other rings take digits for integers. */
        lane_give_up(runner, out);
    }
}

void lane_fill(const expr_batch *runner, lane *out, const number *value) {
    lane_begin(out, LANE_NUMBERS);
    if (value->is_big) {
        lane_give_up(runner, out);
        return;
    }
    runner->loops->fill(out->digits, value->digits, runner->count);
    out->scale = value->scale;
    out->bound = magnitude_of(value->digits);
}

/* Barrett's method: the reciprocal gives a quotient that is at most 1 short. */
void lane_reduce(const expr_batch *runner, lane *residues) {
    if (!residues->unreduced) {
        return;
    }
    uint64_t modulus = (uint64_t)runner->modulus;
    uint64_t reciprocal = UINT64_MAX / modulus;
    /* A multiple of the modulus that lifts every row to 0 or above. */
    uint64_t lift = (residues->bound + modulus - 1) / modulus * modulus;
    size_t count = runner->count;
    if (lift > UINT64_MAX - residues->bound) {
        /* It would carry the greatest rows past 64 bits, so only the negative ones get it. */
        for (size_t row = 0; row < count; row++) {
            int64_t digits = residues->digits[row];
            residues->digits[row] = digits < 0 ? (int64_t)((uint64_t)digits + lift) : digits;
        }
        lift = 0;
    }
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++) {
        uint64_t lifted = (uint64_t)residues->digits[row] + lift;
        uint64_t rest = lifted - (uint64_t)((uint128)lifted * reciprocal >> 64) * modulus;
        residues->digits[row] = (int64_t)(rest >= modulus ? rest - modulus : rest);
    }
    residues->bound = modulus - 1;
    residues->unreduced = false;
}

static void read_lane(expr_batch *runner, const lane *from, lane *out) {
    number read = {0};
    for (size_t row = 0; row < runner->count; row++) {
        const expr_value *value = &from->values[row];
        if (from->flags[row] != 0) {
            lane_flag_row(out, row, from->flags[row]);
        } else {
            lane_put_as_number(runner, out, row, value, &read);
        }
    }
    number_clear(&read);
    lane_finish_numbers(runner, out);
}

lane *lane_as_numbers(expr_batch *runner, uint32_t slot, lane *spare) {
    const expr_value *constant = constant_in(runner, slot);
    lane *from = constant == NULL ? lane_in(runner, slot) : NULL;
    if (from != NULL && from->form == LANE_NUMBERS) {
        return from;
    }
    lane_begin(spare, LANE_NUMBERS);
    if (constant != NULL && constant->type == EXPR_NUMBER) {
        lane_fill(runner, spare, &constant->number);
    } else if (from != NULL && from->form == LANE_VALUES && runner->modulus == 0) {
        read_lane(runner, from, spare);
    } else {
        lane_give_up(runner, spare);
    }
    return spare;
}

lane *lane_as_truths(expr_batch *runner, uint32_t slot, lane *spare) {
    const expr_value *constant = constant_in(runner, slot);
    if (constant == NULL) {
        return lane_in(runner, slot);
    }
    lane_begin(spare, LANE_TRUTHS);
    runner->loops->fill(spare->digits, constant->truth, runner->count);
    return spare;
}
