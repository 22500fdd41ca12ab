#include "core/algebra/fit/norm.h"

#include "core/algebra/integer.h"

static void keep_greater(number *greatest, const number *value) {
    if (number_compare(value, greatest) > 0) {
        number_set(greatest, value);
    }
}

static void end_group_of_cost(cost_sum *sum) {
    if (sum->norm == NORM_MASS) {
        keep_greater(&sum->total, &sum->of_group);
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
        number_multiply(&term, &term, residual);
    }
    number_abs(&term, &term);
    if (sum->norm == NORM_MASS) {
        number_subtract(&sum->of_group, &sum->of_group, residual);
    } else if (sum->norm == NORM_GROUPS) {
        number_set_int64(&sum->of_group, 1);
    } else if (sum->norm == NORM_MAX) {
        keep_greater(&sum->total, &term);
    } else {
        number_add(&sum->total, &sum->total, &term);
    }
    number_clear(&term);
}

void cost_sum_finish(cost_sum *sum, number *cost) {
    end_group_of_cost(sum);
    number_set(cost, &sum->total);
    number_clear(&sum->total);
}

void bound_sum_add_right(bound_sum *sum, const number *multiplier, const number *right) {
    if (number_sign(multiplier) != 0 && number_sign(right) != 0) {
        number term = {0};
        number_multiply(&term, multiplier, right);
        number_add(&sum->right, &sum->right, &term);
        number_clear(&term);
    }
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
        keep_greater(&sum->of_group, multiplier);
        return;
    }
    number term = {0};
    number_set(&term, multiplier);
    if (sum->norm == NORM_SQUARES) {
        number_multiply(&term, &term, multiplier);
    }
    number_abs(&term, &term);
    if (!number_equal(weight, &INTEGER_ONE)) {
        number_divide(&term, &term, weight);
    }
    if (sum->norm == NORM_SUM) {
        keep_greater(&sum->size, &term);
    } else {
        number_add(&sum->size, &sum->size, &term);
    }
    number_clear(&term);
}

bool bound_sum_finish(bound_sum *sum, number *bound) {
    end_group_of_bound(sum);
    bool admissible = sum->norm == NORM_SQUARES || number_compare(&sum->size, &INTEGER_ONE) <= 0;
    number_set(bound, &sum->right);
    if (sum->norm == NORM_SQUARES) {
        const number quarter = number_decimal(25, 2);
        number_multiply(&sum->size, &sum->size, &quarter);
        number_subtract(bound, bound, &sum->size);
    }
    number_clear(&sum->size);
    number_clear(&sum->right);
    return admissible;
}
