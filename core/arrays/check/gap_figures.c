#include "core/arrays/check/gap_figures.h"

#include "core/arrays/check/claims.h"
#include "core/arrays/summary.h"
#include "core/base/order.h"
#include "core/compare/cpu/filter_gaps.h"
#include "core/value/dtype_exact.h"

#include <math.h>

/* These cover the roundings of a ratio in floats, and of a ratio or a logarithm in doubles. */
#define FLOAT_SLACK 1e-6
#define DOUBLE_SLACK 1e-11

enum {
    RELATIVE_DIGITS = 3
};

void gap_figures_begin(gap_figures *figures, const array_plan *plan, uint32_t array,
                       tally_set *tallies) {
    const global_array *whole = &plan->arrays[array];
    figures->tallies = tallies;
    figures->array = array;
    figures->counts_steps = true;
    figures->coarse = SHF_FLOAT64;
    for (size_t i = 0; i < whole->piece_count; i++) {
        const array_piece *piece = &whole->pieces[i];
        figures->counts_steps &=
            dtype_is_float(piece->dtype) && piece->expression == 0 && piece->form == FORM_NUMBER;
        figures->coarse = dtype_coarser(figures->coarse, piece->dtype);
    }
    figures->has_gaps = false;
    figures->first_row = DECADE_COUNT;
    figures->end_row = 0;
    figures->most_steps = 0;
    figures->next_relative = 0;
    number_clear(&figures->relative);
}

void gap_figures_clear(gap_figures *figures) {
    number_clear(&figures->last_gap);
    number_clear(&figures->relative);
}

/* To a few roundings, or 0 if it is not well within the range of doubles. */
static double approximate(const number *value) {
    const double near = value->is_big ? mpq_get_d(value->big)
                                      : (double)value->digits / (double)POWERS_OF_TEN[value->scale];
    return fabs(near) > 1e-150 && fabs(near) < 1e150 ? near : 0;
}

/* The k for which 10^k <= value < 10^(k + 1). The value is positive. */
static int64_t decade_of(const number *value) {
    mpq_t exact;
    mpq_init(exact);
    number_get_mpq(exact, value);
    /* Each count of digits may be one too many. */
    int64_t decade = (int64_t)mpz_sizeinbase(mpq_numref(exact), 10) -
                     (int64_t)mpz_sizeinbase(mpq_denref(exact), 10) + 1;
    mpq_clear(exact);
    number power = {0};
    number_set_power_of_ten(&power, decade);
    while (number_compare(&power, value) > 0) {
        number_set_power_of_ten(&power, --decade);
    }
    number_clear(&power);
    return decade;
}

static bool count_decade(const gap_figures *figures, int64_t decade, uint64_t count,
                         shf_error *error) {
    const tally_key key = {TOPIC_DECADE, figures->array, (uint64_t)(decade + DECADE_OFFSET)};
    return count == 0 || tally_add(figures->tallies, key, count, error);
}

static void count_in_table(gap_figures *figures, int64_t decade, uint64_t count) {
    const size_t row = (size_t)(decade - LEAST_DECADE);
    figures->counts[row] += count;
    figures->first_row = smaller(figures->first_row, row);
    figures->end_row = larger(figures->end_row, row + 1);
}

/* Only a gap that lies close to a power of ten needs exact numbers, and those mostly repeat. */
static bool count_gap(gap_figures *figures, const number *gap, shf_error *error) {
    const double near = approximate(gap);
    const double logarithm = near > 0 ? log10(near) : 0;
    if (fabs(logarithm - round(logarithm)) > DOUBLE_SLACK) {
        count_in_table(figures, (int64_t)floor(logarithm), 1);
        return true;
    }
    if (!number_equal(gap, &figures->last_gap)) {
        number_set(&figures->last_gap, gap);
        figures->last_gap_decade = decade_of(gap);
    }
    return count_decade(figures, figures->last_gap_decade, 1, error);
}

/* Halves round up. */
static void raise_relative(gap_figures *figures, const number *ratio) {
    const number half = number_decimal(5, 1);
    number unit = {0};
    number rounded = {0};
    number_set_power_of_ten(&unit, decade_of(ratio) - (RELATIVE_DIGITS - 1));
    number_divide(&rounded, ratio, &unit);
    number_add(&rounded, &rounded, &half);
    number_floor(&rounded, &rounded);
    number next = {0};
    number_add(&next, &rounded, &half);
    number_multiply(&next, &next, &unit);
    number_multiply(&rounded, &rounded, &unit);
    number_keep_greater(&figures->relative, &rounded);
    figures->next_relative =
        fmax(figures->next_relative, number_round_down(&next) * (1 - DOUBLE_SLACK));
    number_clear(&next);
    number_clear(&unit);
    number_clear(&rounded);
}

/* Does the same from a ratio that is off by a few roundings, unless it lies near a half. */
static bool raise_relative_from_estimate(gap_figures *figures, double ratio) {
    const double scale = ratio > 0 ? RELATIVE_DIGITS - 1 - floor(log10(ratio)) : -1;
    if (scale < 0 || scale > NUMBER_MAX_SCALE) {
        return false;
    }
    const double power = (double)POWERS_OF_TEN[(int)scale];
    const double digits = round(ratio * power);
    if (0.5 - fabs(ratio * power - digits) < digits * DOUBLE_SLACK) {
        return false;
    }
    const number rounded = number_decimal((int64_t)digits, (int32_t)scale);
    number_keep_greater(&figures->relative, &rounded);
    figures->next_relative =
        fmax(figures->next_relative, (digits + 0.5) / power * (1 - DOUBLE_SLACK));
    return true;
}

/* The gap is positive. */
static void offer_relative(gap_figures *figures, const spread *numbers, const number *gap) {
    const double size = fmax(approximate(numbers->greatest), -approximate(numbers->least));
    const double estimate = size > 0 ? approximate(gap) / size : 0;
    if ((estimate > 0 && estimate < figures->next_relative) ||
        raise_relative_from_estimate(figures, estimate)) {
        return;
    }
    number ratio = {0};
    number_negate(&ratio, numbers->least);
    number_keep_greater(&ratio, numbers->greatest);
    number_divide(&ratio, gap, &ratio);
    if (number_round_down(&ratio) >= figures->next_relative) {
        raise_relative(figures, &ratio);
    }
    number_clear(&ratio);
}

bool gap_figures_add_place(gap_figures *figures, const slab_reader *reader, const number *gap,
                           shf_error *error) {
    const spread numbers = claims_spread(reader, NULL);
    uint64_t steps = 0;
    figures->has_gaps = true;
    /* The two zeros differ by their bits. */
    if (number_sign(gap) == 0) {
        return true;
    }
    if (figures->counts_steps) {
        element_steps(figures->coarse, numbers.least, numbers.greatest, &steps);
        figures->most_steps = larger(figures->most_steps, steps);
    }
    offer_relative(figures, &numbers, gap);
    return count_gap(figures, gap, error);
}

static double below_power(gap_figures *figures, int64_t decade) {
    double *below = &figures->below_powers[decade - LEAST_DECADE];
    if (*below == 0) {
        number power = {0};
        number rounded = {0};
        number_set_power_of_ten(&power, decade);
        *below = number_round_down(&power);
        number_set_double(&rounded, *below);
        *below = number_equal(&rounded, &power) ? nextafter(*below, 0) : *below;
        number_clear(&power);
        number_clear(&rounded);
    }
    return *below;
}

bool gap_figures_add_estimate(gap_figures *figures, double low, double high, double least_size) {
    if (!(low > 1e-300 && high < 1e300 && high < least_size * figures->next_relative)) {
        return false;
    }
    int64_t decade = figures->last_decade;
    if (low <= below_power(figures, decade) || high > below_power(figures, decade + 1)) {
        decade = figures->last_decade = (int64_t)floor(log10(low));
    }
    const bool is_inside =
        low > below_power(figures, decade) && high <= below_power(figures, decade + 1);
    count_in_table(figures, decade, is_inside);
    return is_inside;
}

/* Then no gap that was rounded down to below it reaches it. */
static bool holds_power(shf_dtype type, int64_t decade) {
    return decade >= 0 && decade <= (type == SHF_FLOAT32 ? 10 : 22);
}

/* A gap that was rounded down to just below a power of ten may really reach it. */
static uint64_t count_reaching(const cpu_filter *filter, const block_spread *gaps, double bound,
                               int64_t decade, double below) {
    const place_set doubted = cpu_filter_gaps_between(filter, gaps, bound, bound);
    uint64_t count = 0;
    number gap = {0};
    for (size_t at = place_set_next(&doubted, 0, filter->count); at < filter->count;
         at = place_set_next(&doubted, at + 1, filter->count)) {
        const split_gap exact = cpu_filter_spread_at(filter, at).gap;
        if (split_gap_exceeds(exact, (split_gap){below, 0})) {
            split_gap_to_number(&gap, exact);
            count += decade_of(&gap) >= decade;
        }
    }
    number_clear(&gap);
    return count;
}

static void count_decades(gap_figures *figures, const cpu_filter *filter, uint64_t rest,
                          const block_spread *gaps) {
    for (int64_t decade = (int64_t)floor(log10(gaps->narrowest)) - 1; rest > 0; decade++) {
        const double below = below_power(figures, decade + 1);
        const double bound = cpu_filter_below(filter, below);
        if (bound < gaps->narrowest) {
            continue;
        }
        bool meets = false;
        uint64_t above = 0;
        if (bound <= gaps->widest) {
            above = filter->kernel->count_above(gaps->gaps, filter->values_type, filter->groups,
                                                bound, &meets);
        }
        if (meets && !holds_power(filter->values_type, decade + 1)) {
            above += count_reaching(filter, gaps, bound, decade + 1, below);
        }
        count_in_table(figures, decade, rest - above);
        rest = above;
    }
}

static bool find_relative(gap_figures *figures, slab_reader *reader, const place_set *places,
                          shf_error *error) {
    number gap = {0};
    bool ok = true;
    for (size_t at = place_set_next(places, 0, reader->count); ok && at < reader->count;
         at = place_set_next(places, at + 1, reader->count)) {
        const place_spread near = cpu_filter_spread_at(&reader->filter, at);
        const double ratio = near.gap.rounded / near.magnitude;
        if (ratio < figures->next_relative || raise_relative_from_estimate(figures, ratio)) {
            continue;
        }
        ok = reader_claims(reader, at, error);
        if (ok) {
            const spread numbers = claims_spread(reader, NULL);
            split_gap_to_number(&gap, near.gap);
            offer_relative(figures, &numbers, &gap);
        }
    }
    number_clear(&gap);
    return ok;
}

bool gap_figures_add_block(gap_figures *figures, slab_reader *reader, const place_set *places,
                           const block_spread *gaps, shf_error *error) {
    const cpu_filter *filter = &reader->filter;
    figures->has_gaps = true;
    if (figures->counts_steps) {
        const step_request ends = {filter->values_type, figures->coarse, filter->groups,
                                   gaps->least, gaps->greatest};
        figures->most_steps = larger(figures->most_steps, filter->kernel->most_steps(&ends));
    }
    count_decades(figures, filter, cpu_filter_count(filter, places), gaps);
    return (gaps->relative * (1 + FLOAT_SLACK) < figures->next_relative ||
            find_relative(figures, reader, places, error));
}

static bool keep_largest(const gap_figures *figures, array_topic topic, const number *value,
                         shf_error *error) {
    tally *figure = tally_at(figures->tallies, (tally_key){topic, figures->array, 0}, error);
    if (figure != NULL) {
        tally_raise_gap(figure, value);
    }
    return figure != NULL;
}

bool gap_figures_flush(gap_figures *figures, shf_error *error) {
    if (!figures->has_gaps) {
        return true;
    }
    number steps = {0};
    number_set_uint64(&steps, figures->most_steps);
    bool ok = keep_largest(figures, TOPIC_RELATIVE_GAP, &figures->relative, error) &&
              (!figures->counts_steps || keep_largest(figures, TOPIC_ULP_GAP, &steps, error));
    number_clear(&steps);
    for (size_t row = figures->first_row; ok && row < figures->end_row; row++) {
        ok = count_decade(figures, (int64_t)row + LEAST_DECADE, figures->counts[row], error);
        figures->counts[row] = 0;
    }
    return ok;
}
