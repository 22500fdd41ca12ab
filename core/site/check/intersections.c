#include "core/site/check/intersections.h"

#include "core/base/order.h"

static uint64_t unordered_key(uint32_t a, uint32_t b) {
    return a < b ? pair_key(a, b) : pair_key(b, a);
}

static size_t mention_count(const intersection_index *index, uint32_t open) {
    return index->start[open + 1] - index->start[open];
}

static uint32_t partner_in(const finite_site *site, uint32_t mention) {
    return site->intersections[mention / 2].of[1 - mention % 2];
}

static bool build_index(const finite_site *site, intersection_index *index, shf_error *error) {
    size_t count = site->intersection_count;
    index->start = arena_allocate(&index->pool, site->open_count + 1, sizeof *index->start);
    index->mentions = arena_allocate(&index->pool, 2 * count, sizeof *index->mentions);
    index->is_nested = arena_allocate(&index->pool, count, sizeof *index->is_nested);
    index->is_wrong = arena_allocate(&index->pool, count, sizeof *index->is_wrong);
    index->related = arena_allocate(&index->pool, site->open_count, sizeof *index->related);
    if (!arena_check(&index->pool, error) || !site_walk_init(&index->second_walk, site, error) ||
        !site_reach_init(&index->reach, site, error) ||
        !pair_table_reserve(&index->first_of, count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *pair = site->intersections[i].of;
        uint64_t key = unordered_key(pair[0], pair[1]);
        index->start[pair[0]]++;
        index->start[pair[1]]++;
        if (pair_table_find(&index->first_of, key) == PAIR_ABSENT &&
            !pair_table_add(&index->first_of, key, i, error)) {
            return false;
        }
    }
    for (size_t open = 1; open <= site->open_count; open++) {
        index->start[open] += index->start[open - 1];
    }
    for (uint32_t mention = 0; mention < 2 * count; mention++) {
        uint32_t open = site->intersections[mention / 2].of[mention % 2];
        index->mentions[--index->start[open]] = mention;
    }
    return true;
}

/* The greatest open below `open` that job->walk has reached, or NO_OPEN. */
static uint32_t find_shared(const site_job *job, intersection_index *index, uint32_t open) {
    site_walk *below = &index->second_walk;
    site_walk_from(below, &job->site->graph.down, open);
    for (size_t i = below->count; i-- > 0;) {
        if (job->walk.has[below->reached[i]]) {
            return below->reached[i];
        }
    }
    return NO_OPEN;
}

/* The greatest level that the listings of an open ask about. Disjointness asks about all. */
static uint32_t deepest_listed(const finite_site *site, const intersection_index *index,
                               uint32_t open) {
    const uint32_t *level = site->graph.level;
    uint32_t deepest = 0;
    for (uint32_t i = index->start[open]; i < index->start[open + 1]; i++) {
        uint32_t inner = site->intersections[index->mentions[i] / 2].is;
        if (inner == NO_OPEN) {
            return site->graph.height;
        }
        uint32_t partner = partner_in(site, index->mentions[i]);
        deepest = level[inner] > deepest ? level[inner] : deepest;
        deepest = level[partner] > deepest ? level[partner] : deepest;
    }
    return deepest;
}

/* Of two opens said to be disjoint, one tests that: a much-listed open is then walked only once. */
static bool tests_disjointness(const finite_site *site, const intersection_index *index,
                               uint32_t open, uint32_t mention) {
    return site->intersections[mention / 2].is == NO_OPEN &&
           mention_count(index, open) >= mention_count(index, partner_in(site, mention));
}

static void test_disjointness(const finite_site *site, intersection_index *index,
                              const uint32_t *group, size_t count) {
    site_reach_widen(&index->reach);
    for (size_t member = 0; member < count; member++) {
        const uint32_t open = group[member];
        for (uint32_t i = index->start[open]; i < index->start[open + 1]; i++) {
            const uint32_t mention = index->mentions[i];
            if (tests_disjointness(site, index, open, mention)) {
                const reach_set *meeting = &index->reach.sets[partner_in(site, mention)];
                index->is_wrong[mention / 2] = reach_set_has(meeting, member);
            }
        }
    }
}

/* Tests these opens' side of each listing that names them. */
static void test_listings_of(const finite_site *site, intersection_index *index,
                             const uint32_t *group, size_t count) {
    const reach_set *above = index->reach.sets;
    uint32_t deepest = 0;
    for (size_t member = 0; member < count; member++) {
        deepest = (uint32_t)larger(deepest, deepest_listed(site, index, group[member]));
    }
    site_reach_from(&index->reach, group, count, deepest);
    bool has_disjoint = false;
    for (size_t member = 0; member < count; member++) {
        const uint32_t open = group[member];
        for (uint32_t i = index->start[open]; i < index->start[open + 1]; i++) {
            const uint32_t declared = index->mentions[i] / 2;
            const uint32_t partner = partner_in(site, index->mentions[i]);
            const uint32_t inner = site->intersections[declared].is;
            index->is_nested[declared] |= reach_set_has(&above[partner], member);
            index->is_wrong[declared] |= inner != NO_OPEN && !reach_set_has(&above[inner], member);
            if (tests_disjointness(site, index, open, index->mentions[i])) {
                site_reach_add(&index->reach, partner);
                has_disjoint = true;
            }
        }
    }
    if (has_disjoint) {
        test_disjointness(site, index, group, count);
    }
}

static bool report_wrong_listing(site_job *job, intersection_index *index, size_t declared,
                                 shf_error *error) {
    const site_intersection *listed = &job->site->intersections[declared];
    entry item;
    site_job_count(job, OBSTRUCTION_INVALID_OVERLAP, listed->is);
    if (!site_job_begin(job, OBSTRUCTION_INVALID_OVERLAP, (finding_rank){0, declared, 0},
                        listed->is, &item)) {
        return true;
    }
    text first = entry_open_name(job, &item, listed->of[0]);
    text second = entry_open_name(job, &item, listed->of[1]);
    entry_add_views(job, &item, listed->of, 2);
    entry_add_origin(job, &item, listed->of[0], listed->origin);
    site_walk_from(&job->walk, &job->site->graph.down, listed->of[0]);
    if (listed->is == NO_OPEN) {
        text shared = entry_open_name(job, &item, find_shared(job, index, listed->of[1]));
        datum_add_format(&item.pool, item.record, "message",
                         "\"%.*s\" and \"%.*s\" are listed as disjoint, but \"%.*s\" lies in both.",
                         TEXT_ARG(first), TEXT_ARG(second), TEXT_ARG(shared));
    } else {
        text inner = entry_open_name(job, &item, listed->is);
        text outside = job->walk.has[listed->is] ? second : first;
        datum_add_format(&item.pool, item.record, "message",
                         "\"%.*s\" is listed as the intersection of \"%.*s\" and \"%.*s\", but "
                         "does not lie inside \"%.*s\".",
                         TEXT_ARG(inner), TEXT_ARG(first), TEXT_ARG(second), TEXT_ARG(outside));
    }
    return finding_keep(job->found, &item, error);
}

bool check_intersections(site_job *job, intersection_index *index, shf_error *error) {
    const finite_site *site = job->site;
    if (!build_index(site, index, error)) {
        return false;
    }
    uint32_t group[REACH_GROUP];
    size_t grouped = 0;
    for (uint32_t open = 0; open < site->open_count; open++) {
        if (mention_count(index, open) > 0) {
            group[grouped++] = open;
        }
        if (grouped == REACH_GROUP || open + 1 == site->open_count) {
            test_listings_of(site, index, group, grouped);
            grouped = 0;
        }
    }
    for (size_t declared = 0; declared < site->intersection_count; declared++) {
        if (index->is_wrong[declared] && !report_wrong_listing(job, index, declared, error)) {
            return false;
        }
    }
    return true;
}

/* The members that are listed with this one and not nested with it, by the shorter of two ways. */
static uint32_t count_listed(const finite_site *site, const intersection_index *index,
                             const cover_members *members, uint32_t open) {
    uint32_t count = 0;
    if (mention_count(index, open) > members->count) {
        for (size_t i = 0; i < members->count; i++) {
            uint32_t first =
                pair_table_find(&index->first_of, unordered_key(open, members->opens[i]));
            count += first != PAIR_ABSENT && !index->is_nested[first];
        }
        return count;
    }
    for (uint32_t i = index->start[open]; i < index->start[open + 1]; i++) {
        uint32_t declared = index->mentions[i] / 2;
        uint32_t partner = partner_in(site, index->mentions[i]);
        count += members->number_of[partner] != 0 && !index->is_nested[declared] &&
                 pair_table_find(&index->first_of, unordered_key(open, partner)) == declared;
    }
    return count;
}

/* Counts, at both its ends, each pair in which a member of one group lies above another member. */
static void count_nested(intersection_index *index, const cover_members *members, size_t first,
                         uint32_t deepest) {
    const size_t count = smaller(members->count - first, REACH_GROUP);
    site_reach *reach = &index->reach;
    reach_tally below = {0};
    site_reach_from(reach, members->opens + first, count, deepest);
    for (size_t i = 0; i < reach->walk.count; i++) {
        const uint32_t open = reach->walk.reached[i];
        if (members->number_of[open] != 0) {
            index->related[members->number_of[open] - 1] += reach_set_size(&reach->sets[open]);
            reach_tally_add(&below, &reach->sets[open]);
        }
    }
    /* Each has been counted above itself and below itself. */
    for (size_t i = 0; i < count; i++) {
        index->related[first + i] = index->related[first + i] + reach_tally_get(&below, i) - 2;
    }
}

static uint64_t count_missing(site_job *job, intersection_index *index,
                              const cover_members *members) {
    uint32_t deepest = 0;
    for (size_t i = 0; i < members->count; i++) {
        index->related[i] = count_listed(job->site, index, members, members->opens[i]);
        deepest = (uint32_t)larger(deepest, job->site->graph.level[members->opens[i]]);
    }
    for (size_t first = 0; first < members->count; first += REACH_GROUP) {
        count_nested(index, members, first, deepest);
    }
    uint64_t ends = 0;
    for (size_t i = 0; i < members->count; i++) {
        ends += members->count - 1 - index->related[i];
    }
    return ends / 2;
}

static bool describe_missing(site_job *job, size_t cover, const uint32_t pair[2], entry *item,
                             shf_error *error) {
    text first = entry_open_name(job, item, pair[0]);
    text second = entry_open_name(job, item, pair[1]);
    entry_add_views(job, item, pair, 2);
    entry_add_origin(job, item, pair[0], job->site->covers[cover].origin);
    datum_add_format(&item->pool, item->record, "message",
                     "The intersection of the members \"%.*s\" and \"%.*s\" is not listed.",
                     TEXT_ARG(first), TEXT_ARG(second));
    datum_add_string(&item->pool, item->record, "hint",
                     "Add the pair to \"intersections\", with \"is\": null if they are disjoint.");
    return finding_keep(job->found, item, error);
}

bool check_member_pairs(site_job *job, intersection_index *index, const cover_members *members,
                        shf_error *error) {
    const obstruction_kind kind = OBSTRUCTION_MISSING_OVERLAP;
    const site_graph *graph = &job->site->graph;
    bool list_is_full = job->found->by_kind[kind] >= finding_limit(job->found);
    job->found->by_kind[kind] += count_missing(job, index, members);
    for (size_t i = 0; !list_is_full && i < members->count; i++) {
        if (index->related[i] == members->count - 1) {
            continue;
        }
        site_walk_from(&job->walk, &graph->down, members->opens[i]);
        site_walk_from(&index->second_walk, &graph->up, members->opens[i]);
        for (size_t j = i + 1; !list_is_full && j < members->count; j++) {
            const uint32_t pair[2] = {members->opens[i], members->opens[j]};
            if (job->walk.has[pair[1]] || index->second_walk.has[pair[1]] ||
                pair_table_find(&index->first_of, unordered_key(pair[0], pair[1])) != PAIR_ABSENT) {
                continue;
            }
            entry item;
            finding_rank rank = {members->cover, i, j};
            list_is_full = !site_job_begin(job, kind, rank, NO_OPEN, &item);
            if (!list_is_full && !describe_missing(job, members->cover, pair, &item, error)) {
                return false;
            }
        }
    }
    return true;
}

void intersection_index_clear(intersection_index *index) {
    pair_table_clear(&index->first_of);
    site_walk_clear(&index->second_walk);
    site_reach_clear(&index->reach);
    arena_clear(&index->pool);
}
