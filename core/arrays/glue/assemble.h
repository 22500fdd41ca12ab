/*
 * Assembles a global array, one slice at a time. The fragments write their claims where nothing is
 * filled yet, the most preferred first, and nodata fills the rest. Memory does not grow with the
 * array.
 */
#ifndef CORE_ARRAYS_GLUE_ASSEMBLE_H
#define CORE_ARRAYS_GLUE_ASSEMBLE_H

#include "core/arrays/read/reader.h"
#include "core/base/output_file.h"

typedef struct array_assembler {
    slab_reader reader;
    const size_t *standing; /* borrowed; as for schedule_boxes */
    bool found_misfit;      /* whether the last failure was a value that the dtype cannot hold */

    shf_dtype dtype;
    size_t width; /* of an element, with both parts if it is complex */
    bool has_nodata;
    uint64_t nodata_bits;
    slab slice;
    unsigned char *elements;
    size_t elements_capacity;
    bool *filled; /* for each place of the slice */
    size_t filled_capacity;
    size_t unfilled;
    uint64_t *layers; /* an array's fragments, the most preferred first */
    size_t layer_capacity;
} array_assembler;

/* Call assembler_clear afterwards, even if it fails; that also accepts a zeroed assembler. */
bool assembler_init(array_assembler *assembler, const array_plan *plan, const run *options,
                    const size_t *standing, shf_error *error);
void assembler_clear(array_assembler *assembler);

/* Whether no element has to be converted, so that none can fail to fit. */
bool assembler_copies_only(const global_array *array, shf_dtype dtype);
/* Writes the elements little-endian and in C order. With no file, it only tries the dtype. */
bool assembler_fill(array_assembler *assembler, const global_array *array, shf_dtype dtype,
                    output_file *file, shf_error *error);

#endif
