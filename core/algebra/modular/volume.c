/*
 * Hadamard's bound, the product of the rows' lengths, is tight only if they are orthogonal. Adding
 * multiples of earlier rows to a row changes no minor, so Gram-Schmidt in doubles proposes such
 * multiples. They may be inexact: only the length of the sum is bounded, with its rounding error.
 */
#include "core/algebra/modular/volume.h"

#include "core/base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Rows are padded to whole blocks, which compilers turn into vector instructions. */
#define BLOCK 8

typedef struct gram_schmidt {
    size_t stride;
    double *given;
    double *multiples; /* row i of `reduced` is row i of this times `given` */
    double *reduced;
    double *lengths; /* of the given rows */
    double *squares; /* of the reduced rows' lengths */
} gram_schmidt;

static double dot(const double *a, const double *b, size_t count) {
    double sums[BLOCK] = {0};
    for (size_t start = 0; start < count; start += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            sums[i] += a[start + i] * b[start + i];
        }
    }
    double total = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        total += sums[i];
    }
    return total;
}

static void add_multiple(double *restrict sums, double factor, const double *restrict terms,
                         size_t count) {
    for (size_t start = 0; start < count; start += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            sums[start + i] += factor * terms[start + i];
        }
    }
}

/* Gives a bound on the length of the row plus some multiples of the earlier ones. */
static double reduce_row(const gram_schmidt *state, size_t row) {
    size_t stride = state->stride;
    const double *given = state->given + row * stride;
    double *multiples = state->multiples + row * stride;
    double *reduced = state->reduced + row * stride;
    for (size_t i = 0; i < row; i++) {
        double share = dot(given, state->reduced + i * stride, stride) / state->squares[i];
        add_multiple(multiples, -share, state->multiples + i * stride, i + 1);
    }
    multiples[row] = 1;
    state->lengths[row] = sqrt(dot(given, given, stride));
    double uncancelled = 0;
    for (size_t i = 0; i <= row; i++) {
        add_multiple(reduced, multiples[i], state->given + i * stride, stride);
        uncancelled += fabs(multiples[i]) * state->lengths[i];
    }
    state->squares[row] = dot(reduced, reduced, stride);
    /* Well above the relative error of any of these sums, the conversion to doubles included. */
    double slack = 4 * (double)stride * DBL_EPSILON;
    /* fmin passes over the NaN that an overflow leaves. */
    return fmin(state->lengths[row], sqrt(state->squares[row]) + slack * uncancelled) * (1 + slack);
}

bool bound_minors(size_t *bits, const submatrix *part, shf_error *error) {
    size_t rows = part->rows.count;
    size_t stride = (part->columns.count / BLOCK + 1) * BLOCK;
    double *values = allocate(rows * (3 * stride + 2), sizeof *values, error);
    if (values == NULL) {
        return false;
    }
    const gram_schmidt state = {.stride = stride,
                                .given = values,
                                .multiples = values + rows * stride,
                                .reduced = values + 2 * rows * stride,
                                .lengths = values + 3 * rows * stride,
                                .squares = values + 3 * rows * stride + rows};
    double total = 0;
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < part->columns.count; column++) {
            state.given[row * stride + column] = (double)submatrix_at(part, row, column);
        }
        total += log2(reduce_row(&state, row));
    }
    *bits = (size_t)fmax(total, 0) + 2;
    free(values);
    return true;
}
