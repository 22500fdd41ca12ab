/*
 * The places of some whole covers, which are compared together: a round. A place keeps only two
 * ends that bound its claims, since the least and the greatest decide whether all agree.
 */
#ifndef CORE_SITE_CHECK_ROUND_H
#define CORE_SITE_CHECK_ROUND_H

#include "core/site/check/propagate.h"

/* Sections at least this long are compared once, however many opens identities carry them to. */
#define LONG_SECTION 1024

/* One open in one cover. */
typedef struct site_place {
    uint32_t open;
    uint32_t cover;
    uint32_t claim_count;
    uint32_t first_view;
    const number *ends[2]; /* in each coordinate, one is the least and the other the greatest */
    number *widened;       /* both ends, once they are no longer two of the claims */
    /* Where sections have nulls. The ends are then widened, and 0 where no view has a claim. */
    uint32_t *claimants;      /* for each coordinate: the first view to claim it, plus 1 */
    bool meets_section;       /* another view claims a coordinate of the open's own section */
    bool starts_with_section; /* its first claim came by identities alone */
    bool is_mismatch;
    bool counts_pairs;
    bool wants_finding; /* it may be listed, or among the worst */
    bool wants_witnesses;
} site_place;

typedef struct site_round {
    site_job *job;
    site_place *places; /* by cover, then by open */
    size_t place_count;
    size_t place_capacity;
    uint32_t *place_of;           /* for each open of the cover in hand */
    const number **equal_section; /* for each view: one found equal to its own, or NULL */
    number_store values;          /* its pool also holds the claimants */
    propagation block;
} site_round;

/* Call round_clear afterwards, even if this fails. */
bool round_init(site_round *round, site_job *job, shf_error *error);
/* Adds the places of a cover, and sends its views down to them. */
bool round_add_cover(site_round *round, size_t cover, shf_error *error);
/* The steps that end a round, in this order. The second sets `is_mismatch` and the gaps. */
bool round_collect_claims(site_round *round, shf_error *error);
bool round_compare(site_round *round, shf_error *error);
bool round_report(site_round *round, shf_error *error);
void round_reset(site_round *round);
void round_clear(site_round *round);

/* Reports each path_dependent and undefined_value of a block. */
bool round_report_faults(site_round *round, propagation *block, shf_error *error);

/* Whether the claims at an overlap agree. `gap` gets the largest gap, `widest` its coordinate. */
bool judge_place(const site_job *job, const site_place *place, number *gap, size_t *widest);

#endif
