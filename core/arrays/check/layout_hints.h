/* Hints for views that seem to hold the same arrays under other names or in another layout. */
#ifndef CORE_ARRAYS_CHECK_LAYOUT_HINTS_H
#define CORE_ARRAYS_CHECK_LAYOUT_HINTS_H

#include "core/arrays/plan/plan.h"

extern const char ATTRIBUTE_HINT[];

/* For each array: one that has its name but for a prefix, in other views; or NULL. Free the list.
 */
const global_array **find_prefix_twins(const array_plan *plan, shf_error *error);

/* Each appends a sentence, or nothing. */
void hint_at_rename(buffer *out, const array_plan *plan, const global_array *array,
                    const global_array *twin);
/* For a piece that differs from a copy in another file of its view. */
void hint_at_unjoined(buffer *out, const array_plan *plan, const array_piece *piece);
void hint_at_layout(buffer *out, const array_plan *plan, const global_array *array);

#endif
