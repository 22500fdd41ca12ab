#include "core/formats/stored_array.h"

#include <inttypes.h>

void array_listing_add(array_listing *listing, arena *pool, const stored_array *array) {
    if (listing->count == listing->capacity) {
        const size_t capacity = 2 * listing->capacity + 4;
        stored_array *arrays = arena_allocate(pool, capacity, sizeof *arrays);
        if (arrays == NULL) {
            return;
        }
        if (listing->count > 0) {
            memcpy(arrays, listing->arrays, listing->count * sizeof *arrays);
        }
        listing->arrays = arrays;
        listing->capacity = capacity;
    }
    stored_array *added = &listing->arrays[listing->count++];
    *added = *array;
    added->shape = copy_indices(pool, array->shape, array->rank);
}

void stored_set_type(stored_array *array, shf_dtype stated) {
    const shf_dtype part = stated == SHF_COMPLEX64 ? SHF_FLOAT32 : SHF_FLOAT64;
    array->form = stated < DTYPE_COUNT ? FORM_NUMBER : FORM_COMPLEX;
    array->dtype = stated < DTYPE_COUNT ? stated : part;
}

shf_dtype stated_dtype(shf_dtype dtype, element_form form) {
    const shf_dtype pair = dtype == SHF_FLOAT32 ? SHF_COMPLEX64 : SHF_COMPLEX128;
    return form == FORM_COMPLEX ? pair : dtype;
}

bool dense_length(size_t width, size_t rank, const int64_t *shape, uint64_t *length) {
    int64_t bytes = (int64_t)width;
    bool empty = false;
    for (size_t axis = 0; axis < rank; axis++) {
        if (shape[axis] == 0) {
            empty = true;
        } else if (shape[axis] < 0 || __builtin_mul_overflow(bytes, shape[axis], &bytes) ||
                   bytes > ARRAY_MAX_INDEX) {
            return false;
        }
    }
    *length = empty ? 0 : (uint64_t)bytes;
    return true;
}

const int64_t *copy_indices(arena *pool, const int64_t *indices, size_t count) {
    int64_t *copy = arena_allocate(pool, count, sizeof *copy);
    if (copy != NULL && count > 0) {
        memcpy(copy, indices, count * sizeof *copy);
    }
    return copy;
}

const int64_t *stored_strides(arena *pool, const stored_array *array) {
    if (array->strides != NULL) {
        return array->strides;
    }
    int64_t *strides = arena_allocate(pool, array->rank, sizeof *strides);
    int64_t stride = (int64_t)element_width(array->dtype, array->form);
    for (size_t step = 0; strides != NULL && step < array->rank; step++) {
        size_t axis = array->fortran_order ? step : array->rank - 1 - step;
        strides[axis] = stride;
        stride *= array->shape[axis];
    }
    return strides;
}

void fill_dense_strides(int64_t *strides, size_t width, size_t rank, const int64_t *shape) {
    int64_t stride = (int64_t)width;
    for (size_t axis = rank; axis-- > 0;) {
        strides[axis] = stride;
        stride *= shape[axis];
    }
}

int64_t element_offset(uint64_t place, size_t rank, const int64_t *shape, const int64_t *strides) {
    int64_t offset = 0;
    for (size_t axis = rank; axis-- > 0;) {
        offset += (int64_t)(place % (uint64_t)shape[axis]) * strides[axis];
        place /= (uint64_t)shape[axis];
    }
    return offset;
}

void write_indices(buffer *out, const int64_t *indices, size_t count) {
    buffer_add_char(out, '[');
    for (size_t axis = 0; axis < count; axis++) {
        buffer_format(out, "%s%" PRId64, axis > 0 ? ", " : "", indices[axis]);
    }
    buffer_add_char(out, ']');
}

text without_padding(text value, char padding) {
    while (value.length > 0 && value.bytes[value.length - 1] == padding) {
        value.length--;
    }
    return value;
}
