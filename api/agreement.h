/*
 * Each rank checks only its share, and so trusts that the others hold what it holds. Before a check
 * they prove it: the problem, the options, every lent buffer and every file.
 */
#ifndef API_AGREEMENT_H
#define API_AGREEMENT_H

#include "api/job.h"
#include "core/problem/ranks.h"

/* Every rank calls it, within job_run, since buffers may be on a device. */
bool ranks_hold_the_same(job *work, team *ranks, const run_identity *own, shf_error *error);

#endif
