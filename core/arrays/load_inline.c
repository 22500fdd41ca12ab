/* A view's "data": nested lists, or a bare value for an array of rank 0. */
#include "core/arrays/load.h"

#include "core/formats/json_fields.h"
#include "core/value/dtype_exact.h"

#include <strings.h>

typedef struct inline_reader {
    const json_document *source;
    shf_dtype dtype;
    size_t rank;
    int64_t shape[ARRAY_MAX_RANK];
    buffer elements;
    number value;
} inline_reader;

static element_class class_named(text word) {
    static const struct {
        const char *word;
        element_class meaning;
    } WORDS[] = {
        {"nan", ELEMENT_NAN}, {"inf", ELEMENT_PLUS_INFINITY}, {"-inf", ELEMENT_MINUS_INFINITY}};
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        if (word.length == strlen(WORDS[i].word) &&
            strncasecmp(word.bytes, WORDS[i].word, word.length) == 0) {
            return WORDS[i].meaning;
        }
    }
    return ELEMENT_FINITE;
}

static bool read_bits(inline_reader *reader, const json_node *node, uint64_t *bits,
                      shf_error *error) {
    json_type type = json_type_of(node);
    if (reader->dtype == SHF_BOOL && (type == JSON_TRUE || type == JSON_FALSE)) {
        *bits = type == JSON_TRUE;
        return true;
    }
    element_class named = type == JSON_STRING ? class_named(json_text(node)) : ELEMENT_FINITE;
    if (named == ELEMENT_FINITE &&
        !json_read_number(reader->source, node, "an element", &reader->value, error)) {
        return false;
    }
    bool fits = named == ELEMENT_FINITE ? element_round(reader->dtype, &reader->value, bits)
                                        : element_of_class(reader->dtype, named, bits);
    if (!fits) {
        return fail_input(error, json_position(reader->source, node),
                          "%s cannot hold %.*s; choose another dtype", DTYPE_NAMES[reader->dtype],
                          TEXT_ARG(json_text(node)));
    }
    if (dtype_is_float(reader->dtype) && text_starts_with(json_text(node), "-")) {
        *bits |= dtype_sign_bit(reader->dtype); /* keeps the sign of a zero */
    }
    return true;
}

/* The depth of its recursion is the rank. */
static bool read_level(inline_reader *reader, const json_node *node, size_t axis,
                       shf_error *error) {
    bool is_list = json_type_of(node) == JSON_LIST;
    if (is_list != (axis < reader->rank) ||
        (is_list && (int64_t)json_count(node) != reader->shape[axis])) {
        return fail_input(error, json_position(reader->source, node),
                          "the data is ragged: all lists at one depth must have one length");
    }
    if (!is_list) {
        uint64_t bits = 0;
        unsigned char bytes[sizeof bits];
        if (!read_bits(reader, node, &bits, error)) {
            return false;
        }
        element_store(bytes, dtype_size(reader->dtype), bits);
        buffer_add_bytes(&reader->elements, bytes, dtype_size(reader->dtype));
        return true;
    }
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        if (!read_level(reader, item, axis + 1, error)) {
            return false;
        }
    }
    return true;
}

bool load_inline_data(shf_problem *problem, const json_node *data, shf_array *array,
                      shf_error *error) {
    stored_array type = {0};
    stored_set_type(&type, array->dtype);
    inline_reader reader = {.source = &problem->source, .dtype = type.dtype};
    for (const json_node *level = data; json_type_of(level) == JSON_LIST;
         level = json_first(level)) {
        if (reader.rank == ARRAY_MAX_RANK) {
            return fail_input(error, json_position(reader.source, level),
                              "the rank of the data passes the limit of %d", ARRAY_MAX_RANK);
        }
        reader.shape[reader.rank++] = (int64_t)json_count(level);
        if (json_first(level) == NULL) {
            break;
        }
    }
    const int64_t last = reader.rank == 0 ? -1 : reader.shape[reader.rank - 1];
    const bool has_pairs = type.form == FORM_COMPLEX && last != 0;
    if (has_pairs && last != 2) {
        return fail_input(error, json_position(reader.source, data),
                          "each complex element must be a list of its real and imaginary parts");
    }
    bool ok = read_level(&reader, data, 0, error) && buffer_check(&reader.elements, error);
    if (ok) {
        array->rank = reader.rank - has_pairs;
        array->shape = copy_indices(&problem->pool, reader.shape, reader.rank);
        array->data = arena_copy(&problem->pool, buffer_text(&reader.elements)).bytes;
    }
    buffer_clear(&reader.elements);
    number_clear(&reader.value);
    return ok && arena_check(&problem->pool, error);
}
