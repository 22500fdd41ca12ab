/* The claims at one place, as the reader gives them: judging them, and writing them in a report. */
#ifndef CORE_ARRAYS_CHECK_CLAIMS_H
#define CORE_ARRAYS_CHECK_CLAIMS_H

#include "core/arrays/read/reader.h"
#include "core/result/finding.h"

/* Whether they agree. `gap` gets that of the finite ones, or 0 if there are fewer than two. */
bool claims_agree(const slab_reader *reader, number *gap);
bool claims_pair_agrees(const slab_reader *reader, const array_claim *a, const array_claim *b);
/* Of the real and the imaginary parts, those with the wider gap, which `gap` gets. */
const slab_reader *claims_wider_part(const slab_reader *reader, number *gap);
bool claims_are_finite(const slab_reader *reader);
/* Of the finite claims but `left_out`, which may be NULL. */
spread claims_spread(const slab_reader *reader, const array_claim *left_out);
/* Whether two have one value: exactly, and to the bit if the problem asks for that. */
bool claims_equal(const slab_reader *reader, const array_claim *a, const array_claim *b);
/* The odd one out of three or more that do not agree, by the filter's rules; NULL if none is. */
const array_claim *claims_outlier(const slab_reader *reader);

/* Adds "values" to a finding, with pins for a baseline, or to a record like one. */
bool claims_add_values(const slab_reader *reader, const result *found, bool pinned, entry *item,
                       shf_error *error);
/* Adds all that a mismatch has after "at". `at` is its place in the block. */
bool claims_describe_mismatch(const slab_reader *reader, size_t at, const number *gap,
                              const result *found, entry *item, shf_error *error);
/* How a report spells each claim. The list and its texts are put in `pool`. */
bool claims_spell(const slab_reader *reader, arena *pool, text **spellings, shf_error *error);

void split_gap_to_number(number *out, split_gap gap);

#endif
