#include "core/algebra/cochains.h"

#include "core/algebra/substitution.h"
#include "core/base/memory.h"

#include <stdlib.h>

/* The rank of the incoming coboundary with the generators, as columns, beside it. */
static bool rank_with_coboundaries(const cochains *complex, const matrix *columns, size_t *rank,
                                   shf_error *error) {
    const matrix *incoming = &complex->coboundary;
    const algebra *setting = &complex->setting;
    matrix both = {.column_count = columns->column_count + incoming->column_count};
    bool ok = true;
    for (size_t row = 0; ok && row < columns->row_count; row++) {
        ok =
            matrix_add_row(&both, &INTEGER_ONE, columns, row, 0, setting, error) &&
            (row >= incoming->row_count || matrix_add_row(&both, &INTEGER_ONE, incoming, row,
                                                          columns->column_count, setting, error)) &&
            matrix_end_row(&both, setting, error);
    }
    elimination work = {0};
    smith_form form = {0};
    ok = ok && eliminate(&work, &both, NULL, setting, FOR_RANK, error) &&
         smith_form_of(&form, &work, error);
    *rank = form.rank;
    smith_form_clear(&form);
    elimination_clear(&work);
    matrix_clear(&both);
    return ok;
}

/* Each must be a cocycle, and no combination of them a coboundary. */
static bool check_generators(const cochains *complex, const matrix *outgoing, shf_error *error) {
    matrix columns = {0};
    matrix images = {0};
    size_t rank = 0;
    bool ok = matrix_transpose(&columns, &complex->generators, error) &&
              matrix_multiply(&images, outgoing, &columns, &complex->setting, error) &&
              rank_with_coboundaries(complex, &columns, &rank, error);
    bool holds = images.entry_count == 0 && complex->generators.row_count == complex->rank &&
                 rank == complex->incoming.rank + complex->rank;
    matrix_clear(&columns);
    matrix_clear(&images);
    return ok && (holds || fail_run(error, "the generators fail their check; this is a bug"));
}

static bool mark_cancelled(cochains *complex, const elimination *work, shf_error *error) {
    free(complex->cancelled);
    complex->cancelled = allocate(work->table.row_count, sizeof *complex->cancelled, error);
    for (size_t i = 0; complex->cancelled != NULL && i < work->unit_count; i++) {
        complex->cancelled[work->pivots[i].row] = true;
    }
    return complex->cancelled != NULL;
}

bool cochains_advance(cochains *complex, matrix *coboundary, shf_error *error) {
    smith_form_clear(&complex->incoming);
    complex->incoming = complex->outgoing;
    complex->outgoing = (smith_form){0};
    matrix_clear(&complex->generators);

    elimination work;
    elimination_goal goal = complex->with_generators ? FOR_ROWS : FOR_RANK;
    bool ok = eliminate(&work, coboundary, complex->cancelled, &complex->setting, goal, error) &&
              smith_form_of(&complex->outgoing, &work, error);
    complex->rank = coboundary->column_count - complex->incoming.rank - complex->outgoing.rank;
    if (ok && complex->with_generators && complex->rank > 0) {
        /* The cocycles that are 0 on the cancelled columns are a complement of the coboundaries. */
        ok = kernel_basis(&complex->generators, &work, complex->cancelled, error) &&
             check_generators(complex, coboundary, error);
    }
    ok = ok && mark_cancelled(complex, &work, error);
    elimination_clear(&work);

    matrix_clear(&complex->coboundary);
    if (complex->with_generators) {
        complex->coboundary = *coboundary;
        *coboundary = (matrix){0};
    }
    matrix_clear(coboundary);
    return ok;
}

void cochains_clear(cochains *complex) {
    smith_form_clear(&complex->incoming);
    smith_form_clear(&complex->outgoing);
    matrix_clear(&complex->generators);
    matrix_clear(&complex->coboundary);
    free(complex->cancelled);
    complex->cancelled = NULL;
}
