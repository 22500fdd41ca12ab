/* Rank 0 sends rank 1 more than 2 GiB through an MPI team, and gets a few bytes back. */
#include <sheafcheck_mpi.h>

#include <stdio.h>
#include <stdlib.h>

static const size_t LONG_BYTES = ((size_t)1 << 31) + 12345;
static const size_t SHORT_BYTES = 3;
/* Marks stand far apart, so that the sender's untouched pages cost no memory. */
static const size_t MARK_DISTANCE = 1000003;

static char mark_at(size_t offset) {
    return (char)(1 + offset % 113);
}

static shf_bytes marked_message(size_t length) {
    char *bytes = calloc(length, 1);
    for (size_t back = 0; bytes != NULL && back < length; back += MARK_DISTANCE) {
        bytes[length - 1 - back] = mark_at(back);
    }
    return (shf_bytes){bytes, length};
}

static bool is_marked(shf_bytes message, size_t length) {
    bool whole = message.length == length;
    for (size_t back = 0; whole && back < length; back += MARK_DISTANCE) {
        whole = ((char *)message.data)[length - 1 - back] == mark_at(back);
    }
    return whole;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    shf_team team;
    if (shf_mpi_team_create(MPI_COMM_WORLD, &team, NULL) != SHF_OK) {
        return EXIT_FAILURE;
    }
    size_t other = team.rank == 0 ? 1 : 0;
    shf_bytes outgoing[2] = {{0}};
    shf_bytes incoming[2] = {{0}};
    outgoing[other] = marked_message(team.rank == 0 ? LONG_BYTES : SHORT_BYTES);
    bool ok = team.rank_count == 2 && team.exchange(team.user, outgoing, incoming) &&
              is_marked(incoming[other], team.rank == 0 ? SHORT_BYTES : LONG_BYTES);
    printf("rank %zu received %zu bytes\n", team.rank, incoming[other].length);
    free(outgoing[other].data);
    free(incoming[0].data);
    free(incoming[1].data);
    shf_mpi_team_destroy(&team);
    MPI_Finalize();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
