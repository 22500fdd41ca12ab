#include "core/site/check/round.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    /* A cover with at least this share of the opens is put in order by a scan, not a sort. */
    LARGE_SHARE = 32
};

bool round_init(site_round *round, site_job *job, shf_error *error) {
    *round = (site_round){
        .job = job,
        .place_of = allocate(job->site->open_count, sizeof *round->place_of, error),
        .equal_section = allocate(job->site->section_count, sizeof(number *), error),
    };
    return round->place_of != NULL && round->equal_section != NULL &&
           propagation_init(&round->block, job, round->place_of, error);
}

void round_reset(site_round *round) {
    round->place_count = 0;
    number_store_reset(&round->values);
}

void round_clear(site_round *round) {
    free(round->places);
    free(round->place_of);
    free(round->equal_section);
    number_store_clear(&round->values);
    propagation_clear(&round->block);
}

static bool sort_ends(site_round *round, site_place *place, size_t dimension, shf_error *error) {
    place->widened = number_store_add(&round->values, 2 * dimension, error);
    if (place->widened == NULL) {
        return false;
    }
    for (size_t i = 0; i < dimension; i++) {
        bool is_reversed = number_compare(&place->ends[0][i], &place->ends[1][i]) > 0;
        number_set(&place->widened[i], &place->ends[is_reversed][i]);
        number_set(&place->widened[dimension + i], &place->ends[!is_reversed][i]);
    }
    place->ends[0] = place->widened;
    place->ends[1] = place->widened + dimension;
    return true;
}

static void widen_coordinate(site_place *place, size_t dimension, size_t i, const number *value) {
    if (number_compare(value, &place->widened[i]) < 0) {
        number_set(&place->widened[i], value);
    } else if (number_compare(value, &place->widened[dimension + i]) > 0) {
        number_set(&place->widened[dimension + i], value);
    }
}

static bool widen_ends(site_round *round, site_place *place, const number *value,
                       shf_error *error) {
    size_t dimension = round->job->site->graph.dimension[place->open];
    if (place->widened == NULL) {
        if (numbers_equal(value, place->ends[0], dimension) ||
            numbers_equal(value, place->ends[1], dimension)) {
            return true;
        }
        if (!sort_ends(round, place, dimension, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < dimension; i++) {
        widen_coordinate(place, dimension, i, &value[i]);
    }
    return true;
}

static bool keep_end(site_round *round, const site_claim *made, const number **end,
                     shf_error *error) {
    size_t dimension = round->job->site->graph.dimension[made->open];
    *end = made->is_section ? made->value
                            : number_store_copy(&round->values, made->value, dimension, error);
    return *end != NULL;
}

/* Whether a claim is a long section that equals the first claim at its place. */
static bool repeats_long_section(site_round *round, const site_claim *made,
                                 const site_place *place) {
    size_t dimension = round->job->site->graph.dimension[made->open];
    if (dimension < LONG_SECTION || !made->is_section || !place->starts_with_section ||
        round->job->options.device_forced) {
        return false;
    }
    const number *first = round->job->site->sections[place->first_view].values;
    if (round->equal_section[made->view] != first &&
        !numbers_equal(made->value, first, dimension)) {
        return false;
    }
    round->equal_section[made->view] = first;
    return true;
}

static void count_compared(result *found, uint32_t view) {
    found->coverage[view].compared++;
    found->coverage[view].met = true;
    found->restriction_witnesses++;
}

static bool add_claim(site_round *round, const site_claim *made, shf_error *error) {
    result *found = round->job->found;
    site_place *place = &round->places[made->place];
    found->coverage[made->view].claims++;
    if (place->claim_count++ == 0) {
        place->first_view = made->view;
        place->starts_with_section = made->is_section;
        return keep_end(round, made, &place->ends[0], error);
    }
    count_compared(found, made->view);
    if (found->coverage[made->view].group != found->coverage[place->first_view].group) {
        result_link_views(found, made->view, place->first_view);
    }
    bool is_repeat = repeats_long_section(round, made, place);
    if (place->claim_count > 2) {
        return is_repeat || widen_ends(round, place, made->value, error);
    }
    found->checked_overlaps++;
    count_compared(found, place->first_view);
    place->ends[1] = place->ends[0];
    return is_repeat || keep_end(round, made, &place->ends[1], error);
}

/* A view has met another only if they claim the same coordinate. */
static void meet(site_round *round, site_place *place, uint32_t view, uint32_t other) {
    result *found = round->job->found;
    uint32_t own = round->job->site->opens[place->open].section;
    found->coverage[view].met = true;
    found->coverage[other].met = true;
    result_link_views(found, view, other);
    place->meets_section |= view == own || other == own;
}

static bool add_partial_claim(site_round *round, const site_claim *made, shf_error *error) {
    result *found = round->job->found;
    site_place *place = &round->places[made->place];
    size_t dimension = round->job->site->graph.dimension[made->open];
    found->coverage[made->view].claims++;
    if (place->claim_count++ == 0) {
        place->first_view = made->view;
        place->claimants = arena_allocate(&round->values.pool, dimension, sizeof(uint32_t));
        place->widened = number_store_add(&round->values, 2 * dimension, error);
        if (place->widened == NULL || !arena_check(&round->values.pool, error)) {
            return false;
        }
        place->ends[0] = place->widened;
        place->ends[1] = place->widened + dimension;
    } else {
        bool is_new_overlap = place->claim_count == 2;
        found->checked_overlaps += is_new_overlap;
        found->coverage[place->first_view].compared += is_new_overlap;
        found->coverage[made->view].compared++;
        found->restriction_witnesses += 1U + is_new_overlap;
        if (dimension == 0) {
            meet(round, place, made->view, place->first_view);
        }
    }
    for (size_t i = 0; i < dimension; i++) {
        if (is_unclaimed(&made->value[i])) {
            continue;
        }
        if (place->claimants[i] == 0) {
            place->claimants[i] = made->view + 1;
            number_set(&place->widened[i], &made->value[i]);
            number_set(&place->widened[dimension + i], &made->value[i]);
        } else {
            meet(round, place, made->view, place->claimants[i] - 1);
            widen_coordinate(place, dimension, i, &made->value[i]);
        }
    }
    return true;
}

static bool add_block(void *user, propagation *block, shf_error *error) {
    site_round *round = user;
    const finite_site *site = round->job->site;
    uint64_t views = 0;
    for (size_t i = 0; i < block->claim_count; i++) {
        const site_claim *made = &block->claims[i];
        views += made->state == CLAIM_MADE && made->parent == NO_CLAIM;
        if (claim_says_something(site, made) &&
            !(site->has_unclaimed ? add_partial_claim : add_claim)(round, made, error)) {
            return false;
        }
    }
    if (site->cover_count == 0) {
        run_advance(&round->job->options, views);
    }
    return round_report_faults(round, block, error);
}

static void sort_reached(site_walk *walk, size_t open_count) {
    if (walk->count < open_count / LARGE_SHARE) {
        qsort(walk->reached, walk->count, sizeof *walk->reached, compare_uint32s);
        return;
    }
    for (uint32_t open = 0, next = 0; open < open_count; open++) {
        if (walk->has[open]) {
            walk->reached[next++] = open;
        }
    }
}

bool round_add_cover(site_round *round, size_t cover, shf_error *error) {
    const finite_site *site = round->job->site;
    site_walk *walk = &round->job->walk;
    site_walk_cover(walk, site, cover);
    sort_reached(walk, site->open_count);
    if (!reserve(&round->places, &round->place_capacity, round->place_count + walk->count,
                 sizeof *round->places, error)) {
        return false;
    }
    for (size_t i = 0; i < walk->count; i++) {
        uint32_t open = walk->reached[i];
        round->place_of[open] = (uint32_t)round->place_count;
        round->places[round->place_count++] = (site_place){.open = open, .cover = (uint32_t)cover};
    }
    round->block.read = add_block;
    round->block.user = round;
    for (size_t i = 0; i < walk->count; i++) {
        uint32_t open = walk->reached[i];
        if (site_section_of(site, open) != NULL &&
            !propagation_add_view(&round->block, open, error)) {
            return false;
        }
    }
    return true;
}

bool round_collect_claims(site_round *round, shf_error *error) {
    return propagation_finish_block(&round->block, error);
}
