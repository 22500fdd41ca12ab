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
 * ISO 8601 has it.
 */
#define ARROW_SPELLED_TYPE_KEY "sheafcheck.type"

#define UNKNOWN_ROWS UINT64_MAX

/* What a view does not state is NULL. What it points to lasts until `close`. */
typedef struct table_request {
    const char *shown;  /* for messages; it holds no password */
    const char *format; /* as a view spells it */
    text contents;      /* of the file, if it is one: the bytes that its digest covers */
    const char *path;   /* of that file, or a database's URI */
    const char *table;
    const char *query;
    const char *sheet;
    digest_kind digest; /* for `digest_rows` */
    void *state;        /* of a module that is part of the core */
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
    /* NULL if the file's digest identifies the rows. It is called once all pieces are read. */
    bool (*digest_rows)(void *handle, digest *out, shf_error *error);
    void (*close)(void *handle);
} table_module;

#endif
