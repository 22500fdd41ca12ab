#include "core/algebra/matrix.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

/* Up to this length, insertion sorts a row faster than qsort does. */
#define SHORT_ROW 12

static bool make_room(matrix *out, size_t more, shf_error *error) {
    return out->entry_count + more <= out->entry_capacity ||
           reserve(&out->entries, &out->entry_capacity, out->entry_count + more,
                   sizeof *out->entries, error);
}

bool matrix_add(matrix *out, size_t column, const number *value, shf_error *error) {
    if (!make_room(out, 1, error)) {
        return false;
    }
    matrix_entry *added = &out->entries[out->entry_count++];
    *added = (matrix_entry){.column = (uint32_t)column};
    number_set(&added->value, value);
    if (added->value.scale != 0) {
        number_normalise(&added->value);
    }
    out->heap_bytes += heap_bytes_of(&added->value);
    return true;
}

bool matrix_add_row(matrix *out, const number *factor, const matrix *source, size_t row,
                    size_t shift, const algebra *setting, shf_error *error) {
    if (!make_room(out, matrix_row_at(source, row).count, error)) {
        return false;
    }
    /* Looked up only now, since making room may have moved it. */
    matrix_row terms = matrix_row_at(source, row);
    for (size_t i = 0; i < terms.count; i++) {
        matrix_entry *added = &out->entries[out->entry_count++];
        *added = (matrix_entry){.column = (uint32_t)(terms.entries[i].column + shift)};
        algebra_add_product(setting, &added->value, factor, &terms.entries[i].value);
        out->heap_bytes += heap_bytes_of(&added->value);
        if (!algebra_check_fill(setting, matrix_bytes(out), error)) {
            return false;
        }
    }
    return true;
}

static int compare_columns(const void *a, const void *b) {
    return compare_unsigned(((const matrix_entry *)a)->column, ((const matrix_entry *)b)->column);
}

static void sort_entries(matrix_entry *entries, size_t count) {
    if (count > SHORT_ROW) {
        qsort(entries, count, sizeof *entries, compare_columns);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        matrix_entry moved = entries[i];
        size_t place = i;
        for (; place > 0 && entries[place - 1].column > moved.column; place--) {
            entries[place] = entries[place - 1];
        }
        entries[place] = moved;
    }
}

/* Tidies the entries from `start` on. False if a sum passes the limit of size. */
static bool merge_entries(matrix *out, size_t start, const algebra *setting, shf_error *error) {
    sort_entries(out->entries + start, out->entry_count - start);
    bool ok = true;
    size_t kept = start;
    for (size_t i = start; i < out->entry_count;) {
        matrix_entry sum = out->entries[i++];
        out->heap_bytes -= heap_bytes_of(&sum.value);
        for (; i < out->entry_count && out->entries[i].column == sum.column; i++) {
            out->heap_bytes -= heap_bytes_of(&out->entries[i].value);
            if (ok) {
                number_add(&sum.value, &sum.value, &out->entries[i].value);
                number_normalise(&sum.value);
                ok = algebra_check_size(&sum.value, error);
            }
            number_clear(&out->entries[i].value);
        }
        integer_centre(&sum.value, &setting->numbers->modulus);
        ok = ok && (!sum.value.is_big || algebra_check_size(&sum.value, error));
        if (number_sign(&sum.value) != 0) {
            out->heap_bytes += heap_bytes_of(&sum.value);
            out->entries[kept++] = sum;
        }
    }
    out->entry_count = kept;
    return ok;
}

bool matrix_end_row(matrix *out, const algebra *setting, shf_error *error) {
    size_t start = out->row_count == 0 ? 0 : out->ends[out->row_count - 1];
    if (start < out->entry_count && !merge_entries(out, start, setting, error)) {
        return false;
    }
    if (out->row_count == MATRIX_MAX_SIZE) {
        return fail_input(error, NOWHERE, "a matrix is past the limit of 2^32 rows");
    }
    if (!reserve(&out->ends, &out->row_capacity, out->row_count + 1, sizeof *out->ends, error)) {
        return false;
    }
    out->ends[out->row_count++] = out->entry_count;
    return algebra_check_fill(setting, matrix_bytes(out), error);
}

/* Adds a combination of rows that overlap much, summing in a dense vector in place of sorting. */
static bool add_dense_combination(matrix *out, matrix_row factors, const matrix *source,
                                  const algebra *setting, shf_error *error) {
    number *sums = allocate(source->column_count, sizeof *sums, error);
    bool ok = sums != NULL;
    for (size_t i = 0; ok && i < factors.count; i++) {
        matrix_row terms = matrix_row_at(source, factors.entries[i].column);
        for (size_t j = 0; ok && j < terms.count; j++) {
            number *sum = &sums[terms.entries[j].column];
            algebra_add_product(setting, sum, &factors.entries[i].value, &terms.entries[j].value);
            ok = !sum->is_big || algebra_check_size(sum, error);
        }
    }
    for (size_t column = 0; ok && column < source->column_count; column++) {
        ok = matrix_add(out, column, &sums[column], error);
    }
    numbers_free(sums, source->column_count);
    return ok;
}

static bool add_combination(matrix *out, matrix_row factors, const matrix *source,
                            const algebra *setting, shf_error *error) {
    size_t terms = 0;
    for (size_t i = 0; i < factors.count; i++) {
        terms += matrix_row_at(source, factors.entries[i].column).count;
    }
    if (terms > SHORT_ROW && terms > source->column_count) {
        return add_dense_combination(out, factors, source, setting, error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < factors.count; i++) {
        const matrix_entry *factor = &factors.entries[i];
        ok = matrix_add_row(out, &factor->value, source, factor->column, 0, setting, error);
    }
    return ok;
}

bool matrix_multiply(matrix *out, const matrix *left, const matrix *right, const algebra *setting,
                     shf_error *error) {
    out->column_count = right->column_count;
    bool ok = true;
    for (size_t row = 0; ok && row < left->row_count; row++) {
        ok = add_combination(out, matrix_row_at(left, row), right, setting, error) &&
             matrix_end_row(out, setting, error);
    }
    return ok;
}

bool matrix_transpose(matrix *out, const matrix *source, shf_error *error) {
    out->ends = allocate(source->column_count, sizeof *out->ends, error);
    out->entries = allocate(source->entry_count, sizeof *out->entries, error);
    if (out->ends == NULL || out->entries == NULL) {
        return false;
    }
    out->row_count = out->row_capacity = source->column_count;
    out->entry_count = out->entry_capacity = source->entry_count;
    out->column_count = source->row_count;
    out->heap_bytes = source->heap_bytes;

    /* Each end is first the start of its row, and moves on as the row fills. */
    for (size_t i = 0; i < source->entry_count; i++) {
        out->ends[source->entries[i].column]++;
    }
    size_t start = 0;
    for (size_t row = 0; row < out->row_count; row++) {
        size_t count = out->ends[row];
        out->ends[row] = start;
        start += count;
    }
    for (size_t row = 0; row < source->row_count; row++) {
        matrix_row terms = matrix_row_at(source, row);
        for (size_t i = 0; i < terms.count; i++) {
            matrix_entry *copy = &out->entries[out->ends[terms.entries[i].column]++];
            copy->column = (uint32_t)row;
            number_set(&copy->value, &terms.entries[i].value);
        }
    }
    return true;
}

void matrix_add_dot(number *sum, matrix_row row, const number *vector, const algebra *setting) {
    /* A sum past the limit is left as it is, for the caller's check of its size. */
    for (size_t i = 0; i < row.count && number_within_limit(sum); i++) {
        algebra_add_product(setting, sum, &row.entries[i].value, &vector[row.entries[i].column]);
    }
}

void matrix_add_multiple(number *vector, const number *factor, matrix_row row,
                         const algebra *setting) {
    for (size_t i = 0; number_sign(factor) != 0 && i < row.count; i++) {
        algebra_add_product(setting, &vector[row.entries[i].column], factor, &row.entries[i].value);
    }
}

bool matrix_rows_equal(const matrix *a, const matrix *b) {
    bool equal = a->row_count == b->row_count;
    for (size_t row = 0; equal && row < a->row_count; row++) {
        equal = a->ends[row] == b->ends[row];
    }
    for (size_t i = 0; equal && i < a->entry_count; i++) {
        equal = a->entries[i].column == b->entries[i].column &&
                number_equal(&a->entries[i].value, &b->entries[i].value);
    }
    return equal;
}

bool matrix_has_identity_rows(const matrix *source) {
    bool identity = true;
    for (size_t row = 0; identity && row < source->row_count; row++) {
        matrix_row terms = matrix_row_at(source, row);
        identity = terms.count == 1 && terms.entries[0].column == row &&
                   number_equal(&terms.entries[0].value, &INTEGER_ONE);
    }
    return identity;
}

uint64_t matrix_bytes(const matrix *source) {
    return source->row_count * sizeof *source->ends +
           source->entry_count * sizeof *source->entries + source->heap_bytes;
}

void matrix_clear(matrix *out) {
    for (size_t i = 0; out->heap_bytes > 0 && i < out->entry_count; i++) {
        number_clear(&out->entries[i].value);
    }
    free(out->entries);
    free(out->ends);
    *out = (matrix){0};
}
