/*
 * Assembles a global array, one slice at a time. The fragments paint their claims where nothing is
 * painted yet, the most preferred first, and nodata fills the rest. Memory does not grow with the
 * array.
 */
#ifndef CORE_ARRAYS_PAINTER_H
#define CORE_ARRAYS_PAINTER_H

#include "core/arrays/reader.h"
#include "core/base/output_file.h"

typedef struct painter {
    slab_reader reader;
    const size_t *standing; /* borrowed; as in `preference`, or NULL */
    bool found_misfit;      /* whether the last failure was a value that the dtype cannot hold */

    shf_dtype dtype;
    bool has_nodata;
    uint64_t nodata_bits;
    slab slice;
    unsigned char *canvas;
    size_t canvas_capacity;
    bool *painted; /* for each place of the slice */
    size_t painted_capacity;
    size_t unpainted;
    uint64_t *layers; /* an array's fragments, the most preferred first */
    size_t layer_capacity;
} painter;

/* Call painter_clear afterwards, even if it fails; that also accepts a zeroed painter. */
bool painter_init(painter *brush, problem *question, const run *options, const size_t *standing,
                  shf_error *error);
void painter_clear(painter *brush);

/* Whether no element has to be converted, so that none can fail to fit. */
bool painter_copies_only(const painter *brush, const global_array *array, shf_dtype dtype);
/* Writes the elements little-endian and in C order. With no file, it only tries the dtype. */
bool painter_paint(painter *brush, const global_array *array, shf_dtype dtype, output_file *file,
                   shf_error *error);

#endif
