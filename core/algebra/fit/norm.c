#include "core/algebra/fit/norm.h"

#include "core/algebra/integer.h"

static bool raise_scale(int128 *digits, int32_t places) {
    /* A place takes under four bits. */
    if (places > NUMBER_MAX_SCALE || (*digits < 0 ? ~*digits : *digits) >> (126 - 4 * places) > 0) {
        return false;
    }
    *digits *= POWERS_OF_TEN[places];
    return true;
}

static bool add_decimals(product_sum *sum, const number *a, const number *b) {
    int32_t own_scale = a->scale + b->scale;
    int32_t scale = own_scale > sum->scale ? own_scale : sum->scale;
    int128 term = (int128)a->digits * b->digits;
    int128 total = sum->digits;
    if (!raise_scale(&term, scale - own_scale) || !raise_scale(&total, scale - sum->scale) ||
        __builtin_add_overflow(total, term, &total)) {
        return false;
    }
    sum->digits = total;
    sum->scale = scale;
    return true;
}

static void empty_decimals(product_sum *sum) {
    number gathered = {0};
    number_set_wide(&gathered, sum->digits, sum->scale);
    number_add(&sum->rest, &sum->rest, &gathered);
    number_clear(&gathered);
    sum->digits = 0;
    sum->scale = 0;
}

static void product_sum_add(product_sum *sum, const number *a, const number *b) {
    if (a->is_big || b->is_big) {
        number term = {0};
        number_multiply(&term, a, b);
        number_add(&sum->rest, &sum->rest, &term);
        number_clear(&term);
    } else if (!add_decimals(sum, a, b)) {
        empty_decimals(sum);
        sum->digits = (int128)a->digits * b->digits;
        sum->scale = a->scale + b->scale;
    }
}

/* Adds it to `total`, and frees it. */
static void product_sum_finish(product_sum *sum, number *total) {
    empty_decimals(sum);
    number_add(total, total, &sum->rest);
    number_clear(&sum->rest);
}

static void end_group_of_cost(cost_sum *sum) {
    if (sum->norm == NORM_MASS) {
        number_keep_greater(&sum->total, &sum->of_group);
    } else {
        number_add(&sum->total, &sum->total, &sum->of_group);
    }
    number_clear(&sum->of_group);
}

void cost_sum_add(cost_sum *sum, uint32_t group, const number *weight, const number *residual) {
    if (group != sum->group && number_sign(&sum->of_group) != 0) {
        end_group_of_cost(sum);
    }
    sum->group = group;
    if (number_sign(residual) == 0) {
        return;
    }
    number term = {0};
    number_multiply(&term, weight, residual);
    if (sum->norm == NORM_SQUARES) {
        product_sum_add(&sum->squares, &term, residual);
    } else if (sum->norm == NORM_MASS) {
        number_subtract(&sum->of_group, &sum->of_group, residual);
    } else if (sum->norm == NORM_GROUPS) {
        number_set_int64(&sum->of_group, 1);
    } else if (sum->norm == NORM_MAX) {
        number_abs(&term, &term);
        number_keep_greater(&sum->total, &term);
    } else {
        number_abs(&term, &term);
        number_add(&sum->total, &sum->total, &term);
    }
    number_clear(&term);
}

void cost_sum_finish(cost_sum *sum, number *cost) {
    end_group_of_cost(sum);
    product_sum_finish(&sum->squares, &sum->total);
    number_set(cost, &sum->total);
    number_clear(&sum->total);
}

void bound_sum_add_right(bound_sum *sum, const number *multiplier, const number *right) {
    product_sum_add(&sum->right, multiplier, right);
}

static void end_group_of_bound(bound_sum *sum) {
    number_add(&sum->size, &sum->size, &sum->of_group);
    number_clear(&sum->of_group);
}

void bound_sum_add_observed(bound_sum *sum, uint32_t group, const number *weight,
                            const number *multiplier) {
    if (sum->norm == NORM_MASS) {
        if (group != sum->group) {
            end_group_of_bound(sum);
        }
        sum->group = group;
        number_keep_greater(&sum->of_group, multiplier);
        return;
    }
    number term = {0};
    number_set(&term, multiplier);
    if (!number_equal(weight, &INTEGER_ONE)) {
        number_divide(&term, &term, weight);
    }
    if (sum->norm == NORM_SQUARES) {
        product_sum_add(&sum->squares, &term, multiplier);
    } else if (sum->norm == NORM_SUM) {
        number_abs(&term, &term);
        number_keep_greater(&sum->size, &term);
    } else {
        number_abs(&term, &term);
        number_add(&sum->size, &sum->size, &term);
    }
    number_clear(&term);
}

bool bound_sum_finish(bound_sum *sum, number *bound) {
    end_group_of_bound(sum);
    bool admissible = sum->norm == NORM_SQUARES || number_compare(&sum->size, &INTEGER_ONE) <= 0;
    number_clear(bound);
    product_sum_finish(&sum->right, bound);
    product_sum_finish(&sum->squares, &sum->size);
    if (sum->norm == NORM_SQUARES) {
        const number quarter = number_decimal(25, 2);
        number_multiply(&sum->size, &sum->size, &quarter);
        number_subtract(bound, bound, &sum->size);
    }
    number_clear(&sum->size);
    return admissible;
}
