/* Messages between the ranks that check one problem together. */
#ifndef CORE_PROBLEM_TEAM_H
#define CORE_PROBLEM_TEAM_H

#include "core/base/error.h"

typedef struct team {
    const shf_team *transport; /* borrowed */
    bool ended;                /* every rank knows that the run has failed */
} team;

/*
 * Delivers outgoing[r] to rank r, and sets incoming[r] to what rank r sent, which the caller
 * frees. Every rank must call it equally often, from the thread that started the check. A rank
 * that fails simply returns: team_agree then makes the others' next exchange fail.
 */
bool team_exchange(team *ranks, const text *outgoing, shf_bytes *incoming, shf_error *error);

/* Whether every rank is `ok`. If not, all get the error of the lowest rank that failed. */
bool team_agree(team *ranks, bool ok, shf_error *error);

#endif
