#include "core/result/conclude.h"

#include "core/result/finding.h"

/* Where another finding explains why views did not meet, to allow that would only hide it. */
static bool has_likely_cause(const result *found) {
    static const obstruction_kind CAUSES[] = {
        OBSTRUCTION_SHAPE_MISMATCH, OBSTRUCTION_MISSING_COLUMN, OBSTRUCTION_MISSING_FIELD,
        OBSTRUCTION_UNMATCHED_ROW,  OBSTRUCTION_MISSING_ROW,    OBSTRUCTION_DUPLICATE_KEY,
        OBSTRUCTION_MISSING_ARRAY};
    bool has_one = false;
    for (size_t i = 0; i < sizeof CAUSES / sizeof *CAUSES; i++) {
        has_one |= found->by_kind[CAUSES[i]] > 0;
    }
    return has_one;
}

static bool report_nothing_compared(result *found, size_t view, shf_error *error) {
    const obstruction_kind kind = OBSTRUCTION_NOTHING_COMPARED;
    buffer order = {0};
    order_add_count(&order, view);
    found->by_kind[kind]++;
    bool ok = buffer_check(&order, error);
    if (ok && finding_wanted(found, kind, buffer_text(&order))) {
        entry item = finding_begin(found, kind, buffer_text(&order));
        finding_add_view(found, &item, item.record, view);
        datum_add_format(&item.pool, item.record, "message",
                         "No value of \"%.*s\" was compared with another view's.",
                         TEXT_ARG(found->view_names[view]));
        if (!has_likely_cause(found)) {
            datum_add_string(&item.pool, item.record, "hint",
                             "If it is meant to share nothing, set \"allow_disjoint\": true; its "
                             "values then go unchecked.");
        }
        ok = finding_keep(found, &item, error);
    }
    buffer_clear(&order);
    return ok;
}

static bool account_for_lone_views(result *found, bool allow_disjoint, shf_error *error) {
    size_t count = 0;
    size_t first = 0;
    for (size_t view = 0; view < found->view_count; view++) {
        if (found->coverage[view].met) {
            continue;
        }
        if (count++ == 0) {
            first = view;
        }
        if (!allow_disjoint && !report_nothing_compared(found, view, error)) {
            return false;
        }
    }
    if (count == 0 || !allow_disjoint) {
        return true;
    }
    return result_warn(found, error, "disjoint_views",
                       "Views that were compared with no other: %zu, starting with \"%.*s\".",
                       count, TEXT_ARG(found->view_names[first]));
}

static bool warn_of_separate_groups(result *found, shf_error *error) {
    size_t leaders[2] = {0};
    size_t count = 0;
    for (size_t view = 0; view < found->view_count; view++) {
        if (found->coverage[view].met && result_group_of(found, view) == view) {
            if (count < 2) {
                leaders[count] = view;
            }
            count++;
        }
    }
    if (count < 2) {
        return true;
    }
    return result_warn(found, error, "separate_groups",
                       "The views form %zu separate groups: no chain of overlaps leads from "
                       "\"%.*s\" to \"%.*s\".",
                       count, TEXT_ARG(found->view_names[leaders[0]]),
                       TEXT_ARG(found->view_names[leaders[1]]));
}

bool result_conclude_coverage(result *found, bool allow_disjoint, shf_error *error) {
    return account_for_lone_views(found, allow_disjoint, error) &&
           warn_of_separate_groups(found, error);
}
