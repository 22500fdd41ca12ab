/* Comparisons, conditions and choices on lanes. */
#include "core/expr/run/lane.h"

static bool holds_only(const expr_batch *runner, uint32_t slot, expr_type type) {
    const expr_value *constant = constant_in(runner, slot);
    if (constant != NULL) {
        return constant->type == type;
    }
    return lane_in(runner, slot)->form == (type == EXPR_NUMBER ? LANE_NUMBERS : LANE_TRUTHS);
}

static void order_numbers(const expr_batch *runner, operation op, lane *out, const lane *a,
                          const lane *b) {
    const digit_loops *loops = runner->loops;
    pair_loop *loop = op == OP_LESS || op == OP_GREATER ? loops->less : loops->less_equal;
    if (op == OP_GREATER || op == OP_GREATER_EQUAL) {
        loop(out->digits, b->digits, a->digits, runner->count);
    } else {
        loop(out->digits, a->digits, b->digits, runner->count);
    }
}

static void equate_numbers(const expr_batch *runner, bool equal, lane *out, const lane *a,
                           const lane *b) {
    pair_loop *loop = equal ? runner->loops->equal : runner->loops->not_equal;
    loop(out->digits, a->digits, b->digits, runner->count);
    /* Here a blank is a value. */
    for (size_t row = 0; out->flagged && row < runner->count; row++) {
        if (out->flags[row] == ROW_BLANK) {
            out->digits[row] = (a->flags[row] == b->flags[row]) == equal;
            out->flags[row] = 0;
        }
    }
}

static void compare_numbers(expr_batch *runner, const instruction *step, lane *out) {
    lane *a = lane_as_numbers(runner, step->operands[0], &runner->lanes[SPARE_OPERAND]);
    lane *b = lane_as_numbers(runner, step->operands[1], &runner->lanes[SPARE_OPERAND + 1]);
    lane_reduce(runner, a);
    lane_reduce(runner, b);
    lanes_align(runner, &a, &b);
    lane_begin(out, LANE_TRUTHS);
    lane_add_flags(out, a);
    lane_add_flags(out, b);
    if (step->op == OP_EQUAL || step->op == OP_NOT_EQUAL) {
        equate_numbers(runner, step->op == OP_EQUAL, out, a, b);
    } else {
        order_numbers(runner, step->op, out, a, b);
    }
}

/* No branch depends on the text, since rows that match and rows that do not are often mixed. */
static inline bool is_word(text value, text word, uint64_t packed_word) {
    bool same_length = value.length == word.length;
    const char *readable[] = {word.bytes, value.bytes};
    text start = {readable[same_length], word.length};
    bool same_start = word.length <= sizeof packed_word ? load_short_text(start) == packed_word
                                                        : text_equal(start, word);
    return same_length & same_start;
}

/* The word is not empty, and so differs from a blank. */
static void equate_with_word(const expr_batch *runner, bool equal, lane *out, const lane *texts,
                             text word) {
    lane_begin(out, LANE_TRUTHS);
    uint64_t packed = word.length <= sizeof packed ? load_short_text(word) : 0;
    size_t count = runner->count;
    for (size_t row = 0; row < count; row++) {
        const expr_value *value = &texts->values[row];
        if (texts->flags[row] == ROW_BLANK) {
            out->digits[row] = !equal;
        } else if (texts->flags[row] != 0 || value->type < EXPR_TEXT) {
            lane_flag_row(out, row, ROW_UNSURE);
        } else {
            out->digits[row] = is_word(value->text, word, packed) == equal;
        }
    }
}

bool expr_batch_comparison(expr_batch *runner, const instruction *step, lane *out) {
    if (holds_only(runner, step->operands[0], EXPR_NUMBER) ||
        holds_only(runner, step->operands[1], EXPR_NUMBER)) {
        compare_numbers(runner, step, out);
        return true;
    }
    const expr_value *word = constant_in(runner, step->operands[1]);
    if ((step->op != OP_EQUAL && step->op != OP_NOT_EQUAL) || word == NULL ||
        word->type != EXPR_TEXT || word->text.length == 0 ||
        constant_in(runner, step->operands[0]) != NULL ||
        lane_in(runner, step->operands[0])->form != LANE_VALUES) {
        return false;
    }
    equate_with_word(runner, step->op == OP_EQUAL, out, lane_in(runner, step->operands[0]),
                     word->text);
    return true;
}

/* An operand that settles the answer does so even if the other is blank. */
static void settle_blanks(const expr_batch *runner, int64_t settling, lane *out, const lane *a,
                          const lane *b) {
    for (size_t row = 0; row < runner->count; row++) {
        const lane *known = a->flags[row] == 0 ? a : b;
        if (out->flags[row] == ROW_BLANK && known->flags[row] == 0 &&
            known->digits[row] == settling) {
            out->digits[row] = settling;
            out->flags[row] = 0;
        }
    }
}

bool expr_batch_logic(expr_batch *runner, const instruction *step, lane *out) {
    if (step->op != OP_NOT && step->op != OP_AND && step->op != OP_OR) {
        return false;
    }
    const lane *a = lane_as_truths(runner, step->operands[0], &runner->lanes[SPARE_OPERAND]);
    lane_begin(out, LANE_TRUTHS);
    lane_add_flags(out, a);
    if (step->op == OP_NOT) {
        int64_t *zeros = runner->lanes[SPARE_FACTOR].digits;
        runner->loops->fill(zeros, 0, runner->count);
        runner->loops->equal(out->digits, a->digits, zeros, runner->count);
        return true;
    }
    const lane *b = lane_as_truths(runner, step->operands[1], &runner->lanes[SPARE_OPERAND + 1]);
    bool either = step->op == OP_OR;
    runner->loops->choose(out->digits, a->digits, either ? a->digits : b->digits,
                          either ? b->digits : a->digits, runner->count);
    lane_add_flags(out, b);
    if (out->flagged) {
        settle_blanks(runner, either, out, a, b);
    }
    return true;
}

/* Both branches have run. What went wrong in the one that a row does not take is forgotten. */
bool expr_batch_choice(expr_batch *runner, const instruction *step, lane *out) {
    if (step->op != OP_IF || step->types != only_type(EXPR_NUMBER)) {
        return false;
    }
    const lane *test = lane_as_truths(runner, step->operands[0], &runner->lanes[SPARE_OPERAND]);
    lane *a = lane_as_numbers(runner, step->operands[1], &runner->lanes[SPARE_OPERAND + 1]);
    lane *b = lane_as_numbers(runner, step->operands[2], &runner->lanes[SPARE_OPERAND + 2]);
    lanes_align(runner, &a, &b);
    lane_begin(out, LANE_NUMBERS);
    runner->loops->choose(out->digits, test->digits, a->digits, b->digits, runner->count);
    out->scale = a->scale;
    out->bound = a->bound > b->bound ? a->bound : b->bound;
    out->unreduced = a->unreduced || b->unreduced;
    out->flagged = test->flagged || a->flagged || b->flagged;
    for (size_t row = 0; out->flagged && row < runner->count; row++) {
        const lane *taken = test->digits[row] != 0 ? a : b;
        out->flags[row] = test->flags[row] != 0 ? test->flags[row] : taken->flags[row];
    }
    return true;
}
