#include "core/base/memory.h"
#include "readers/hdf5/listing.h"

/* How NetCDF-4 starts the NAME of a scale that is no variable. */
#define ONLY_A_DIMENSION "This is a netCDF dimension but not a netCDF variable"

enum {
    LONGEST_MARK = 128
};

static const char *const BOOKKEEPING[] = {"DIMENSION_LIST",
                                          "REFERENCE_LIST",
                                          "_NCProperties",
                                          "_Netcdf4Dimid",
                                          "_nc3_strict",
                                          "_Netcdf4Coordinates",
                                          NULL};

/* False unless the attribute has `count` values that convert to the type, which it closes. */
static bool read_attribute(hid_t owner, const char *name, hid_t type, size_t count, void *out) {
    const bool exists = H5Aexists(owner, name) > 0;
    const hid_t attribute = exists ? H5Aopen(owner, name, H5P_DEFAULT) : H5I_INVALID_HID;
    const hid_t space = exists ? H5Aget_space(attribute) : H5I_INVALID_HID;
    const bool ok = exists && H5Sget_simple_extent_npoints(space) == (hssize_t)count &&
                    H5Aread(attribute, type, out) >= 0;
    hdf5_close(space);
    hdf5_close(attribute);
    hdf5_close(type);
    return ok;
}

static hid_t text_type(size_t size) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    return type;
}

static bool attribute_starts(hid_t owner, const char *name, const char *mark) {
    char value[LONGEST_MARK] = "";
    return read_attribute(owner, name, text_type(sizeof value), 1, value) &&
           strncmp(value, mark, strlen(mark)) == 0;
}

static bool is_scale(hid_t object) {
    return attribute_starts(object, "CLASS", "DIMENSION_SCALE");
}

bool is_bookkeeping(const hdf5_lister *job, hid_t owner, const char *name) {
    for (const char *const *known = BOOKKEEPING; *known != NULL; known++) {
        if (strcmp(name, *known) == 0) {
            return true;
        }
    }
    return job->is_netcdf && (strcmp(name, "CLASS") == 0 || strcmp(name, "NAME") == 0) &&
           is_scale(owner);
}

/* A scale is known by its address, and by NetCDF's number for it. */
static uint32_t find_scale(hdf5_lister *job, bool is_number, uint64_t value) {
    const uint64_t key[] = {is_number, value};
    const size_t count = job->scale_keys.count;
    uint32_t id = NO_NAME;
    shf_error error;
    if (!reserve(&job->scales, &job->scale_capacity, count + 1, sizeof *job->scales, &error) ||
        !name_table_add(&job->scale_keys, (text){(const char *)key, sizeof key}, &id, &error)) {
        job->pool->failed = true;
        return NO_NAME;
    }
    if (id == count) {
        job->scales[id] = (hdf5_scale){.name = text_of(""), .same_as = id};
    }
    return id;
}

bool note_scale(hdf5_lister *job, const hdf5_object *dataset) {
    if (!is_scale(dataset->id)) {
        return true;
    }
    const char *slash = strrchr(dataset->whole.name.bytes, '/');
    const uint32_t own = find_scale(job, false, dataset->address);
    int64_t number = 0;
    if (own == NO_NAME) {
        return false;
    }
    job->scales[own].name = slash == NULL ? dataset->whole.name : text_of(slash + 1);
    if (read_attribute(dataset->id, "_Netcdf4Dimid", H5Tcopy(H5T_NATIVE_INT64), 1, &number)) {
        const uint32_t alias = find_scale(job, true, (uint64_t)number);
        job->scales[alias == NO_NAME ? own : alias].same_as = own;
    }
    return !job->is_netcdf || !attribute_starts(dataset->id, "NAME", ONLY_A_DIMENSION);
}

/* A scale cannot have scales, so NetCDF-4 gives the dimensions of such a variable by number. */
static void find_scales(hdf5_lister *job, const hdf5_object *dataset, hdf5_axes *axes) {
    hvl_t attached[H5S_MAX_RANK] = {0};
    int64_t numbers[H5S_MAX_RANK];
    const bool has_scales = read_attribute(dataset->id, "DIMENSION_LIST",
                                           H5Tvlen_create(H5T_STD_REF_OBJ), axes->rank, attached);
    const bool is_own = !has_scales && is_scale(dataset->id);
    const bool has_numbers =
        is_own && read_attribute(dataset->id, "_Netcdf4Coordinates", H5Tcopy(H5T_NATIVE_INT64),
                                 axes->rank, numbers);
    for (size_t axis = 0; axis < axes->rank; axis++) {
        uint32_t scale = NO_NAME;
        if (has_scales && attached[axis].len > 0) {
            scale = find_scale(job, false, *(const hobj_ref_t *)attached[axis].p);
        } else if (is_own && axis == 0) {
            scale = find_scale(job, false, dataset->address);
        } else if (has_numbers) {
            scale = find_scale(job, true, (uint64_t)numbers[axis]);
        }
        axes->items[axis].scale = scale;
        H5free_memory(attached[axis].p);
    }
}

static void find_labels(hdf5_lister *job, hid_t dataset, hdf5_axes *axes) {
    char *labels[H5S_MAX_RANK] = {0};
    read_attribute(dataset, "DIMENSION_LABELS", text_type(H5T_VARIABLE), axes->rank,
                   (void *)labels);
    for (size_t axis = 0; axis < axes->rank; axis++) {
        axes->items[axis].label =
            labels[axis] == NULL ? text_of("") : arena_copy(job->pool, text_of(labels[axis]));
        H5free_memory(labels[axis]);
    }
}

void note_axes(hdf5_lister *job, const hdf5_object *dataset, size_t first) {
    hsize_t extents[H5S_MAX_RANK];
    hsize_t limits[H5S_MAX_RANK];
    const hid_t space = H5Dget_space(dataset->id);
    const int rank = H5Sget_simple_extent_dims(space, extents, limits);
    hdf5_close(space);
    hdf5_axes *axes =
        rank <= 0 ? NULL
                  : arena_allocate(job->pool, 1, sizeof *axes + (size_t)rank * sizeof(hdf5_axis));
    if (axes == NULL) {
        return;
    }
    *axes = (hdf5_axes){first, job->out->count, job->datasets, (size_t)rank};
    job->datasets = axes;
    for (int axis = 0; axis < rank; axis++) {
        axes->items[axis].extent = (int64_t)extents[axis];
        axes->items[axis].may_grow = job->is_netcdf && limits[axis] == H5S_UNLIMITED;
    }
    find_scales(job, dataset, axes);
    find_labels(job, dataset->id, axes);
}

static hdf5_scale *scale_of(const hdf5_lister *job, const hdf5_axis *axis) {
    return axis->scale == NO_NAME ? NULL : &job->scales[job->scales[axis->scale].same_as];
}

/* A dataset's attributes follow the arrays that it gave. */
static text find_text_fill(const array_listing *listing, const hdf5_axes *axes, text owner) {
    for (size_t i = axes->end; i < listing->count && listing->arrays[i].is_attribute; i++) {
        const stored_array *mark = &listing->arrays[i];
        if (mark->texts != NULL && mark->rank == 0 && text_starts_with(mark->name, owner.bytes) &&
            text_is(text_after(mark->name, owner.length), "@_FillValue")) {
            return *mark->texts;
        }
    }
    return text_of("");
}

/* Numbers get their fill values as they are read, but text is in memory already. */
static void grow_texts(hdf5_lister *job, const hdf5_axes *axes, stored_array *array,
                       const int64_t *shape) {
    int64_t strides[ARRAY_MAX_RANK];
    uint64_t written = 0;
    uint64_t count = 0;
    dense_length(1, array->rank, array->shape, &written);
    if (!dense_length(1, array->rank, shape, &count) || count > ARRAY_MAX_TEXTS) {
        array->unreadable = TOO_MANY_TEXTS;
        return;
    }
    text *texts = count == written ? NULL : arena_allocate(job->pool, count, sizeof *texts);
    if (texts == NULL) {
        return;
    }
    const text fill = find_text_fill(job->out, axes, array->name);
    for (uint64_t i = 0; i < count; i++) {
        texts[i] = fill;
    }
    fill_dense_strides(strides, 1, array->rank, shape);
    for (uint64_t i = 0; i < written; i++) {
        texts[element_offset(i, array->rank, array->shape, strides)] = array->texts[i];
    }
    array->texts = texts;
}

static void name_axes(hdf5_lister *job, const hdf5_axes *axes, stored_array *array) {
    int64_t shape[ARRAY_MAX_RANK];
    text *names = arena_allocate(job->pool, array->rank, sizeof *names);
    for (size_t i = 0; names != NULL && i < array->rank; i++) {
        const hdf5_axis *axis = i < axes->rank ? &axes->items[i] : NULL;
        const hdf5_scale *scale = axis == NULL ? NULL : scale_of(job, axis);
        const bool grows = scale != NULL && axis->may_grow &&
                           (array->chunk_shape != NULL || array->form == FORM_TEXT);
        names[i] = axis == NULL ? text_of("") : axis->label;
        names[i] = names[i].length == 0 && scale != NULL ? scale->name : names[i];
        shape[i] = grows ? scale->length : array->shape[i];
    }
    if (names == NULL) {
        return;
    }
    if (array->form == FORM_TEXT) {
        grow_texts(job, axes, array, shape);
    }
    array->dimensions = names;
    array->shape = copy_indices(job->pool, shape, array->rank);
    if (!dense_length(element_width(array->dtype, array->form), array->rank, shape,
                      &array->length)) {
        array->unreadable = "passes the limit of 2^62 bytes";
    }
}

/* In NetCDF, a variable has fill values in the records that only others were written to. */
void name_dimensions(hdf5_lister *job) {
    for (const hdf5_axes *axes = job->datasets; axes != NULL; axes = axes->next) {
        for (const hdf5_axis *axis = axes->items; axis < axes->items + axes->rank; axis++) {
            hdf5_scale *scale = scale_of(job, axis);
            if (scale != NULL && axis->extent > scale->length) {
                scale->length = axis->extent;
            }
        }
    }
    for (const hdf5_axes *axes = job->datasets; axes != NULL; axes = axes->next) {
        for (size_t i = axes->first; i < axes->end; i++) {
            stored_array *array = &job->out->arrays[i];
            if (!array->is_attribute && array->unreadable == NULL) {
                name_axes(job, axes, array);
            }
        }
    }
}
