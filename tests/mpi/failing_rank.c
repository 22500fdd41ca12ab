/*
 * Fails each allocation of the last rank in turn, from making the team to the verdict. All ranks
 * must then fail alike, none may hang, and the next check of that problem must find the mismatch.
 */
#include "tests/faults/injector.h"

#include <sheafcheck_mpi.h>

static shf_status lend(const int32_t *cells, const shf_team *team, shf_problem **problem,
                       shf_error *error) {
    const int64_t whole = 2 * (int64_t)team->rank_count;
    const int64_t origin = 2 * (int64_t)team->rank;
    const shf_array tile = {.size = sizeof tile,
                            .data = cells,
                            .dtype = SHF_INT32,
                            .rank = 1,
                            .shape = (const int64_t[]){3},
                            .origin = &origin};
    char view[32];
    snprintf(view, sizeof view, "rank %zu", team->rank);
    shf_status status = shf_problem_create("arrays", problem, error);
    if (status == SHF_OK) {
        status =
            shf_arrays_set_shape(*problem, &whole, &(shf_boundary){SHF_BOUNDARY_WRAP}, 1, error);
    }
    return status == SHF_OK ? shf_arrays_add_local_buffer(*problem, view, &tile, error) : status;
}

/* 0 if it found the one mismatch, 1 for another verdict, and else the status. */
static int check(const shf_context *context, shf_problem *problem, const shf_team *team) {
    shf_result *result = NULL;
    const shf_status status = shf_check_together(context, problem, team, &result, NULL);
    const int outcome =
        status != SHF_OK ? (int)status : shf_result_count_kind(result, "mismatch") != 1;
    shf_result_destroy(result);
    return outcome;
}

static int most_of_all(int own) {
    int most = 0;
    MPI_Allreduce(&own, &most, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return most;
}

/* Sets `injected` if there was such an allocation. */
static bool attempt(const shf_context *context, bool fails, long successes, bool *injected) {
    const int32_t cells[] = {0, 0, fails};
    shf_error error;
    shf_team team;
    shf_problem *problem = NULL;
    injector_arm(fails ? successes : -1);
    shf_status built = shf_mpi_team_create(MPI_COMM_WORLD, &team, &error);
    if (built == SHF_OK) {
        built = shf_team_agree(&team, lend(cells, &team, &problem, &error), &error);
    }
    const int outcome = built == SHF_OK ? check(context, problem, &team) : (int)built;
    *injected = most_of_all(injector_disarm() && fails);
    bool ok = most_of_all(outcome) == outcome && (outcome == 0 || outcome == SHF_FAILED);
    if (built == SHF_OK && outcome != 0) {
        ok &= check(context, problem, &team) == 0;
    }
    shf_problem_destroy(problem);
    shf_mpi_team_destroy(&team);
    return !most_of_all(!ok) && (*injected || outcome == 0);
}

int main(int argc, char **argv) {
    int rank = 0;
    int count = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    shf_context *context = shf_context_create();
    shf_context_set_threads(context, 1);
    shf_context_set_backend(context, SHF_BACKEND_CPU);
    bool ok = true;
    long tried = 0;
    for (bool injected = true; ok && injected; tried++) {
        ok = attempt(context, rank == count - 1, tried, &injected);
    }
    if (rank == 0) {
        printf("%s %ld\n", ok ? "passed" : "failed at", tried - 1);
    }
    shf_context_destroy(context);
    MPI_Finalize();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
