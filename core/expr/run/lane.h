/* A lane is one slot's value in every row of a batch. This is what the loops share. */
#ifndef CORE_EXPR_RUN_LANE_H
#define CORE_EXPR_RUN_LANE_H

#include "core/expr/run/apply.h"
#include "core/expr/run/loops.h"

#define LANE_ROWS 256

typedef enum lane_form {
    LANE_NUMBERS, /* digits at one scale */
    LANE_TRUTHS,  /* digits that are 0 or 1 */
    LANE_VALUES   /* values of any type; their numbers are inline */
} lane_form;

/* A row with a flag holds no value. Its digits still keep within the lane's bound. */
enum {
    ROW_BLANK = 1,
    ROW_UNSURE = 2 /* it overflowed or failed, and only the reference can say; this flag wins */
};

typedef struct lane {
    _Alignas(64) int64_t digits[LANE_ROWS];
    uint8_t flags[LANE_ROWS];
    lane_form form;
    bool flagged;   /* if not, every flag is 0 */
    bool unreduced; /* over Z/n, the digits are only congruent to the values */
    int32_t scale;
    uint64_t bound; /* no digits have a greater magnitude */
    expr_value *values;
} lane;

/* Lanes that hold something for the length of one instruction. */
enum {
    SPARE_OPERAND, /* one for each: a constant, or cells as numbers */
    SPARE_ALIGNED = SPARE_OPERAND + MAX_OPERANDS, /* an operand at the other's scale */
    SPARE_FACTOR,
    SPARE_POWER,
    SPARE_COUNT
};

typedef struct expr_batch {
    const program *code;
    const digit_loops *loops;
    size_t count;              /* of rows in the batch */
    int64_t modulus;           /* 0 but over Z/n */
    lane *lanes;               /* the spare ones, then one for each slot that is not a constant */
    arena storage;             /* holds the lanes and their values */
    uint8_t scales[LANE_ROWS]; /* of the numbers in the lane that is being filled */
    calculator work;
    arena texts;
    size_t text_bytes; /* made in this batch */
} expr_batch;

static inline const expr_value *constant_in(const expr_batch *runner, uint32_t slot) {
    return slot < runner->code->constant_count ? &runner->code->constants[slot] : NULL;
}

static inline lane *lane_in(const expr_batch *runner, uint32_t slot) {
    return &runner->lanes[SPARE_COUNT + slot - runner->code->constant_count];
}

/* Readies a lane to be written, with no flags. */
void lane_begin(lane *out, lane_form form);
void lane_add_flags(lane *out, const lane *from);
/* Leaves every row to the reference. */
void lane_give_up(const expr_batch *runner, lane *out);

static inline void lane_flag_row(lane *out, size_t row, uint8_t flag) {
    out->digits[row] = 0;
    out->flags[row] |= flag;
    out->flagged = true;
}

/* Put a number or a flag in each row, and then call lane_finish_numbers. */
static inline void lane_put_number(expr_batch *runner, lane *out, size_t row, const number *value) {
    if (value->is_big) {
        lane_flag_row(out, row, ROW_UNSURE);
    } else {
        out->digits[row] = value->digits;
        runner->scales[row] = (uint8_t)value->scale;
    }
}

/* Reads text as a numeral, by way of `spare`. A row that holds none is unsure. */
static inline void lane_put_as_number(expr_batch *runner, lane *out, size_t row,
                                      const expr_value *value, number *spare) {
    if (value->type == EXPR_NUMBER) {
        lane_put_number(runner, out, row, &value->number);
    } else if (numeral_found(read_numeral(spare, value, NUMERAL_NUMBER))) {
        lane_put_number(runner, out, row, spare);
    } else {
        lane_flag_row(out, row, ROW_UNSURE);
    }
}

/* Brings the rows to one scale, and finds the bound. */
void lane_finish_numbers(expr_batch *runner, lane *out);
void lane_fill(const expr_batch *runner, lane *out, const number *value);
/* Over Z/n, brings the digits into 0..n-1. */
void lane_reduce(const expr_batch *runner, lane *residues);

/*
 * The lane is reduced; a row with any flag gives a blank. The value is written in place, since
 * copying one that has just been built stalls the processor.
 */
static inline void lane_read(const lane *from, size_t row, expr_value *out) {
    memset(out, 0, sizeof *out);
    if (from->flags[row] != 0) {
        return;
    }
    if (from->form == LANE_NUMBERS) {
        out->type = EXPR_NUMBER;
        out->number.digits = from->digits[row];
        out->number.scale = from->scale;
    } else if (from->form == LANE_TRUTHS) {
        out->type = EXPR_TRUTH;
        out->truth = from->digits[row] != 0;
    } else {
        *out = from->values[row];
    }
}

/* What is in a slot, as a lane. Constants and readings of text are put in `spare`. */
lane *lane_as_numbers(expr_batch *runner, uint32_t slot, lane *spare);
lane *lane_as_truths(expr_batch *runner, uint32_t slot, lane *spare);

/* Gives the one with the lesser scale the other's, in the spare lane SPARE_ALIGNED. */
void lanes_align(expr_batch *runner, lane **a, lane **b);

/* Each is false, having done nothing that matters, if it has no fast way for the instruction. */
bool expr_batch_arithmetic(expr_batch *runner, const instruction *step, lane *out);
bool expr_batch_comparison(expr_batch *runner, const instruction *step, lane *out);
bool expr_batch_logic(expr_batch *runner, const instruction *step, lane *out);
bool expr_batch_choice(expr_batch *runner, const instruction *step, lane *out);

#endif
