/* The zip file of a workbook, whose parts are XML that is parsed while it is inflated. */
#ifndef READERS_XLSX_PACKAGE_H
#define READERS_XLSX_PACKAGE_H

#include "core/base/buffer.h"

#include <expat.h>
#include <zip.h>

/* No error here or in the other files of this module names the workbook. */
typedef struct package {
    zip_t *archive;
    uint64_t most_inflated; /* bytes in one part */
} package;

bool package_open(package *file, text contents, shf_error *error);
void package_close(package *file);

typedef struct xml_part xml_part;

/* Names have lost their prefixes. `end` may be NULL. */
typedef struct xml_handler {
    bool (*start)(xml_part *part, const char *name, const char **attributes, shf_error *error);
    bool (*end)(xml_part *part, const char *name, shf_error *error);
} xml_handler;

struct xml_part {
    void *state;      /* the handler's own */
    buffer *capture;  /* takes the characters up to the next end tag; the handler sets it */
    bool is_phonetic; /* within a guide to pronunciation, whose text is no part of a cell */
    bool has_ended;   /* and its checksum is right */

    const char *name;
    const xml_handler *handler;
    zip_file_t *entry;
    XML_Parser parser;
    uint64_t room;
    size_t depth;
    size_t token_length;
    shf_error failure;
};

/* The part must stay where it is, and needs xml_part_close even after a failure. */
bool xml_part_open(xml_part *part, const package *file, const char *name,
                   const xml_handler *handler, void *state, shf_error *error);
/* Parses the next few kilobytes. */
bool xml_part_advance(xml_part *part, shf_error *error);
void xml_part_close(xml_part *part);
/* All three. */
bool xml_part_read(const package *file, const char *name, const xml_handler *handler, void *state,
                   shf_error *error);

/* "" if there is none. */
const char *xml_attribute(const char **attributes, const char *name);
/* Decimal digits alone, for a value below `limit`. */
bool read_index(text digits, size_t limit, size_t *out);
/* Replaces each _xHHHH_ from `start` on by the character that it stands for. */
void decode_escapes(buffer *string, size_t start);

static inline bool is_named(const char *name, const char *wanted) {
    return strcmp(name, wanted) == 0;
}

#define fail_damaged(error, format, ...)                                                           \
    fail_input(error, NOWHERE, "the workbook is damaged (" format "); save or copy it again",      \
               __VA_ARGS__)

#endif
