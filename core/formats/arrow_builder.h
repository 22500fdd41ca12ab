/* Makes an Arrow stream of rows that come one by one, as from a database or a sheet. */
#ifndef CORE_FORMATS_ARROW_BUILDER_H
#define CORE_FORMATS_ARROW_BUILDER_H

#include "core/formats/table_module.h"

typedef enum field_kind {
    /* A field of FIELD_ANY takes cells of these kinds. */
    FIELD_INTEGER,
    FIELD_FLOAT64,
    FIELD_TEXT,
    FIELD_BYTES,
    FIELD_BOOLEAN,
    FIELD_DATE,      /* days since 1970 */
    FIELD_TIMESTAMP, /* microseconds since 1970, in no zone */

    FIELD_INSTANT, /* the same in UTC */
    FIELD_FLOAT32,
    FIELD_ROW_NUMBER,
    FIELD_ANY
} field_kind;

typedef struct built_field {
    const char *name;
    field_kind kind;
    const char *spelled_type; /* for ARROW_SPELLED_TYPE_KEY, or NULL */
} built_field;

/* A zeroed one is null. */
typedef struct built_cell {
    bool is_present;
    field_kind kind;
    int64_t integer;
    double real;
    text bytes;
} built_cell;

/* The schema has its own copy of the fields. */
bool arrow_build_schema(const built_field *fields, size_t count, struct ArrowSchema *out,
                        shf_error *error);

typedef struct batch_builder batch_builder;

/* Takes a cell for each field, and copies those of the wanted ones. */
void batch_add_row(batch_builder *batch, const built_cell *cells);

/* All that it points to must outlast the stream. */
typedef struct row_supply {
    const built_field *fields;
    const bool *wanted;
    size_t field_count;
    /* Adds some rows, or none, and tells whether they were the last. An error names no file. */
    bool (*add_rows)(void *state, batch_builder *batch, bool *has_ended, shf_error *error);
    void *state;

    /* Of the wanted fields' names and cells. It is set, unless NULL, when the rows have ended. */
    digest *sum;
    digest_kind sum_kind;
} row_supply;

bool arrow_build_stream(const row_supply *supply, struct ArrowArrayStream *out, shf_error *error);

#endif
