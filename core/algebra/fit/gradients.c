#include "core/algebra/fit/gradients.h"

#include "core/algebra/fit/digits.h"
#include "core/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Of the squared residual. */
#define REDUCTION 1e-28

typedef struct normal_equations {
    const matrix *design;
    uint32_t *columns;
    double *entries; /* times the root of the row's weight */
    double *scales;  /* the inverse of the diagonal; 0 holds an unknown */
    double *residual;
    double *search;
    double *image;
} normal_equations;

static void convert(normal_equations *system, const double *weights, const bool *is_held) {
    const matrix *design = system->design;
    for (size_t row = 0, i = 0; row < design->row_count; row++) {
        for (; i < design->ends[row]; i++) {
            double entry = number_estimate(&design->entries[i].value) * sqrt(weights[row]);
            system->columns[i] = design->entries[i].column;
            system->entries[i] = entry;
            system->scales[system->columns[i]] += entry * entry;
        }
    }
    for (size_t i = 0; i < design->column_count; i++) {
        system->scales[i] = is_held[i] ? 0 : 1 / system->scales[i];
    }
}

/* Sets the image of the search direction, and gives their product. */
static double apply(const normal_equations *system) {
    const matrix *design = system->design;
    double curvature = 0;
    for (size_t row = 0, start = 0; row < design->row_count; start = design->ends[row++]) {
        double sum = 0;
        for (size_t i = start; i < design->ends[row]; i++) {
            sum += system->entries[i] * system->search[system->columns[i]];
        }
        for (size_t i = start; i < design->ends[row]; i++) {
            system->image[system->columns[i]] += system->entries[i] * sum;
        }
        curvature += sum * sum;
    }
    return curvature;
}

static void iterate(const normal_equations *system, double *step, uint64_t most) {
    size_t count = system->design->column_count;
    double first = 0;
    double previous = INFINITY;
    double length = 0;
    for (uint64_t turn = 0; turn <= most; turn++) {
        double size = 0;
        for (size_t i = 0; i < count; i++) {
            step[i] += length * system->search[i];
            system->residual[i] -= length * system->image[i];
            size += system->residual[i] * system->residual[i] * system->scales[i];
        }
        first = turn == 0 ? size : first;
        if (!(size > first * REDUCTION)) {
            return;
        }
        double kept = size / previous;
        for (size_t i = 0; i < count; i++) {
            system->search[i] = system->residual[i] * system->scales[i] + kept * system->search[i];
            system->image[i] = 0;
        }
        length = size / apply(system);
        previous = size;
    }
}

bool solve_normal_equations(double *step, const matrix *design, const double *weights,
                            const double *right, const bool *is_held, uint64_t work_limit,
                            shf_error *error) {
    size_t count = design->column_count;
    uint32_t *columns = allocate(design->entry_count, sizeof *columns, error);
    double *values = allocate(4 * count + design->entry_count, sizeof *values, error);
    bool ok = columns != NULL && values != NULL;
    if (ok) {
        normal_equations system = {.design = design,
                                   .columns = columns,
                                   .scales = values,
                                   .residual = values + count,
                                   .search = values + 2 * count,
                                   .image = values + 3 * count,
                                   .entries = values + 4 * count};
        convert(&system, weights, is_held);
        memcpy(system.residual, right, count * sizeof *right);
        memset(step, 0, count * sizeof *step);
        iterate(&system, step, work_limit / (design->entry_count + count + 1));
    }
    free(columns);
    free(values);
    return ok;
}
