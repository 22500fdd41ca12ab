/*
 * Notes on the place whose claims a reader holds, and the records that are made of them. Each
 * function overwrites `notes`, and gives an entry that borrows it and still lacks its order.
 */
#ifndef CORE_ARRAYS_CHECK_PLACE_NOTES_H
#define CORE_ARRAYS_CHECK_PLACE_NOTES_H

#include "core/arrays/check/noted_values.h"
#include "core/result/listing.h"

/* `at` is its place in the block. `gap` may be NULL. */
entry note_mismatch(buffer *notes, const slab_reader *reader, size_t at, const int64_t *index,
                    const number *gap);
entry note_overridden(buffer *notes, const slab_reader *reader, const int64_t *index,
                      uint32_t winning_view);
/* `all` holds the values of all the claims, unless claims_are_spelled_alone; it is then NULL. */
entry note_witness(buffer *notes, const slab_reader *reader, const int64_t *index, size_t claim,
                   const grouped_values *all);

#endif
