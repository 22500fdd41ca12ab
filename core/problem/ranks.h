/* Messages between the ranks that check one problem together. */
#ifndef CORE_PROBLEM_RANKS_H
#define CORE_PROBLEM_RANKS_H

#include "core/base/error.h"

typedef struct team {
    const shf_team *transport; /* borrowed */
    bool ended;                /* every rank knows that the run has failed */
    shf_bytes *envelopes;      /* held ready, so that a rank out of memory can still say so */
} team;

/* If it fails, it has told the other ranks. */
bool team_start(team *ranks, const shf_team *transport, shf_error *error);
void team_clear(team *ranks);

/*
 * Delivers outgoing[r] to rank r, and sets incoming[r] to what rank r sent, which the caller
 * frees. Every rank must call it equally often, from the thread that started the check. A rank
 * that fails simply returns: team_agree then makes the others' next exchange fail.
 */
bool team_exchange(team *ranks, const text *outgoing, shf_bytes *incoming, shf_error *error);
/* Frees what an exchange delivered. */
void team_release(const team *ranks, shf_bytes *incoming);

/* Sends one message to every rank. `heard` gets theirs, for team_forget; NULL on failure. */
bool team_tell_all(team *ranks, text message, shf_bytes **heard, shf_error *error);
void team_forget(const team *ranks, shf_bytes *heard);

bool fail_damaged_message(size_t sender, shf_error *error);

/* Whether every rank is `ok`. If not, all get the error of the lowest rank that failed. */
bool team_agree(team *ranks, bool ok, shf_error *error);

#endif
