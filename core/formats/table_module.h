/*
 * What a module for typed tables exports. A table is a schema and some pieces, such as row groups,
 * and each piece is an Arrow stream of record batches. The core calls:
 *
 *     open     once for each check, while it plans
 *     read     for each piece that this rank takes: from any thread, and for several pieces at
 *              once. A scan that starts over reads a piece again, after releasing its stream
 *     close    after every stream and batch is released; also if `open` failed with a handle set
 *
 * A stream's get_schema is never called. Its get_next fails with ENOMEM, with ECONNABORTED if the
 * run is at fault and not the input, or with any other errno for bad input. The core puts the
 * source's name before the text of get_last_error.
 */
#ifndef CORE_FORMATS_TABLE_MODULE_H
#define CORE_FORMATS_TABLE_MODULE_H

#include "core/base/digest.h"
#include "core/formats/arrow_abi.h"

/*
 * A key in the metadata of a utf8 field, for values that no Arrow type holds, such as numerics of
 * any size. Its value is number, date, timestamp or json, and the text is spelled plainly or as
 * ISO 8601 has it. A JSON list may also tell its items' type: see LIST_TYPE_NAMES.
 */
#define ARROW_SPELLED_TYPE_KEY "sheafcheck.type"

#define UNKNOWN_ROWS UINT64_MAX

typedef struct sheet_header {
    uint64_t row; /* 0 if there is none */
    const text *names;
    size_t name_count;
} sheet_header;

/* What a view does not state is NULL. What it points to lasts until `close`. */
typedef struct table_request {
    const char *shown;  /* for messages; it holds no password */
    const char *format; /* as a view spells it */
    text contents;      /* of the file, if it is one: the bytes that its digest covers */
    const char *path;   /* of that file, or a database's URI */
    void *state;        /* of a module that is part of the core, or for `find_header` */

    const char *table;
    const char *query;
    digest_kind rows_digest_kind;
    digest *rows_digest; /* a database sets it each time that its rows have ended */

    const char *sheet;
    bool sheet_is_number; /* so a sheet of that name comes second */
    uint64_t header_row;  /* 0 if it is to be found */
    /* Only during `open`. It takes the sheet's first rows as CSV, a line for each. */
    bool (*find_header)(void *state, text first_rows, sheet_header *out, shf_error *error);
} table_request;

/* It is zeroed before `open`. */
typedef struct opened_table {
    void *handle;
    struct ArrowSchema schema; /* a struct with a child for each field; the core releases it */
    size_t piece_count;
    const uint64_t
        *piece_rows; /* for each piece. The last may be UNKNOWN_ROWS; NULL says so of an only one */
    uint64_t size;   /* about that of the rows as text, for sizing memory */
    /* Fields declare no type, as when each is a dense union with a child for each kind of cell. */
    bool types_each_cell;
    /* The last field is no column: it is a uint64 that numbers the row in findings. */
    bool has_row_numbers;
} opened_table;

typedef struct table_module {
    bool (*open)(const table_request *request, opened_table *out, shf_error *error);
    /*
     * `wanted` has a flag for each field, and lasts until `close`. The batches have either just the
     * wanted fields, in order, or all fields, of which the others are never looked at.
     */
    bool (*read)(void *handle, size_t piece, const bool *wanted, struct ArrowArrayStream *out,
                 shf_error *error);
    void (*close)(void *handle);
} table_module;

#endif
