#include "core/arrays/estimate.h"

#include <float.h>
#include <math.h>

/* Many times the rounding of the element, the coefficients, and each operation on them. */
#define RELATIVE_ERROR 0x1p-47
/* Within these, a coefficient's double is as precise as any. */
#define LEAST_COEFFICIENT 0x1p-500
#define GREATEST_COEFFICIENT 0x1p500

static bool approximate(const number *exact, double *out) {
    *out = number_round_down(exact);
    return number_sign(exact) == 0 ||
           (fabs(*out) > LEAST_COEFFICIENT && fabs(*out) < GREATEST_COEFFICIENT);
}

bool estimate_prepare(array_expression *expression, shf_error *error) {
    affine_map map = {0};
    bool is_affine = false;
    /* If only its matrix would pass a limit, the expression itself may still be fine. */
    bool ok = program_to_matrix(expression->code, &map, &is_affine, error);
    if (ok && is_affine) {
        const number zero = {0};
        const number *slope = map.starts[1] > map.starts[0] ? map.coefficients : &zero;
        expression->is_affine =
            approximate(slope, &expression->slope) && approximate(map.offsets, &expression->offset);
    }
    affine_map_clear(&map);
    return ok || error->status == SHF_BAD_INPUT;
}

typedef struct rough_spread {
    size_t count;
    double least;
    double greatest;
    double scale; /* the largest term that went into a value */
} rough_spread;

/* False if a claim is not finite, or its expression is no change of units. */
static bool find_spread(const slab_reader *reader, size_t at, rough_spread *found) {
    static const array_expression IDENTITY = {.is_affine = true, .slope = 1};
    *found = (rough_spread){.least = INFINITY, .greatest = -INFINITY};
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        if (!screen_holds(&reader->sieve, column, at)) {
            continue;
        }
        const size_t which = reader->columns[column].expression;
        const array_expression *map =
            which == 0 ? &IDENTITY : &reader->model->expressions[which - 1];
        const uint64_t bits = screen_element(&reader->sieve, column, at);
        const double term = map->slope * element_to_double(reader->operands[column].dtype, bits);
        const double value = term + map->offset;
        const double scale = fabs(term) + fabs(map->offset);
        if (!map->is_affine || !(scale < DBL_MAX / 4)) {
            return false;
        }
        found->count++;
        found->least = value < found->least ? value : found->least;
        found->greatest = value > found->greatest ? value : found->greatest;
        found->scale = scale > found->scale ? scale : found->scale;
    }
    return true;
}

estimate estimate_place(const slab_reader *reader, size_t at, double widest) {
    rough_spread found;
    if (!find_spread(reader, at, &found)) {
        return ESTIMATE_UNSURE;
    }
    if (found.count < 2) {
        return ESTIMATE_AGREES;
    }
    const gap_bounds *bounds = &reader->rule.in_doubles;
    const double error = found.scale * RELATIVE_ERROR + DBL_MIN;
    const double gap = found.greatest - found.least;
    const double magnitude = found.greatest > -found.least ? found.greatest : -found.least;
    if (gap + error > widest) {
        return ESTIMATE_UNSURE;
    }
    if (gap + error < gap_bound_at(bounds->below, magnitude - error)) {
        return ESTIMATE_AGREES;
    }
    return found.count == 2 && gap - error > gap_bound_at(bounds->above, magnitude + error)
               ? ESTIMATE_DIFFERS
               : ESTIMATE_UNSURE;
}
