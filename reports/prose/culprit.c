#include "reports/prose/culprit.h"

#include "reports/prose/finding_text.h"
#include "reports/prose/headline.h"
#include "reports/prose/new_pairs.h"
#include "reports/prose/selection.h"

#include <assert.h>

/* Of the pairs that one view is in, or is not in: how many, and the two that differ most. */
typedef struct top_pairs {
    size_t count;
    const tally *most;
    const tally *second;
} top_pairs;

static const char *name_of(arena *pool, const result *found, uint64_t view) {
    datum name = {.type = SHF_FIELD_TEXT, .spelling = found->view_names[view]};
    return phrase_value(pool, &name).bytes;
}

static uint64_t partner_of(const tally *pair, size_t view) {
    return pair->key.subject == view ? pair->key.detail : pair->key.subject;
}

static const char *count_pair(arena *pool, const tally *pair) {
    return headline_count(pool, OBSTRUCTION_MISMATCH, pair->count).bytes;
}

static top_pairs find_top_pairs(const result *found, size_t view, bool with_view) {
    top_pairs seen = {0};
    for (size_t i = 0; i < found->pairs.count; i++) {
        const tally *pair = &found->pairs.tallies[i];
        if ((pair->key.subject == view || pair->key.detail == view) != with_view) {
            continue;
        }
        seen.count++;
        if (seen.most == NULL || pair->count > seen.most->count) {
            seen.second = seen.most;
            seen.most = pair;
        } else if (seen.second == NULL || pair->count > seen.second->count) {
            seen.second = pair;
        }
    }
    return seen;
}

/* The view that takes part in a quarter more disagreements than any other; else SIZE_MAX. */
static size_t find_outlier(arena *pool, const result *found) {
    uint64_t *sums = arena_allocate(pool, found->view_count, sizeof *sums);
    if (sums == NULL) {
        return SIZE_MAX;
    }
    for (size_t i = 0; i < found->pairs.count; i++) {
        const tally *pair = &found->pairs.tallies[i];
        sums[pair->key.subject] += pair->count;
        sums[pair->key.detail] += pair->key.detail == pair->key.subject ? 0 : pair->count;
    }
    size_t top = 0;
    for (size_t view = 1; view < found->view_count; view++) {
        top = sums[view] > sums[top] ? view : top;
    }
    for (size_t view = 0; view < found->view_count; view++) {
        if (view != top && sums[top] - sums[view] <= sums[view] / 4) {
            return SIZE_MAX;
        }
    }
    return top;
}

static void blame_outlier(arena *pool, buffer *out, const result *found, size_t view) {
    top_pairs own = find_top_pairs(found, view, true);
    top_pairs others = find_top_pairs(found, view, false);
    assert(own.most != NULL);
    uint64_t partner = partner_of(own.most, view);
    buffer_format(
        out, "The likely culprit is %s: it differs from %s at %s", name_of(pool, found, view),
        partner == view ? "itself" : name_of(pool, found, partner), count_pair(pool, own.most));
    if (own.count == 2 && own.second != NULL) {
        buffer_format(out, " and from %s at %s", name_of(pool, found, partner_of(own.second, view)),
                      phrase_count(pool, own.second->count).bytes);
    } else if (own.count > 2) {
        buffer_format(out, ", and from %zu more views", own.count - 1);
    }
    if (others.most != NULL) {
        buffer_format(out, "; no two others differ at more than %s",
                      phrase_count(pool, others.most->count).bytes);
    } else if (found->view_count > 2) {
        buffer_add_string(out, "; no two others differ");
    }
    buffer_add_char(out, '.');
}

static void blame_from_reference(arena *pool, buffer *out, const result *found, top_pairs seen) {
    buffer_format(out, "The likely culprit is %s: it differs from the reference %s at %s",
                  name_of(pool, found, partner_of(seen.most, found->reference)),
                  name_of(pool, found, found->reference), count_pair(pool, seen.most));
    if (seen.second != NULL) {
        buffer_format(out, "; next is %s, at %s",
                      name_of(pool, found, partner_of(seen.second, found->reference)),
                      phrase_count(pool, seen.second->count).bytes);
    }
    buffer_add_char(out, '.');
}

static void blame_mismatches(arena *pool, buffer *out, const result *found) {
    top_pairs against_reference = find_top_pairs(found, found->reference, true);
    if (against_reference.most != NULL) {
        blame_from_reference(pool, out, found, against_reference);
        return;
    }
    size_t outlier = find_outlier(pool, found);
    if (outlier != SIZE_MAX && outlier != found->reference) {
        blame_outlier(pool, out, found, outlier);
        return;
    }
    top_pairs all = find_top_pairs(found, SIZE_MAX, false);
    assert(all.most != NULL);
    const char *first = name_of(pool, found, all.most->key.subject);
    const char *second = name_of(pool, found, all.most->key.detail);
    if (all.count == 1) {
        buffer_format(out, "No majority says whether %s or %s is right.", first, second);
    } else {
        buffer_format(out, "No one view stands out; %s and %s differ most, at %s.", first, second,
                      count_pair(pool, all.most));
    }
}

/* The kinds whose "views" lack something, and what a view then lacks. */
static const struct {
    obstruction_kind kind;
    const char *noun;
} LOSSES[] = {
    {OBSTRUCTION_MISSING_FILE, "file"},     {OBSTRUCTION_MISSING_ARRAY, "array"},
    {OBSTRUCTION_MISSING_COLUMN, "column"}, {OBSTRUCTION_MISSING_FIELD, "field"},
    {OBSTRUCTION_MISSING_ROW, "row"},
};
#define LOSS_COUNT (sizeof LOSSES / sizeof *LOSSES)

typedef struct view_losses {
    uint64_t counts[LOSS_COUNT];
    uint64_t total;
} view_losses;

/* Gives whether the counts are whole, and not those of a sample. */
static bool count_losses(arena *pool, const report *done, const name_table *names, size_t loss,
                         view_losses *views) {
    obstruction_kind kind = LOSSES[loss].kind;
    const char *field = arena_format(pool, "%ss", OBSTRUCTION_NAMES[kind]).bytes;
    const datum *row = datum_first(datum_get(datum_get(done->fields, "summary"), "views"));
    if (datum_get(row, field) != NULL && done->accepted_by_kind[kind] == 0 &&
        done->accepted_by_kind[OBSTRUCTION_UNMATCHED_ROW] == 0) {
        for (size_t view = 0; row != NULL && view < names->count; row = row->next, view++) {
            views[view].counts[loss] = (uint64_t)datum_integer(datum_get(row, field));
        }
        return true;
    }
    const listing *samples = &done->found.samples[kind];
    for (size_t i = 0; i < samples->count; i++) {
        const datum *finding = packed_record(&samples->entries[i], pool);
        for (const datum *name = datum_first(datum_get(finding, "views")); name != NULL;
             name = name->next) {
            uint32_t view = name_table_find(names, datum_text(name));
            if (view != NO_NAME) {
                views[view].counts[loss]++;
            }
        }
    }
    return samples->count == report_new_count(done, kind);
}

static void blame_losses(arena *pool, buffer *out, const report *done, const name_table *names) {
    view_losses *views = arena_allocate(pool, names->count, sizeof *views);
    bool is_whole[LOSS_COUNT];
    if (views == NULL) {
        return;
    }
    for (size_t loss = 0; loss < LOSS_COUNT; loss++) {
        is_whole[loss] = count_losses(pool, done, names, loss, views);
    }
    size_t top = 0;
    size_t lackers = 0;
    for (size_t view = 0; view < names->count; view++) {
        for (size_t loss = 0; loss < LOSS_COUNT; loss++) {
            views[view].total += views[view].counts[loss];
        }
        lackers += views[view].total > 0;
        top = views[view].total > views[top].total ? view : top;
    }
    if (lackers == 0) {
        return;
    }
    buffer_format(out, "%sView %s lacks", out->length > 0 ? " " : "",
                  name_of(pool, &done->found, top));
    const char *separator = " ";
    for (size_t loss = 0; loss < LOSS_COUNT; loss++) {
        if (views[top].counts[loss] > 0) {
            buffer_format(out, "%s%s%s", separator, is_whole[loss] ? "" : "at least ",
                          phrase_counted(pool, views[top].counts[loss], LOSSES[loss].noun).bytes);
            separator = " and ";
        }
    }
    if (lackers > 1) {
        buffer_format(out, "; %s lack%s some too",
                      phrase_counted(pool, lackers - 1, "other view").bytes,
                      lackers == 2 ? "s" : "");
    }
    buffer_add_char(out, '.');
}

text culprit_sentence(arena *pool, const report *done) {
    const result *found = &done->found;
    if (result_obstructions(found) == done->accepted) {
        return NO_TEXT;
    }
    buffer out = {0};
    /* No view is blamed for what a baseline accepts. */
    result unaccepted = *found;
    unaccepted.pairs = new_pairs_of(pool, done);
    if (unaccepted.pairs.count > 0) {
        blame_mismatches(pool, &out, &unaccepted);
    }
    name_table names = {0};
    for (size_t view = 0; view < found->view_count; view++) {
        uint32_t id = 0;
        shf_error ignored;
        pool->failed |= !name_table_add(&names, found->view_names[view], &id, &ignored);
    }
    if (names.count == found->view_count) {
        blame_losses(pool, &out, done, &names);
    }
    name_table_clear(&names);
    return phrase_keep(pool, &out);
}

text culprit_worst(arena *pool, const report *done) {
    const datum *worst = selection_worst(pool, done);
    if (worst == NULL) {
        return NO_TEXT;
    }
    finding_text told;
    finding_text_of(pool, worst, NULL, &told);
    return arena_format(pool, "The worst%s mismatch is at %s: %s.",
                        done->has_baseline ? " new" : "", told.place.bytes,
                        finding_text_line_up(pool, &told).bytes);
}
