/*
 * A round keeps no claims. For its mismatches and the listed witnesses, the views that reach them
 * are propagated a second time, through only the opens that lead there.
 */
#include "core/site/check/mismatch.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/result/pairs.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* Claims are recovered for pairs until they take about 256 MiB, counted in numbers. */
    MOST_KEPT_NUMBERS = 1 << 24,
    CLAIM_NUMBERS = 3
};

typedef struct kept_claims {
    site_round *round;
    kept_claim *claims;
    size_t count;
    size_t capacity;
    number_store values;
    arena paths;
} kept_claims;

/* Marks the round's widest mismatches, so that only those need their paths. */
static void choose_worst(site_round *round) {
    struct {
        site_place *place;
        number gap;
    } worst[WORST_COUNT + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < round->place_count; i++) {
        if (!round->places[i].is_mismatch) {
            continue;
        }
        number gap = {0};
        size_t widest = 0;
        if (!round->job->found->without_gaps) {
            judge_place(round->job, &round->places[i], &gap, &widest);
        }
        size_t rank = count;
        for (; rank > 0 && number_compare(&worst[rank - 1].gap, &gap) < 0; rank--) {
            worst[rank] = worst[rank - 1];
        }
        worst[rank].place = &round->places[i];
        worst[rank].gap = gap;
        if (count == WORST_COUNT) {
            number_clear(&worst[WORST_COUNT].gap);
        } else {
            count++;
        }
    }
    for (size_t rank = 0; rank < count; rank++) {
        worst[rank].place->wants_finding = true;
        number_clear(&worst[rank].gap);
    }
}

/* Places come in the order of the report, so the first ones are those that it lists. */
static bool choose_places(site_round *round, shf_error *error) {
    site_job *job = round->job;
    const result *found = job->found;
    uint64_t mismatches = found->by_kind[OBSTRUCTION_MISMATCH];
    uint64_t witnesses = found->witnesses.count;
    bool has_omission = false;
    for (size_t i = 0; i < round->place_count; i++) {
        site_place *place = &round->places[i];
        if (place->claim_count >= 2 && witnesses < found->witnesses.limit) {
            place->wants_witnesses = true;
            witnesses += place->claim_count;
        }
        if (!place->is_mismatch) {
            continue;
        }
        place->wants_finding |= job->settler != NULL || mismatches++ < finding_limit(found);
        job->kept_numbers += (uint64_t)place->claim_count *
                             (CLAIM_NUMBERS + job->site->graph.dimension[place->open]);
        place->counts_pairs = job->kept_numbers <= MOST_KEPT_NUMBERS;
        has_omission |= !place->counts_pairs;
        if (!place->wants_finding && !place->counts_pairs) {
            site_job_count(job, OBSTRUCTION_MISMATCH, place->open);
        }
    }
    return !has_omission || pairs_warn_of_omission(job->found, error);
}

static bool is_wanted(const site_place *place) {
    return place->counts_pairs || place->wants_finding || place->wants_witnesses;
}

static bool list_witness(propagation *block, uint32_t index, const site_place *place,
                         shf_error *error) {
    site_job *job = block->job;
    const site_claim *made = &block->claims[index];
    entry item;
    finding_rank rank = {place->cover, place->open, made->view};
    if (!site_job_begin_witness(job, rank, made->view, place->open, &item)) {
        return true;
    }
    entry_add_value(job, &item, item.record, place->open, made->value);
    entry_add_path(job, &item, item.record, block->path, propagation_trace(block, index));
    return listing_take(&job->found->witnesses, &item, error);
}

static bool keep_claim(kept_claims *kept, propagation *block, uint32_t index, shf_error *error) {
    const site_claim *made = &block->claims[index];
    kept_claim seen = {.place = made->place,
                       .view = made->view,
                       .dimension = block->job->site->graph.dimension[made->open],
                       .value = made->value};
    if (!made->is_section) {
        seen.value = number_store_copy(&kept->values, made->value, seen.dimension, error);
    }
    const site_place *place = &kept->round->places[made->place];
    if (place->wants_finding && place->claim_count <= MOST_SOURCES) {
        seen.path_length = propagation_trace(block, index);
        uint32_t *path = arena_allocate(&kept->paths, seen.path_length, sizeof *path);
        if (path == NULL) {
            return fail_memory(error);
        }
        seen.path = memcpy(path, block->path, seen.path_length * sizeof *path);
    }
    if (seen.value == NULL ||
        !reserve(&kept->claims, &kept->capacity, kept->count + 1, sizeof seen, error)) {
        return false;
    }
    kept->claims[kept->count++] = seen;
    return true;
}

static bool read_block(void *user, propagation *block, shf_error *error) {
    kept_claims *kept = user;
    for (uint32_t i = 0; i < block->claim_count; i++) {
        const site_place *place = &kept->round->places[block->claims[i].place];
        if (!claim_says_something(block->job->site, &block->claims[i])) {
            continue;
        }
        if ((place->wants_witnesses && !list_witness(block, i, place, error)) ||
            ((place->counts_pairs || place->wants_finding) && !keep_claim(kept, block, i, error))) {
            return false;
        }
    }
    return true;
}

static bool leads_to_a_place(const site_round *round, uint32_t open) {
    const site_edges *down = &round->job->site->graph.down;
    for (uint32_t i = down->start[open]; i < down->start[open + 1]; i++) {
        if (round->place_of[down->edges[i].open] != NO_PLACE) {
            return true;
        }
    }
    return false;
}

/* The places of the cover are those from `first` to `end`. */
static bool propagate_cover(site_round *round, size_t first, size_t end, shf_error *error) {
    const finite_site *site = round->job->site;
    site_walk *walk = &round->job->walk;
    for (size_t i = first; i < end; i++) {
        round->place_of[round->places[i].open] = (uint32_t)i;
    }
    site_walk_cover(walk, site, round->places[first].cover);
    for (size_t i = 0; i < walk->count; i++) {
        uint32_t open = walk->reached[i];
        if (!is_wanted(&round->places[round->place_of[open]]) && !leads_to_a_place(round, open)) {
            round->place_of[open] = NO_PLACE;
        }
    }
    for (size_t i = first; i < end; i++) {
        uint32_t open = round->places[i].open;
        if (round->place_of[open] != NO_PLACE && site_section_of(site, open) != NULL &&
            !propagation_add_view(&round->block, open, error)) {
            return false;
        }
    }
    return true;
}

static bool propagate_again(kept_claims *kept, shf_error *error) {
    site_round *round = kept->round;
    round->block.read = read_block;
    round->block.user = kept;
    for (size_t first = 0, end = 0; first < round->place_count; first = end) {
        bool any_wanted = false;
        while (end < round->place_count && round->places[end].cover == round->places[first].cover) {
            any_wanted |= is_wanted(&round->places[end++]);
        }
        if (any_wanted && !propagate_cover(round, first, end, error)) {
            return false;
        }
    }
    return propagation_finish_block(&round->block, error);
}

static int compare_by_place(const void *first, const void *second) {
    const kept_claim *a = first;
    const kept_claim *b = second;
    uint64_t a_key = pair_key(a->place, a->view);
    uint64_t b_key = pair_key(b->place, b->view);
    return compare_unsigned(a_key, b_key);
}

bool round_report(site_round *round, shf_error *error) {
    kept_claims kept = {.round = round};
    choose_worst(round);
    bool ok = choose_places(round, error) && propagate_again(&kept, error);
    if (ok && kept.count > 0) {
        qsort(kept.claims, kept.count, sizeof *kept.claims, compare_by_place);
    }
    for (size_t next = 0; ok && next < kept.count;) {
        const site_place *place = &round->places[kept.claims[next].place];
        assert(next + place->claim_count <= kept.count);
        ok = report_mismatch(round->job, place, kept.claims + next, error);
        next += place->claim_count;
    }
    free(kept.claims);
    number_store_clear(&kept.values);
    arena_clear(&kept.paths);
    return ok;
}
