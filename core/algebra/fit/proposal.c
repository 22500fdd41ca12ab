/* A linear program in doubles, for the module. */
#include "core/algebra/fit/digits.h"
#include "core/algebra/fit/simplex.h"
#include "core/base/memory.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* The solver's tolerances are absolute, so the largest cost and the largest end become this. */
#define USUAL_SIZE 1e4
/* It aborts on an entry far above this, and also when memory runs out. */
#define LARGEST_ENTRY 1e15
#define BYTES_FOR_AN_ENTRY 256

/* False if a number is out of the solver's range. */
static bool convert(const linear_program *lp, float_program *out) {
    double largest_cost = DBL_MIN * USUAL_SIZE;
    double largest_end = largest_cost;
    bool in_range = true;
    int next = 0;
    for (int i = 0; i < out->variable_count; i++) {
        const lp_variable *variable = &lp->variables[i];
        matrix_row column = matrix_row_at(&lp->columns, (size_t)i);
        for (size_t j = 0; j < column.count; j++, next++) {
            out->equations[next] = (int)column.entries[j].column;
            out->entries[next] = number_estimate(&column.entries[j].value);
            in_range = in_range && fabs(out->entries[next]) < LARGEST_ENTRY;
        }
        out->starts[i + 1] = next;
        out->costs[i] = number_estimate(&variable->cost);
        out->lows[i] = number_estimate(&variable->low);
        out->highs[i] = number_estimate(&variable->high);
        largest_cost = fmax(largest_cost, fabs(out->costs[i]));
        largest_end = fmax(largest_end, fmax(-out->lows[i], out->highs[i]));
    }
    for (int i = 0; i < out->variable_count; i++) {
        const lp_variable *variable = &lp->variables[i];
        out->costs[i] *= USUAL_SIZE / largest_cost;
        out->lows[i] = variable->has_low ? out->lows[i] * (USUAL_SIZE / largest_end) : -DBL_MAX;
        out->highs[i] = variable->has_high ? out->highs[i] * (USUAL_SIZE / largest_end) : DBL_MAX;
    }
    return in_range && isfinite(largest_cost) && isfinite(largest_end);
}

bool lp_propose(const linear_program *lp, size_t variable_count, const basis_proposer *proposer,
                bool careful, basis_state *states, bool *proposed, shf_error *error) {
    size_t entry_count = lp->columns.entry_count;
    uint64_t size = entry_count + lp->columns.row_count;
    *proposed = false;
    if (size > INT_MAX) {
        return true;
    }
    if (!algebra_check_fill(&lp->setting, size * BYTES_FOR_AN_ENTRY, error)) {
        return false;
    }
    int *indices = allocate(variable_count + 1 + entry_count, sizeof *indices, error);
    double *values = allocate(3 * variable_count + entry_count + lp->columns.column_count,
                              sizeof *values, error);
    bool ok = indices != NULL && values != NULL;
    if (ok) {
        float_program program = {.variable_count = (int)variable_count,
                                 .equation_count = (int)lp->columns.column_count,
                                 .starts = indices,
                                 .equations = indices + variable_count + 1,
                                 .costs = values,
                                 .lows = values + variable_count,
                                 .highs = values + 2 * variable_count,
                                 .entries = values + 3 * variable_count,
                                 .rights = values + 3 * variable_count + entry_count};
        *proposed = convert(lp, &program);
        if (*proposed) {
            proposer->propose(&program, careful, states);
        }
    }
    free(indices);
    free(values);
    return ok;
}
