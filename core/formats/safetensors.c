#include "core/formats/safetensors.h"

#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    LENGTH_BYTES = 8,
    MAX_HEADER_BYTES = 100000000 /* the format's own limit */
};

static const char *const TYPE_CODES[DTYPE_COUNT] = {
    [SHF_BOOL] = "BOOL",          [SHF_INT8] = "I8",
    [SHF_INT16] = "I16",          [SHF_INT32] = "I32",
    [SHF_INT64] = "I64",          [SHF_UINT8] = "U8",
    [SHF_UINT16] = "U16",         [SHF_UINT32] = "U32",
    [SHF_UINT64] = "U64",         [SHF_FLOAT16] = "F16",
    [SHF_BFLOAT16] = "BF16",      [SHF_FLOAT32] = "F32",
    [SHF_FLOAT64] = "F64",        [SHF_FLOAT8_E4M3FN] = "F8_E4M3",
    [SHF_FLOAT8_E5M2] = "F8_E5M2"};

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
    for (out->dtype = 0; out->dtype < DTYPE_COUNT; out->dtype++) {
        if (text_is(code, TYPE_CODES[out->dtype])) {
            return true;
        }
    }
    out->dtype = SHF_UINT8;
    out->unknown_dtype = arena_copy(pool, code).bytes;
    return true;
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
    uint64_t needed = 0;
    if (out->unknown_dtype == NULL &&
        (!dense_length(out->dtype, out->rank, shape, &needed) || needed != out->length)) {
        return fail_input(error, json_position(header, tensor),
                          "the shape and dtype of \"%.*s\" do not fit the %" PRIu64
                          " bytes between its data_offsets",
                          TEXT_ARG(out->name), out->length);
    }
    int64_t *kept = arena_allocate(pool, out->rank, sizeof *kept);
    if (kept != NULL) {
        out->shape = memcpy(kept, shape, out->rank * sizeof *kept);
    }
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

static const char *const EXTENSIONS[] = {".safetensors", NULL};

const array_format SAFETENSORS_FORMAT = {
    .extensions = EXTENSIONS, .recognises = starts_header, .list = list_tensors};

void safetensors_write_header(buffer *out, const stored_array *tensors, size_t count) {
    const size_t start = out->length;
    uint64_t offset = 0;
    buffer_extend(out, LENGTH_BYTES);
    buffer_add_char(out, '{');
    for (size_t i = 0; i < count; i++) {
        const stored_array *tensor = &tensors[i];
        buffer_add_string(out, i > 0 ? "," : "");
        json_write_string(out, tensor->name);
        buffer_format(out, ":{\"dtype\":\"%s\",\"shape\":[", TYPE_CODES[tensor->dtype]);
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
