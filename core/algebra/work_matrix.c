/* Making, reading and ending a work matrix. */
#include "core/algebra/work_matrix.h"

#include "core/base/memory.h"

#include <stdlib.h>

static bool copy_row(work_matrix *table, uint32_t index, matrix_row source, const bool *left_out,
                     shf_error *error) {
    work_matrix_row *row = &table->rows[index];
    number denominator = INTEGER_ONE;
    bool ok = true;
    for (size_t i = 0; ok && i < source.count; i++) {
        const matrix_entry *given = &source.entries[i];
        if (left_out != NULL && left_out[given->column]) {
            continue;
        }
        matrix_entry *copy = &row->entries[row->length];
        copy->column = given->column;
        number_set(&copy->value, &given->value);
        integer_centre(&copy->value, &table->setting.numbers->modulus);
        if (copy->value.is_big || copy->value.scale != 0) {
            integer_include_denominator(&denominator, &copy->value);
            ok = algebra_check_size(&denominator, error);
        }
        if (!integer_is_zero(&copy->value)) {
            table->columns[copy->column].live++;
            row->length++;
        }
    }
    row->live = row->capacity = row->length;
    ok = ok && (integer_is_one(&denominator) ||
                work_matrix_multiply_row(table, index, &denominator, error));
    number_clear(&denominator);
    return ok;
}

static void list_rows_of_columns(work_matrix *table) {
    uint32_t *next = table->first_rows;
    for (size_t i = 0; i < table->column_count; i++) {
        table->columns[i].rows = next;
        table->columns[i].capacity = table->columns[i].live;
        next += table->columns[i].live;
    }
    for (uint32_t index = 0; index < table->row_count; index++) {
        const work_matrix_row *row = &table->rows[index];
        for (size_t i = 0; i < row->length; i++) {
            work_matrix_column *column = &table->columns[row->entries[i].column];
            column->rows[column->length++] = index;
        }
    }
}

bool work_matrix_init(work_matrix *table, const matrix *source, const bool *left_out,
                      const algebra *setting, bool logs, shf_error *error) {
    *table = (work_matrix){.setting = *setting, .logs = logs};
    table->bytes = matrix_bytes(source) + source->entry_count * sizeof(uint32_t) +
                   source->row_count * sizeof(work_matrix_row) +
                   source->column_count * sizeof(work_matrix_column);
    if (!algebra_check_fill(setting, table->bytes, error)) {
        return false;
    }
    table->rows = allocate(source->row_count, sizeof *table->rows, error);
    table->columns = allocate(source->column_count, sizeof *table->columns, error);
    table->first_entries = allocate(source->entry_count, sizeof *table->first_entries, error);
    table->first_rows = allocate(source->entry_count, sizeof *table->first_rows, error);
    if (table->rows == NULL || table->columns == NULL || table->first_entries == NULL ||
        table->first_rows == NULL) {
        return false;
    }
    table->row_count = source->row_count;
    table->column_count = source->column_count;
    matrix_entry *next = table->first_entries;
    for (uint32_t row = 0; row < table->row_count; row++) {
        table->rows[row].entries = next;
        if (!copy_row(table, row, matrix_row_at(source, row), left_out, error)) {
            return false;
        }
        next += table->rows[row].length;
    }
    list_rows_of_columns(table);
    return true;
}

void work_matrix_clear(work_matrix *table) {
    for (size_t index = 0; index < table->row_count; index++) {
        work_matrix_row *row = &table->rows[index];
        for (size_t i = 0; row->live > 0 && i < row->length; i++) {
            number_clear(&row->entries[i].value);
        }
        if (row->own_storage) {
            free(row->entries);
        }
    }
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].own_storage) {
            free(table->columns[i].rows);
        }
    }
    for (size_t i = 0; i < table->log_length; i++) {
        number_clear(&table->log[i].factor);
    }
    free(table->rows);
    free(table->columns);
    free(table->log);
    free(table->first_entries);
    free(table->first_rows);
    free(table->fill);
    *table = (work_matrix){0};
}

bool work_matrix_remainder(const work_matrix *table, matrix *out, shf_error *error) {
    out->column_count = table->column_count;
    bool ok = true;
    for (size_t index = 0; ok && index < table->row_count; index++) {
        const work_matrix_row *row = &table->rows[index];
        for (size_t i = 0; ok && !row->retired && row->live > 0 && i < row->length; i++) {
            ok = matrix_add(out, row->entries[i].column, &row->entries[i].value, error);
        }
        ok = ok && matrix_end_row(out, &table->setting, error);
    }
    return ok;
}

void work_matrix_retire_row(work_matrix *table, uint32_t index) {
    work_matrix_row *row = &table->rows[index];
    uint32_t kept = 0;
    for (size_t i = 0; i < row->length; i++) {
        if (!integer_is_zero(&row->entries[i].value)) {
            table->columns[row->entries[i].column].live--;
            row->entries[kept++] = row->entries[i];
        }
    }
    row->length = kept;
    row->retired = true;
    table->retired_rows++;
}
