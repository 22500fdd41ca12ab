#include "readers/postgresql/columns.h"

#include <limits.h>

/* The numbers of built-in types, which never change. */
enum {
    BOOL_OID = 16,
    BYTEA_OID = 17,
    INT8_OID = 20,
    INT2_OID = 21,
    INT4_OID = 23,
    TEXT_OID = 25,
    JSON_OID = 114,
    FLOAT4_OID = 700,
    FLOAT8_OID = 701,
    MONEY_OID = 790,
    VARCHAR_OID = 1043,
    DATE_OID = 1082,
    TIMESTAMP_OID = 1114,
    TIMESTAMPTZ_OID = 1184,
    NUMERIC_OID = 1700,
    JSONB_OID = 3802
};

/* The server counts from 2000. */
static const int64_t DAYS_TO_2000 = 10957;
static const int64_t MICROSECONDS_TO_2000 = 946684800000000;

typedef struct known_type {
    Oid type;
    field_kind kind;
    const char *cast;
    const char *spelled_type;
    item_type in_array;
} known_type;

static const known_type KNOWN_TYPES[] = {
    {BOOL_OID, FIELD_BOOLEAN, "", NULL, ITEMS_BOOLEAN},
    {BYTEA_OID, FIELD_BYTES, "", NULL, ITEMS_BYTES},
    {INT2_OID, FIELD_INTEGER, "", NULL, ITEMS_NUMBER},
    {INT4_OID, FIELD_INTEGER, "", NULL, ITEMS_NUMBER},
    {INT8_OID, FIELD_INTEGER, "", NULL, ITEMS_NUMBER},
    {FLOAT4_OID, FIELD_FLOAT32, "", NULL, ITEMS_NUMBER},
    {FLOAT8_OID, FIELD_FLOAT64, "", NULL, ITEMS_NUMBER},
    {NUMERIC_OID, FIELD_TEXT, "::text", "number", ITEMS_NUMBER},
    {MONEY_OID, FIELD_TEXT, "::numeric::text", "number", ITEMS_TEXT},
    {DATE_OID, FIELD_DATE, "", NULL, ITEMS_TEXT},
    {TIMESTAMP_OID, FIELD_TIMESTAMP, "", NULL, ITEMS_TIMESTAMP},
    {TIMESTAMPTZ_OID, FIELD_INSTANT, "", NULL, ITEMS_TIMESTAMP},
    {JSON_OID, FIELD_TEXT, "::text", "json", ITEMS_JSON},
    {JSONB_OID, FIELD_TEXT, "::text", "json", ITEMS_JSON},
    {TEXT_OID, FIELD_TEXT, "", NULL, ITEMS_TEXT},
    {VARCHAR_OID, FIELD_TEXT, "", NULL, ITEMS_TEXT},
    {InvalidOid, FIELD_TEXT, NULL, NULL, ITEMS_TEXT}, /* any other, as psql shows it */
};

static const known_type *find_type(Oid type) {
    const known_type *known = KNOWN_TYPES;
    while (known->type != InvalidOid && known->type != type) {
        known++;
    }
    return known;
}

column_facts facts_of_type(Oid type, Oid of_items) {
    return (column_facts){type,
                          of_items == InvalidOid ? ITEMS_UNKNOWN : find_type(of_items)->in_array};
}

built_field field_of_column(const char *name, column_facts column) {
    if (column.items != ITEMS_UNKNOWN) {
        return (built_field){name, FIELD_TEXT, LIST_TYPE_NAMES[column.items]};
    }
    return (built_field){name, find_type(column.type)->kind, find_type(column.type)->spelled_type};
}

void write_selection(buffer *out, Oid type, size_t number) {
    const char *cast = find_type(type)->cast;
    if (cast != NULL) {
        buffer_format(out, "c%zu%s", number, cast);
    } else {
        /* A cast would trim char(n) and extend inet, and IS NULL holds for a record of nulls. */
        buffer_format(out,
                      "CASE pg_catalog.num_nulls(c%zu) WHEN 0 THEN pg_catalog.concat(c%zu) END",
                      number, number);
    }
}

static int64_t read_big_endian(text value) {
    uint64_t bits = (signed char)value.bytes[0] < 0 ? UINT64_MAX : 0;
    for (size_t i = 0; i < value.length; i++) {
        bits = bits << CHAR_BIT | (unsigned char)value.bytes[i];
    }
    return (int64_t)bits;
}

/* The type's extremes are the infinities. False for the last years, which no longer fit. */
static bool count_from_1970(int64_t *count, int64_t to_2000, int64_t infinity) {
    if (*count >= infinity || *count <= -infinity) {
        *count = *count > 0 ? infinity : -infinity;
        return true;
    }
    return !__builtin_add_overflow(*count, to_2000, count) && *count < infinity;
}

bool decode_value(field_kind kind, text value, built_cell *out) {
    *out = (built_cell){.is_present = true, .kind = kind};
    if (kind == FIELD_TEXT || kind == FIELD_BYTES) {
        out->bytes = value;
        return true;
    }
    if (value.length == 0 || value.length > sizeof(int64_t)) {
        return false;
    }
    out->integer = read_big_endian(value);
    const int32_t narrow_bits = (int32_t)out->integer;
    float narrow = 0;
    switch (kind) {
    case FIELD_FLOAT32:
        memcpy(&narrow, &narrow_bits, sizeof narrow);
        out->real = narrow;
        return true;
    case FIELD_FLOAT64:
        memcpy(&out->real, &out->integer, sizeof out->real);
        return true;
    case FIELD_DATE:
        return count_from_1970(&out->integer, DAYS_TO_2000, INT32_MAX);
    case FIELD_TIMESTAMP:
    case FIELD_INSTANT:
        return count_from_1970(&out->integer, MICROSECONDS_TO_2000, INT64_MAX);
    default:
        return true;
    }
}
