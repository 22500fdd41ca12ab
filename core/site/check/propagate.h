/*
 * Takes sections down the restrictions, for a block of views at a time. A view crosses each
 * restriction below it once, however many paths lead there, and memory is that of one block.
 */
#ifndef CORE_SITE_CHECK_PROPAGATE_H
#define CORE_SITE_CHECK_PROPAGATE_H

#include "core/site/check/mapper.h"

#define NO_CLAIM UINT32_MAX
#define NO_PLACE UINT32_MAX

/* Of the ways in which a view arrives at an open, the one that is latest in this list wins. */
typedef enum claim_state {
    CLAIM_UNREACHED,
    CLAIM_MADE,
    CLAIM_PATH_DEPENDENT,
    CLAIM_UNDEFINED,
    CLAIM_SILENT /* below a fault of this view */
} claim_state;

/* One view at one open. */
typedef struct site_claim {
    uint32_t open;
    uint32_t place;
    uint32_t view;
    uint32_t parent;       /* the claim that gave the value, or NO_CLAIM at the view's own open */
    uint32_t waiting;      /* the restrictions that have yet to arrive */
    uint32_t first_target; /* in `targets`: one claim for each restriction from the open */
    claim_state state;
    bool is_section; /* the value outlives the block */
    const number *value;
} site_claim;

/* What put a claim into a state of fault. It stands only if the claim ends in that state. */
typedef struct propagation_fault {
    uint32_t claim;
    uint32_t source;
    claim_state state;
    const number *value; /* the second one, where the value depends on the path */
} propagation_fault;

struct propagation;
/* Receives each finished block. */
typedef bool block_reader(void *user, struct propagation *block, shf_error *error);

typedef struct propagation {
    site_job *job;
    const uint32_t *place_of; /* for each open; propagation stops before one with NO_PLACE */
    block_reader *read;
    void *user;
    size_t weight; /* a measure of the block's memory */
    size_t full_weight;

    site_claim *claims; /* view by view */
    size_t claim_count;
    size_t claim_capacity;
    propagation_fault *faults;
    size_t fault_count;
    size_t fault_capacity;
    uint32_t *path; /* filled by propagation_trace */

    uint32_t *claim_at; /* for each open: its latest claim */
    uint32_t *targets;
    size_t target_count;
    size_t target_capacity;
    uint32_t *ready; /* claims at which everything has arrived */
    size_t ready_count;
    size_t ready_capacity;
    mapping *mappings;
    size_t mapping_count;
    size_t mapping_capacity;
    mapper maps;
    number_store values;
} propagation;

/* Call propagation_clear afterwards, even if this fails. Then set `read` and `user`. */
bool propagation_init(propagation *block, site_job *job, const uint32_t *place_of,
                      shf_error *error);
/* Adds the view of an open's section, and finishes the block if that fills it. */
bool propagation_add_view(propagation *block, uint32_t open, shf_error *error);
/* Computes the block's claims, hands them to `read`, and starts a new block. */
bool propagation_finish_block(propagation *block, shf_error *error);
/* Whether it was made, and is not null throughout. */
bool claim_says_something(const finite_site *site, const site_claim *made);
/* Writes the opens from the view's own to the claim's into `path`, and gives their number. */
size_t propagation_trace(propagation *block, uint32_t index);
void propagation_clear(propagation *block);

#endif
