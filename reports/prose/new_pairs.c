#include "reports/prose/new_pairs.h"

#include "core/base/order.h"
#include "core/compare/judge.h"
#include "core/result/finding.h"

enum {
    /* A mismatch with more values, or two values with more pairs between them, is left out. */
    MOST_VALUES = 65,
    MOST_PAIRS = 1 << 16
};

typedef struct pair_recount {
    const tally_set *whole;
    tally *counts; /* beside those of `whole` */
    name_table views;
    tolerance allowed;
} pair_recount;

static bool numbers_agree(const datum *a, const datum *b, const tolerance *allowed) {
    number values[2] = {0};
    number gap = {0};
    spread both = {0};
    shf_error ignored;
    bool are_numbers = number_parse(&values[0], datum_text(a), &ignored) &&
                       number_parse(&values[1], datum_text(b), &ignored);
    spread_add(&both, &values[0]);
    spread_add(&both, &values[1]);
    bool agrees = are_numbers && judge_spread(&both, allowed, &gap);
    number_clear(&values[0]);
    number_clear(&values[1]);
    number_clear(&gap);
    return agrees;
}

static bool values_agree(const datum *a, const datum *b, const tolerance *allowed) {
    if (datum_first(a) == NULL) {
        return numbers_agree(a, b, allowed);
    }
    bool agrees = true;
    for (a = datum_first(a), b = datum_first(b); agrees && a != NULL;
         a = a->next, b = datum_next(b)) {
        agrees = numbers_agree(a, b, allowed);
    }
    return agrees;
}

/* A pair that never differed beyond its own tolerance has no tally, and so gains nothing here. */
static void count_between(pair_recount *recount, const datum *views, const datum *others) {
    if (datum_count(views) * datum_count(others) > MOST_PAIRS) {
        return;
    }
    for (const datum *view = datum_first(views); view != NULL; view = view->next) {
        uint32_t a = name_table_find(&recount->views, datum_text(view));
        for (const datum *other = datum_first(others); other != NULL; other = other->next) {
            uint32_t b = name_table_find(&recount->views, datum_text(other));
            const tally *pair =
                tally_find(recount->whole, (tally_key){0, smaller(a, b), larger(a, b)});
            if (pair != NULL) {
                tally *count = &recount->counts[pair - recount->whole->tallies];
                count->count += count->count < pair->count;
            }
        }
    }
}

/* Two values must differ, or there would be no mismatch. Of more, some may be within tolerance. */
static void count_mismatch(pair_recount *recount, const datum *groups) {
    size_t count = datum_count(groups);
    for (const datum *a = datum_first(groups); a != NULL && count <= MOST_VALUES; a = a->next) {
        for (const datum *b = a->next; b != NULL; b = b->next) {
            if (count == 2 || tolerance_is_zero(&recount->allowed) ||
                !values_agree(datum_get(a, "value"), datum_get(b, "value"), &recount->allowed)) {
                count_between(recount, datum_get(a, "views"), datum_get(b, "views"));
            }
        }
    }
}

static void count_new_findings(arena *pool, const report *done, pair_recount *recount) {
    const result *found = &done->found;
    shf_error ignored;
    for (size_t view = 0; view < found->view_count; view++) {
        uint32_t id = 0;
        pool->failed |= !name_table_add(&recount->views, found->view_names[view], &id, &ignored);
    }
    number_parse(&recount->allowed.absolute, datum_text(datum_get(done->tolerance, "abs")),
                 &ignored);
    number_parse(&recount->allowed.relative, datum_text(datum_get(done->tolerance, "rel")),
                 &ignored);
    arena scratch = {0};
    for (size_t i = 0; i < found->findings.count - done->accepted && !scratch.failed; i++) {
        const packed_entry *item = &found->findings.entries[i];
        if (finding_kind(packed_order(item)) == OBSTRUCTION_MISMATCH) {
            arena_reset(&scratch);
            count_mismatch(recount, datum_get(packed_record(item, &scratch), "values"));
        }
    }
    pool->failed |= scratch.failed;
    arena_clear(&scratch);
}

tally_set new_pairs_of(arena *pool, const report *done) {
    const tally_set *whole = &done->found.pairs;
    if (done->found.from_version_1) {
        return (tally_set){0};
    }
    if (done->accepted_by_kind[OBSTRUCTION_MISMATCH] == 0 || whole->count == 0) {
        return *whole;
    }
    pair_recount recount = {.whole = whole,
                            .counts = arena_allocate(pool, whole->count, sizeof(tally))};
    tally_set kept = {.tallies = recount.counts};
    if (recount.counts == NULL) {
        return kept;
    }
    count_new_findings(pool, done, &recount);
    for (size_t i = 0; i < whole->count; i++) {
        if (recount.counts[i].count > 0) {
            kept.tallies[kept.count++] =
                (tally){.key = whole->tallies[i].key, .count = recount.counts[i].count};
        }
    }
    name_table_clear(&recount.views);
    tolerance_clear(&recount.allowed);
    return kept;
}
