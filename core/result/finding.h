/*
 * Recording obstructions and witnesses. Every obstruction is counted, and only those that will be
 * listed are described:
 *
 *     found->by_kind[kind]++;
 *     if (finding_wanted(found, kind, order)) {
 *         entry item = finding_begin(found, kind, order);
 *         datum *at = datum_add_record(&item.pool, item.record, "at");
 *         ...
 *         ok = finding_keep(found, &item, error);
 *     }
 *
 * `order` places a finding among those of its kind, and is unique among them. Add the fields in
 * this order, where they apply: at, cover, views, gap, values, provenance, others, message, hint.
 * A message is one plain sentence that makes sense beside `at`.
 */
#ifndef CORE_RESULT_FINDING_H
#define CORE_RESULT_FINDING_H

#include "core/result/result.h"

/*
 * A field that only baselines see, on a finding or on a group of its "values". It pins what the
 * other fields leave open: the rows of a repeated key, as a list in any order, or the exact value
 * behind a float's short spelling. On a finding, null says that it was too long to keep.
 */
#define FINDING_PIN "exact"

/* Whether it had any. */
bool finding_drop_pins(datum *record);
/* The kind, from the order of an entry that finding_begin made. */
obstruction_kind finding_kind(text order);
/* A new copy as a report shows it. */
datum *finding_unpack(const packed_entry *packed, arena *pool);
/* Appends the first `limit` entries of a sorted listing. */
void listing_unpack(const listing *list, size_t limit, arena *pool, datum *out);

bool finding_wanted(result *found, obstruction_kind kind, text order);
/* For a kind that meets findings in their order: how many of the first may be wanted. */
size_t finding_limit(const result *found);
/* The record starts with its "kind". */
entry finding_begin(result *found, obstruction_kind kind, text order);
bool finding_keep(result *found, entry *item, shf_error *error);
/* In place of both, for an entry that has only notes. Their describer adds the "kind". */
bool finding_keep_noted(result *found, obstruction_kind kind, text order, entry *item,
                        shf_error *error);

/*
 * For a mismatch, these stand in for finding_wanted and finding_keep, so that it can also be among
 * the worst. finding_begin takes rank->order.
 */
bool mismatch_wanted(result *found, const mismatch_rank *rank);
bool mismatch_keep(result *found, const mismatch_rank *rank, entry *item, shf_error *error);
/* For a kind's `finish`: adds "worst" to the summary's record of a column or array. */
void mismatch_add_worst(result *found, size_t subject, datum *record);
void worst_unpack(const worst_set *set, size_t subject, arena *pool, datum *list);
/* The gap and finiteness that a described mismatch shows. The rank borrows `gap`. */
mismatch_rank mismatch_rank_of(const datum *record, number *gap);
/* NaN, inf or Infinity, signed, in any case. */
bool spells_non_finite(text value);

/* Adds a view's name to the "views" of `record`: a finding, or one group of its "values". */
void finding_add_view(const result *found, entry *item, datum *record, size_t view);
/* Adds a record to "values". The caller adds its "value", and then its views. */
datum *finding_add_value(entry *item);
/*
 * Adds {"view", "file", "line", "column"} to "provenance", less what `at` lacks. The caller may add
 * "text" (the spelling in the file), "rows" (of a roll-up), "index" (in the view) or "path".
 */
datum *finding_add_provenance(const result *found, entry *item, size_t view, position at);

/*
 * A witness is wanted if listing_wants(&found->witnesses, order). Its record starts with "view";
 * the caller adds "at", "value" and "path", and passes it to listing_take.
 */
entry witness_begin(const result *found, size_t view, text order);

/* Likewise for found->overridden. The caller adds "at", "view" and "values". */
entry overridden_begin(text order);
/* For a kind with one thread: counts the next override, and begins it if it will be listed. */
bool overridden_begin_next(result *found, entry *item);

#endif
