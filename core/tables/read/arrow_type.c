#include "core/tables/read/arrow_type.h"

#include "core/formats/table_module.h"

#include <stdlib.h>

enum {
    MOST_DEPTH = 64,
    MOST_SCALE = 1000,
    UUID_BYTES = 16
};

typedef struct format_row {
    const char *code; /* one that ends in a colon has parameters after it */
    arrow_kind kind;
    uint32_t width;
    cell_form form;
    column_type declared;
    int32_t scale;
} format_row;

static const format_row FORMATS[] = {
    {"n", ARROW_NULL, 0, CELL_BLANK, COLUMN_AUTO, 0},
    {"b", ARROW_BIT, 0, CELL_LITERAL, COLUMN_BOOLEAN, 0},
    {"c", ARROW_SIGNED, 1, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"s", ARROW_SIGNED, 2, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"i", ARROW_SIGNED, 4, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"l", ARROW_SIGNED, 8, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"C", ARROW_UNSIGNED, 1, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"S", ARROW_UNSIGNED, 2, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"I", ARROW_UNSIGNED, 4, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"L", ARROW_UNSIGNED, 8, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"_pli128", ARROW_SIGNED, 16, CELL_DECIMAL, COLUMN_NUMBER, 0}, /* Polars has these two */
    {"_plu128", ARROW_UNSIGNED, 16, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"d:", ARROW_SIGNED, 16, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"e", ARROW_FLOAT, 2, CELL_FLOAT, COLUMN_NUMBER, 0},
    {"f", ARROW_FLOAT, 4, CELL_FLOAT, COLUMN_NUMBER, 0},
    {"g", ARROW_FLOAT, 8, CELL_FLOAT, COLUMN_NUMBER, 0},
    {"u", ARROW_BYTES, 4, CELL_WRITTEN, COLUMN_TEXT, 0},
    {"U", ARROW_BYTES, 8, CELL_WRITTEN, COLUMN_TEXT, 0},
    {"vu", ARROW_BYTES_VIEW, 16, CELL_WRITTEN, COLUMN_TEXT, 0},
    {"z", ARROW_BYTES, 4, CELL_LITERAL, COLUMN_BYTES, 0},
    {"Z", ARROW_BYTES, 8, CELL_LITERAL, COLUMN_BYTES, 0},
    {"vz", ARROW_BYTES_VIEW, 16, CELL_LITERAL, COLUMN_BYTES, 0},
    {"w:", ARROW_FIXED_BYTES, 0, CELL_LITERAL, COLUMN_BYTES, 0},
    {"tdD", ARROW_SIGNED, 4, CELL_DAY, COLUMN_DATE, 0},
    {"tdm", ARROW_MILLISECOND_DAY, 8, CELL_DAY, COLUMN_DATE, 3},
    {"tss:", ARROW_SIGNED, 8, CELL_LOCAL_TIME, COLUMN_TIMESTAMP, 0},
    {"tsm:", ARROW_SIGNED, 8, CELL_LOCAL_TIME, COLUMN_TIMESTAMP, 3},
    {"tsu:", ARROW_SIGNED, 8, CELL_LOCAL_TIME, COLUMN_TIMESTAMP, 6},
    {"tsn:", ARROW_SIGNED, 8, CELL_LOCAL_TIME, COLUMN_TIMESTAMP, 9},
    {"tts", ARROW_TIME_OF_DAY, 4, CELL_WRITTEN, COLUMN_TEXT, 0},
    {"ttm", ARROW_TIME_OF_DAY, 4, CELL_WRITTEN, COLUMN_TEXT, 3},
    {"ttu", ARROW_TIME_OF_DAY, 8, CELL_WRITTEN, COLUMN_TEXT, 6},
    {"ttn", ARROW_TIME_OF_DAY, 8, CELL_WRITTEN, COLUMN_TEXT, 9},
    {"tDs", ARROW_SIGNED, 8, CELL_DECIMAL, COLUMN_NUMBER, 0},
    {"tDm", ARROW_SIGNED, 8, CELL_DECIMAL, COLUMN_NUMBER, 3},
    {"tDu", ARROW_SIGNED, 8, CELL_DECIMAL, COLUMN_NUMBER, 6},
    {"tDn", ARROW_SIGNED, 8, CELL_DECIMAL, COLUMN_NUMBER, 9},
    {"tiM", ARROW_INTERVAL, 4, CELL_WRITTEN, COLUMN_TEXT, 0},
    {"tiD", ARROW_INTERVAL, 8, CELL_WRITTEN, COLUMN_TEXT, 3},
    {"tin", ARROW_INTERVAL, 16, CELL_WRITTEN, COLUMN_TEXT, 9},
    {"+l", ARROW_LIST, 4, CELL_NESTED, COLUMN_JSON, 0},
    {"+L", ARROW_LIST, 8, CELL_NESTED, COLUMN_JSON, 0},
    {"+vl", ARROW_LIST_VIEW, 4, CELL_NESTED, COLUMN_JSON, 0},
    {"+vL", ARROW_LIST_VIEW, 8, CELL_NESTED, COLUMN_JSON, 0},
    {"+w:", ARROW_FIXED_LIST, 0, CELL_NESTED, COLUMN_JSON, 0},
    {"+m", ARROW_MAP, 4, CELL_NESTED, COLUMN_JSON, 0},
    {"+s", ARROW_STRUCT, 0, CELL_NESTED, COLUMN_JSON, 0},
    {"+r", ARROW_RUNS, 0, CELL_BLANK, COLUMN_AUTO, 0},
    {"+ud:", ARROW_DENSE_UNION, 4, CELL_BLANK, COLUMN_AUTO, 0},
    {"+us:", ARROW_SPARSE_UNION, 0, CELL_BLANK, COLUMN_AUTO, 0},
};

/* NULL if there is none. */
static const format_row *row_of(const char *format) {
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        const size_t length = strlen(FORMATS[i].code);
        const bool has_parameters = FORMATS[i].code[length - 1] == ':';
        if (strncmp(format, FORMATS[i].code, length + !has_parameters) == 0) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

/* Takes a number and the comma after it. */
static bool take_parameter(const char **rest, long least, long greatest, long *out) {
    char *end = NULL;
    *out = strtol(*rest, &end, 10);
    const bool is_number = end != *rest && (*end == ',' || *end == '\0');
    *rest = end + (*end == ',');
    return is_number && *out >= least && *out <= greatest;
}

static bool read_decimal(arrow_type *type, const char *rest) {
    long precision = 0;
    long scale = 0;
    long bits = 128;
    const bool ok = take_parameter(&rest, 1, INT32_MAX, &precision) &&
                    take_parameter(&rest, -MOST_SCALE, MOST_SCALE, &scale) &&
                    (*rest == '\0' || take_parameter(&rest, 32, 256, &bits));
    type->scale = (int32_t)scale;
    type->width = (size_t)bits / 8;
    return ok && (bits & (bits - 1)) == 0;
}

static bool read_union_codes(arrow_type *type, const char *rest, arena *pool) {
    uint8_t *child_of_code = arena_allocate(pool, UNION_CODES, 1);
    type->child_of_code = child_of_code;
    for (size_t child = 0; child < type->child_count; child++) {
        long code = 0;
        if (child_of_code == NULL || child >= UNION_CODES ||
            !take_parameter(&rest, 0, UNION_CODES - 1, &code)) {
            return false;
        }
        child_of_code[code] = (uint8_t)(child + 1);
    }
    return *rest == '\0';
}

static bool read_parameters(arrow_type *type, const char *rest, arena *pool) {
    if (type->form == CELL_LOCAL_TIME) {
        type->form = *rest == '\0' ? CELL_LOCAL_TIME : CELL_INSTANT;
        return true;
    }
    if (type->kind == ARROW_SIGNED) {
        return read_decimal(type, rest);
    }
    if (type->kind >= ARROW_DENSE_UNION) {
        return read_union_codes(type, rest, pool);
    }
    long width = 0;
    const bool ok = take_parameter(&rest, 0, INT32_MAX, &width);
    type->width = (size_t)width;
    return ok;
}

static bool is_integer(const arrow_type *type) {
    return (type->kind == ARROW_SIGNED || type->kind == ARROW_UNSIGNED) &&
           type->form == CELL_DECIMAL && type->width <= sizeof(int64_t) && type->scale == 0;
}

static bool has_right_children(const arrow_type *type) {
    switch (type->kind) {
    case ARROW_LIST:
    case ARROW_LIST_VIEW:
    case ARROW_FIXED_LIST:
        return type->child_count == 1;
    case ARROW_MAP:
        return type->child_count == 1 && type->children[0].kind == ARROW_STRUCT &&
               type->children[0].child_count == 2;
    case ARROW_RUNS:
        return type->child_count == 2 && is_integer(&type->children[0]);
    default:
        return type->kind >= ARROW_STRUCT || type->child_count == 0;
    }
}

static text take_counted(const char **rest) {
    const text value = {*rest + sizeof(int32_t), (size_t)arrow_integer(*rest, sizeof(int32_t), 0)};
    *rest = value.bytes + value.length;
    return value;
}

/* Its bytes are NULL if there is none. */
static text metadata_of(const struct ArrowSchema *schema, const char *key) {
    if (schema->metadata == NULL) {
        return (text){0};
    }
    const char *rest = schema->metadata + sizeof(int32_t);
    for (int64_t left = arrow_integer(schema->metadata, sizeof(int32_t), 0); left > 0; left--) {
        const text name = take_counted(&rest);
        const text value = take_counted(&rest);
        if (text_is(name, key)) {
            return value;
        }
    }
    return (text){0};
}

static bool spell_as(arrow_type *type, text name) {
    static const format_row SPELLED[] = {
        {"number", .form = CELL_LITERAL, .declared = COLUMN_NUMBER},
        {"date", .form = CELL_ISO_DATE, .declared = COLUMN_DATE},
        {"timestamp", .form = CELL_ISO_DATE, .declared = COLUMN_TIMESTAMP},
        {"json", .form = CELL_NESTED, .declared = COLUMN_JSON}};
    const bool is_text = (type->kind == ARROW_BYTES || type->kind == ARROW_BYTES_VIEW) &&
                         type->declared == COLUMN_TEXT;
    for (item_type items = ITEMS_TEXT; items < ITEM_TYPE_COUNT; items++) {
        if (text_is(name, LIST_TYPE_NAMES[items])) {
            type->items = items;
            name = text_of("json");
        }
    }
    for (size_t i = 0; is_text && i < sizeof SPELLED / sizeof *SPELLED; i++) {
        if (text_is(name, SPELLED[i].code)) {
            type->form = SPELLED[i].form;
            type->declared = SPELLED[i].declared;
            return true;
        }
    }
    return false;
}

/* Any other gives its storage a meaning that is not known here, such as a unit or an order. */
static bool apply_extension(arrow_type *type, text name) {
    if (text_is(name, "arrow.uuid") && type->kind == ARROW_FIXED_BYTES &&
        type->width == UUID_BYTES) {
        type->kind = ARROW_UUID;
        type->form = CELL_WRITTEN;
        type->declared = COLUMN_TEXT;
        return true;
    }
    if (text_is(name, "arrow.bool8") && is_integer(type) && type->width == 1) {
        type->kind = ARROW_BYTE_FLAG;
        type->declared = COLUMN_BOOLEAN;
        return true;
    }
    if (text_is(name, "geoarrow.wkb")) {
        return type->declared == COLUMN_BYTES;
    }
    return text_is(name, "arrow.json") && spell_as(type, text_of("json"));
}

static void read_type(arrow_type *type, const struct ArrowSchema *schema, int depth, arena *pool);

static void read_children(arrow_type *type, struct ArrowSchema *const *children, size_t count,
                          int depth, arena *pool) {
    type->children = arena_allocate(pool, count, sizeof *type->children);
    type->child_count = type->children == NULL ? 0 : count;
    for (size_t i = 0; i < type->child_count; i++) {
        read_type(&type->children[i], children[i], depth + 1, pool);
        type->refused = type->refused != NULL ? type->refused : type->children[i].refused;
    }
}

static bool read_storage(arrow_type *type, const struct ArrowSchema *schema, int depth,
                         arena *pool) {
    const format_row *row = row_of(schema->format);
    if (row == NULL) {
        return false;
    }
    *type = (arrow_type){.name = type->name,
                         .kind = row->kind,
                         .width = row->width,
                         .scale = row->scale,
                         .form = row->form,
                         .declared = row->declared};
    read_children(type, schema->children, (size_t)schema->n_children, depth, pool);
    const char *colon = strchr(schema->format, ':');
    if (!has_right_children(type) || (colon != NULL && !read_parameters(type, colon + 1, pool))) {
        return false;
    }
    if (schema->dictionary != NULL) {
        if (!is_integer(type)) {
            return false;
        }
        type->has_unsigned_index = type->kind == ARROW_UNSIGNED;
        type->kind = ARROW_DICTIONARY;
        read_children(type, &schema->dictionary, 1, depth, pool);
    }
    if ((type->kind == ARROW_DICTIONARY || type->kind == ARROW_RUNS) && type->child_count > 0) {
        type->declared = type->children[type->child_count - 1].declared;
    }
    return true;
}

static item_type items_of_list(const arrow_type *item) {
    static const item_type BY_COLUMN_TYPE[COLUMN_BYTES + 1] = {[COLUMN_NUMBER] = ITEMS_NUMBER,
                                                               [COLUMN_BOOLEAN] = ITEMS_BOOLEAN,
                                                               [COLUMN_TIMESTAMP] = ITEMS_TIMESTAMP,
                                                               [COLUMN_BYTES] = ITEMS_BYTES,
                                                               [COLUMN_JSON] = ITEMS_JSON};
    const item_type items =
        item->items != ITEMS_UNKNOWN ? item->items : BY_COLUMN_TYPE[item->declared];
    return items == ITEMS_UNKNOWN ? ITEMS_TEXT : items;
}

static void read_type(arrow_type *type, const struct ArrowSchema *schema, int depth, arena *pool) {
    const text extension = metadata_of(schema, "ARROW:extension:name");
    const text spelled = metadata_of(schema, ARROW_SPELLED_TYPE_KEY);
    const char *refused = NULL;
    type->name = arena_copy(pool, text_of(schema->name == NULL ? "" : schema->name));
    if (depth > MOST_DEPTH) {
        refused = arena_format(pool, "values nested more than %d deep", MOST_DEPTH).bytes;
    } else if (!read_storage(type, schema, depth, pool)) {
        refused = arena_format(pool, "the Arrow format \"%s\"", schema->format).bytes;
    } else if (extension.bytes != NULL && !apply_extension(type, extension)) {
        refused = arena_format(pool, "the extension type \"%.*s\"", TEXT_ARG(extension)).bytes;
    } else if (spelled.bytes != NULL && !spell_as(type, spelled)) {
        refused = arena_format(pool, "the type \"%.*s\"", TEXT_ARG(spelled)).bytes;
    }
    if (refused != NULL) {
        *type = (arrow_type){.name = type->name, .refused = refused};
    } else if (type->kind >= ARROW_LIST && type->kind <= ARROW_FIXED_LIST) {
        type->items = items_of_list(type->children);
    }
}

void arrow_type_read(arrow_type *out, const struct ArrowSchema *schema, arena *pool) {
    read_type(out, schema, 0, pool);
}

static int64_t buffer_count_of(arrow_kind kind) {
    switch (kind) {
    case ARROW_NULL:
    case ARROW_RUNS:
        return 0;
    case ARROW_FIXED_LIST:
    case ARROW_STRUCT:
    case ARROW_SPARSE_UNION:
        return 1;
    case ARROW_BYTES:
    case ARROW_BYTES_VIEW:
    case ARROW_LIST_VIEW:
        return 3;
    default:
        return 2;
    }
}

bool arrow_array_fits(const arrow_type *type, const struct ArrowArray *array) {
    if (array == NULL || array->length < 0 || array->offset < 0 ||
        array->n_buffers < buffer_count_of(type->kind)) {
        return false;
    }
    if (type->kind == ARROW_DICTIONARY) {
        return arrow_array_fits(type->children, array->dictionary);
    }
    bool fits = array->dictionary == NULL && array->n_children == (int64_t)type->child_count;
    for (size_t i = 0; fits && i < type->child_count; i++) {
        fits = arrow_array_fits(&type->children[i], array->children[i]);
    }
    return fits;
}

uint64_t arrow_array_size(const arrow_type *type, const struct ArrowArray *array) {
    const uint64_t length = (uint64_t)array->length;
    uint64_t size = length * (type->width + 1);
    if (type->kind == ARROW_DICTIONARY) {
        const uint64_t values = arrow_array_size(type->children, array->dictionary);
        return size + length * (values / ((uint64_t)array->dictionary->length + 1));
    }
    if (type->kind == ARROW_BYTES && length > 0) {
        const void *offsets = array->buffers[1];
        size += (uint64_t)(arrow_integer(offsets, type->width, array->offset + array->length) -
                           arrow_integer(offsets, type->width, array->offset));
    }
    /* The last buffer holds the lengths of those between it and the views. */
    for (int64_t i = 0; type->kind == ARROW_BYTES_VIEW && i < array->n_buffers - 3; i++) {
        size += (uint64_t)arrow_integer(array->buffers[array->n_buffers - 1], sizeof(int64_t), i);
    }
    for (size_t i = 0; i < type->child_count; i++) {
        size += arrow_array_size(&type->children[i], array->children[i]);
    }
    return size;
}
