#include "core/problem/history.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/formats/stored_array.h"

#include <stdlib.h>

enum {
    FETCHED_AT_ONCE = 1 << 20
};

static void add_number(hasher *sum, uint64_t value) {
    hasher_add(sum, (text){(const char *)&value, sizeof value});
}

static void add_bytes(hasher *sum, text value) {
    add_number(sum, value.bytes == NULL ? 0 : value.length + 1);
    hasher_add(sum, value);
}

static void add_string(hasher *sum, const char *value) {
    add_bytes(sum, value == NULL ? (text){0} : text_of(value));
}

static bool start_calls(build_history *history, shf_error *error) {
    return history->calls.state != NULL ||
           hasher_start(&history->calls, DIGEST_XXH128, ISA_PORTABLE, error);
}

bool history_add_call(build_history *history, builder_call call, shf_error *error) {
    if (!start_calls(history, error)) {
        return false;
    }
    add_string(&history->calls, call.function);
    for (size_t i = 0; i < CALL_ARGUMENTS; i++) {
        add_string(&history->calls, call.strings[i]);
        add_number(&history->calls, call.numbers[i]);
        add_bytes(&history->calls, call.bytes[i]);
    }
    add_number(&history->calls, call.list_count);
    for (size_t i = 0; i < call.list_count; i++) {
        add_string(&history->calls, call.list[i]);
    }
    return true;
}

bool history_add_array(build_history *history, const char *view, const shf_array *array,
                       shf_error *error) {
    const builder_call call = {
        .strings = {view, array->name, array->bits_type},
        .numbers = {array->dtype},
        .bytes = {
            bytes_of_list(array->rank == 0 ? NULL : array->shape, array->rank, sizeof(int64_t)),
            bytes_of_list(array->origin, array->rank, sizeof(int64_t))}};
    int64_t *shape = arena_allocate(&history->pool, 2 * array->rank + 1, sizeof *shape);
    view = arena_copy(&history->pool, text_of(view)).bytes;
    if (!arena_check(&history->pool, error) || !history_add_call(history, call, error) ||
        !reserve(&history->lent, &history->lent_capacity, history->lent_count + 2,
                 sizeof *history->lent, error)) {
        return false;
    }
    int64_t *strides = shape + array->rank;
    stored_array type = {0};
    stored_set_type(&type, array->dtype);
    uint64_t dense = element_width(type.dtype, type.form);
    for (size_t axis = array->rank; axis-- > 0;) {
        shape[axis] = array->shape[axis];
        strides[axis] = array->strides == NULL ? (int64_t)dense : array->strides[axis];
        dense *= (uint64_t)shape[axis];
    }
    operand elements = {.data = array->data,
                        .strides = strides,
                        .dtype = type.dtype,
                        .on_device = array->location == SHF_DEVICE,
                        .stream = array->stream};
    history->lent[history->lent_count++] = (lent_array){view, elements, array->rank, shape};
    /* The imaginary parts are an array of their own. */
    if (type.form == FORM_COMPLEX) {
        elements.data = dense == 0 ? NULL : elements.data + dtype_size(type.dtype);
        history->lent[history->lent_count++] = (lent_array){view, elements, array->rank, shape};
    }
    return true;
}

bool history_add_bytes(build_history *history, const char *view, text lent, shf_error *error) {
    const int64_t extent = (int64_t)lent.length;
    const shf_array array = {.data = lent.bytes, .dtype = SHF_UINT8, .rank = 1, .shape = &extent};
    return history_add_array(history, view, &array, error);
}

bool history_digest_calls(build_history *history, digest *out, shf_error *error) {
    return start_calls(history, error) && hasher_finish(&history->calls, out, error);
}

/* The axes from `dense_from` on lie in one run of `length` bytes. */
static void add_runs(hasher *sum, const lent_array *array, const unsigned char *start, size_t axis,
                     size_t dense_from, size_t length) {
    if (axis == dense_from) {
        hasher_add(sum, (text){(const char *)start, length});
        return;
    }
    for (int64_t i = 0; i < array->shape[axis]; i++) {
        add_runs(sum, array, start + i * array->elements.strides[axis], axis + 1, dense_from,
                 length);
    }
}

static void add_host_elements(hasher *sum, const lent_array *array) {
    size_t length = dtype_size(array->elements.dtype);
    size_t dense_from = array->rank;
    while (dense_from > 0 && array->elements.strides[dense_from - 1] == (int64_t)length) {
        length *= (size_t)array->shape[--dense_from];
    }
    add_runs(sum, array, array->elements.data, 0, dense_from, length);
}

static bool add_device_elements(hasher *sum, const batch *whole, const backend *device,
                                shf_error *error) {
    if (device == NULL) {
        return fail_without_device(error);
    }
    const uint64_t total = batch_places(whole);
    const size_t step = smaller(total, FETCHED_AT_ONCE);
    const size_t width = dtype_size(whole->operands->dtype);
    unsigned char *elements = allocate(step, width, error);
    bool ok = elements != NULL;
    for (uint64_t first = 0; ok && first < total; first += step) {
        const size_t count = smaller(step, total - first);
        ok = device->fetch(device->state, whole, first, count, elements, count * width, error);
        hasher_add(sum, (text){(const char *)elements, count * width});
    }
    free(elements);
    return ok;
}

bool history_digest_array(const lent_array *array, const run *options, digest *out,
                          shf_error *error) {
    const batch whole = {.rank = array->rank,
                         .extents = array->shape,
                         .operand_count = 1,
                         .operands = &array->elements};
    hasher sum;
    bool ok = hasher_start(&sum, DIGEST_XXH128, options->isa, error);
    if (ok && batch_places(&whole) > 0) {
        if (array->elements.on_device) {
            ok = add_device_elements(&sum, &whole, options->device, error);
        } else {
            add_host_elements(&sum, array);
        }
    }
    ok = ok && hasher_finish(&sum, out, error);
    hasher_clear(&sum);
    return ok;
}

void history_clear(build_history *history) {
    hasher_clear(&history->calls);
    free(history->lent);
    arena_clear(&history->pool);
    *history = (build_history){0};
}
