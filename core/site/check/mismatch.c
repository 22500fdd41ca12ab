#include "core/site/check/mismatch.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/result/pairs.h"

#include <stdlib.h>

static int compare_values(const kept_claim *a, const kept_claim *b) {
    int order = 0;
    for (size_t i = 0; order == 0 && a->value != b->value && i < a->dimension; i++) {
        bool nulls[2] = {is_unclaimed(&a->value[i]), is_unclaimed(&b->value[i])};
        order = nulls[0] || nulls[1] ? compare_unsigned(nulls[0], nulls[1])
                                     : number_compare(&a->value[i], &b->value[i]);
    }
    return order;
}

static int compare_by_value(const void *first, const void *second) {
    const kept_claim *a = first;
    const kept_claim *b = second;
    int order = compare_values(a, b);
    return order != 0 ? order : compare_unsigned(a->view, b->view);
}

static int compare_by_leader(const void *first, const void *second) {
    const kept_claim *a = first;
    const kept_claim *b = second;
    return a->leader != b->leader ? compare_unsigned(a->leader, b->leader)
                                  : compare_unsigned(a->view, b->view);
}

/* Puts equal values together, in the order of their first views. Gives the number of values. */
static size_t group_by_value(kept_claim *claims, size_t count) {
    size_t value_count = 0;
    qsort(claims, count, sizeof *claims, compare_by_value);
    for (size_t i = 0; i < count; i++) {
        bool is_new = i == 0 || compare_values(&claims[i], &claims[i - 1]) != 0;
        claims[i].leader = is_new ? claims[i].view : claims[i - 1].leader;
        value_count += is_new;
    }
    qsort(claims, count, sizeof *claims, compare_by_leader);
    return value_count;
}

static void add_values(const site_job *job, entry *item, const site_place *place,
                       const kept_claim *claims) {
    datum *group = NULL;
    for (size_t i = 0; i < place->claim_count; i++) {
        if (claims[i].view == claims[i].leader) {
            group = finding_add_value(item);
            entry_add_value(job, item, group, place->open, claims[i].value);
        }
        finding_add_view(job->found, item, group, claims[i].view);
    }
}

/* The first view of each value has priority. */
static void add_sources(const site_job *job, entry *item, const kept_claim *claims, size_t count,
                        size_t value_count) {
    size_t spare = value_count < MOST_SOURCES ? MOST_SOURCES - value_count : 0;
    for (size_t i = 0, added = 0; i < count && added < MOST_SOURCES; i++) {
        if (claims[i].view != claims[i].leader) {
            if (spare == 0) {
                continue;
            }
            spare--;
        }
        position at = site_position(job->site, job->site->sections[claims[i].view].origin);
        datum *source = finding_add_provenance(job->found, item, claims[i].view, at);
        if (claims[i].path != NULL) {
            entry_add_path(job, item, source, claims[i].path, claims[i].path_length);
        }
        added++;
    }
}

typedef struct tolerant_claims {
    const kept_claim *claims;
    const tolerance *allowed;
} tolerant_claims;

static bool values_agree(const void *user, size_t claim, size_t other) {
    const tolerant_claims *place = user;
    number gap = {0};
    bool agrees = true;
    for (size_t i = 0; agrees && i < place->claims->dimension; i++) {
        if (is_unclaimed(&place->claims[claim].value[i]) ||
            is_unclaimed(&place->claims[other].value[i])) {
            continue;
        }
        spread both = {0};
        spread_add(&both, &place->claims[claim].value[i]);
        spread_add(&both, &place->claims[other].value[i]);
        agrees = judge_spread(&both, place->allowed, &gap);
    }
    number_clear(&gap);
    return agrees;
}

/* The claims are grouped by value. */
static bool count_pairs(const site_job *job, const kept_claim *claims, size_t count,
                        shf_error *error) {
    view_claim *numbered = allocate(count, sizeof *numbered, error);
    for (size_t i = 0; numbered != NULL && i < count; i++) {
        bool is_new = claims[i].view == claims[i].leader;
        numbered[i] = (view_claim){claims[i].view, is_new ? (uint32_t)i : numbered[i - 1].value};
    }
    const tolerant_claims values = {claims, &job->options.allowed};
    const place_claims place = {numbered, count, values_agree, &values};
    bool ok = numbered != NULL && claims_count_pairs(job->found, &place, error);
    free(numbered);
    return ok;
}

/* `widest` is the coordinate in which they differ most. */
static void describe(const site_job *job, entry *item, const site_place *place,
                     const kept_claim *claims, size_t value_count, size_t widest) {
    size_t count = place->claim_count;
    add_values(job, item, place, claims);
    add_sources(job, item, claims, count, value_count);
    text open = entry_open_name(job, item, place->open);
    text where = text_of("");
    if (claims->dimension > 1) {
        where = arena_format(&item->pool, "; they differ %sin coordinate %zu",
                             job->found->without_gaps ? "" : "most ", widest);
    }
    datum_add_format(&item->pool, item->record, "message",
                     "%zu views give %zu different values at \"%.*s\"%s.", count, value_count,
                     TEXT_ARG(open), where.bytes);
}

static bool ask_settler(const site_job *job, const site_place *place, const kept_claim *claims,
                        uint32_t *winner, shf_error *error) {
    size_t count = place->claim_count;
    uint32_t *opens = allocate(count, sizeof *opens, error);
    const number **values = allocate(count, sizeof(number *), error);
    bool ok = opens != NULL && values != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        opens[i] = job->site->sections[claims[i].view].open;
        values[i] = claims[i].value;
    }
    ok = ok &&
         job->settler->settle(job->settler->user, place->open, count, opens, values, winner, error);
    free(opens);
    free(values);
    return ok;
}

static bool log_override(site_job *job, const site_place *place, kept_claim *claims,
                         uint32_t winner, shf_error *error) {
    entry item;
    if (!overridden_begin_next(job->found, &item)) {
        return true;
    }
    entry_add_place(job, &item, place->open);
    datum_add_text(&item.pool, item.record, "view", entry_open_name(job, &item, winner));
    group_by_value(claims, place->claim_count);
    add_values(job, &item, place, claims);
    return listing_take(&job->found->overridden, &item, error);
}

static bool list_mismatch(site_job *job, const site_place *place, const kept_claim *claims,
                          size_t value_count, shf_error *error) {
    number gap = {0};
    size_t widest = 0;
    judge_place(job, place, &gap, &widest);
    mismatch_rank rank = {.gap = job->found->without_gaps ? NULL : &gap};
    entry item;
    bool ok = true;
    if (site_job_begin_mismatch(job, place->cover, place->open, &rank, &item)) {
        datum_add_exact(&item.pool, item.record, "gap", rank.gap);
        describe(job, &item, place, claims, value_count, widest);
        ok = mismatch_keep(job->found, &rank, &item, error);
    }
    number_clear(&gap);
    return ok;
}

bool report_mismatch(site_job *job, const site_place *place, kept_claim *claims, shf_error *error) {
    uint32_t winner = NO_OPEN;
    if (job->settler != NULL && !ask_settler(job, place, claims, &winner, error)) {
        return false;
    }
    if (winner != NO_OPEN) {
        return log_override(job, place, claims, winner, error);
    }
    site_job_count(job, OBSTRUCTION_MISMATCH, place->open);
    size_t value_count = group_by_value(claims, place->claim_count);
    return (!place->counts_pairs || count_pairs(job, claims, place->claim_count, error)) &&
           (!place->wants_finding || list_mismatch(job, place, claims, value_count, error));
}
