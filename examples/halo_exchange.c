/*
 * Heat spreads on a periodic grid, of which each MPI rank holds one tile. After each exchange,
 * every halo cell must equal the cell that it copies. An argument plants one of two classic bugs:
 *
 *     mpicc halo_exchange.c $(pkg-config --cflags --libs sheafcheck) -o halo_exchange
 *     mpirun -n 4 ./halo_exchange [forgotten-corner | stale-edge]
 */
#include <sheafcheck_mpi.h>

enum {
    CELLS = 8,
    SIDE = CELLS + 2, /* with a halo of one cell */
    STEPS = 10
};

typedef struct simulation {
    MPI_Comm grid;
    int rank;
    int ranks[2]; /* along each axis */
    int place[2];
    double tile[SIDE][SIDE];
    bool forgets_corners;
    bool keeps_stale_edge;
} simulation;

/* Sends each outermost line of cells to the neighbour on that side, and fills the two halos. */
static void swap_edges(simulation *heat, int axis, double *line, MPI_Datatype type) {
    const ptrdiff_t next = axis == 0 ? SIDE : 1;
    int before = 0;
    int after = 0;
    MPI_Cart_shift(heat->grid, axis, 1, &before, &after);
    MPI_Sendrecv(line + next, 1, type, before, 0, line + (CELLS + 1) * next, 1, type, after, 0,
                 heat->grid, MPI_STATUS_IGNORE);
    MPI_Sendrecv(line + CELLS * next, 1, type, after, 0, line, 1, type, before, 0, heat->grid,
                 MPI_STATUS_IGNORE);
}

/* The corners arrive only if the rows are sent last, with the columns' halos in them. */
static void exchange_halos(simulation *heat, int step) {
    const int skipped = heat->forgets_corners ? 1 : 0;
    MPI_Datatype column;
    MPI_Datatype row;
    MPI_Type_vector(CELLS, 1, SIDE, MPI_DOUBLE, &column);
    MPI_Type_contiguous(SIDE - 2 * skipped, MPI_DOUBLE, &row);
    MPI_Type_commit(&column);
    MPI_Type_commit(&row);
    if (!heat->keeps_stale_edge || step % 2 == 1) {
        swap_edges(heat, 1, &heat->tile[1][0], column);
    }
    swap_edges(heat, 0, &heat->tile[0][skipped], row);
    MPI_Type_free(&column);
    MPI_Type_free(&row);
}

static void diffuse(simulation *heat) {
    double before[SIDE][SIDE];
    memcpy(before, heat->tile, sizeof before);
    for (int row = 1; row <= CELLS; row++) {
        for (int column = 1; column <= CELLS; column++) {
            double sum = 0;
            for (int k = 0; k < 9; k++) {
                sum += before[row + k / 3 - 1][column + k % 3 - 1];
            }
            heat->tile[row][column] = sum / 9;
        }
    }
}

/* Done once: the problem borrows this rank's tile, and each check sees what it holds by then. */
static shf_status describe_grid(const simulation *heat, shf_problem **problem, shf_error *error) {
    const int64_t shape[] = {(int64_t)heat->ranks[0] * CELLS, (int64_t)heat->ranks[1] * CELLS};
    const shf_boundary periodic[] = {SHF_BOUNDARY_WRAP, SHF_BOUNDARY_WRAP};
    const int64_t tile_shape[] = {SIDE, SIDE};
    const int64_t origin[] = {heat->place[0] * CELLS - 1, heat->place[1] * CELLS - 1};
    const shf_array tile = {.size = sizeof tile,
                            .data = heat->tile,
                            .dtype = SHF_FLOAT64,
                            .rank = 2,
                            .shape = tile_shape,
                            .origin = origin};
    char view[32];
    snprintf(view, sizeof view, "rank %d", heat->rank);
    shf_status status = shf_problem_create_with(
        "{\"sheafcheck\": 2, \"kind\": \"arrays\", \"name\": \"halos\"}", NULL, problem, error);
    if (status == SHF_OK) {
        status = shf_arrays_set_shape(*problem, shape, periodic, 2, error);
    }
    return status == SHF_OK ? shf_arrays_add_local_buffer(*problem, view, &tile, error) : status;
}

/* Every rank gets the whole result, so all of them stop at the same step. */
static int simulate(simulation *heat, const shf_team *team, shf_error *error) {
    shf_problem *problem = NULL;
    shf_context *context = shf_context_create();
    shf_status status = shf_team_agree(team, describe_grid(heat, &problem, error), error);
    if (context != NULL) {
        shf_context_set_threads(context, 1); /* the other processors run the other ranks */
    }
    bool agrees = true;
    for (int step = 1; status == SHF_OK && agrees && step <= STEPS; step++) {
        shf_result *result = NULL;
        char *report = NULL;
        diffuse(heat);
        exchange_halos(heat, step);
        status = shf_check_together(context, problem, team, &result, error);
        agrees = status != SHF_OK || shf_result_passes(result);
        if (heat->rank == 0 && status == SHF_OK && (!agrees || step == STEPS)) {
            status = shf_render(&result, 1, SHF_FORMAT_TEXT, &report, error);
            printf("step %d: %s", step, status == SHF_OK ? report : "\n");
        }
        shf_free(report);
        shf_result_destroy(result);
    }
    shf_problem_destroy(problem);
    shf_context_destroy(context);
    return status != SHF_OK ? (int)status : !agrees;
}

int main(int argc, char **argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const char *bug = argc > 1 ? argv[1] : "";
    simulation heat = {.forgets_corners = strcmp(bug, "forgotten-corner") == 0,
                       .keeps_stale_edge = strcmp(bug, "stale-edge") == 0};
    int count = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Dims_create(count, 2, heat.ranks);
    MPI_Cart_create(MPI_COMM_WORLD, 2, heat.ranks, (const int[]){1, 1}, 0, &heat.grid);
    MPI_Comm_rank(heat.grid, &heat.rank);
    MPI_Cart_coords(heat.grid, heat.rank, 2, heat.place);
    heat.tile[5][6] = heat.rank == 0 ? 729 : 0;

    shf_error error = {SHF_BAD_INPUT, "the bugs are forgotten-corner and stale-edge"};
    shf_team team;
    int status = (int)shf_mpi_team_create(heat.grid, &team, &error);
    if (status == SHF_OK) {
        const bool is_known = argc == 1 || heat.forgets_corners || heat.keeps_stale_edge;
        status = is_known ? simulate(&heat, &team, &error) : SHF_BAD_INPUT;
    }
    if (status >= SHF_BAD_INPUT && heat.rank == 0) {
        fprintf(stderr, "%s\n", error.message);
    }
    fflush(stdout);
    shf_mpi_team_destroy(&team);
    MPI_Comm_free(&heat.grid);
    MPI_Finalize();
    return status;
}
