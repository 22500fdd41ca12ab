/* The filter for slabs with complex numbers, text, or types that are compared by their bits. */
#ifndef CORE_ARRAYS_CHECK_FORM_FILTER_H
#define CORE_ARRAYS_CHECK_FORM_FILTER_H

#include "core/arrays/read/reader.h"

/* As cpu_filter_block, but each place that does not certainly agree is left to the judge. */
void form_filter_block(slab_reader *reader);

#endif
