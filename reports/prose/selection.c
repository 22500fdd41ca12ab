#include "reports/prose/selection.h"

#include "core/base/order.h"
#include "core/result/finding.h"
#include "reports/prose/finding_text.h"
#include "reports/prose/headline.h"

#include <stdlib.h>

#define MOST_LISTED 100
#define FAVOURED_SUBJECTS 2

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

/* The new item shares the finding's fields. */
static void append_shared(arena *pool, datum *list, const datum *finding) {
    datum *item = datum_new_record(pool);
    if (item != NULL) {
        *item = *finding;
        datum_attach(list, NULL, item);
    }
}

void selection_append(arena *pool, datum *list, const datum *finding) {
    datum *last = list != NULL ? list->last : NULL;
    const char *thing = lacked_thing(finding);
    if (thing == NULL || last == NULL || !have_same(last, finding, "kind") ||
        !have_same(last, finding, "at") || !have_same(last, finding, "accepted")) {
        append_shared(pool, list, finding);
        return;
    }
    int64_t folded = datum_integer(datum_get(last, FOLDED_FIELD));
    const datum *own = folded == 0 ? datum_add_copy(pool, NULL, NULL, last) : last;
    if (own == NULL) {
        return;
    }
    last->first = own->first;
    last->last = own->last;
    datum *views = datum_get(last, "views");
    for (const datum *view = datum_first(datum_get(finding, "views")); view != NULL;
         view = view->next) {
        datum_add_copy(pool, views, NULL, view);
    }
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
    uint64_t most = done->is_brief ? FEW_FINDINGS : MOST_LISTED;
    uint64_t shown = done->lists_in_full || total <= most ? total : total - done->accepted;
    if (!done->lists_in_full && shown > most) {
        return NULL;
    }
    datum *list = datum_new_list(pool);
    const datum *finding = datum_first(datum_get(done->fields, "obstructions"));
    for (; finding != NULL && shown > 0; finding = finding->next, shown--) {
        selection_append(pool, list, finding);
    }
    return list;
}

static const datum *worst_in(const report *done, const datum *record) {
    return datum_get(record, done->has_baseline ? "new_worst" : "worst");
}

static int compare_subjects(const void *left, const void *right) {
    const ranked_subject *a = left;
    const ranked_subject *b = right;
    int order = compare_unsigned(b->non_finite, a->non_finite);
    order = order != 0 ? order : compare_unsigned(b->has_gap, a->has_gap);
    order = order != 0 ? order : number_compare(&b->gap, &a->gap);
    order = order != 0 ? order : compare_unsigned(b->mismatches, a->mismatches);
    return order != 0 ? order : compare_unsigned(a->position, b->position);
}

size_t selection_rank_subjects(arena *pool, const report *done, ranked_subject **ranked) {
    const datum *rows = summary_subjects(datum_get(done->fields, "summary"));
    ranked_subject *subjects = *ranked = arena_allocate(pool, datum_count(rows), sizeof **ranked);
    if (subjects == NULL) {
        return 0;
    }
    size_t count = 0;
    for (const datum *row = datum_first(rows); row != NULL; row = row->next) {
        if (summary_new_mismatches(row) > 0) {
            ranked_subject *subject = &subjects[count];
            *subject = (ranked_subject){.row = row,
                                        .mismatches = summary_new_mismatches(row),
                                        .worst = worst_in(done, row),
                                        .position = count++};
            mismatch_rank rank = mismatch_rank_of(datum_first(subject->worst), &subject->gap);
            subject->non_finite = rank.non_finite;
            subject->has_gap = rank.gap != NULL;
        }
    }
    qsort(subjects, count, sizeof *subjects, compare_subjects);
    for (size_t i = 0; i < count; i++) {
        number_clear(&subjects[i].gap);
    }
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
    if (subject != NULL && datum_text(subject).length > 0) {
        title = arena_format(pool, "%s in %s %s", title.bytes, subject->name,
                             phrase_value(pool, subject).bytes);
    }
    *group = (finding_group){kind, subject, title, total, datum_new_list(pool), is_ranked, NULL};
    *chain->end = group;
    chain->end = &group->next;
    return group->findings;
}

static void add_worst(group_chain *chain, const datum *worst, uint64_t total,
                      const datum *subject) {
    if (datum_first(worst) == NULL) {
        return;
    }
    datum *list = add_group(chain, OBSTRUCTION_MISMATCH, total, subject, true);
    const datum *finding = datum_first(worst);
    for (size_t i = 0; finding != NULL && i < chain->most_each; i++, finding = finding->next) {
        append_shared(chain->pool, list, finding);
    }
}

/* False if the result has no worst mismatches, as after a merge of version 1 parts. */
static bool add_mismatches(group_chain *chain, const report *done) {
    finding_group **start = chain->end;
    ranked_subject *ranked = NULL;
    size_t count = selection_rank_subjects(chain->pool, done, &ranked);
    for (size_t i = 0; i < count; i++) {
        add_worst(chain, ranked[i].worst, ranked[i].mismatches, place_subject(ranked[i].row));
    }
    add_worst(chain, worst_in(done, datum_get(done->fields, "summary")),
              report_new_count(done, OBSTRUCTION_MISMATCH), NULL);
    return chain->end != start;
}

static void add_first(group_chain *chain, const report *done, obstruction_kind kind) {
    datum *list = add_group(chain, kind, report_new_count(done, kind), NULL, false);
    for (const datum *sample = datum_first(done->samples);
         sample != NULL && datum_count(list) <= chain->most_each; sample = sample->next) {
        if (text_is(datum_text(datum_get(sample, "kind")), OBSTRUCTION_NAMES[kind])) {
            selection_append(chain->pool, list, sample);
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
    ranked_subject *ranked = NULL;
    bool has_subjects = selection_rank_subjects(pool, done, &ranked) > 0;
    return datum_first(has_subjects ? ranked->worst
                                    : worst_in(done, datum_get(done->fields, "summary")));
}

/* How many findings each group may keep. */
typedef struct allotment {
    finding_group *groups;
    size_t *shares;
    size_t left;
} allotment;

/* Raises the first `count` groups, or only those of mismatches, towards `target` in their order. */
static void allot(allotment *plan, size_t target, size_t count, bool only_mismatches) {
    size_t *share = plan->shares;
    for (const finding_group *group = plan->groups; group != NULL && count > 0 && plan->left > 0;
         group = group->next, share++) {
        if (only_mismatches && group->kind != OBSTRUCTION_MISMATCH) {
            continue;
        }
        count--;
        size_t wanted = smaller(target, datum_count(group->findings));
        size_t more = wanted > *share ? smaller(wanted - *share, plan->left) : 0;
        *share += more;
        plan->left -= more;
    }
}

void selection_trim(arena *pool, finding_group *groups, size_t most) {
    size_t count = 0;
    for (const finding_group *group = groups; group != NULL; group = group->next) {
        count++;
    }
    allotment plan = {groups, arena_allocate(pool, count, sizeof *plan.shares), most};
    if (plan.shares == NULL) {
        return;
    }
    size_t *share = plan.shares;
    const finding_group *above = NULL;
    for (const finding_group *group = groups; group != NULL; above = group, group = group->next) {
        *share = above == NULL || above->kind != group->kind;
        plan.left -= smaller(*share++, plan.left);
    }
    /* If not every subject can be shown, the worst few matter more than a long tail. */
    if (count <= most) {
        allot(&plan, 1, count, false);
    }
    allot(&plan, WORST_COUNT, FAVOURED_SUBJECTS, true);
    for (size_t target = 1; target <= most; target++) {
        allot(&plan, target, count, false);
    }
    share = plan.shares;
    for (finding_group *group = groups; group != NULL; group = group->next) {
        datum_truncate(group->findings, *share++);
    }
}
