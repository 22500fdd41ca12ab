/* The elementary operations on a work matrix, and the fill-in that they cause. */
#include "core/algebra/work_matrix.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* A search looks at this many entries in turn before it bisects. */
#define NEARBY 4

/* The first entry from `start` on that is not left of the column. */
static inline size_t seek(const work_matrix_row *row, size_t start, uint32_t column) {
    size_t end = row->length;
    for (size_t near = start + NEARBY; start < end && start < near; start++) {
        if (row->entries[start].column >= column) {
            return start;
        }
    }
    while (start < end) {
        size_t middle = start + (end - start) / 2;
        if (row->entries[middle].column < column) {
            start = middle + 1;
        } else {
            end = middle;
        }
    }
    return start;
}

const number *work_matrix_get(const work_matrix *table, uint32_t index, uint32_t column) {
    const work_matrix_row *row = &table->rows[index];
    size_t place = seek(row, 0, column);
    bool found = place < row->length && row->entries[place].column == column &&
                 !integer_is_zero(&row->entries[place].value);
    return found ? &row->entries[place].value : NULL;
}

/* Charges the budgets for a value that held `before` bytes of the heap. */
static inline bool charge(work_matrix *table, const number *value, uint64_t before,
                          shf_error *error) {
    table->bytes += heap_bytes_of(value) - before;
    table->steps += 1 + before / sizeof(mp_limb_t);
    return !value->is_big || (algebra_check_size(value, error) &&
                              algebra_check_fill(&table->setting, table->bytes, error));
}

static bool record(work_matrix *table, operation_kind kind, uint32_t target, const number *factor,
                   uint32_t source, shf_error *error) {
    if (!table->logs) {
        return true;
    }
    table->bytes += sizeof(line_operation) + heap_bytes_of(factor);
    if (!algebra_check_fill(&table->setting, table->bytes, error) ||
        !reserve(&table->log, &table->log_capacity, table->log_length + 1, sizeof *table->log,
                 error)) {
        return false;
    }
    line_operation *step = &table->log[table->log_length++];
    *step = (line_operation){.kind = kind, .target = target, .source = source};
    step->retired_rows = (uint32_t)table->retired_rows;
    number_set(&step->factor, factor);
    return true;
}

/* Gives a row's or column's list room for `needed` items, in storage of its own. NULL on failure.
 */
static void *enlarge(work_matrix *table, void *items, bool *own_storage, uint32_t *capacity,
                     size_t needed, size_t item_size, shf_error *error) {
    size_t grown = needed + needed / 2 < UINT32_MAX ? needed + needed / 2 : UINT32_MAX;
    table->bytes += (grown - (*own_storage ? *capacity : 0)) * item_size;
    if (!algebra_check_fill(&table->setting, table->bytes, error)) {
        return NULL;
    }
    void *moved = reallocarray(*own_storage ? items : NULL, grown, item_size);
    if (moved == NULL) {
        (void)fail_memory(error);
        return NULL;
    }
    if (!*own_storage) {
        memcpy(moved, items, *capacity * item_size);
    }
    *own_storage = true;
    *capacity = (uint32_t)grown;
    return moved;
}

static bool list_in_column(work_matrix *table, uint32_t index, uint32_t row, shf_error *error) {
    work_matrix_column *column = &table->columns[index];
    if (column->length == column->capacity) {
        uint32_t *rows = enlarge(table, column->rows, &column->own_storage, &column->capacity,
                                 (size_t)column->length + NEARBY, sizeof *rows, error);
        if (rows == NULL) {
            return false;
        }
        column->rows = rows;
    }
    column->rows[column->length++] = row;
    column->live++;
    return true;
}

/* Makes room for more entries, if it can by dropping the zeros of finished columns. */
static bool make_room(work_matrix *table, work_matrix_row *row, size_t more, shf_error *error) {
    if (row->length + more <= row->capacity) {
        return true;
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < row->length; i++) {
        const matrix_entry *held = &row->entries[i];
        if (!integer_is_zero(&held->value) || !table->columns[held->column].retired) {
            row->entries[kept++] = *held;
        }
    }
    row->length = kept;
    if (kept + more <= row->capacity) {
        return true;
    }
    matrix_entry *entries = enlarge(table, row->entries, &row->own_storage, &row->capacity,
                                    kept + more, sizeof *entries, error);
    if (entries == NULL) {
        return false;
    }
    row->entries = entries;
    return true;
}

/* Moves the first `count` of table->fill into a row that has room, merging from the back. */
static void merge_fill(work_matrix *table, work_matrix_row *row, size_t count) {
    size_t old = row->length;
    row->length += (uint32_t)count;
    row->live += (uint32_t)count;
    while (count > 0) {
        if (old > 0 && row->entries[old - 1].column > table->fill[count - 1].column) {
            row->entries[old + count - 1] = row->entries[old - 1];
            old--;
        } else {
            row->entries[old + count - 1] = table->fill[count - 1];
            count--;
        }
    }
}

static inline bool update_entry(work_matrix *table, work_matrix_row *row, matrix_entry *held,
                                const number *factor, const number *term, shf_error *error) {
    uint64_t before = heap_bytes_of(&held->value);
    uint32_t was_zero = integer_is_zero(&held->value);
    integer_add_product(&held->value, factor, term, &table->setting.numbers->modulus);
    uint32_t change = was_zero - (uint32_t)integer_is_zero(&held->value);
    row->live += change;
    table->columns[held->column].live += change;
    return charge(table, &held->value, before, error);
}

/* Adds `factor` times some entries, which are not the row's own, to a row. */
static bool add_entries(work_matrix *table, uint32_t index, const number *factor,
                        const matrix_entry *terms, size_t count, shf_error *error) {
    work_matrix_row *row = &table->rows[index];
    bool ok = count <= table->fill_capacity ||
              reserve(&table->fill, &table->fill_capacity, count, sizeof *table->fill, error);
    size_t filled = 0;
    size_t place = 0;
    for (const matrix_entry *term = terms; ok && term < terms + count; term++) {
        place = seek(row, place, term->column);
        if (place < row->length && row->entries[place].column == term->column) {
            ok = update_entry(table, row, &row->entries[place++], factor, &term->value, error);
            continue;
        }
        matrix_entry *created = &table->fill[filled];
        *created = (matrix_entry){.column = term->column};
        integer_add_product(&created->value, factor, &term->value,
                            &table->setting.numbers->modulus);
        if (!integer_is_zero(&created->value)) {
            filled++;
            ok = charge(table, &created->value, 0, error) &&
                 list_in_column(table, term->column, index, error);
        }
    }
    if (ok && make_room(table, row, filled, error)) {
        merge_fill(table, row, filled);
        return true;
    }
    for (size_t i = 0; i < filled; i++) {
        number_clear(&table->fill[i].value);
    }
    return false;
}

bool work_matrix_add_row(work_matrix *table, uint32_t target, const number *factor, uint32_t source,
                         shf_error *error) {
    const work_matrix_row *terms = &table->rows[source];
    return algebra_check_steps(&table->setting, table->steps, error) &&
           record(table, ADD_ROW, target, factor, source, error) &&
           add_entries(table, target, factor, terms->entries, terms->length, error);
}

bool work_matrix_add_column(work_matrix *table, uint32_t target, const number *factor,
                            uint32_t source, shf_error *error) {
    const work_matrix_column *terms = &table->columns[source];
    bool ok = record(table, ADD_COLUMN, target, factor, source, error);
    for (size_t i = 0; ok && i < terms->length; i++) {
        uint32_t row = terms->rows[i];
        const number *value = table->rows[row].retired ? NULL : work_matrix_get(table, row, source);
        if (value != NULL) {
            const matrix_entry term = {*value, target};
            ok = add_entries(table, row, factor, &term, 1, error);
        }
    }
    return ok;
}

bool work_matrix_multiply_row(work_matrix *table, uint32_t index, const number *factor,
                              shf_error *error) {
    work_matrix_row *row = &table->rows[index];
    bool ok = record(table, SCALE_ROW, index, factor, index, error);
    for (size_t i = 0; ok && i < row->length; i++) {
        number *value = &row->entries[i].value;
        uint64_t before = heap_bytes_of(value);
        if (value->is_big && number_is_integer(value)) {
            integer_multiply(value, factor);
        } else if (!integer_is_zero(value)) {
            number_multiply(value, value, factor);
            number_normalise(value);
        }
        ok = charge(table, value, before, error);
    }
    return ok;
}

bool work_matrix_make_primitive(work_matrix *table, uint32_t index, shf_error *error) {
    work_matrix_row *row = &table->rows[index];
    number content = {0};
    for (size_t i = 0; i < row->length && !integer_is_one(&content); i++) {
        if (!integer_divides(&content, &row->entries[i].value)) {
            integer_gcd(&content, &content, &row->entries[i].value);
        }
    }
    if (row->live == 0 || integer_is_one(&content)) {
        number_clear(&content);
        return true;
    }
    for (size_t i = 0; i < row->length; i++) {
        number *value = &row->entries[i].value;
        if (!integer_is_zero(value)) {
            table->bytes -= heap_bytes_of(value);
            integer_divide(value, value, &content);
            table->bytes += heap_bytes_of(value);
        }
    }
    number_divide(&content, &INTEGER_ONE, &content);
    bool ok = record(table, SCALE_ROW, index, &content, index, error);
    number_clear(&content);
    return ok;
}
