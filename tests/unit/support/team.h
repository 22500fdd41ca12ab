/* Ranks as threads of this process. */
#ifndef TESTS_UNIT_SUPPORT_TEAM_H
#define TESTS_UNIT_SUPPORT_TEAM_H

#include "sheafcheck.h"

enum {
    MOST_RANKS = 5
};

/* The caller sets the first two, and destroys all three handles. */
typedef struct test_rank {
    shf_context *context;
    shf_problem *problem;
    shf_result *result;
    shf_error error;
} test_rank;

/* Calls shf_check_together for every rank, and waits for them all. */
void check_as_team(test_rank *ranks, size_t count);
void test_rank_clear(test_rank *rank);

#endif
