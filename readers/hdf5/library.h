/*
 * HDF5, and NetCDF-4, which is HDF5 with conventions.
 *
 *   library.c      the lock, and opening the caller's bytes, so that no other file is ever read
 *   groups.c       walks the links, and lists each dataset and attribute
 *   fields.c       gives one array for each number or text within a datatype
 *   dimensions.c   names the axes, and gives an unlimited dimension one length
 *   regions.c      reads a region: raw chunks under the lock, or else all through the library
 *   filters.c      decodes a chunk, outside the lock
 */
#ifndef READERS_HDF5_LIBRARY_H
#define READERS_HDF5_LIBRARY_H

#include "core/formats/array_format.h"

/* Objects are known by their addresses, which later releases give only on request. */
#define H5_USE_110_API
#include <hdf5.h>

/* Every call of libhdf5 lies between these, since it may have no lock of its own. */
void hdf5_lock(void);
void hdf5_unlock(void);
/* Why the last call that failed did so; valid while the lock is held. */
const char *hdf5_complaint(void);

/* Negative on failure. The source's contents must outlive it. */
hid_t hdf5_open(const array_source *source, shf_error *error);
/* Closes any identifier, and accepts that of a failed call. */
void hdf5_close(hid_t id);
/* Frees what a read allocated for values of variable length. */
void hdf5_reclaim(hid_t type, hid_t space, void *records);

/* An array's locator. A record is one element of a dataset, which may hold many arrays' elements.
 */
typedef struct hdf5_field {
    haddr_t address;        /* of its dataset */
    size_t rank;            /* of the dataset; the array's further axes lie within a record */
    const int64_t *extents; /* of the dataset, which an unlimited dimension may exceed */
    size_t offset;          /* within a record */
    const int64_t *strides; /* for each axis; those of the further ones are used */
    bool is_flat;           /* a record has the same bytes in the file as in memory */
} hdf5_field;

bool hdf5_list(const array_source *source, arena *pool, array_listing *out, shf_error *error);

#endif
