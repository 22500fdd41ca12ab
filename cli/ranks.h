/*
 * Under MPI every rank runs the command line, and rank 0 alone prints and gives the exit status.
 * A NULL team is a single process.
 */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include "sheafcheck.h"

bool rank_speaks(const shf_team *team);
/* Whether every rank is `ok`; if not, each gets the first one's error. */
bool ranks_agree(const shf_team *team, bool ok, shf_error *error);
/* Prints an error that every rank knows, and gives this rank's exit status. */
int ranks_fail(const shf_team *team, const shf_error *error);

#endif
