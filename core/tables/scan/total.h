/*
 * What a roll-up knows of one column at one key. Totals of separate rows merge exactly, since a
 * mean stays a sum and a count until the end.
 */
#ifndef CORE_TABLES_SCAN_TOTAL_H
#define CORE_TABLES_SCAN_TOTAL_H

#include "core/base/wire.h"
#include "core/tables/plan/plan.h"

/* Zeroed, it stands for no rows. It owns its number. */
typedef struct total {
    number amount;
    /* Of the cells that were not blank. The currency lies above it, to keep a total small. */
    uint64_t count;
} total;

enum {
    TOTAL_COUNT_BITS = 64 - CURRENCY_BITS
};

/* Call it after adding the amount. A mix is refused when the totals of a key are merged. */
void total_add_currency(total *running, currency unit);

static inline bool total_is_sum(rollup_word word) {
    return word == ROLLUP_SUM || word == ROLLUP_MEAN;
}

/* Adds one decimal to a sum, if that takes no more than an integer addition. */
static inline bool total_add_alike(total *running, int64_t digits, int32_t scale) {
    int64_t sum = 0;
    if (running->amount.is_big || scale > running->amount.scale ||
        __builtin_mul_overflow(digits, POWERS_OF_TEN[running->amount.scale - scale], &digits) ||
        __builtin_add_overflow(running->amount.digits, digits, &sum)) {
        return false;
    }
    running->amount.digits = sum;
    running->count++;
    return true;
}

/* Adds `count` cells, whose sum, least or greatest is `amount`. An error has no position. */
static inline bool total_add(total *running, rollup_word word, const number *amount, uint64_t count,
                             shf_error *error) {
    if (total_is_sum(word) && running->count > 0) {
        number_add(&running->amount, &running->amount, amount);
    } else if (running->count == 0 ||
               number_compare(amount, &running->amount) == (word == ROLLUP_MIN ? -1 : 1)) {
        number_set(&running->amount, amount);
    }
    running->count += count;
    return !running->amount.is_big || number_within_limit(&running->amount) ||
           fail_number_limit(error);
}

void total_pack(buffer *out, const total *running, workspace *room);
/* Adds what total_pack wrote. */
bool total_add_packed(total *running, rollup_word word, wire_reader *in, shf_error *error);

/* The cell that the total of `rows` rows stands for. It ends the total's number. */
cell total_to_cell(total *running, const view_slot *slot, uint64_t rows, workspace *room);

#endif
