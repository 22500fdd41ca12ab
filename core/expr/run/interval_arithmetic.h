/*
 * Arithmetic on one vector of an interval_column's rows. Each operation finds its own rounding
 * error exactly, so what doubles compute without rounding keeps an error of 0. What is unknown
 * stays so.
 */
#ifndef CORE_EXPR_RUN_INTERVAL_ARITHMETIC_H
#define CORE_EXPR_RUN_INTERVAL_ARITHMETIC_H

#include "core/expr/run/interval.h"

#include <math.h>
#include <string.h>

/* Within these, no product of two values or errors overflows or underflows. */
#define LEAST_VALUE 0x1p-300
#define GREATEST_VALUE 0x1p300
#define LEAST_ERROR 0x1p-400
/* Covers the roundings in computing an error. */
#define ERROR_GROWTH (1 + 0x1p-48)

#ifdef __AVX2__
#define LANE_COUNT 4
#else
#define LANE_COUNT 2
#endif

typedef double lanes __attribute__((vector_size(LANE_COUNT * sizeof(double))));
typedef int64_t lane_mask __attribute__((vector_size(LANE_COUNT * sizeof(double))));

typedef struct interval_lanes {
    lanes value;
    lanes error;
} interval_lanes;

static inline lanes splat(double value) {
    return value - (lanes){0};
}

static inline lanes choose(lane_mask wanted, lanes yes, lanes no) {
    return (lanes)((wanted & (lane_mask)yes) | (~wanted & (lane_mask)no));
}

static inline lanes size_of(lanes value) {
    return (lanes)((lane_mask)value & INT64_MAX);
}

static inline interval_lanes interval_exact(double value) {
    return (interval_lanes){splat(value), splat(0)};
}

static inline interval_lanes known_if(lane_mask is_known, interval_lanes a) {
    return (interval_lanes){a.value, choose(is_known, a.error, splat(INFINITY))};
}

/* Rounds the error up, and gives up on a value that is out of range. */
static inline interval_lanes settle(lanes value, lanes error) {
    const lanes size = size_of(value);
    const lanes grown = choose(error == 0, error, error * ERROR_GROWTH + LEAST_ERROR);
    return known_if((size < GREATEST_VALUE) & ((size > LEAST_VALUE) | (size == 0)),
                    (interval_lanes){value, grown});
}

static inline interval_lanes interval_negate(interval_lanes a) {
    return (interval_lanes){-a.value, a.error};
}

static inline interval_lanes interval_abs(interval_lanes a) {
    return (interval_lanes){size_of(a.value), a.error};
}

/* Knuth's two-sum. */
static inline interval_lanes interval_add(interval_lanes a, interval_lanes b) {
    const lanes sum = a.value + b.value;
    const lanes from_b = sum - a.value;
    const lanes lost = (a.value - (sum - from_b)) + (b.value - from_b);
    return settle(sum, a.error + b.error + size_of(lost));
}

static inline lanes upper_half(lanes value) {
    const lanes scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
}

/* What rounding took from `product`, by Dekker's method. */
static inline lanes lost_in_product(lanes a, lanes b, lanes product) {
    const lanes a_high = upper_half(a);
    const lanes b_high = upper_half(b);
    const lanes a_low = a - a_high;
    const lanes b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
}

static inline interval_lanes interval_multiply(interval_lanes a, interval_lanes b) {
    const lanes product = a.value * b.value;
    const lanes carried = size_of(a.value) * b.error + (size_of(b.value) + b.error) * a.error;
    return settle(product, carried + size_of(lost_in_product(a.value, b.value, product)));
}

static inline interval_lanes interval_divide(interval_lanes a, interval_lanes b) {
    const lanes quotient = a.value / b.value;
    const lanes back = quotient * b.value;
    const lanes remainder = a.value - back - lost_in_product(quotient, b.value, back);
    const lanes excess = size_of(remainder) + a.error + size_of(quotient) * b.error;
    return known_if(2 * b.error < size_of(b.value),
                    settle(quotient, excess / (size_of(b.value) - b.error)));
}

static inline interval_lanes interval_floor(interval_lanes a) {
    /* Adding this leaves no bits for a fraction. */
    const double shift = 0x1.8p52;
    const lanes nearest = a.value + shift - shift;
    const lanes below = nearest - choose(nearest > a.value, splat(1), splat(0));
    const lane_mask is_clear = (a.error == 0) | (2 * a.error < size_of(a.value - nearest));
    return known_if(is_clear & (size_of(a.value) < 0x1p51), (interval_lanes){below, splat(0)});
}

/* Where the true values are in the order of the doubles. */
static inline lane_mask order_is_clear(interval_lanes a, interval_lanes b) {
    const lanes error = a.error + b.error;
    return (error == 0) | (2 * error < size_of(a.value - b.value));
}

static inline interval_lanes interval_choose(lane_mask wanted, interval_lanes yes,
                                             interval_lanes no) {
    return (interval_lanes){choose(wanted, yes.value, no.value),
                            choose(wanted, yes.error, no.error)};
}

static inline interval_lanes interval_min(interval_lanes a, interval_lanes b) {
    const interval_lanes least = interval_choose(a.value < b.value, a, b);
    const lanes either = (a.error + b.error) * ERROR_GROWTH;
    return (interval_lanes){least.value, choose(order_is_clear(a, b), least.error, either)};
}

static inline interval_lanes interval_unknown(void) {
    return (interval_lanes){splat(0), splat(INFINITY)};
}

static inline lanes load_lanes(const double *from) {
    lanes found;
    memcpy(&found, from, sizeof found);
    return found;
}

static inline void store_lanes(double *to, lanes made) {
    memcpy(to, &made, sizeof made);
}

static inline interval_lanes load(const interval_column *column, size_t row) {
    return (interval_lanes){load_lanes(&column->value[row]), load_lanes(&column->error[row])};
}

static inline void store(interval_column *column, size_t row, interval_lanes made) {
    store_lanes(&column->value[row], made.value);
    store_lanes(&column->error[row], made.error);
}

static inline void fill(interval_column *column, interval_lanes each) {
    for (size_t row = 0; row < INTERVAL_ROWS; row += LANE_COUNT) {
        store(column, row, each);
    }
}

#endif
