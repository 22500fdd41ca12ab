/*
 * An shf_team over an MPI communicator. It is all here, and is compiled with the caller's MPI, so
 * the library links none.
 *
 *     shf_team team;
 *     if (shf_mpi_team_create(MPI_COMM_WORLD, &team, &error) == SHF_OK) {
 *         shf_check_together(context, problem, &team, &result, &error);   as often as wanted
 *     }
 *     shf_mpi_team_destroy(&team);
 *
 * Only the thread that calls shf_check_together calls MPI, so MPI_THREAD_FUNNELED is enough.
 * Messages go over a duplicate of the communicator, and never meet the caller's own. An error of
 * MPI itself goes to the communicator's error handler. Names that end in an underscore are private.
 */
#ifndef SHEAFCHECK_MPI_H
#define SHEAFCHECK_MPI_H

#include "sheafcheck.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* MPI counts in int, so a long message goes in pieces. */
#define SHF_MPI_PIECE_BYTES_ ((size_t)1 << 30)

typedef struct shf_mpi_state_ {
    MPI_Comm communicator;
    int rank_count;
    /* Two of each for every rank. They are held ready, so a rank out of memory can still say so. */
    uint64_t *lengths;
    MPI_Request *requests;
} shf_mpi_state_;

static inline bool shf_mpi_all_ok_(MPI_Comm communicator, bool ok) {
    int own = ok;
    int all = 0;
    return MPI_Allreduce(&own, &all, 1, MPI_INT, MPI_MIN, communicator) == MPI_SUCCESS && all == 1;
}

static inline int shf_mpi_piece_at_(shf_bytes message, size_t offset) {
    const size_t left = offset < message.length ? message.length - offset : 0;
    return (int)(left < SHF_MPI_PIECE_BYTES_ ? left : SHF_MPI_PIECE_BYTES_);
}

/* Ranks that have nothing for each other exchange no message. */
static inline bool shf_mpi_deliver_(shf_mpi_state_ *state, const shf_bytes *outgoing,
                                    shf_bytes *incoming) {
    bool ok = true;
    int posted = 1;
    for (size_t offset = 0; ok && posted > 0; offset += SHF_MPI_PIECE_BYTES_) {
        posted = 0;
        for (int rank = 0; ok && rank < state->rank_count; rank++) {
            const int coming = shf_mpi_piece_at_(incoming[rank], offset);
            const int going = shf_mpi_piece_at_(outgoing[rank], offset);
            if (coming > 0) {
                ok = MPI_Irecv((char *)incoming[rank].data + offset, coming, MPI_BYTE, rank, 0,
                               state->communicator, &state->requests[posted++]) == MPI_SUCCESS;
            }
            if (ok && going > 0) {
                ok = MPI_Isend((char *)outgoing[rank].data + offset, going, MPI_BYTE, rank, 0,
                               state->communicator, &state->requests[posted++]) == MPI_SUCCESS;
            }
        }
        ok = ok && MPI_Waitall(posted, state->requests, MPI_STATUSES_IGNORE) == MPI_SUCCESS;
    }
    return ok;
}

static inline bool shf_mpi_exchange_(void *user, const shf_bytes *outgoing, shf_bytes *incoming) {
    shf_mpi_state_ *state = (shf_mpi_state_ *)user;
    uint64_t *going = state->lengths;
    uint64_t *coming = state->lengths + state->rank_count;
    for (int rank = 0; rank < state->rank_count; rank++) {
        going[rank] = outgoing[rank].length;
    }
    if (MPI_Alltoall(going, 1, MPI_UINT64_T, coming, 1, MPI_UINT64_T, state->communicator) !=
        MPI_SUCCESS) {
        return false;
    }
    bool has_room = true;
    for (int rank = 0; rank < state->rank_count; rank++) {
        incoming[rank].data = malloc(coming[rank] > 0 ? coming[rank] : 1);
        incoming[rank].length = incoming[rank].data == NULL ? 0 : coming[rank];
        has_room = has_room && incoming[rank].data != NULL;
    }
    return shf_mpi_all_ok_(state->communicator, has_room) &&
           shf_mpi_deliver_(state, outgoing, incoming);
}

/* Every rank calls it, before MPI_Finalize. It accepts a team whose creation failed. */
static inline void shf_mpi_team_destroy(shf_team *team) {
    shf_mpi_state_ *state = (shf_mpi_state_ *)team->user;
    if (state != NULL) {
        if (state->communicator != MPI_COMM_NULL) {
            MPI_Comm_free(&state->communicator);
        }
        free(state->lengths);
        free((void *)state->requests);
        free(state);
    }
    memset(team, 0, sizeof *team);
}

static inline shf_status shf_mpi_fail_(shf_status status, const char *message, shf_error *error) {
    if (error != NULL) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "%s", message);
    }
    return status;
}

/* Every rank of the communicator calls it, after MPI_Init. If it fails, it fails on all. */
static inline shf_status shf_mpi_team_create(MPI_Comm communicator, shf_team *team,
                                             shf_error *error) {
    int is_inter = 0;
    int rank = 0;
    int count = 0;
    memset(team, 0, sizeof *team);
    if (communicator == MPI_COMM_NULL ||
        MPI_Comm_test_inter(communicator, &is_inter) != MPI_SUCCESS || is_inter ||
        MPI_Comm_rank(communicator, &rank) != MPI_SUCCESS ||
        MPI_Comm_size(communicator, &count) != MPI_SUCCESS) {
        return shf_mpi_fail_(SHF_BAD_INPUT,
                             "a team needs an intracommunicator that this rank belongs to", error);
    }
    shf_mpi_state_ *state = (shf_mpi_state_ *)calloc(1, sizeof *state);
    if (state != NULL) {
        state->communicator = MPI_COMM_NULL;
        state->rank_count = count;
        state->lengths = (uint64_t *)calloc(2 * (size_t)count, sizeof(uint64_t));
        state->requests = (MPI_Request *)calloc(2 * (size_t)count, sizeof(MPI_Request));
    }
    team->user = state;
    const bool has_room = state != NULL && state->lengths != NULL && state->requests != NULL;
    if (!shf_mpi_all_ok_(communicator, has_room) || !has_room ||
        MPI_Comm_dup(communicator, &state->communicator) != MPI_SUCCESS) {
        shf_mpi_team_destroy(team);
        return shf_mpi_fail_(SHF_FAILED, "a rank is out of memory or communicators", error);
    }
    team->size = sizeof *team;
    team->rank = (size_t)rank;
    team->rank_count = (size_t)count;
    team->exchange = shf_mpi_exchange_;
    return SHF_OK;
}

#endif
