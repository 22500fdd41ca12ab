/*
 * Arithmetic on two rows of a interval_column at a time. Each operation finds its own rounding
 * error exactly, so what doubles compute without rounding keeps an error of 0. What is unknown
 * stays so.
 */
#ifndef CORE_EXPR_RUN_INTERVAL_ARITHMETIC_H
#define CORE_EXPR_RUN_INTERVAL_ARITHMETIC_H

#include <math.h>
#include <stdint.h>

/* Within these, no product of two values or errors overflows or underflows. */
#define LEAST_VALUE 0x1p-300
#define GREATEST_VALUE 0x1p300
#define LEAST_ERROR 0x1p-400
/* Covers the roundings in computing an error. */
#define ERROR_GROWTH (1 + 0x1p-48)

typedef double pair __attribute__((vector_size(16)));
typedef int64_t pair_mask __attribute__((vector_size(16)));

typedef struct interval_pair {
    pair value;
    pair error;
} interval_pair;

static inline pair both(double value) {
    return (pair){value, value};
}

static inline pair choose(pair_mask wanted, pair yes, pair no) {
    return (pair)((wanted & (pair_mask)yes) | (~wanted & (pair_mask)no));
}

static inline pair size_of(pair value) {
    return (pair)((pair_mask)value & INT64_MAX);
}

static inline interval_pair interval_exact(double value) {
    return (interval_pair){both(value), both(0)};
}

static inline interval_pair known_if(pair_mask is_known, interval_pair a) {
    return (interval_pair){a.value, choose(is_known, a.error, both(INFINITY))};
}

/* Rounds the error up, and gives up on a value that is out of range. */
static inline interval_pair settle(pair value, pair error) {
    const pair size = size_of(value);
    const pair grown = choose(error == 0, error, error * ERROR_GROWTH + LEAST_ERROR);
    return known_if((size < GREATEST_VALUE) & ((size > LEAST_VALUE) | (size == 0)),
                    (interval_pair){value, grown});
}

static inline interval_pair interval_negate(interval_pair a) {
    return (interval_pair){-a.value, a.error};
}

static inline interval_pair interval_abs(interval_pair a) {
    return (interval_pair){size_of(a.value), a.error};
}

/* Knuth's two-sum. */
static inline interval_pair interval_add(interval_pair a, interval_pair b) {
    const pair sum = a.value + b.value;
    const pair from_b = sum - a.value;
    const pair lost = (a.value - (sum - from_b)) + (b.value - from_b);
    return settle(sum, a.error + b.error + size_of(lost));
}

static inline pair upper_half(pair value) {
    const pair scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
}

/* What rounding took from `product`, by Dekker's method. */
static inline pair lost_in_product(pair a, pair b, pair product) {
    const pair a_high = upper_half(a);
    const pair b_high = upper_half(b);
    const pair a_low = a - a_high;
    const pair b_low = b - b_high;
    return a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
}

static inline interval_pair interval_multiply(interval_pair a, interval_pair b) {
    const pair product = a.value * b.value;
    const pair carried = size_of(a.value) * b.error + (size_of(b.value) + b.error) * a.error;
    return settle(product, carried + size_of(lost_in_product(a.value, b.value, product)));
}

static inline interval_pair interval_divide(interval_pair a, interval_pair b) {
    const pair quotient = a.value / b.value;
    const pair back = quotient * b.value;
    const pair remainder = a.value - back - lost_in_product(quotient, b.value, back);
    const pair excess = size_of(remainder) + a.error + size_of(quotient) * b.error;
    return known_if(2 * b.error < size_of(b.value),
                    settle(quotient, excess / (size_of(b.value) - b.error)));
}

static inline interval_pair interval_floor(interval_pair a) {
    /* Adding this leaves no bits for a fraction. */
    const double shift = 0x1.8p52;
    const pair nearest = a.value + shift - shift;
    const pair below = nearest - choose(nearest > a.value, both(1), both(0));
    const pair_mask is_clear = (a.error == 0) | (2 * a.error < size_of(a.value - nearest));
    return known_if(is_clear & (size_of(a.value) < 0x1p51), (interval_pair){below, both(0)});
}

/* Where the true values are in the order of the doubles. */
static inline pair_mask order_is_clear(interval_pair a, interval_pair b) {
    const pair error = a.error + b.error;
    return (error == 0) | (2 * error < size_of(a.value - b.value));
}

static inline interval_pair interval_choose(pair_mask wanted, interval_pair yes, interval_pair no) {
    return (interval_pair){choose(wanted, yes.value, no.value),
                           choose(wanted, yes.error, no.error)};
}

static inline interval_pair interval_min(interval_pair a, interval_pair b) {
    const interval_pair least = interval_choose(a.value < b.value, a, b);
    const pair either = (a.error + b.error) * ERROR_GROWTH;
    return (interval_pair){least.value, choose(order_is_clear(a, b), least.error, either)};
}

#endif
