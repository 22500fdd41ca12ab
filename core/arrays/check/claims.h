/* Judging the claims at one place, as the reader gives them. */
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

void split_gap_to_number(number *out, split_gap gap);

#endif
