#include "core/documents/summary.h"

#include "core/result/finding.h"

bool document_summary_count(result *found, const place_claims *mismatch, shf_error *error) {
    size_t trusted = 0;
    size_t holders = 0;
    bool ok = claims_count_pairs(found, mismatch, error) &&
              claims_find_commonest(mismatch, &trusted, &holders, error);
    bool has_trusted = 2 * holders > mismatch->count;
    for (size_t i = 0; i < mismatch->count; i++) {
        if (mismatch->claims[i].view == found->reference) {
            trusted = i;
            has_trusted = true;
        }
    }
    for (size_t i = 0; ok && i < mismatch->count; i++) {
        ok = (has_trusted && !claims_differ(mismatch, i, trusted)) ||
             tally_add(&found->tallies, (tally_key){TALLY_BLAMED, mismatch->claims[i].view, 0}, 1,
                       error);
    }
    return ok;
}

bool document_summary_finish(result *found, shf_error *error) {
    if (found->from_version_1 ||
        found->by_kind[OBSTRUCTION_MISMATCH] + found->by_kind[OBSTRUCTION_MISSING_FIELD] == 0) {
        return true;
    }
    arena *pool = &found->pool;
    datum *summary = datum_add_record(pool, found->sections, "summary");
    datum *views = datum_add_list(pool, summary, "views");
    for (size_t view = 0; view < found->view_count; view++) {
        datum *row = datum_add_record(pool, views, NULL);
        datum_add_text(pool, row, "view", found->view_names[view]);
        datum_add_count(pool, row, "mismatches",
                        tally_count(&found->tallies, (tally_key){TALLY_BLAMED, view, 0}));
        datum_add_count(pool, row, "missing_fields",
                        tally_count(&found->tallies, (tally_key){TALLY_MISSING_FIELDS, view, 0}));
    }
    mismatch_add_worst(found, 0, summary);
    return arena_check(pool, error);
}
