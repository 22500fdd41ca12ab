#include "core/site/model/map.h"

#include "core/base/memory.h"
#include "core/site/model/site.h"

#include <inttypes.h>
#include <stdlib.h>

bool site_map_begin(site_map *map, map_kind kind, size_t row_count, shf_error *error) {
    if (!check_dimension_limit(row_count, error)) {
        return false;
    }
    map->kind = kind;
    map->output_count = (uint32_t)row_count;
    map->rows.row_count = row_count;
    map->rows.starts = allocate(row_count + 1, sizeof *map->rows.starts, error);
    return map->rows.starts != NULL;
}

/* Like ring_admit, but -1 stays -1, since cohomology may read the map in another ring. */
static bool admit_unreduced(const ring *numbers, number *value, shf_error *error) {
    if (!number_is_integer(value)) {
        return ring_admit(numbers, value, error);
    }
    number_normalise(value);
    return true;
}

static bool fail_beyond_row(size_t column, size_t columns, shf_error *error) {
    return fail_input(error, NOWHERE,
                      "a sparse row reads index %zu, but a full row of this matrix gives the "
                      "dimension %zu; indices start at 0",
                      column, columns);
}

static bool read_column(site_map *map, size_t column, shf_error *error) {
    if (column >= SITE_MAX_DIMENSION) {
        return fail_input(error, NOWHERE, "the index %zu is past the limit of 10^6 on a dimension",
                          column);
    }
    if (column >= map->input_count) {
        if (map->fixes_input) {
            return fail_beyond_row(column, map->input_count, error);
        }
        map->input_count = (uint32_t)column + 1;
    }
    return true;
}

static bool reserve_entry(site_map *map, shf_error *error) {
    size_t column_capacity = map->entry_capacity;
    return reserve(&map->rows.columns, &column_capacity, map->entry_count + 1,
                   sizeof *map->rows.columns, error) &&
           reserve(&map->rows.coefficients, &map->entry_capacity, map->entry_count + 1,
                   sizeof *map->rows.coefficients, error);
}

bool site_map_add_entry(site_map *map, const ring *numbers, size_t column, number *coefficient,
                        shf_error *error) {
    bool ok = read_column(map, column, error) && admit_unreduced(numbers, coefficient, error) &&
              reserve_entry(map, error);
    if (ok && number_sign(coefficient) != 0) {
        map->rows.columns[map->entry_count] = (uint32_t)column;
        map->rows.coefficients[map->entry_count++] = *coefficient;
        *coefficient = (number){0};
    }
    number_clear(coefficient);
    return ok;
}

bool site_map_set_offset(site_map *map, const ring *numbers, size_t row, number *offset,
                         shf_error *error) {
    if (map->rows.offsets == NULL) {
        map->rows.offsets = allocate(map->output_count, sizeof *map->rows.offsets, error);
    }
    if (map->rows.offsets == NULL) {
        number_clear(offset);
        return false;
    }
    map->rows.offsets[row] = *offset;
    *offset = (number){0};
    return admit_unreduced(numbers, &map->rows.offsets[row], error);
}

void site_map_end_row(site_map *map, size_t row) {
    map->rows.starts[row + 1] = map->entry_count;
}

bool site_map_pick(site_map *map, size_t row, size_t column, shf_error *error) {
    const ring rationals = {0};
    number one = number_decimal(1, 0);
    if (!site_map_add_entry(map, &rationals, column, &one, error)) {
        return false;
    }
    site_map_end_row(map, row);
    return true;
}

bool site_map_fix_input(site_map *map, size_t columns, shf_error *error) {
    if (!check_dimension_limit(columns, error)) {
        return false;
    }
    if (map->fixes_input && columns != map->input_count) {
        return fail_input(error, NOWHERE,
                          "this row has %zu numbers and an earlier one has %" PRIu32
                          "; every full row must have the dimension of the open that it reads",
                          columns, map->input_count);
    }
    if (columns < map->input_count) {
        return fail_beyond_row(map->input_count - 1, columns, error);
    }
    map->fixes_input = true;
    map->input_count = (uint32_t)columns;
    return true;
}

bool site_map_compile(site_map *map, const ring *numbers, const text *expressions, size_t count,
                      arena *pool, size_t *faulty, shf_error *error) {
    if (!check_dimension_limit(count, error)) {
        return false;
    }
    map->kind = MAP_EXPR;
    map->output_count = (uint32_t)count;
    map->expressions = arena_allocate(pool, count, sizeof *map->expressions);
    for (size_t i = 0; map->expressions != NULL && i < count; i++) {
        map->expressions[i] = arena_copy(pool, expressions[i]);
    }
    const expr_scope scope = {.use = PROGRAM_MAP,
                              .numbers = numbers,
                              .resolve = resolve_coordinate,
                              .settings = map->settings};
    if (!arena_check(pool, error) ||
        !program_compile(&map->program, expressions, count, &scope, faulty, error)) {
        return false;
    }
    size_t input_count = program_input_count(map->program);
    return input_count == 0 || read_column(map, input_count - 1, error);
}

static number *reduced_copy(number_store *store, const ring *numbers, const number *values,
                            size_t count, shf_error *error) {
    number *copy = number_store_copy(store, values, count, error);
    for (size_t i = 0; copy != NULL && i < count; i++) {
        ring_reduce(numbers, &copy[i]);
    }
    return copy;
}

bool site_map_to_program(const site_map *map, const ring *numbers, program **code,
                         shf_error *error) {
    number_store store = {0};
    affine_map rows = map->rows;
    rows.coefficients = reduced_copy(&store, numbers, rows.coefficients, map->entry_count, error);
    if (rows.offsets != NULL) {
        rows.offsets = reduced_copy(&store, numbers, rows.offsets, rows.row_count, error);
    }
    bool ok = arena_check(&store.pool, error) && program_from_matrix(code, &rows, numbers, error);
    number_store_clear(&store);
    return ok;
}

static bool apply_row(const affine_map *rows, size_t row, const ring *numbers, const number *inputs,
                      number *sum) {
    number product = {0};
    bool fits = true;
    if (rows->offsets != NULL) {
        number_set(sum, &rows->offsets[row]);
        ring_reduce(numbers, sum);
    }
    for (size_t i = rows->starts[row]; fits && i < rows->starts[row + 1]; i++) {
        number_multiply(&product, &rows->coefficients[i], &inputs[rows->columns[i]]);
        number_add(sum, sum, &product);
        ring_reduce(numbers, sum);
        fits = number_within_limit(sum);
    }
    number_clear(&product);
    return fits;
}

bool site_map_apply(const site_map *map, const ring *numbers, const number *inputs, number *outputs,
                    shf_error *error) {
    for (size_t row = 0; row < map->output_count; row++) {
        number_clear(&outputs[row]);
        if (map->kind == MAP_PICK) {
            number_set(&outputs[row], &inputs[map->rows.columns[row]]);
        } else if (!apply_row(&map->rows, row, numbers, inputs, &outputs[row])) {
            return fail_input(error, NOWHERE, "a value is past the limit of 2^20 bits");
        }
    }
    return true;
}

void site_map_clear(site_map *map) {
    clear_numbers(map->rows.coefficients, map->entry_count);
    clear_numbers(map->rows.offsets, map->rows.offsets == NULL ? 0 : map->output_count);
    free(map->rows.starts);
    free(map->rows.columns);
    free(map->rows.coefficients);
    free(map->rows.offsets);
    program_destroy(map->program);
    *map = (site_map){0};
}
