#include "core/formats/npy.h"

#include "core/value/scan.h"

#include <inttypes.h>

#define MAGIC "\x93NUMPY"

enum {
    MAGIC_LENGTH = 6,
    VERSION_END = 8,
    DATA_ALIGNMENT = 64
};

/* Without the mark of byte order. */
static const char *const TYPE_CODES[STATED_DTYPE_COUNT] = {
    [SHF_BOOL] = "b1",      [SHF_INT8] = "i1",       [SHF_INT16] = "i2",   [SHF_INT32] = "i4",
    [SHF_INT64] = "i8",     [SHF_UINT8] = "u1",      [SHF_UINT16] = "u2",  [SHF_UINT32] = "u4",
    [SHF_UINT64] = "u8",    [SHF_FLOAT16] = "f2",    [SHF_FLOAT32] = "f4", [SHF_FLOAT64] = "f8",
    [SHF_COMPLEX64] = "c8", [SHF_COMPLEX128] = "c16"};

/* The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (3,), }. */
typedef struct header_parser {
    text rest;
    position at;
    stored_array *array;
    int64_t shape[ARRAY_MAX_RANK];
} header_parser;

static bool npy_has_magic(text start) {
    return text_starts_with(start, MAGIC);
}

bool npy_supports(shf_dtype dtype) {
    return TYPE_CODES[dtype] != NULL;
}

/* False if `start` ends before the header does. */
static bool find_dictionary(text start, text *dictionary) {
    if (start.length <= VERSION_END) {
        return false;
    }
    size_t width = start.bytes[MAGIC_LENGTH] == 1 ? 2 : 4;
    if (start.length < VERSION_END + width) {
        return false;
    }
    size_t length = 0;
    for (size_t i = width; i-- > 0;) {
        length = length << 8 | (unsigned char)start.bytes[VERSION_END + i];
    }
    *dictionary = (text){start.bytes + VERSION_END + width, length};
    return length <= start.length - VERSION_END - width;
}

static bool npy_holds_header(text start) {
    text dictionary = {0};
    return npy_has_magic(start) && find_dictionary(start, &dictionary);
}

static bool starts_with_one_of(text value, const char *characters) {
    return value.length > 0 && is_among(value.bytes[0], characters);
}

static void skip_spaces(header_parser *parser) {
    while (starts_with_one_of(parser->rest, " \t\r\n")) {
        parser->rest = text_after(parser->rest, 1);
    }
}

static bool take(header_parser *parser, const char *token) {
    skip_spaces(parser);
    if (!text_starts_with(parser->rest, token)) {
        return false;
    }
    parser->rest = text_after(parser->rest, strlen(token));
    return true;
}

static bool take_string(header_parser *parser, text *out) {
    if (!take(parser, "'") && !take(parser, "\"")) {
        return false;
    }
    const char *end = memchr(parser->rest.bytes, parser->rest.bytes[-1], parser->rest.length);
    if (end == NULL) {
        return false;
    }
    *out = (text){parser->rest.bytes, (size_t)(end - parser->rest.bytes)};
    parser->rest = text_after(parser->rest, out->length + 1);
    return true;
}

static bool fail_damaged(const header_parser *parser, const char *expected, shf_error *error) {
    return fail_input(error, parser->at, "its .npy header is damaged: expected %s", expected);
}

static const char *describe_type_code(text code) {
    switch (code.length == 0 ? '\0' : code.bytes[0]) {
    case 'O':
        return "object arrays are not supported; save it with a numeric dtype";
    case 'V':
        return "structured or opaque (void) elements are not supported; save bfloat16 and float8 "
               "arrays as .safetensors, or as raw bytes with \"dtype\" and \"shape\"";
    case 'M':
    case 'm':
        return "datetimes are not supported; save a view of them as int64";
    case 'S':
    case 'U':
        return "strings are not supported; compare text as a table";
    default:
        return "this type is not supported; save it as bool, integers, or floats of up to 64 bits";
    }
}

static bool read_type(header_parser *parser, shf_error *error) {
    text descr = {0};
    if (take(parser, "[") || take(parser, "(")) {
        return fail_input(error, parser->at,
                          "structured dtypes are not supported; save each field as an array");
    }
    if (!take_string(parser, &descr)) {
        return fail_damaged(parser, "a string for 'descr'", error);
    }
    text code = text_after(descr, starts_with_one_of(descr, "<>|=") ? 1 : 0);
    parser->array->big_endian =
        text_starts_with(descr, ">") || (MACHINE_IS_BIG_ENDIAN && !text_starts_with(descr, "<"));
    for (shf_dtype dtype = 0; dtype < STATED_DTYPE_COUNT; dtype++) {
        if (npy_supports(dtype) && text_is(code, TYPE_CODES[dtype])) {
            stored_set_type(parser->array, dtype);
            return true;
        }
    }
    return fail_input(error, parser->at, "its dtype is '%.*s': %s", TEXT_ARG(descr),
                      describe_type_code(code));
}

static bool read_order(header_parser *parser, shf_error *error) {
    parser->array->fortran_order = take(parser, "True");
    return parser->array->fortran_order || take(parser, "False") ||
           fail_damaged(parser, "True or False for 'fortran_order'", error);
}

static bool read_extent(header_parser *parser, int64_t *extent, shf_error *error) {
    skip_spaces(parser);
    size_t digits = 0;
    *extent = 0;
    for (; digits < parser->rest.length; digits++) {
        int digit = parser->rest.bytes[digits] - '0';
        if (digit < 0 || digit > 9) {
            break;
        }
        if (*extent > (ARRAY_MAX_INDEX - digit) / 10) {
            return fail_input(error, parser->at, "an extent of its shape passes the limit of 2^62");
        }
        *extent = *extent * 10 + digit;
    }
    parser->rest = text_after(parser->rest, digits);
    take(parser, "L"); /* Python 2 wrote this after a long integer */
    return digits > 0 || fail_damaged(parser, "a whole number in 'shape'", error);
}

static bool read_shape(header_parser *parser, shf_error *error) {
    if (!take(parser, "(")) {
        return fail_damaged(parser, "a tuple for 'shape'", error);
    }
    while (!take(parser, ")")) {
        if (parser->array->rank == ARRAY_MAX_RANK) {
            return fail_input(error, parser->at, "its rank passes the limit of %d", ARRAY_MAX_RANK);
        }
        if (!read_extent(parser, &parser->shape[parser->array->rank++], error)) {
            return false;
        }
        if (!take(parser, ",")) {
            return take(parser, ")") || fail_damaged(parser, "',' or ')' in 'shape'", error);
        }
    }
    return true;
}

static const struct {
    const char *name;
    bool (*read)(header_parser *parser, shf_error *error);
} KEYS[] = {{"descr", read_type}, {"fortran_order", read_order}, {"shape", read_shape}};

enum {
    KEY_COUNT = sizeof KEYS / sizeof *KEYS
};

static bool read_member(header_parser *parser, bool *seen, shf_error *error) {
    text name = {0};
    if (take_string(parser, &name) && take(parser, ":")) {
        for (size_t key = 0; key < KEY_COUNT; key++) {
            if (!seen[key] && text_is(name, KEYS[key].name)) {
                seen[key] = true;
                return KEYS[key].read(parser, error);
            }
        }
    }
    return fail_damaged(parser, "'descr', 'fortran_order' and 'shape', once each", error);
}

static bool read_dictionary(header_parser *parser, shf_error *error) {
    bool seen[KEY_COUNT] = {0};
    if (!take(parser, "{")) {
        return fail_damaged(parser, "'{'", error);
    }
    for (size_t member = 0; member < KEY_COUNT; member++) {
        if (!read_member(parser, seen, error)) {
            return false;
        }
        if (!take(parser, ",") && member + 1 < KEY_COUNT) {
            return fail_damaged(parser, "',' and another key", error);
        }
    }
    bool closed = take(parser, "}");
    skip_spaces(parser);
    return (closed && parser->rest.length == 0) ||
           fail_damaged(parser, "'}' after three keys, and then only spaces", error);
}

static bool check_preamble(text start, position at, shf_error *error) {
    if (text_starts_with(start, "PK")) {
        return fail_input(error, at, "it is a zip archive, as .npz is; give it that extension");
    }
    if (!npy_has_magic(start)) {
        return fail_input(error, at,
                          "it is not a .npy file: the magic bytes are missing; raw bytes need "
                          "\"dtype\" and \"shape\", and a name that does not end in .npy");
    }
    if (start.length < VERSION_END) {
        return true;
    }
    int major = (unsigned char)start.bytes[MAGIC_LENGTH];
    int minor = (unsigned char)start.bytes[MAGIC_LENGTH + 1];
    return (major >= 1 && major <= 3 && minor == 0) ||
           fail_input(error, at, "unknown .npy version %d.%d; 1.0 to 3.0 can be read", major,
                      minor);
}

static bool read_header(text start, uint64_t file_size, const char *file, arena *pool,
                        stored_array *out, shf_error *error) {
    header_parser parser = {.at = {.file = file}, .array = out};
    *out = (stored_array){.name = text_of("")};
    if (!check_preamble(start, parser.at, error)) {
        return false;
    }
    if (!find_dictionary(start, &parser.rest)) {
        return fail_input(error, parser.at, "it is cut short (truncated) within its header");
    }
    out->offset = (uint64_t)(parser.rest.bytes - start.bytes) + parser.rest.length;
    if (!read_dictionary(&parser, error)) {
        return false;
    }
    if (!dense_length(element_width(out->dtype, out->form), out->rank, parser.shape,
                      &out->length)) {
        return fail_input(error, parser.at, "its shape passes the limit of 2^62 bytes");
    }
    if (out->offset + out->length > file_size) {
        return fail_input(error, parser.at,
                          "it is cut short (truncated): its shape needs %" PRIu64
                          " bytes, and the file has %" PRIu64,
                          out->offset + out->length, file_size);
    }
    int64_t *shape = arena_allocate(pool, out->rank, sizeof *shape);
    if (shape == NULL) {
        return fail_memory(error);
    }
    out->shape = memcpy(shape, parser.shape, out->rank * sizeof *shape);
    return true;
}

static bool list_array(const array_source *source, arena *pool, array_listing *out,
                       shf_error *error) {
    *out = (array_listing){.arrays = arena_allocate(pool, 1, sizeof *out->arrays), .count = 1};
    if (!arena_check(pool, error) ||
        !read_header(source->contents, source->size, source->shown, pool, out->arrays, error)) {
        return false;
    }
    out->unread = source->size - out->arrays->offset - out->arrays->length;
    return true;
}

static const char *const EXTENSIONS[] = {".npy", NULL};

const array_format NPY_FORMAT = {.extensions = EXTENSIONS,
                                 .recognises = npy_has_magic,
                                 .holds_header = npy_holds_header,
                                 .list = list_array};

void npy_write_header(buffer *out, shf_dtype dtype, size_t rank, const int64_t *shape) {
    const size_t start = out->length;
    const size_t preamble = VERSION_END + 2;
    buffer_add_bytes(out, MAGIC "\1\0\0\0", preamble);
    buffer_format(out, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                  dtype < DTYPE_COUNT && dtype_size(dtype) == 1 ? '|' : '<', TYPE_CODES[dtype]);
    for (size_t axis = 0; axis < rank; axis++) {
        buffer_format(out, "%s%" PRId64, axis > 0 ? ", " : "", shape[axis]);
    }
    buffer_add_string(out, rank == 1 ? ",), }" : "), }");
    int padding = (int)(DATA_ALIGNMENT - 1 - (out->length - start) % DATA_ALIGNMENT);
    buffer_format(out, "%*s\n", padding, "");
    if (!out->failed) {
        size_t length = out->length - start - preamble;
        out->bytes[start + VERSION_END] = (char)(length & 0xff);
        out->bytes[start + VERSION_END + 1] = (char)(length >> 8);
    }
}
