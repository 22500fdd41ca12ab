#include "core/formats/safetensors.h"

#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"

#include <endian.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

enum {
    LENGTH_BYTES = 8,
    MAX_HEADER_BYTES = 100000000 /* the format's own limit */
};

static const char *const TYPE_CODES[STATED_DTYPE_COUNT] = {
    [SHF_BOOL] = "BOOL",           [SHF_INT8] = "I8",
    [SHF_INT16] = "I16",           [SHF_INT32] = "I32",
    [SHF_INT64] = "I64",           [SHF_UINT8] = "U8",
    [SHF_UINT16] = "U16",          [SHF_UINT32] = "U32",
    [SHF_UINT64] = "U64",          [SHF_FLOAT16] = "F16",
    [SHF_BFLOAT16] = "BF16",       [SHF_FLOAT32] = "F32",
    [SHF_FLOAT64] = "F64",         [SHF_FLOAT8_E4M3FN] = "F8_E4M3",
    [SHF_FLOAT8_E5M2] = "F8_E5M2", [SHF_COMPLEX64] = "C64"};

/* Types that are compared by their bits. The narrower ones are packed, lowest bits first. */
typedef struct bits_type {
    const char *code;
    const char *name;
    uint64_t width; /* in bits */
} bits_type;

static const bits_type BITS_TYPES[] = {{"F8_E8M0", "float8_e8m0fnu", 8},
                                       {"F8_E4M3FNUZ", "float8_e4m3fnuz", 8},
                                       {"F8_E5M2FNUZ", "float8_e5m2fnuz", 8},
                                       {"F6_E2M3", "float6_e2m3fn", 6},
                                       {"F6_E3M2", "float6_e3m2fn", 6},
                                       {"F4", "float4_e2m1fn", 4},
                                       {NULL, NULL, 0}};

const char *safetensors_byte_type(const char *name) {
    const bits_type *type = BITS_TYPES;
    while (type->name != NULL && (type->width != CHAR_BIT || strcmp(type->name, name) != 0)) {
        type++;
    }
    return type->name;
}

static bool read_extents(const json_document *header, const json_node *tensor, const char *field,
                         size_t most, int64_t *out, size_t *count, shf_error *error) {
    const json_node *list = NULL;
    if (!json_require(header, tensor, field, &list, error) ||
        !json_expect(header, list, JSON_LIST, field, error)) {
        return false;
    }
    if (json_count(list) > most) {
        return fail_input(error, json_position(header, list),
                          "the length of \"%s\" passes the limit of %zu", field, most);
    }
    *count = 0;
    for (const json_node *item = json_first(list); item != NULL; item = json_next(item)) {
        if (!json_expect(header, item, JSON_NUMBER, field, error) ||
            !json_read_integer(header, item, field, 0, ARRAY_MAX_INDEX, &out[(*count)++], error)) {
            return false;
        }
    }
    return true;
}

static bool read_type(const json_document *header, const json_node *tensor, arena *pool,
                      stored_array *out, shf_error *error) {
    const json_node *node = NULL;
    text code = {0};
    if (!json_require(header, tensor, "dtype", &node, error) ||
        !json_read_text(header, node, "dtype", &code, error)) {
        return false;
    }
    for (shf_dtype dtype = 0; dtype < STATED_DTYPE_COUNT; dtype++) {
        if (TYPE_CODES[dtype] != NULL && text_is(code, TYPE_CODES[dtype])) {
            stored_set_type(out, dtype);
            return true;
        }
    }
    out->dtype = SHF_UINT8;
    for (const bits_type *type = BITS_TYPES; type->code != NULL; type++) {
        if (text_is(code, type->code)) {
            out->form = FORM_BITS;
            out->bits_type = type->name;
            out->locator = type;
            return true;
        }
    }
    out->unreadable =
        arena_format(pool, "has the dtype %.*s, which is not supported", TEXT_ARG(code)).bytes;
    return true;
}

static uint64_t bits_in_element(const stored_array *tensor) {
    const bits_type *type = tensor->locator;
    return type != NULL ? type->width : CHAR_BIT * element_width(tensor->dtype, tensor->form);
}

static bool fills_its_bytes(const stored_array *tensor, const int64_t *shape) {
    uint64_t count = 0;
    return dense_length(1, tensor->rank, shape, &count) &&
           (uint128)count * bits_in_element(tensor) == (uint128)tensor->length * CHAR_BIT &&
           dense_length(element_width(tensor->dtype, tensor->form), tensor->rank, shape, &count);
}

/* Any region of a packed tensor is as easy to read as any other. */
static const int64_t *chunks_of_one(arena *pool, size_t rank) {
    int64_t *ones = arena_allocate(pool, rank, sizeof *ones);
    for (size_t axis = 0; ones != NULL && axis < rank; axis++) {
        ones[axis] = 1;
    }
    return ones;
}

/* Its offset is left relative to the end of the header. */
static bool read_tensor(const json_document *header, const json_node *tensor, arena *pool,
                        stored_array *out, shf_error *error) {
    int64_t shape[ARRAY_MAX_RANK];
    int64_t offsets[2] = {0};
    size_t offset_count = 0;
    out->name = arena_copy(pool, json_text(json_name(tensor)));
    if (!json_expect(header, tensor, JSON_OBJECT, "a tensor", error) ||
        !read_type(header, tensor, pool, out, error) ||
        !read_extents(header, tensor, "shape", ARRAY_MAX_RANK, shape, &out->rank, error) ||
        !read_extents(header, tensor, "data_offsets", 2, offsets, &offset_count, error)) {
        return false;
    }
    if (offset_count != 2 || offsets[0] > offsets[1]) {
        return fail_input(error, json_position(header, tensor),
                          "the data_offsets of \"%.*s\" must be a start and an end, in that order",
                          TEXT_ARG(out->name));
    }
    out->offset = (uint64_t)offsets[0];
    out->length = (uint64_t)(offsets[1] - offsets[0]);
    if (out->unreadable == NULL && !fills_its_bytes(out, shape)) {
        return fail_input(error, json_position(header, tensor),
                          "the shape and dtype of \"%.*s\" do not fit the %" PRIu64
                          " bytes between its data_offsets",
                          TEXT_ARG(out->name), out->length);
    }
    out->shape = copy_indices(pool, shape, out->rank);
    out->chunk_shape = bits_in_element(out) < CHAR_BIT ? chunks_of_one(pool, out->rank) : NULL;
    return arena_check(pool, error);
}

static bool read_tensors(const json_document *header, arena *pool, stored_array **tensors,
                         size_t *count, shf_error *error) {
    const json_node *root = header->nodes;
    if (!json_expect(header, root, JSON_OBJECT, "a .safetensors header", error)) {
        return false;
    }
    *tensors = arena_allocate(pool, json_count(root), sizeof **tensors);
    bool ok = arena_check(pool, error);
    for (const json_node *node = json_first(root); ok && node != NULL; node = json_next(node)) {
        if (!text_is(json_text(json_name(node)), "__metadata__")) {
            ok = read_tensor(header, node, pool, &(*tensors)[(*count)++], error);
        }
    }
    return ok;
}

static int compare_offsets(const void *left, const void *right) {
    const stored_array *a = left;
    const stored_array *b = right;
    if (a->offset != b->offset) {
        return a->offset < b->offset ? -1 : 1;
    }
    if (a->length != b->length) {
        return a->length < b->length ? -1 : 1;
    }
    return text_compare(a->name, b->name);
}

/* The tensors must fill the file from `start` to `size` exactly. */
static bool place_tensors(stored_array *tensors, size_t count, uint64_t start, uint64_t size,
                          position at, shf_error *error) {
    qsort(tensors, count, sizeof *tensors, compare_offsets);
    uint64_t end = start;
    for (size_t i = 0; i < count; i++) {
        stored_array *tensor = &tensors[i];
        tensor->offset += start;
        if (tensor->offset + tensor->length > size) {
            return fail_input(error, at,
                              "it is cut short (truncated): \"%.*s\" ends at byte %" PRIu64
                              ", and the file has %" PRIu64,
                              TEXT_ARG(tensor->name), tensor->offset + tensor->length, size);
        }
        if (tensor->offset < end) {
            return fail_input(error, at, "the data_offsets of \"%.*s\" and \"%.*s\" overlap",
                              TEXT_ARG(tensors[i - 1].name), TEXT_ARG(tensor->name));
        }
        if (tensor->offset > end) {
            return fail_input(error, at, "the data_offsets leave a hole before \"%.*s\"",
                              TEXT_ARG(tensor->name));
        }
        end += tensor->length;
    }
    return end == size ||
           fail_input(error, at, "its last %" PRIu64 " bytes belong to no tensor", size - end);
}

/* The format has no magic bytes, but its header is an object. */
static bool starts_header(text contents) {
    return contents.length > LENGTH_BYTES && contents.bytes[LENGTH_BYTES] == '{';
}

static bool list_tensors(const array_source *source, arena *pool, array_listing *out,
                         shf_error *error) {
    const position at = {.file = source->shown};
    const text contents = source->contents;
    uint64_t length = UINT64_MAX;
    *out = (array_listing){0};
    if (contents.length >= LENGTH_BYTES) {
        length = le64toh(element_load((const unsigned char *)contents.bytes, LENGTH_BYTES));
    }
    if (length > MAX_HEADER_BYTES || length > contents.length - LENGTH_BYTES) {
        return fail_input(error, at,
                          "it is cut short (truncated), or is not a .safetensors file: the length "
                          "of its header passes the end of the file or the limit of 100 MB");
    }
    json_document header = {0};
    bool ok =
        json_parse(&header, at.file, (text){contents.bytes + LENGTH_BYTES, length}, error) &&
        read_tensors(&header, pool, &out->arrays, &out->count, error) &&
        place_tensors(out->arrays, out->count, LENGTH_BYTES + length, contents.length, at, error);
    json_document_clear(&header);
    return ok;
}

static bool open_bytes(const array_source *source, chunk_cache *recent, void **handle,
                       shf_error *error) {
    (void)recent;
    (void)error;
    *handle = (void *)source->contents.bytes;
    return true;
}

static void close_bytes(void *handle) {
    (void)handle;
}

/* Gives each element of a packed tensor a byte. */
static bool widen_region(void *handle, const stored_array *tensor, const int64_t *start,
                         const int64_t *extents, unsigned char *out, shf_error *error) {
    const unsigned char *bytes = (const unsigned char *)handle + tensor->offset;
    const uint64_t width = bits_in_element(tensor);
    const uint64_t row = tensor->rank == 0 ? 1 : (uint64_t)extents[tensor->rank - 1];
    int64_t strides[ARRAY_MAX_RANK];
    int64_t first = 0;
    uint64_t count = 1;
    (void)error;
    fill_dense_strides(strides, width, tensor->rank, tensor->shape);
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        first += start[axis] * strides[axis];
        count *= (uint64_t)extents[axis];
    }
    for (uint64_t done = 0; done < count; done += row) {
        uint64_t bit = (uint64_t)(first + element_offset(done, tensor->rank, extents, strides));
        for (uint64_t i = 0; i < row; i++, bit += width) {
            const unsigned pair =
                bytes[bit / CHAR_BIT] | (unsigned)bytes[(bit + width - 1) / CHAR_BIT] << CHAR_BIT;
            out[done + i] = (unsigned char)(pair >> bit % CHAR_BIT & ((1U << width) - 1));
        }
    }
    return true;
}

static const char *const EXTENSIONS[] = {".safetensors", NULL};

const array_format SAFETENSORS_FORMAT = {.extensions = EXTENSIONS,
                                         .recognises = starts_header,
                                         .list = list_tensors,
                                         .open = open_bytes,
                                         .read = widen_region,
                                         .close = close_bytes};

const char *safetensors_type_code(const stored_array *tensor) {
    const bits_type *type = BITS_TYPES;
    while (type->name != NULL && type->name != tensor->bits_type) {
        type++;
    }
    if (tensor->form == FORM_BITS || tensor->form == FORM_TEXT) {
        return type->width == CHAR_BIT ? type->code : NULL;
    }
    return TYPE_CODES[stated_dtype(tensor->dtype, tensor->form)];
}

void safetensors_write_header(buffer *out, const stored_array *tensors, size_t count) {
    const size_t start = out->length;
    uint64_t offset = 0;
    buffer_extend(out, LENGTH_BYTES);
    buffer_add_char(out, '{');
    for (size_t i = 0; i < count; i++) {
        const stored_array *tensor = &tensors[i];
        buffer_add_string(out, i > 0 ? "," : "");
        json_write_string(out, tensor->name);
        buffer_format(out, ":{\"dtype\":\"%s\",\"shape\":[", safetensors_type_code(tensor));
        for (size_t axis = 0; axis < tensor->rank; axis++) {
            buffer_format(out, "%s%" PRId64, axis > 0 ? "," : "", tensor->shape[axis]);
        }
        buffer_format(out, "],\"data_offsets\":[%" PRIu64 ",%" PRIu64 "]}", offset,
                      offset + tensor->length);
        offset += tensor->length;
    }
    /* Spaces align the data, so that readers can map it. */
    int padding = (int)(LENGTH_BYTES - 1 - (out->length - start) % LENGTH_BYTES);
    buffer_format(out, "}%*s", padding, "");
    if (!out->failed) {
        uint64_t length = htole64(out->length - start - LENGTH_BYTES);
        memcpy(out->bytes + start, &length, sizeof length);
    }
}
