/* Holding a site to the intersections that it lists. No step visits every pair of members. */
#ifndef CORE_SITE_CHECK_INTERSECTIONS_H
#define CORE_SITE_CHECK_INTERSECTIONS_H

#include "core/site/check/job.h"
#include "core/site/check/reach.h"

/* The members of one cover that count: each once, and none outside the target. */
typedef struct cover_members {
    size_t cover;
    uint32_t *opens;
    size_t count;
    uint32_t *number_of; /* for each open: its index in `opens` plus 1, or 0 */
} cover_members;

/* A mention is one of the two opens of a listing: twice the listing's index, plus 0 or 1. */
typedef struct intersection_index {
    uint32_t *start; /* open u has the mentions from mentions[start[u]] to the next start */
    uint32_t *mentions;
    pair_table first_of; /* the first listing of each pair */
    bool *is_nested;     /* for each listing: one of its opens lies inside the other */
    bool *is_wrong;
    uint32_t *related; /* for each member: with how many others it is nested or listed */
    site_walk second_walk;
    site_reach reach;
    arena pool;
} intersection_index;

/* Builds the index, and reports each invalid_overlap. */
bool check_intersections(site_job *job, intersection_index *index, shf_error *error);
/* Reports each missing_overlap of one cover. */
bool check_member_pairs(site_job *job, intersection_index *index, const cover_members *members,
                        shf_error *error);
void intersection_index_clear(intersection_index *index);

#endif
