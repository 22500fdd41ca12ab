#include "core/arrays/check/native_judge.h"

#include "core/base/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct extremes {
    const native_claim *least;
    const native_claim *greatest;
} extremes;

typedef struct measured_gap {
    bool is_exact; /* it is not if the claims' sizes are too far apart */
    fraction exact;
    double low; /* bounds on it */
    double high;
    double magnitude; /* an estimate of the largest among the claims */
} measured_gap;

bool native_judge_init(native_judge *judge, const tolerance *allowed, size_t most_members,
                       shf_error *error) {
    *judge = (native_judge){.claims = allocate(most_members, sizeof *judge->claims, error)};
    judge->has_absolute = fraction_of_number(&judge->absolute, &allowed->absolute);
    native_judge_restart(judge);
    return judge->claims != NULL;
}

void native_judge_clear(native_judge *judge) {
    free(judge->claims);
    *judge = (native_judge){0};
}

void native_judge_restart(native_judge *judge) {
    fraction_set_integer(&judge->widest, 0);
    judge->widest_floor = 0;
}

static bool read_claims(native_judge *judge, slab_reader *reader, size_t at) {
    judge->claim_count = 0;
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        if (cpu_filter_holds(&reader->filter, column, at)) {
            native_claim *made = &judge->claims[judge->claim_count++];
            made->column = column;
            if (!reader_fraction(reader, column, at, &made->value)) {
                return false;
            }
        }
    }
    return true;
}

/* Of the claims but `left_out`, which may be NULL. */
static bool find_extremes(const native_judge *judge, const native_claim *left_out,
                          extremes *found) {
    const native_claim *first = judge->claims + (left_out == judge->claims ? 1 : 0);
    *found = (extremes){first, first};
    for (const native_claim *made = first + 1; made < judge->claims + judge->claim_count; made++) {
        int to_least = 0;
        int to_greatest = 0;
        if (made == left_out) {
            continue;
        }
        if (!fraction_compare(&made->value, &found->least->value, &to_least) ||
            !fraction_compare(&made->value, &found->greatest->value, &to_greatest)) {
            return false;
        }
        found->least = to_least < 0 ? made : found->least;
        found->greatest = to_greatest > 0 ? made : found->greatest;
    }
    return true;
}

/* The two ends may come in either order. */
static void measure(const fraction *a, const fraction *b, measured_gap *gap) {
    const double first = fraction_estimate(a);
    const double second = fraction_estimate(b);
    gap->magnitude = fabs(first) > fabs(second) ? fabs(first) : fabs(second);
    gap->is_exact = fraction_subtract(&gap->exact, a, b);
    if (gap->is_exact) {
        fraction_abs(&gap->exact, &gap->exact);
    }
    const double middle = gap->is_exact ? fraction_estimate(&gap->exact) : fabs(first - second);
    const double error = (gap->is_exact ? middle : gap->magnitude) * ESTIMATE_ERROR;
    gap->low = middle - error;
    gap->high = middle + error;
}

/* False if the gap may be the widest, and cannot be kept. */
static bool note_gap(native_judge *judge, const measured_gap *gap) {
    int order = 0;
    if (gap->high <= judge->widest_floor) {
        return true;
    }
    if (!gap->is_exact || !fraction_compare(&gap->exact, &judge->widest, &order)) {
        return false;
    }
    if (order > 0) {
        judge->widest = gap->exact;
        judge->widest_floor = gap->low > judge->widest_floor ? gap->low : judge->widest_floor;
    }
    return true;
}

static bool decide(const native_judge *judge, const gap_bounds *bounds, const measured_gap *gap,
                   bool *agree) {
    const double error = gap->magnitude * ESTIMATE_ERROR;
    *agree = gap->high == 0 || gap->high < gap_bound_at(bounds->below, gap->magnitude - error);
    if (*agree || gap->low > gap_bound_at(bounds->above, gap->magnitude + error)) {
        return true;
    }
    /* Rounded values often differ by just the absolute tolerance. */
    int order = 0;
    *agree = gap->is_exact && judge->has_absolute &&
             fraction_compare(&gap->exact, &judge->absolute, &order) && order <= 0;
    return *agree;
}

/* Sets `odd` to an extreme that lies further from all the others than they lie from each other. */
static bool test_for_odd(const native_judge *judge, const native_claim *end, bool is_least,
                         const native_claim **odd) {
    extremes others;
    fraction width;
    fraction distance;
    int order = 0;
    if (!find_extremes(judge, end, &others) ||
        !fraction_subtract(&width, &others.greatest->value, &others.least->value) ||
        !(is_least ? fraction_subtract(&distance, &others.least->value, &end->value)
                   : fraction_subtract(&distance, &end->value, &others.greatest->value)) ||
        !fraction_compare(&distance, &width, &order)) {
        return false;
    }
    *odd = order > 0 ? end : *odd;
    return true;
}

bool native_judge_place(native_judge *judge, slab_reader *reader, size_t at) {
    if (!read_claims(judge, reader, at)) {
        return false;
    }
    if (judge->claim_count < 2) {
        return true;
    }
    const bool has_crowd = judge->claim_count > 2;
    extremes ends = {&judge->claims[0], &judge->claims[1]};
    if (has_crowd && !find_extremes(judge, NULL, &ends)) {
        return false;
    }
    measured_gap gap;
    bool agree = false;
    measure(&ends.least->value, &ends.greatest->value, &gap);
    if (!note_gap(judge, &gap) || !decide(judge, &reader->rule.in_doubles, &gap, &agree)) {
        return false;
    }
    if (agree) {
        return true;
    }
    const native_claim *odd = NULL;
    if (has_crowd && !(test_for_odd(judge, ends.least, true, &odd) &&
                       test_for_odd(judge, ends.greatest, false, &odd))) {
        return false;
    }
    place_set_add(&reader->filter.differ, at);
    if (odd != NULL) {
        place_set_add(&reader->filter.columns[odd->column].odd, at);
    }
    return true;
}
