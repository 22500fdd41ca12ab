/*
 * count_bytes halos|replicas SIDE: four ranks check float64 tiles of SIDE x SIDE cells with a halo
 * of one, or replicas of that size. One element is wrong. Rank 0 prints, as JSON, the bytes that
 * passed between ranks in the second check.
 */
#include <sheafcheck_mpi.h>

#include <inttypes.h>

typedef struct counting_team {
    shf_team inner;
    uint64_t received; /* from other ranks */
    uint64_t largest;  /* in one exchange */
} counting_team;

static bool count_exchange(void *user, const shf_bytes *outgoing, shf_bytes *incoming) {
    counting_team *team = user;
    const bool ok = team->inner.exchange(team->inner.user, outgoing, incoming);
    uint64_t bytes = 0;
    for (size_t rank = 0; rank < team->inner.rank_count; rank++) {
        bytes += rank == team->inner.rank ? 0 : incoming[rank].length;
    }
    team->received += bytes;
    team->largest = bytes > team->largest ? bytes : team->largest;
    return ok;
}

static void require(bool ok, const shf_error *error) {
    if (!ok) {
        fprintf(stderr, "%s\n", error->message);
        MPI_Abort(MPI_COMM_WORLD, SHF_FAILED);
        exit(SHF_FAILED);
    }
}

static shf_problem *lend(const double *cells, int64_t side, int64_t halo, size_t rank) {
    const int64_t shape[] = {side + 2 * halo, side + 2 * halo};
    const int64_t origin[] = {(int64_t)(rank / 2) * side - 1, (int64_t)(rank % 2) * side - 1};
    const shf_array tile = {.size = sizeof tile,
                            .data = cells,
                            .dtype = SHF_FLOAT64,
                            .rank = 2,
                            .shape = shape,
                            .origin = halo > 0 ? origin : NULL};
    const int64_t whole[] = {(1 + halo) * side, (1 + halo) * side};
    const shf_boundary periodic[] = {SHF_BOUNDARY_WRAP, SHF_BOUNDARY_WRAP};
    char view[32];
    snprintf(view, sizeof view, "rank %zu", rank);
    shf_error error;
    shf_problem *problem = NULL;
    require(shf_problem_create("arrays", &problem, &error) == SHF_OK &&
                shf_arrays_set_shape(problem, whole, periodic, 2, &error) == SHF_OK &&
                shf_arrays_add_local_buffer(problem, view, &tile, &error) == SHF_OK,
            &error);
    return problem;
}

int main(int argc, char **argv) {
    shf_error error = {SHF_BAD_INPUT, "usage: mpirun -n 4 count_bytes halos|replicas SIDE"};
    counting_team counter = {0};
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    require(shf_mpi_team_create(MPI_COMM_WORLD, &counter.inner, &error) == SHF_OK &&
                counter.inner.rank_count == 4 && argc == 3,
            &error);
    const shf_team team = {sizeof team, counter.inner.rank, 4, count_exchange, &counter};
    const int64_t halo = strcmp(argv[1], "halos") == 0;
    const int64_t side = strtol(argv[2], NULL, 10);
    const size_t count = (size_t)((side + 2 * halo) * (side + 2 * halo));
    double *cells = calloc(count, sizeof *cells);
    shf_context *context = shf_context_create();
    require(cells != NULL && context != NULL, &(shf_error){SHF_FAILED, "out of memory"});
    shf_context_set_threads(context, 1);
    shf_problem *problem = lend(cells, side, halo, team.rank);

    uint64_t mismatches[2];
    for (int step = 0; step < 2; step++) {
        shf_result *result = NULL;
        cells[count - 2] = team.rank == 3 ? step : 0;
        counter.received = 0;
        require(shf_check_together(context, problem, &team, &result, &error) == SHF_OK, &error);
        mismatches[step] = shf_result_count_kind(result, "mismatch");
        shf_result_destroy(result);
    }
    const uint64_t own[] = {counter.received, counter.largest};
    uint64_t most[2];
    uint64_t total = 0;
    MPI_Reduce(own, most, 2, MPI_UINT64_T, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Reduce(own, &total, 1, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
    if (team.rank == 0) {
        printf("{\"mismatches\": [%" PRIu64 ", %" PRIu64 "], \"total\": %" PRIu64
               ", \"most_to_a_rank\": %" PRIu64 ", \"most_at_once\": %" PRIu64 "}\n",
               mismatches[0], mismatches[1], total, most[0], most[1]);
    }
    shf_problem_destroy(problem);
    shf_context_destroy(context);
    free(cells);
    shf_mpi_team_destroy(&counter.inner);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
