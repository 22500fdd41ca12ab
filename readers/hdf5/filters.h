/* The common filters, which are undone here so that every thread can decode at once. */
#ifndef READERS_HDF5_FILTERS_H
#define READERS_HDF5_FILTERS_H

#include "readers/hdf5/library.h"

enum {
    MOST_FILTERS = 4
};

/* All that decides what a chunk's bytes decode to. It has no padding, and is compared as bytes. */
typedef struct filter_pipeline {
    uint64_t chunk_bytes;
    uint32_t skipped;          /* a bit for each filter that was not applied to this chunk */
    uint32_t shuffled;         /* the width of the elements that the shuffle took apart */
    int32_t ids[MOST_FILTERS]; /* in the order in which they were applied; the rest are 0 */
} filter_pipeline;

/*
 * Whether the library can undo it, as it must for text, and beside a filter that only it has. It is
 * lent the LZF and Zstandard decoders if it has none. Under the lock.
 */
bool filter_is_available(H5Z_filter_t id);
/* Fills in the filters, under the lock. False if the library must decode the chunks. */
bool pipeline_read(filter_pipeline *pipeline, hid_t creation);
/*
 * Gives NULL, or what is wrong with the chunk. Running out of memory marks a buffer instead. It
 * needs no lock.
 */
const char *pipeline_decode(const filter_pipeline *pipeline, text encoded, buffer *out,
                            buffer *scratch);

#endif
