#include "reports/prose/selection.h"

#include "core/base/order.h"
#include "core/result/finding.h"
#include "reports/prose/finding_text.h"
#include "reports/prose/headline.h"

#include <stdlib.h>

#define MOST_LISTED 100

/* What a view can lack, for the kinds that have a finding for each view. */
static const char *lacked_thing(const datum *finding) {
    static const char *const THINGS[][2] = {
        {"missing_row", "key"},     {"missing_column", "column"}, {"missing_field", "field"},
        {"missing_array", "array"}, {"missing_file", "file"},
    };
    for (size_t i = 0; i < sizeof THINGS / sizeof *THINGS; i++) {
        if (text_is(datum_text(datum_get(finding, "kind")), THINGS[i][0])) {
            return THINGS[i][1];
        }
    }
    return NULL;
}

static bool have_same(const datum *a, const datum *b, const char *field) {
    return datum_equal(datum_get(a, field), datum_get(b, field));
}

/* Copies a finding to the end of the list, or adds its views to the last if they lack the same. */
static void append_folded(arena *pool, datum *list, const datum *finding) {
    datum *last = list != NULL ? list->last : NULL;
    const char *thing = lacked_thing(finding);
    if (thing == NULL || last == NULL || !have_same(last, finding, "kind") ||
        !have_same(last, finding, "at") || !have_same(last, finding, "accepted")) {
        datum_add_copy(pool, list, NULL, finding);
        return;
    }
    datum *views = datum_get(last, "views");
    for (const datum *view = datum_first(datum_get(finding, "views")); view != NULL;
         view = view->next) {
        datum_add_copy(pool, views, NULL, view);
    }
    int64_t folded = datum_integer(datum_get(last, FOLDED_FIELD));
    datum_remove(last, FOLDED_FIELD);
    datum_remove(last, "message");
    datum_add_integer(pool, last, FOLDED_FIELD, folded + 1);
    datum_add_format(pool, last, "message", "%s lack this %s: %s.",
                     phrase_counted(pool, datum_count(views), "view").bytes, thing,
                     phrase_names(pool, views).bytes);
}

uint64_t selection_count(const datum *findings) {
    uint64_t count = 0;
    for (const datum *finding = datum_first(findings); finding != NULL; finding = finding->next) {
        count += 1 + (uint64_t)datum_integer(datum_get(finding, FOLDED_FIELD));
    }
    return count;
}

const datum *selection_listing(arena *pool, const report *done) {
    uint64_t total = result_obstructions(&done->found);
    uint64_t shown = done->lists_in_full || total <= MOST_LISTED ? total : total - done->accepted;
    if (!done->lists_in_full && shown > MOST_LISTED) {
        return NULL;
    }
    datum *list = datum_new_list(pool);
    const datum *finding = datum_first(datum_get(done->fields, "obstructions"));
    for (; finding != NULL && shown > 0; finding = finding->next, shown--) {
        append_folded(pool, list, finding);
    }
    return list;
}

static const worst_set *worst_of(const report *done) {
    return done->has_baseline ? &done->new_worst : &done->found.worst;
}

static int compare_severity(const worst_mismatch *a, const worst_mismatch *b) {
    if (a->non_finite != b->non_finite) {
        return a->non_finite ? -1 : 1;
    }
    if (a->has_gap != b->has_gap) {
        return a->has_gap ? -1 : 1;
    }
    return number_compare(&b->gap, &a->gap);
}

static int compare_subjects(const void *left, const void *right) {
    static const worst_mismatch UNKNOWN = {0};
    const ranked_subject *a = left;
    const ranked_subject *b = right;
    int order = compare_severity(a->worst != NULL ? a->worst->items : &UNKNOWN,
                                 b->worst != NULL ? b->worst->items : &UNKNOWN);
    order = order != 0 ? order : compare_unsigned(b->mismatches, a->mismatches);
    return order != 0 ? order : compare_unsigned(a->position, b->position);
}

/* Kinds number their subjects as they like, so a list finds its row by the name in its places. */
static void attach_worst(arena *pool, const worst_set *set, const name_table *names,
                         ranked_subject *subjects) {
    arena scratch = {0};
    for (size_t i = 0; i < set->count && !scratch.failed; i++) {
        if (set->subjects[i].count == 0) {
            continue;
        }
        arena_reset(&scratch);
        const datum *first = packed_record(&set->subjects[i].items[0].finding, &scratch);
        uint32_t id = name_table_find(names, datum_text(place_subject(datum_get(first, "at"))));
        if (id != NO_NAME) {
            subjects[id].worst = &set->subjects[i];
        }
    }
    pool->failed |= scratch.failed;
    arena_clear(&scratch);
}

size_t selection_rank_subjects(arena *pool, const report *done, ranked_subject **ranked) {
    const datum *rows = summary_subjects(datum_get(done->fields, "summary"));
    ranked_subject *subjects = *ranked = arena_allocate(pool, datum_count(rows), sizeof **ranked);
    name_table names = {0};
    for (const datum *row = datum_first(rows); row != NULL && !pool->failed; row = row->next) {
        uint32_t id = 0;
        shf_error ignored;
        uint64_t mismatches = summary_new_mismatches(row);
        if (mismatches > 0) {
            pool->failed |= !name_table_add(&names, datum_text(place_subject(row)), &id, &ignored);
            subjects[id] = (ranked_subject){row, mismatches, NULL, id};
        }
    }
    size_t count = pool->failed ? 0 : names.count;
    if (count > 0) {
        attach_worst(pool, worst_of(done), &names, subjects);
        qsort(subjects, count, sizeof *subjects, compare_subjects);
    }
    name_table_clear(&names);
    return count;
}

typedef struct group_chain {
    arena *pool;
    finding_group *first;
    finding_group **end;
    size_t most_each;
} group_chain;

/* Gives the group's empty list of findings. */
static datum *add_group(group_chain *chain, obstruction_kind kind, uint64_t total,
                        const datum *subject, bool is_ranked) {
    arena *pool = chain->pool;
    finding_group *group = arena_allocate(pool, 1, sizeof *group);
    if (group == NULL) {
        return NULL;
    }
    text title = headline_count(pool, kind, total);
    if (datum_text(subject).length > 0) {
        title = arena_format(pool, "%s in %s %s", title.bytes, subject->name,
                             phrase_value(pool, subject).bytes);
    }
    *group = (finding_group){kind, subject, title, total, datum_new_list(pool), is_ranked, NULL};
    *chain->end = group;
    chain->end = &group->next;
    return group->findings;
}

static void add_worst(group_chain *chain, const worst_list *worst, uint64_t total,
                      const datum *subject) {
    datum *list = add_group(chain, OBSTRUCTION_MISMATCH, total, subject, true);
    for (size_t i = 0; i < worst->count && i < chain->most_each; i++) {
        datum_attach(list, NULL, finding_unpack(&worst->items[i].finding, chain->pool));
    }
}

/* False if the result has no worst mismatches, as after a merge of version 1 parts. */
static bool add_mismatches(group_chain *chain, const report *done) {
    finding_group **start = chain->end;
    const worst_set *set = worst_of(done);
    if (done->found.from_version_1 && !done->has_baseline) {
        return false;
    }
    ranked_subject *ranked = NULL;
    size_t count = selection_rank_subjects(chain->pool, done, &ranked);
    for (size_t i = 0; i < count; i++) {
        if (ranked[i].worst != NULL) {
            add_worst(chain, ranked[i].worst, ranked[i].mismatches, place_subject(ranked[i].row));
        }
    }
    if (count == 0 && set->count > 0 && set->subjects[0].count > 0) {
        add_worst(chain, &set->subjects[0], report_new_count(done, OBSTRUCTION_MISMATCH), NULL);
    }
    return chain->end != start;
}

/* Version 1 parts kept no samples, so there the listed findings serve. */
static void add_first(group_chain *chain, const report *done, obstruction_kind kind) {
    bool has_samples = !done->found.from_version_1 || done->has_baseline;
    const listing *source = has_samples ? &done->found.samples[kind] : &done->found.findings;
    datum *list = add_group(chain, kind, report_new_count(done, kind), NULL, false);
    for (size_t i = 0; i < source->count && datum_count(list) <= chain->most_each; i++) {
        if (finding_kind(packed_order(&source->entries[i])) == kind) {
            append_folded(chain->pool, list, finding_unpack(&source->entries[i], chain->pool));
        }
    }
    datum_truncate(list, chain->most_each);
}

finding_group *selection_of(arena *pool, const report *done, size_t most_each) {
    group_chain chain = {.pool = pool, .end = &chain.first, .most_each = most_each};
    for (obstruction_kind kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        if (report_new_count(done, kind) > 0 &&
            (kind != OBSTRUCTION_MISMATCH || !add_mismatches(&chain, done))) {
            add_first(&chain, done, kind);
        }
    }
    return chain.first;
}

const datum *selection_worst(arena *pool, const report *done) {
    group_chain chain = {.pool = pool, .end = &chain.first, .most_each = 1};
    return add_mismatches(&chain, done) ? datum_first(chain.first->findings) : NULL;
}

void selection_trim(arena *pool, finding_group *groups, size_t most) {
    size_t count = 0;
    for (const finding_group *group = groups; group != NULL; group = group->next) {
        count++;
    }
    size_t *shares = arena_allocate(pool, count, sizeof *shares);
    if (shares == NULL) {
        return;
    }
    /* Each kind gets one, and the worst subject all of its own. */
    size_t given = 0;
    size_t i = 0;
    const finding_group *above = NULL;
    for (const finding_group *group = groups; group != NULL; above = group, group = group->next) {
        bool opens_kind = above == NULL || above->kind != group->kind;
        shares[i] = opens_kind && group->kind == OBSTRUCTION_MISMATCH
                        ? smaller(datum_count(group->findings), larger(most / 4, 1))
                        : opens_kind;
        given += shares[i++];
    }
    for (size_t round = 0; round < most && given < most; round++) {
        i = 0;
        for (const finding_group *group = groups; group != NULL && given < most;
             group = group->next, i++) {
            bool takes_one = shares[i] == round && round < datum_count(group->findings);
            shares[i] += takes_one;
            given += takes_one;
        }
    }
    i = 0;
    for (finding_group *group = groups; group != NULL; group = group->next) {
        datum_truncate(group->findings, shares[i++]);
    }
}
