/*
 * What a format of array files provides. Nothing after this table asks which format it was.
 *
 * `list` runs once for each file. An array whose elements lie in the file as they are needs no
 * more. One with a `chunk_shape` is decoded: each thread that needs it calls `open` once for the
 * file, `read` for regions that follow the chunks where they can, and `close`. For one that
 * `is_archived`, planning calls `extract` once, between `open` and `close`.
 */
#ifndef CORE_FORMATS_ARRAY_FORMAT_H
#define CORE_FORMATS_ARRAY_FORMAT_H

#include "core/formats/chunk_cache.h"
#include "core/formats/spool.h"
#include "core/formats/stored_array.h"

typedef struct array_source {
    const char *shown; /* for messages */
    text contents;     /* all of the file, or first bytes of which `holds_header` is true */
    uint64_t size;
    const stored_array *stated; /* the dtype and shape that the problem gives it, or NULL */
    bool is_mapped;             /* so its pages may be dropped */
} array_source;

typedef struct array_format {
    const char *const *extensions; /* ended by NULL */
    bool (*recognises)(text contents);
    /* Whether these first bytes are all that `list` needs. NULL if it needs the whole file. */
    bool (*holds_header)(text start);
    /* The list and all in it are put in `pool`. */
    bool (*list)(const array_source *source, arena *pool, array_listing *out, shf_error *error);

    /* The source's contents, and the calling thread's cache, outlive the handle. */
    bool (*open)(const array_source *source, chunk_cache *recent, void **handle, shf_error *error);
    /* Writes a region that is not empty: dense, in C order and in the array's byte order. */
    bool (*read)(void *handle, const stored_array *array, const int64_t *start,
                 const int64_t *extents, unsigned char *out, shf_error *error);
    /* Holds an array against its checksum, and appends its elements if it `is_compressed`. */
    bool (*extract)(void *handle, const stored_array *array, spool *out, shf_error *error);
    void (*close)(void *handle);
} array_format;

/* Bytes with no header, for a source that has a `stated` layout. */
extern const array_format RAW_FORMAT;

/* NULL if no format has the extension. That of a module has only its first two members. */
const array_format *array_format_named(text name);
/* By the extension, or else by the contents, since a pipe has none. */
bool array_format_choose(const array_source *source, const array_format **format, shf_error *error);

#endif
