#include "core/site/check/reach.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

bool site_reach_init(site_reach *reach, const finite_site *site, shf_error *error) {
    *reach =
        (site_reach){.site = site, .sets = allocate(site->open_count, sizeof *reach->sets, error)};
    return reach->sets != NULL && site_walk_init(&reach->walk, site, error);
}

void site_reach_clear(site_reach *reach) {
    site_walk_clear(&reach->walk);
    free(reach->sets);
    *reach = (site_reach){0};
}

static void unite(reach_set *restrict set, const reach_set *restrict other) {
    for (size_t word = 0; word < REACH_WORDS; word++) {
        set->words[word] |= other->words[word];
    }
}

void site_reach_from(site_reach *reach, const uint32_t *group, size_t count, uint32_t deepest) {
    const site_graph *graph = &reach->site->graph;
    site_walk *walk = &reach->walk;
    for (size_t i = 0; i < walk->count; i++) {
        reach->sets[walk->reached[i]] = (reach_set){0};
    }
    site_walk_reset(walk);
    for (size_t i = 0; i < count; i++) {
        site_walk_extend_to_level(walk, reach->site, group[i], deepest);
        reach->sets[group[i]].words[i / REACH_WORD_BITS] |= UINT64_C(1) << i % REACH_WORD_BITS;
    }
    for (size_t i = walk->count; i-- > 0;) {
        const uint32_t open = walk->reached[i];
        if (graph->level[open] >= deepest) {
            continue;
        }
        for (uint32_t edge = graph->down.start[open]; edge < graph->down.start[open + 1]; edge++) {
            unite(&reach->sets[graph->down.edges[edge].open], &reach->sets[open]);
        }
    }
}

void site_reach_add(site_reach *reach, uint32_t open) {
    site_walk_extend(&reach->walk, &reach->site->graph.down, open);
}

void site_reach_widen(site_reach *reach) {
    const site_edges *down = &reach->site->graph.down;
    for (size_t i = 0; i < reach->walk.count; i++) {
        const uint32_t open = reach->walk.reached[i];
        for (uint32_t edge = down->start[open]; edge < down->start[open + 1]; edge++) {
            unite(&reach->sets[open], &reach->sets[down->edges[edge].open]);
        }
    }
}

uint32_t reach_set_size(const reach_set *set) {
    uint32_t size = 0;
    for (size_t word = 0; word < REACH_WORDS; word++) {
        size += (uint32_t)__builtin_popcountll(set->words[word]);
    }
    return size;
}

void reach_tally_add(reach_tally *counts, const reach_set *set) {
    for (size_t word = 0; word < REACH_WORDS; word++) {
        size_t digit = 0;
        for (uint64_t carry = set->words[word]; carry != 0; digit++) {
            const uint64_t before = counts->digits[digit].words[word];
            counts->digits[digit].words[word] = before ^ carry;
            carry &= before;
        }
        counts->digit_count = larger(digit, counts->digit_count);
    }
}

uint32_t reach_tally_get(const reach_tally *counts, size_t index) {
    uint32_t count = 0;
    for (size_t digit = 0; digit < counts->digit_count; digit++) {
        count |= (uint32_t)reach_set_has(&counts->digits[digit], index) << digit;
    }
    return count;
}
