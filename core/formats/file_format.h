/* The formats that a source's name or first bytes can tell. A new one is a row in file_format.c. */
#ifndef CORE_FORMATS_FILE_FORMAT_H
#define CORE_FORMATS_FILE_FORMAT_H

#include "core/base/text.h"

typedef enum file_content {
    FILE_UNKNOWN,
    FILE_TABLE,
    FILE_ARRAYS,
    FILE_DOCUMENT,
    FILE_CONTENT_COUNT
} file_content;

typedef struct file_format {
    const char *name;           /* as a view's "format" spells it; NULL if the format is unknown */
    const char *prefix;         /* a URI's scheme, or NULL */
    const char *suffix;         /* an extension, or NULL */
    bool (*starts)(text start); /* whether a file's first bytes are of this format; or NULL */
    file_content content;
    bool may_be_table;        /* a document, unless it is used as a table */
    const char *source_field; /* the view field that takes the source; NULL means "file" */
    const char *part_field;   /* the one that takes the PART of SOURCE#PART, or NULL */
} file_format;

/* Never NULL. A final ".gz" is disregarded, and so is letter case. */
const file_format *file_format_of(text source);
/* Never NULL. It is for a source whose name tells nothing, such as a pipe. */
const file_format *file_format_of_start(text start);
/* The path less its format's extension, or else less whatever extension it has. */
text file_stem(text path);

#endif
