/* Turns a file's bytes into UTF-8 text: it unpacks gzip, and converts from a stated encoding. */
#ifndef CORE_FORMATS_TEXT_SOURCE_H
#define CORE_FORMATS_TEXT_SOURCE_H

#include "core/base/input_file.h"

typedef struct text_decoding {
    const char *shown;    /* the file's name in messages */
    const char *encoding; /* an iconv name, or NULL for UTF-8 */
    uint64_t memory;      /* text longer than this is mapped from a temporary file */
} text_decoding;

/*
 * Replaces `file` by its text, unless it is that already. Files that are plainly no text, such as
 * spreadsheets, are refused. The caller closes `file` either way.
 */
bool text_source_decode(input_file *file, const text_decoding *how, shf_error *error);

/* Lets the system take back a mapped file's pages. They stay readable. */
void text_source_release(const input_file *file);
/* The same, now and then, for the pages behind a reader that has moved between two offsets. */
void text_source_release_behind(const input_file *file, size_t from, size_t to);

#endif
