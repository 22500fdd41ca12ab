/* Describing one mismatch from its claims. */
#ifndef CORE_SITE_CHECK_MISMATCH_H
#define CORE_SITE_CHECK_MISMATCH_H

#include "core/site/check/round.h"

/* Where more views than this meet, provenance is given for this many, and without paths. */
#define MOST_SOURCES 100

/* A claim at a mismatch, kept beyond its block. */
typedef struct kept_claim {
    uint32_t place;
    uint32_t view;
    uint32_t leader; /* the first view with the same value */
    uint32_t dimension;
    const number *value;
    const uint32_t *path;
    size_t path_length;
} kept_claim;

/* Counts and lists it, unless the settler settles it. `claims` come in the order of the views. */
bool report_mismatch(site_job *job, const site_place *place, kept_claim *claims, shf_error *error);

#endif
