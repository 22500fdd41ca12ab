/*
 * Heat spreads on a periodic grid that four ranks share. After each exchange, every halo cell must
 * equal the cell that it copies. This exchange has a classic bug: it forgets the corners, which a
 * nine-point stencil reads. The check finds it as soon as heat reaches one.
 */
#include <sheafcheck.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RANKS = 2, /* along each axis */
    CELLS = 8,
    SIDE = CELLS + 2, /* with a halo of one cell */
    STEPS = 10
};

static double tiles[RANKS][RANKS][SIDE][SIDE];

static void exchange_halos(int i, int j) {
    for (int k = 1; k <= CELLS; k++) {
        tiles[i][j][0][k] = tiles[(i + RANKS - 1) % RANKS][j][CELLS][k];
        tiles[i][j][CELLS + 1][k] = tiles[(i + 1) % RANKS][j][1][k];
        tiles[i][j][k][0] = tiles[i][(j + RANKS - 1) % RANKS][k][CELLS];
        tiles[i][j][k][CELLS + 1] = tiles[i][(j + 1) % RANKS][k][1];
    }
}

static void diffuse(int i, int j) {
    double before[SIDE][SIDE];
    memcpy(before, tiles[i][j], sizeof before);
    for (int row = 1; row <= CELLS; row++) {
        for (int column = 1; column <= CELLS; column++) {
            double sum = 0;
            for (int k = 0; k < 9; k++) {
                sum += before[row + k / 3 - 1][column + k % 3 - 1];
            }
            tiles[i][j][row][column] = sum / 9;
        }
    }
}

static void for_each_rank(void (*action)(int i, int j)) {
    for (int rank = 0; rank < RANKS * RANKS; rank++) {
        action(rank / RANKS, rank % RANKS);
    }
}

/* Done once: the problem borrows the tiles, and each check sees what they hold by then. */
static bool describe_grid(shf_problem **grid, shf_error *error) {
    const int64_t shape[] = {(int64_t)RANKS * CELLS, (int64_t)RANKS * CELLS};
    const shf_boundary periodic[] = {SHF_BOUNDARY_WRAP, SHF_BOUNDARY_WRAP};
    bool ok = shf_problem_create("arrays", grid, error) == SHF_OK &&
              shf_arrays_set_shape(*grid, shape, periodic, 2, error) == SHF_OK;
    for (int rank = 0; ok && rank < RANKS * RANKS; rank++) {
        const int64_t tile_shape[] = {SIDE, SIDE};
        const int64_t origin[] = {rank / RANKS * CELLS - 1, rank % RANKS * CELLS - 1};
        const shf_array tile = {.size = sizeof tile,
                                .data = tiles[rank / RANKS][rank % RANKS],
                                .dtype = SHF_FLOAT64,
                                .rank = 2,
                                .shape = tile_shape,
                                .origin = origin};
        char name[32];
        snprintf(name, sizeof name, "rank %d", rank);
        ok = shf_arrays_add_buffer(*grid, name, &tile, error) == SHF_OK;
    }
    return ok;
}

static void print_first_mismatch(shf_result *result, int step) {
    const shf_field *finding = shf_field_first(shf_result_field(result, "obstructions"));
    const shf_field *row = shf_field_first(shf_field_get(shf_field_get(finding, "at"), "index"));
    printf("step %d: the views of cell [%" PRId64 ", %" PRId64 "] differ\n", step,
           shf_field_integer(row), shf_field_integer(shf_field_next(row)));
    const shf_field *group = shf_field_first(shf_field_get(finding, "values"));
    for (; group != NULL; group = shf_field_next(group)) {
        const shf_field *view = shf_field_first(shf_field_get(group, "views"));
        for (; view != NULL; view = shf_field_next(view)) {
            printf("  %s has %s\n", shf_field_text(view, NULL),
                   shf_field_text(shf_field_get(group, "value"), NULL));
        }
    }
}

int main(void) {
    shf_error error = {SHF_FAILED, "out of memory"};
    shf_problem *grid = NULL;
    shf_context *context = shf_context_create();
    bool ok = context != NULL && describe_grid(&grid, &error);
    bool found_the_bug = false;
    tiles[0][0][5][5] = 729;
    for (int step = 1; ok && !found_the_bug && step <= STEPS; step++) {
        shf_result *result = NULL;
        for_each_rank(diffuse);
        for_each_rank(exchange_halos);
        ok = shf_check(context, grid, &result, &error) == SHF_OK;
        found_the_bug = ok && shf_result_verdict(result) == SHF_OBSTRUCTED;
        if (found_the_bug) {
            print_first_mismatch(result, step);
        }
        shf_result_destroy(result);
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    shf_problem_destroy(grid);
    shf_context_destroy(context);
    return found_the_bug ? EXIT_SUCCESS : EXIT_FAILURE;
}
