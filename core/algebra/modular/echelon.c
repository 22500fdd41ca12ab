#include "core/algebra/modular/echelon.h"

#include "core/algebra/integer.h"
#include "core/base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Rows are padded to whole blocks, which compilers turn into vector instructions. */
#define BLOCK 8

bool modular_echelon_init(modular_echelon *form, size_t rank, size_t width, shf_error *error) {
    /* Each row of the basis adds less than p^2 to a sum. */
    *form = (modular_echelon){.prime = (uint32_t)(UINT32_MAX / sqrt((double)rank + 2)),
                              .stride = (width / BLOCK + 1) * BLOCK};
    form->basis = allocate(rank * form->stride, sizeof *form->basis, error);
    form->sums = allocate(form->stride, sizeof *form->sums, error);
    return form->basis != NULL && form->sums != NULL;
}

void modular_echelon_clear(modular_echelon *form) {
    free(form->basis);
    free(form->sums);
}

static void begin_with_next_prime(modular_echelon *form) {
    number candidate = number_decimal(form->prime - 1, 0);
    while (!integer_is_prime(&candidate)) {
        candidate.digits--;
    }
    form->prime = (uint32_t)candidate.digits;
    form->rank = 0;
    form->determinant = 1;
}

static void add_multiple(uint64_t *restrict sums, uint32_t factor, const uint32_t *restrict terms,
                         size_t start, size_t end) {
    for (size_t block = start / BLOCK * BLOCK; block < end; block += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            sums[block + i] += (uint64_t)factor * terms[block + i];
        }
    }
}

static void add_four_multiples(uint64_t *restrict sums, const uint32_t *restrict factors,
                               const uint32_t *restrict terms, size_t stride, size_t start,
                               size_t end) {
    for (size_t block = start / BLOCK * BLOCK; block < end; block += BLOCK) {
        for (size_t i = 0; i < BLOCK; i++) {
            sums[block + i] += (uint64_t)factors[0] * terms[block + i] +
                               (uint64_t)factors[1] * terms[stride + block + i] +
                               (uint64_t)factors[2] * terms[2 * stride + block + i] +
                               (uint64_t)factors[3] * terms[3 * stride + block + i];
        }
    }
}

/* Cancels four columns at once, which loads and stores each sum a quarter as often. */
static void cancel_four(const modular_echelon *form, size_t first, size_t width) {
    const uint32_t *rows = form->basis + first * form->stride;
    uint32_t factors[4];
    for (size_t i = 0; i < 4; i++) {
        uint64_t lead = form->sums[first + i];
        for (size_t j = 0; j < i; j++) {
            lead += (uint64_t)factors[j] * rows[j * form->stride + first + i];
        }
        factors[i] = form->prime - (uint32_t)(lead % form->prime);
    }
    add_four_multiples(form->sums, factors, rows, form->stride, first + 4, width);
}

/* Leaves in the columns of `sums` from `rank` on what the basis does not cancel of a row. */
static void reduce_row(modular_echelon *form, const submatrix *part, size_t row) {
    size_t width = part->columns.count;
    int64_t prime = form->prime;
    for (size_t i = 0; i < width; i++) {
        int64_t value = submatrix_at(part, row, i);
        value = value > -prime && value < prime ? value : value % prime;
        form->sums[i] = (uint64_t)(value + prime);
    }
    for (size_t i = 0; i + 4 <= form->rank; i += 4) {
        cancel_four(form, i, width);
    }
    for (size_t i = form->rank / 4 * 4; i < form->rank; i++) {
        uint32_t lead = (uint32_t)(form->sums[i] % form->prime);
        add_multiple(form->sums, form->prime - lead, form->basis + i * form->stride, i, width);
    }
    for (size_t i = form->rank; i < width; i++) {
        form->sums[i] %= form->prime;
    }
}

static void extend_basis(modular_echelon *form, size_t width) {
    size_t first = form->rank++;
    uint64_t inverse = integer_word_inverse((uint32_t)form->sums[first], form->prime);
    uint32_t *added = form->basis + first * form->stride;
    form->determinant = (uint32_t)(form->determinant * form->sums[first] % form->prime);
    for (size_t i = first; i < width; i++) {
        added[i] = (uint32_t)(form->sums[i] * inverse % form->prime);
    }
}

static void swap_lines(line_choice *lines, size_t a, size_t b) {
    size_t offset = lines->offsets[a];
    lines->offsets[a] = lines->offsets[b];
    lines->offsets[b] = offset;
}

/* Every column between the two is 0 in `sums`. */
static void bring_to_front(modular_echelon *form, submatrix *part, size_t column) {
    size_t front = form->rank;
    uint64_t lead = form->sums[column];
    form->sums[column] = 0;
    form->sums[front] = lead;
    swap_lines(&part->columns, front, column);
    for (size_t i = 0; i < front; i++) {
        uint32_t *row = form->basis + i * form->stride;
        uint32_t value = row[front];
        row[front] = row[column];
        row[column] = value;
    }
}

void modular_echelon_find_basis(modular_echelon *form, submatrix *part) {
    size_t width = part->columns.count;
    begin_with_next_prime(form);
    for (size_t row = 0; row < part->rows.count && form->rank < width; row++) {
        reduce_row(form, part, row);
        size_t column = form->rank;
        while (column < width && form->sums[column] == 0) {
            column++;
        }
        if (column < width) {
            bring_to_front(form, part, column);
            swap_lines(&part->rows, form->rank, row);
            extend_basis(form, width);
        }
    }
}

/* False if the prime divides a leading minor. */
static bool reduce_in_order(modular_echelon *form, const submatrix *part) {
    for (size_t row = 0; row < part->rows.count; row++) {
        reduce_row(form, part, row);
        if (form->sums[row] == 0) {
            return false;
        }
        extend_basis(form, part->columns.count);
    }
    return true;
}

void modular_echelon_solve(modular_echelon *form, const submatrix *part) {
    do {
        begin_with_next_prime(form);
    } while (!reduce_in_order(form, part));
    size_t width = part->columns.count;
    for (size_t index = form->rank; index-- > 0;) {
        uint32_t *row = form->basis + index * form->stride;
        for (size_t i = form->rank; i < width; i++) {
            form->sums[i] = row[i];
        }
        for (size_t i = index + 1; i < form->rank; i++) {
            add_multiple(form->sums, form->prime - row[i], form->basis + i * form->stride,
                         form->rank, width);
        }
        for (size_t i = form->rank; i < width; i++) {
            row[i] = (uint32_t)(form->sums[i] % form->prime);
        }
    }
}
