/* Counting paths gives an upper bound at once. Only if that is too high are the claims counted. */
#include "core/site/check/claim_limit.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/site/check/reach.h"

#include <stdlib.h>

typedef struct path_count {
    uint64_t opens;  /* at least the number of opens at or below this one */
    uint64_t claims; /* at least the claims of a cover of it */
} path_count;

typedef struct claim_counter {
    const finite_site *site;
    site_walk cover;
    site_reach below;
    uint64_t *known; /* the claims of a cover of each open; 0 until they are counted */
} claim_counter;

static uint64_t bound_claims(const finite_site *site, uint64_t limit, path_count *counts) {
    const site_edges *down = &site->graph.down;
    uint64_t whole = 0;
    for (size_t i = site->open_count; i-- > 0;) {
        uint32_t open = site->graph.order[i];
        path_count sum = {1, 0};
        for (uint32_t edge = down->start[open]; edge < down->start[open + 1]; edge++) {
            sum.opens += counts[down->edges[edge].open].opens;
            sum.claims += counts[down->edges[edge].open].claims;
        }
        sum.opens = smaller(sum.opens, site->open_count - i);
        uint64_t own = site_section_of(site, open) == NULL ? 0 : sum.opens;
        whole += own;
        counts[open] = (path_count){sum.opens, smaller(sum.claims + own, limit + 1)};
    }
    uint64_t total = 0;
    for (size_t cover = 0; cover < site->cover_count; cover++) {
        total += smaller(counts[site->covers[cover].target].claims, whole);
    }
    return site->cover_count == 0 ? whole : total;
}

static uint64_t count_group(claim_counter *counter, const uint32_t *views, size_t count) {
    site_reach *below = &counter->below;
    site_reach_from(below, views, count, counter->site->graph.height);
    uint64_t claims = 0;
    for (size_t i = 0; i < below->walk.count; i++) {
        claims += reach_set_size(&below->sets[below->walk.reached[i]]);
    }
    return claims;
}

/* It stops once the count is past the limit. */
static uint64_t count_cover(claim_counter *counter, size_t cover, uint64_t limit) {
    const finite_site *site = counter->site;
    site_walk_cover(&counter->cover, site, cover);
    uint64_t claims = 0;
    uint32_t group[REACH_GROUP];
    size_t grouped = 0;
    for (size_t i = counter->cover.count; i-- > 0 && claims <= limit;) {
        uint32_t open = counter->cover.reached[i];
        if (site_section_of(site, open) == NULL) {
            continue;
        }
        group[grouped++] = open;
        if (grouped == REACH_GROUP) {
            claims += count_group(counter, group, grouped);
            grouped = 0;
        }
    }
    return claims + count_group(counter, group, grouped);
}

static uint64_t count_claims(claim_counter *counter, uint64_t limit) {
    const finite_site *site = counter->site;
    uint64_t claims = site->cover_count == 0 ? count_cover(counter, 0, limit) : 0;
    for (size_t cover = 0; cover < site->cover_count && claims <= limit; cover++) {
        uint64_t *known = &counter->known[site->covers[cover].target];
        if (*known == 0) {
            *known = count_cover(counter, cover, limit);
        }
        claims += *known;
    }
    return claims;
}

bool site_within_claim_limit(const finite_site *site, uint64_t limit, bool *within,
                             shf_error *error) {
    path_count *counts = allocate(site->open_count, sizeof *counts, error);
    if (counts == NULL) {
        return false;
    }
    *within = bound_claims(site, limit, counts) <= limit;
    free(counts);
    if (*within) {
        return true;
    }
    claim_counter counter = {
        .site = site,
        .known = allocate(site->open_count, sizeof *counter.known, error),
    };
    bool ok = counter.known != NULL && site_walk_init(&counter.cover, site, error) &&
              site_reach_init(&counter.below, site, error);
    *within = ok && count_claims(&counter, limit) <= limit;
    site_walk_clear(&counter.cover);
    site_reach_clear(&counter.below);
    free(counter.known);
    return ok;
}
