/*
 * Multipliers for a site's views, bounds and restrictions, whose left sides sum to 0. A system's
 * rows give some; those of the defining restrictions follow, from the smallest opens up.
 */
#ifndef CORE_SITE_ALGEBRA_CERTIFICATE_H
#define CORE_SITE_ALGEBRA_CERTIFICATE_H

#include "core/result/result.h"
#include "core/site/algebra/system.h"

typedef struct site_certificate {
    const site_system *system;
    const number *modulus; /* borrowed */
    number *numbers;       /* holds the lists below */
    size_t number_count;
    number *of_kind[SOURCE_RESTRICTION]; /* for each coordinate */
    number *of_restrictions;
    size_t *edge_starts; /* for each place in the graph's `up` */
    number right;        /* the weighted sum of the right sides */
    bool uses_bounds;
} site_certificate;

/*
 * From a multiplier for each row. A wrong sign or a sum that is not 0 is a failure of the run. Call
 * certificate_clear afterwards, even then.
 */
bool certificate_make(site_certificate *proof, const site_system *system, const number *multipliers,
                      const number *modulus, shf_error *error);
void certificate_clear(site_certificate *proof);

bool certificate_uses_view(const site_certificate *proof, uint32_t open);
bool certificate_uses_edge(const site_certificate *proof, uint32_t open, uint32_t edge);
/* Adds "certificate" to a record. A refutation has bare integers, and a modulus. */
void certificate_report(const site_certificate *proof, bool refutes, arena *pool, datum *record);

#endif
