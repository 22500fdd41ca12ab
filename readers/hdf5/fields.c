#include "core/base/buffer.h"
#include "core/base/order.h"
#include "readers/hdf5/listing.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_NESTING = 32,
    MOST_LOADED_BYTES = 1 << 30
};

typedef struct field_lister {
    hdf5_lister *job;
    const hdf5_object *object;
    hid_t type;
    hid_t space;
    size_t rank;
    uint64_t length; /* of all its records */
    bool is_flat;
    unsigned char *records; /* NULL until an attribute or a text needs them */
} field_lister;

/* A part of the datatype, with the axes of the object and of the array types around it. */
typedef struct type_part {
    text name;
    size_t depth;
    size_t offset;
    size_t rank;
    int64_t shape[ARRAY_MAX_RANK];
    int64_t strides[ARRAY_MAX_RANK];
} type_part;

static bool is_flat(hid_t type, size_t depth) {
    const H5T_class_t sort = H5Tget_class(type);
    bool flat = depth <= MOST_NESTING && sort != H5T_VLEN && sort != H5T_REFERENCE &&
                (sort != H5T_STRING || H5Tis_variable_str(type) == 0);
    const int parts = sort == H5T_COMPOUND ? H5Tget_nmembers(type) : sort == H5T_ARRAY;
    for (int i = 0; flat && i < parts; i++) {
        const hid_t inner =
            sort == H5T_ARRAY ? H5Tget_super(type) : H5Tget_member_type(type, (unsigned)i);
        flat = is_flat(inner, depth + 1);
        hdf5_close(inner);
    }
    return flat;
}

static bool has_float_layout(hid_t type, const dtype_layout *layout) {
    size_t sign = 0;
    size_t exponent_at = 0;
    size_t exponent_bits = 0;
    size_t fraction_at = 0;
    size_t fraction_bits = 0;
    return H5Tget_fields(type, &sign, &exponent_at, &exponent_bits, &fraction_at, &fraction_bits) >=
               0 &&
           layout->has_infinity && sign == 8 * layout->size - 1 && fraction_at == 0 &&
           fraction_bits == (size_t)layout->fraction_bits && exponent_at == fraction_bits &&
           exponent_bits == sign - fraction_bits && H5Tget_ebias(type) == (size_t)layout->bias &&
           H5Tget_norm(type) == H5T_NORM_IMPLIED;
}

static bool find_dtype(hid_t type, stored_array *array) {
    const H5T_class_t sort = H5Tget_class(type);
    const H5T_order_t order = H5Tget_order(type);
    const size_t size = H5Tget_size(type);
    if ((sort != H5T_INTEGER && sort != H5T_BITFIELD && sort != H5T_FLOAT) ||
        (order != H5T_ORDER_LE && order != H5T_ORDER_BE) || H5Tget_precision(type) != 8 * size) {
        return false;
    }
    const bool is_signed = sort == H5T_INTEGER && H5Tget_sign(type) == H5T_SGN_2;
    array->big_endian = order == H5T_ORDER_BE;
    for (array->dtype = SHF_INT8; array->dtype < DTYPE_COUNT; array->dtype++) {
        const dtype_layout *layout = &DTYPE_LAYOUTS[array->dtype];
        if (layout->size == size && dtype_is_float(array->dtype) == (sort == H5T_FLOAT) &&
            (sort == H5T_FLOAT ? has_float_layout(type, layout) : layout->is_signed == is_signed)) {
            return true;
        }
    }
    return false;
}

/* As h5py and netCDF4 write it: a compound of the floats r and i. */
static bool find_complex(hid_t type, stored_array *array) {
    if (H5Tget_nmembers(type) != 2 || H5Tget_member_index(type, "r") != 0 ||
        H5Tget_member_index(type, "i") != 1) {
        return false;
    }
    const hid_t real = H5Tget_member_type(type, 0);
    const hid_t imaginary = H5Tget_member_type(type, 1);
    const bool is_complex = H5Tequal(real, imaginary) > 0 && find_dtype(real, array) &&
                            (array->dtype == SHF_FLOAT32 || array->dtype == SHF_FLOAT64) &&
                            H5Tget_member_offset(type, 0) == 0 &&
                            H5Tget_member_offset(type, 1) == dtype_size(array->dtype);
    hdf5_close(real);
    hdf5_close(imaginary);
    array->form = is_complex ? FORM_COMPLEX : FORM_NUMBER;
    return is_complex;
}

/* If it fails, it lists the array as unreadable. */
static bool load_records(field_lister *fields, const stored_array *array) {
    const hdf5_object *object = fields->object;
    if (fields->records != NULL) {
        return true;
    }
    if (fields->length > MOST_LOADED_BYTES) {
        list_unreadable(fields->job, array, "passes the limit of 1 GiB for text and attributes");
        return false;
    }
    unsigned char *records = calloc(fields->length + 1, 1);
    fields->job->pool->failed |= records == NULL;
    if (records != NULL && fields->length > 0 &&
        (object->whole.is_attribute
             ? H5Aread(object->id, fields->type, records)
             : H5Dread(object->id, fields->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, records)) < 0) {
        list_failure(fields->job, array);
        free(records);
        return false;
    }
    fields->records = records;
    return records != NULL;
}

static const unsigned char *element_of(const field_lister *fields, const type_part *part,
                                       uint64_t place) {
    return fields->records + part->offset +
           element_offset(place, part->rank, part->shape, part->strides);
}

static void list_texts(field_lister *fields, hid_t type, const type_part *part,
                       stored_array *array) {
    arena *pool = fields->job->pool;
    const bool is_variable = H5Tis_variable_str(type) > 0;
    const H5T_str_t padding = H5Tget_strpad(type);
    const size_t size = H5Tget_size(type);
    uint64_t count = 0;
    if (!dense_length(1, part->rank, part->shape, &count) || count > ARRAY_MAX_TEXTS) {
        list_unreadable(fields->job, array, TOO_MANY_TEXTS);
        return;
    }
    text *texts = arena_allocate(pool, count + 1, sizeof *texts);
    if (texts == NULL || !load_records(fields, array)) {
        return;
    }
    for (uint64_t i = 0; i < count; i++) {
        text value = {(const char *)element_of(fields, part, i), size};
        if (is_variable) {
            const char *string = NULL;
            memcpy((void *)&string, value.bytes, sizeof string);
            value = text_of(string == NULL ? "" : string);
        } else if (padding == H5T_STR_NULLTERM && !fields->job->is_netcdf) {
            value.length = strnlen(value.bytes, size);
        }
        texts[i] = arena_copy(pool, without_padding(value, padding == H5T_STR_SPACEPAD ? ' ' : 0));
    }
    /* NetCDF-4 writes an empty text as an attribute with no elements. */
    if (array->is_attribute && H5Sget_simple_extent_type(fields->space) == H5S_NULL) {
        texts[0] = text_of("");
        array->rank = 0;
    }
    array->form = FORM_TEXT;
    array->texts = texts;
    array_listing_add(fields->job->out, pool, array);
}

static void list_attribute(field_lister *fields, const type_part *part, stored_array *array) {
    const size_t width = element_width(array->dtype, array->form);
    if (!load_records(fields, array)) {
        return;
    }
    unsigned char *elements = arena_allocate(fields->job->pool, array->length + 1, 1);
    for (uint64_t i = 0; elements != NULL && i < array->length / width; i++) {
        memcpy(elements + i * width, element_of(fields, part, i), width);
    }
    array->memory = elements;
    array_listing_add(fields->job->out, fields->job->pool, array);
}

/* One place along each axis of the dataset, unless it is chunked. NULL if that is not valid. */
static const int64_t *find_chunk_shape(const field_lister *fields, const type_part *part) {
    hsize_t stored[H5S_MAX_RANK];
    int64_t shape[ARRAY_MAX_RANK];
    const hid_t creation = fields->object->creation;
    const bool is_chunked = H5Pget_layout(creation) == H5D_CHUNKED;
    if (is_chunked && H5Pget_chunk(creation, H5S_MAX_RANK, stored) != (int)fields->rank) {
        return NULL;
    }
    for (size_t axis = 0; axis < part->rank; axis++) {
        const int64_t extent = is_chunked ? (int64_t)stored[axis] : 1;
        shape[axis] = axis < fields->rank ? extent : part->shape[axis];
        if (shape[axis] <= 0) {
            return NULL;
        }
    }
    return copy_indices(fields->job->pool, shape, part->rank);
}

static void list_numbers(field_lister *fields, const type_part *part, stored_array *array) {
    hdf5_lister *job = fields->job;
    const hdf5_object *object = fields->object;
    if (!dense_length(element_width(array->dtype, array->form), part->rank, part->shape,
                      &array->length)) {
        list_unreadable(job, array, "passes the limit of 2^62 bytes");
        return;
    }
    if (array->is_attribute) {
        list_attribute(fields, part, array);
        return;
    }
    const int64_t *strides = copy_indices(job->pool, part->strides, part->rank);
    const bool is_contiguous =
        H5Pget_layout(object->creation) == H5D_CONTIGUOUS && H5Dget_storage_size(object->id) > 0;
    const haddr_t start = is_contiguous ? H5Dget_offset(object->id) : HADDR_UNDEF;
    if (fields->is_flat && start <= job->source->size &&
        fields->length <= job->source->size - start) {
        array->offset = start + part->offset;
        array->strides = strides;
        array_listing_add(job->out, job->pool, array);
        return;
    }
    hdf5_field *locator = arena_allocate(job->pool, 1, sizeof *locator);
    if (locator != NULL) {
        *locator = (hdf5_field){
            object->address, fields->rank, copy_indices(job->pool, part->shape, part->rank),
            part->offset,    strides,      fields->is_flat};
    }
    array->locator = locator;
    array->chunk_shape = find_chunk_shape(fields, part);
    array->unreadable = array->chunk_shape == NULL ? "has chunks of an impossible shape" : NULL;
    array_listing_add(job->out, job->pool, array);
}

/* The members of an enumeration by their values, as "0=ice, 1=water". */
static text describe_members(hid_t type, const stored_array *array, arena *pool) {
    const size_t size = dtype_size(array->dtype);
    const int count = H5Tget_nmembers(type);
    text *members = arena_allocate(pool, count < 0 ? 0 : (size_t)count, sizeof *members);
    for (int i = 0; members != NULL && i < count; i++) {
        unsigned char value[sizeof(uint64_t)] = {0};
        char *name = H5Tget_member_name(type, (unsigned)i);
        pool->failed |= name == NULL || H5Tget_member_value(type, (unsigned)i, value) < 0;
        uint64_t bits = element_load(value, size);
        bits = array->big_endian == MACHINE_IS_BIG_ENDIAN ? bits : element_swap(bits, size);
        const bool is_signed = DTYPE_LAYOUTS[array->dtype].is_signed;
        members[i] = arena_format(pool, "%" PRId64 "=%s",
                                  is_signed ? element_to_int64(array->dtype, bits) : (int64_t)bits,
                                  name == NULL ? "" : name);
        H5free_memory(name);
    }
    buffer all = {0};
    if (!pool->failed && members != NULL && count > 0) {
        qsort(members, (size_t)count, sizeof *members, compare_texts);
        for (int i = 0; i < count; i++) {
            buffer_format(&all, "%s%s", i > 0 ? ", " : "", members[i].bytes);
        }
    }
    const text kept = arena_copy(pool, buffer_text(&all));
    pool->failed |= all.failed;
    buffer_clear(&all);
    return kept;
}

/* Equal numbers mean the same only under equal labels, so those are compared too. */
static void list_enumeration(field_lister *fields, hid_t type, const type_part *part,
                             stored_array *array) {
    arena *pool = fields->job->pool;
    text *labels = arena_allocate(pool, 1, sizeof *labels);
    if (labels == NULL) {
        return;
    }
    *labels = describe_members(type, array, pool);
    if (dtype_size(array->dtype) == 1 && text_is(*labels, "0=FALSE, 1=TRUE")) {
        array->dtype = SHF_BOOL;
    } else {
        const stored_array own = {.name = arena_format(pool, "%s@enum_labels", part->name.bytes),
                                  .form = FORM_TEXT,
                                  .is_attribute = true,
                                  .owner_length = part->name.length,
                                  .texts = labels};
        array_listing_add(fields->job->out, pool, &own);
    }
    list_numbers(fields, part, array);
}

static void list_part(field_lister *fields, hid_t type, const type_part *part);

/* The library does not check that a member of a damaged type lies within it. */
static bool list_within(field_lister *fields, hid_t inner, const type_part *part, uint64_t count,
                        size_t room) {
    const size_t size = H5Tget_size(inner);
    const bool fits = size > 0 && count > 0 && count <= room / size;
    if (fits) {
        list_part(fields, inner, part);
    }
    hdf5_close(inner);
    return fits;
}

static bool list_members(field_lister *fields, hid_t type, const type_part *part) {
    const size_t size = H5Tget_size(type);
    const int count = H5Tget_nmembers(type);
    bool ok = count > 0;
    for (unsigned i = 0; ok && i < (unsigned)count; i++) {
        char *name = H5Tget_member_name(type, i);
        const size_t offset = H5Tget_member_offset(type, i);
        type_part member = *part;
        member.name =
            arena_format(fields->job->pool, "%s.%s", part->name.bytes, name == NULL ? "" : name);
        member.depth++;
        member.offset += offset;
        ok = name != NULL && offset < size &&
             list_within(fields, H5Tget_member_type(type, i), &member, 1, size - offset);
        H5free_memory(name);
    }
    return ok;
}

static bool list_items(field_lister *fields, hid_t type, const type_part *part) {
    hsize_t extents[H5S_MAX_RANK];
    const int rank = H5Tget_array_ndims(type);
    if (rank < 0 || part->rank + (size_t)rank > ARRAY_MAX_RANK ||
        H5Tget_array_dims2(type, extents) < 0) {
        return false;
    }
    type_part item = *part;
    int64_t *shape = item.shape + part->rank;
    uint64_t count = 0;
    for (int axis = 0; axis < rank; axis++) {
        item.shape[item.rank++] = (int64_t)extents[axis];
    }
    if (!dense_length(1, (size_t)rank, shape, &count) || count == 0) {
        return false;
    }
    item.depth++;
    fill_dense_strides(item.strides + part->rank, H5Tget_size(type) / count, (size_t)rank, shape);
    return list_within(fields, H5Tget_super(type), &item, count, H5Tget_size(type));
}

static const char *describe_class(H5T_class_t sort) {
    switch (sort) {
    case H5T_REFERENCE:
        return "holds references, which are not supported";
    case H5T_VLEN:
        return "holds sequences of variable length, which are not supported";
    case H5T_OPAQUE:
        return "has an opaque datatype, which is not supported";
    default:
        return "has a datatype that is not supported";
    }
}

static void list_part(field_lister *fields, hid_t type, const type_part *part) {
    const H5T_class_t sort = part->depth > MOST_NESTING ? H5T_NO_CLASS : H5Tget_class(type);
    const hid_t base = sort == H5T_ENUM ? H5Tget_super(type) : H5I_INVALID_HID;
    stored_array array = fields->object->whole;
    array.name = part->name;
    array.rank = part->rank;
    array.shape = part->shape;
    if (sort == H5T_STRING) {
        list_texts(fields, type, part, &array);
    } else if (sort == H5T_ENUM && find_dtype(base, &array) &&
               H5Tget_size(type) == dtype_size(array.dtype)) {
        list_enumeration(fields, type, part, &array);
    } else if (sort == H5T_COMPOUND ? find_complex(type, &array) : find_dtype(type, &array)) {
        list_numbers(fields, part, &array);
    } else if (!(sort == H5T_COMPOUND && list_members(fields, type, part)) &&
               !(sort == H5T_ARRAY && list_items(fields, type, part))) {
        list_unreadable(fields->job, &array, describe_class(sort));
    }
    hdf5_close(base);
}

/* One with no dataspace has the shape [0]. NetCDF has no scalar attributes but lists of one. */
static bool find_shape(const field_lister *fields, type_part *whole) {
    hsize_t extents[H5S_MAX_RANK];
    const int rank = H5Sget_simple_extent_ndims(fields->space);
    if (rank < 0 || rank > ARRAY_MAX_RANK ||
        H5Sget_simple_extent_dims(fields->space, extents, NULL) < 0) {
        return false;
    }
    whole->rank = H5Sget_simple_extent_type(fields->space) == H5S_NULL ? 1 : (size_t)rank;
    for (int axis = 0; axis < rank; axis++) {
        whole->shape[axis] = (int64_t)extents[axis];
    }
    if (fields->job->is_netcdf && fields->object->whole.is_attribute && rank == 1 &&
        extents[0] == 1) {
        whole->rank = 0;
    }
    return true;
}

void list_fields(hdf5_lister *job, const hdf5_object *object) {
    const bool is_attribute = object->whole.is_attribute;
    field_lister fields = {.job = job, .object = object};
    type_part whole = {.name = object->whole.name};
    if (object->id >= 0) {
        fields.type = is_attribute ? H5Aget_type(object->id) : H5Dget_type(object->id);
        fields.space = is_attribute ? H5Aget_space(object->id) : H5Dget_space(object->id);
    }
    if (fields.type <= 0 || fields.space <= 0 || !find_shape(&fields, &whole)) {
        list_failure(job, &object->whole);
    } else if (!dense_length(H5Tget_size(fields.type), whole.rank, whole.shape, &fields.length)) {
        list_unreadable(job, &object->whole, "passes the limit of 2^62 bytes");
    } else {
        fields.rank = whole.rank;
        fields.is_flat = is_flat(fields.type, 0);
        fill_dense_strides(whole.strides, H5Tget_size(fields.type), whole.rank, whole.shape);
        list_part(&fields, fields.type, &whole);
    }
    if (fields.records != NULL && !fields.is_flat && fields.length > 0) {
        hdf5_reclaim(fields.type, fields.space, fields.records);
    }
    free(fields.records);
    hdf5_close(fields.space);
    hdf5_close(fields.type);
}
