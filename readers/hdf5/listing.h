/* What the files that list an HDF5 file's arrays share. All of it runs under the lock. */
#ifndef READERS_HDF5_LISTING_H
#define READERS_HDF5_LISTING_H

#include "core/base/names.h"
#include "readers/hdf5/library.h"

/* A dimension scale, which is how NetCDF-4 stores a dimension. */
typedef struct hdf5_scale {
    text name;
    int64_t length;   /* the most that a dataset along it has */
    uint32_t same_as; /* the entry under its address */
} hdf5_scale;

typedef struct hdf5_axis {
    uint32_t scale; /* a number from `scale_keys`, or NO_NAME */
    text label;
    int64_t extent;
    bool may_grow;
} hdf5_axis;

/* A dataset's axes, and the arrays of the listing that it gave. */
typedef struct hdf5_axes {
    size_t first;
    size_t end;
    struct hdf5_axes *next;
    size_t rank;
    hdf5_axis items[];
} hdf5_axes;

/* Running out of memory marks the pool. */
typedef struct hdf5_lister {
    const array_source *source;
    arena *pool;
    array_listing *out;
    hid_t file;
    hid_t links; /* how links are followed: never out of the file */
    bool is_netcdf;

    name_table scale_keys; /* their addresses, and NetCDF's numbers for them */
    hdf5_scale *scales;    /* for each key */
    size_t scale_capacity;
    hdf5_axes *datasets;
} hdf5_lister;

/* A dataset or an attribute. */
typedef struct hdf5_object {
    hid_t id;
    haddr_t address;    /* of a dataset */
    stored_array whole; /* its name, and whose attribute it is */
    hid_t creation;     /* a dataset's properties */
} hdf5_object;

void list_unreadable(hdf5_lister *job, const stored_array *named, const char *reason);
/* The same, for the failure of the last call of the library. */
void list_failure(hdf5_lister *job, const stored_array *named);
void list_fields(hdf5_lister *job, const hdf5_object *object);

/* Notes a dataset that is a scale. False if it is only a dimension, and no variable. */
bool note_scale(hdf5_lister *job, const hdf5_object *dataset);
/* For a dataset that gave the arrays from `first` on. */
void note_axes(hdf5_lister *job, const hdf5_object *dataset, size_t first);
/* Whether an attribute only ties datasets to their dimensions, or says which library wrote them. */
bool is_bookkeeping(const hdf5_lister *job, hid_t owner, const char *name);
/* After the whole file has been walked. */
void name_dimensions(hdf5_lister *job);

#endif
