/* Makes a program from a matrix. */
#include "core/expr/compile/graph.h"

/* Adds coefficient * x[column] to the row's sum, which is NO_NODE while it has no term. */
static bool add_term(graph *dag, const number *coefficient, uint32_t column, node_id *sum,
                     shf_error *error) {
    const number one = number_decimal(1, 0);
    node_id factors[2] = {0};
    if (!graph_input(dag, column, &factors[0], error)) {
        return false;
    }
    if (number_sign(coefficient) == 0) {
        return true;
    }
    node_id terms[2] = {*sum, factors[0]};
    if (!number_equal(coefficient, &one) &&
        (!graph_number(dag, coefficient, &factors[1], error) ||
         !graph_apply(dag, OP_MULTIPLY, factors, &terms[1], error))) {
        return false;
    }
    if (*sum == NO_NODE) {
        *sum = terms[1];
        return true;
    }
    return graph_apply(dag, OP_ADD, terms, sum, error);
}

static bool add_row(graph *dag, const affine_map *map, size_t row, shf_error *error) {
    const number zero = {0};
    node_id *sum = &dag->code->outputs[row];
    *sum = NO_NODE;
    if (map->offsets != NULL && number_sign(&map->offsets[row]) != 0 &&
        !graph_number(dag, &map->offsets[row], sum, error)) {
        return false;
    }
    for (size_t k = map->starts[row]; k < map->starts[row + 1]; k++) {
        if (!add_term(dag, &map->coefficients[k], map->columns[k], sum, error)) {
            return false;
        }
    }
    return *sum != NO_NODE || graph_number(dag, &zero, sum, error);
}

bool program_from_matrix(program **out, const affine_map *map, const ring *numbers,
                         shf_error *error) {
    const expr_scope scope = {.use = PROGRAM_MAP, .numbers = numbers};
    graph dag;
    *out = NULL;
    bool ok = graph_begin(&dag, &scope, map->row_count, error);
    for (size_t row = 0; ok && row < map->row_count; row++) {
        ok = add_row(&dag, map, row, error);
    }
    ok = ok && graph_lower(&dag, out, error);
    graph_clear(&dag);
    return ok;
}
