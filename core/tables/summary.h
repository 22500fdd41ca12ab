/* What a check of tables tallies, and the summary and warnings that are made from that. */
#ifndef CORE_TABLES_SUMMARY_H
#define CORE_TABLES_SUMMARY_H

#include "core/tables/plan/plan.h"

/* Part files hold these numbers: add new topics at the end. */
typedef enum table_topic {
    /* The subject is a column. */
    TALLY_OVERLAPS, /* with the largest gap */
    TALLY_MISMATCHES,
    TALLY_DISSENTS,  /* the detail is a view that was not in the majority */
    TALLY_NEAR_KEYS, /* the detail is a remedy; the example shows a pair */
    /* The subject is a view. */
    TALLY_ROWS,
    TALLY_MISSING_ROWS,
    TALLY_DUPLICATE_KEYS,
    TALLY_DROPPED_ROWS,
    TALLY_COMMENT_LINES,
    TALLY_SHORT_ROWS, /* the example is eight bytes of order, then the first one's place */
    /* With no key, the first rows of each view show which column could be one. */
    TALLY_SAMPLED_CELLS,
    TALLY_SAMPLED_REPEATS,
    TALLY_PATTERNS, /* see patterns.h */
    /* The subject is a view. */
    TALLY_DELIMITER_LINES,
    TALLY_EMPTY_KEYS
} table_topic;

/* Also reports a failure of the buffer. */
bool tally_add_example(tally_set *set, tally_key key, uint64_t count, const buffer *example,
                       shf_error *error);

/* Records what table_summary_finish needs to know of the plan, and what the verdict does not say.
 */
bool table_summary_start(result *found, const table_plan *plan, shf_error *error);
bool table_summary_finish(result *found, shf_error *error);

#endif
