#include "cli/mpi/transport.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

/* MPI counts in int, so a long message goes in pieces. */
static const size_t PIECE_BYTES = (size_t)1 << 30;

static void *allocate_or_abort(size_t bytes) {
    void *memory = malloc(bytes == 0 ? 1 : bytes);
    if (memory == NULL) {
        fprintf(stderr, "out of memory\n");
        MPI_Abort(MPI_COMM_WORLD, SHF_FAILED);
        exit(SHF_FAILED);
    }
    return memory;
}

static int piece_at(shf_bytes message, size_t offset) {
    size_t left = offset < message.length ? message.length - offset : 0;
    return (int)(left < PIECE_BYTES ? left : PIECE_BYTES);
}

static void send_and_receive(shf_bytes sent, int to, shf_bytes *received, int from) {
    uint64_t length = sent.length;
    MPI_Sendrecv_replace(&length, 1, MPI_UINT64_T, to, 0, from, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    *received = (shf_bytes){allocate_or_abort(length), length};
    for (size_t offset = 0; offset < sent.length || offset < length; offset += PIECE_BYTES) {
        int going = piece_at(sent, offset);
        int coming = piece_at(*received, offset);
        MPI_Sendrecv(going > 0 ? (char *)sent.data + offset : NULL, going, MPI_BYTE,
                     going > 0 ? to : MPI_PROC_NULL, 0,
                     coming > 0 ? (char *)received->data + offset : NULL, coming, MPI_BYTE,
                     coming > 0 ? from : MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

/* In step k each rank sends to the rank k ahead of it, so no rank is everyone's target at once. */
static bool exchange(void *user, const shf_bytes *outgoing, shf_bytes *incoming) {
    (void)user;
    shf_team team = world_team();
    for (size_t step = 0; step < team.rank_count; step++) {
        size_t to = (team.rank + step) % team.rank_count;
        size_t from = (team.rank + team.rank_count - step) % team.rank_count;
        send_and_receive(outgoing[to], (int)to, &incoming[from], (int)from);
    }
    return true;
}

shf_team world_team(void) {
    int rank = 0;
    int count = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return (shf_team){.size = sizeof(shf_team),
                      .rank = (size_t)rank,
                      .rank_count = (size_t)count,
                      .exchange = exchange};
}
