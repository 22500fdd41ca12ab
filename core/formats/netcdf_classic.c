/*
 * The header lists dimensions, attributes and variables. The elements follow it, big-endian, and
 * are compared where they lie. Variables along the unlimited dimension take turns, one record each.
 */
#include "core/formats/netcdf_classic.h"

#include "core/base/order.h"
#include "core/value/wide.h"

#include <inttypes.h>

enum {
    WORD = 4,
    TAG_DIMENSIONS = 10,
    TAG_VARIABLES = 11,
    TAG_ATTRIBUTES = 12,
    TYPE_CHAR = 2,
    TYPE_COUNT = 12
};

static const shf_dtype TYPES[TYPE_COUNT] = {[1] = SHF_INT8, SHF_UINT8,   SHF_INT16, SHF_INT32,
                                            SHF_FLOAT32,    SHF_FLOAT64, SHF_UINT8, SHF_UINT16,
                                            SHF_UINT32,     SHF_INT64,   SHF_UINT64};

typedef struct classic_parser {
    text rest;
    bool is_damaged; /* it stays set, and every later number is 0 */
    size_t count_width;
    size_t offset_width;
    arena *pool;
    array_listing *out;
    uint64_t dimension_count;
    text *dimension_names;
    int64_t *dimension_lengths; /* 0 for the unlimited one */
} classic_parser;

static uint64_t padded(uint64_t length) {
    return (length + WORD - 1) / WORD * WORD;
}

static text take_bytes(classic_parser *parser, uint64_t count, size_t width) {
    parser->is_damaged |=
        count > parser->rest.length / width || padded(count * width) > parser->rest.length;
    const text taken = {parser->rest.bytes, parser->is_damaged ? 0 : count * width};
    parser->rest = text_after(parser->rest, padded(taken.length));
    return taken;
}

static uint64_t take_number(classic_parser *parser, size_t width) {
    const text bytes = take_bytes(parser, 1, width);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        value = value << 8 | (unsigned char)bytes.bytes[i];
    }
    return value;
}

static uint64_t take_below(classic_parser *parser, size_t width, uint64_t limit) {
    const uint64_t value = take_number(parser, width);
    parser->is_damaged |= value >= limit;
    return parser->is_damaged ? 0 : value;
}

static text take_name(classic_parser *parser) {
    return arena_copy(parser->pool,
                      take_bytes(parser, take_number(parser, parser->count_width), 1));
}

/* Gives the number of its items. */
static uint64_t start_list(classic_parser *parser, uint64_t tag) {
    const uint64_t found = take_number(parser, WORD);
    const uint64_t count = take_below(parser, parser->count_width, parser->rest.length / WORD + 1);
    parser->is_damaged |= found != tag && (found != 0 || count != 0);
    return parser->is_damaged ? 0 : count;
}

static void take_type(classic_parser *parser, stored_array *array) {
    const uint64_t code = take_below(parser, WORD, TYPE_COUNT);
    parser->is_damaged |= code == 0;
    array->dtype = TYPES[code];
    array->form = code == TYPE_CHAR ? FORM_TEXT : FORM_NUMBER;
    array->big_endian = true;
}

static void take_attributes(classic_parser *parser, text owner) {
    arena *pool = parser->pool;
    for (uint64_t left = start_list(parser, TAG_ATTRIBUTES); left > 0 && !parser->is_damaged;
         left--) {
        stored_array array = {.name =
                                  arena_format(pool, "%s@%s", owner.bytes, take_name(parser).bytes),
                              .is_attribute = true,
                              .owner_length = strlen(owner.bytes)};
        take_type(parser, &array);
        const int64_t count = (int64_t)take_below(parser, parser->count_width, ARRAY_MAX_INDEX);
        const text values =
            arena_copy(pool, take_bytes(parser, (uint64_t)count, dtype_size(array.dtype)));
        text *whole = array.form == FORM_TEXT ? arena_allocate(pool, 1, sizeof *whole) : NULL;
        if (whole != NULL) {
            *whole = without_padding(values, '\0');
        }
        array.texts = whole;
        array.memory = (const unsigned char *)values.bytes;
        array.shape = &count;
        array.rank = array.form != FORM_TEXT && count != 1;
        array_listing_add(parser->out, pool, &array);
    }
}

static void take_dimensions(classic_parser *parser) {
    const uint64_t count = start_list(parser, TAG_DIMENSIONS);
    parser->dimension_names = arena_allocate(parser->pool, count, sizeof(text));
    parser->dimension_lengths = arena_allocate(parser->pool, count, sizeof(int64_t));
    parser->dimension_count = parser->pool->failed ? 0 : count;
    for (size_t i = 0; i < parser->dimension_count && !parser->is_damaged; i++) {
        parser->dimension_names[i] = take_name(parser);
        parser->dimension_lengths[i] =
            (int64_t)take_below(parser, parser->count_width, ARRAY_MAX_INDEX);
    }
}

static bool has_records(const stored_array *array) {
    return !array->is_attribute && array->rank > 0 && array->shape[0] == 0;
}

/* The length of one that has records is left as that of one record. */
static void take_variable(classic_parser *parser) {
    int64_t shape[ARRAY_MAX_RANK] = {0};
    stored_array listed = {.name = take_name(parser), .shape = shape};
    listed.rank = take_below(parser, parser->count_width, ARRAY_MAX_RANK + 1);
    text *names = arena_allocate(parser->pool, listed.rank, sizeof *names);
    for (size_t axis = 0; names != NULL && axis < listed.rank; axis++) {
        const uint64_t id = take_below(parser, parser->count_width, parser->dimension_count);
        if (parser->is_damaged) {
            return;
        }
        names[axis] = parser->dimension_names[id];
        shape[axis] = parser->dimension_lengths[id];
        parser->is_damaged |= axis > 0 && shape[axis] == 0;
    }
    listed.dimensions = names;
    const size_t position_in_list = parser->out->count;
    array_listing_add(parser->out, parser->pool, &listed);
    take_attributes(parser, listed.name);
    if (parser->pool->failed) {
        return;
    }
    stored_array *array = &parser->out->arrays[position_in_list];
    const size_t first = has_records(array);
    take_type(parser, array);
    take_number(parser, parser->count_width); /* its size, which is wrong for a large one */
    array->offset = take_below(parser, parser->offset_width, ARRAY_MAX_INDEX);
    parser->is_damaged |=
        !dense_length(dtype_size(array->dtype), array->rank - first, shape + first, &array->length);
}

/* Each variable's record is padded, unless it is the only one. */
static uint64_t find_record_size(const array_listing *listing, uint64_t *first_record) {
    uint64_t size = 0;
    for (size_t i = 0; i < listing->count; i++) {
        const stored_array *array = &listing->arrays[i];
        if (has_records(array)) {
            size = size == 0 ? array->length : padded(size) + padded(array->length);
            size = smaller(size, ARRAY_MAX_INDEX);
            *first_record = smaller(*first_record, array->offset);
        }
    }
    return size;
}

static void take_characters(stored_array *array, text contents, arena *pool) {
    if (array->length > ARRAY_MAX_TEXTS) {
        array->unreadable = TOO_MANY_TEXTS;
        return;
    }
    char *copies = arena_allocate(pool, array->length, 1);
    text *texts = arena_allocate(pool, array->length, sizeof *texts);
    for (size_t i = 0; !pool->failed && i < array->length; i++) {
        copies[i] = (contents.bytes +
                     array->offset)[element_offset(i, array->rank, array->shape, array->strides)];
        texts[i] = without_padding((text){&copies[i], 1}, '\0');
    }
    array->texts = texts;
}

static bool place_variable(stored_array *array, uint64_t records, uint64_t record_size,
                           const array_source *source, arena *pool, shf_error *error) {
    int64_t shape[ARRAY_MAX_RANK];
    int64_t strides[ARRAY_MAX_RANK];
    uint128 end = array->offset + array->length;
    memcpy(shape, array->shape, array->rank * sizeof *shape);
    fill_dense_strides(strides, dtype_size(array->dtype), array->rank, shape);
    if (has_records(array)) {
        shape[0] = (int64_t)records;
        strides[0] = (int64_t)record_size;
        end = records == 0 ? 0 : end + (uint128)(records - 1) * record_size;
        array->length *= records;
    }
    if (end > source->size) {
        return fail_input(error, (position){.file = source->shown},
                          "it is cut short (truncated): \"%.*s\" ends after its %" PRIu64
                          " bytes; write or copy it again",
                          TEXT_ARG(array->name), source->size);
    }
    array->shape = copy_indices(pool, shape, array->rank);
    array->strides = copy_indices(pool, strides, array->rank);
    if (array->form == FORM_TEXT && !pool->failed) {
        take_characters(array, source->contents, pool);
    }
    return arena_check(pool, error);
}

static bool starts_classic(text contents) {
    return text_starts_with(contents, "CDF\1") || text_starts_with(contents, "CDF\2") ||
           text_starts_with(contents, "CDF\5");
}

static bool list_variables(const array_source *source, arena *pool, array_listing *out,
                           shf_error *error) {
    const position at = {.file = source->shown};
    if (!starts_classic(source->contents)) {
        return fail_input(error, at, "it is not a NetCDF file: the magic bytes are missing");
    }
    const char version = source->contents.bytes[WORD - 1];
    classic_parser parser = {.rest = text_after(source->contents, WORD),
                             .count_width = version == 5 ? 2 * WORD : WORD,
                             .offset_width = version == 1 ? WORD : 2 * WORD,
                             .pool = pool,
                             .out = out};
    *out = (array_listing){0};
    uint64_t records = take_number(&parser, parser.count_width);
    take_dimensions(&parser);
    take_attributes(&parser, text_of(""));
    for (uint64_t left = start_list(&parser, TAG_VARIABLES);
         left > 0 && !parser.is_damaged && !pool->failed; left--) {
        take_variable(&parser);
    }
    bool ok = arena_check(pool, error) &&
              (!parser.is_damaged ||
               fail_input(error, at,
                          "its NetCDF header is damaged or cut short (truncated) before byte %zu; "
                          "write or copy it again",
                          source->contents.length - parser.rest.length + 1));
    uint64_t first_record = source->size;
    const uint64_t record_size = ok ? find_record_size(out, &first_record) : 0;
    /* A file that was written as a stream does not count its records. */
    if (record_size > 0 && records == (version == 5 ? UINT64_MAX : UINT32_MAX)) {
        records = (source->size - first_record + record_size - 1) / record_size;
    }
    for (size_t i = 0; ok && i < out->count; i++) {
        ok = out->arrays[i].is_attribute ||
             place_variable(&out->arrays[i], records, record_size, source, pool, error);
    }
    /* A writer that was killed may have left records that it had not yet counted. */
    if (ok && record_size > 0 && (source->size - first_record) / record_size > records) {
        out->unread = source->size - first_record - records * record_size;
    }
    return ok;
}

static const char *const EXTENSIONS[] = {".nc", ".nc4", ".cdf", NULL};

const array_format NETCDF_CLASSIC_FORMAT = {
    .extensions = EXTENSIONS, .recognises = starts_classic, .list = list_variables};
