/* A file that appears whole or not at all: it gets its name only when it is complete. */
#ifndef CORE_BASE_OUTPUT_FILE_H
#define CORE_BASE_OUTPUT_FILE_H

#include "core/base/error.h"

typedef struct output_file {
    const char *path; /* borrowed */
    char *target;     /* `path` with links followed; NULL for a device or pipe */
    char *temporary;  /* NULL while the file has no name */
    char *earlier;    /* a second name for the file that it replaces, or NULL */
    bool is_first;    /* it replaces nothing */
    int descriptor;
    bool open;
} output_file;

bool output_file_open(output_file *file, const char *path, shf_error *error);
/* Unbuffered: gather small pieces in a buffer first. */
bool output_file_write(output_file *file, text bytes, shf_error *error);
/* Does all that can fail for lack of space. */
bool output_file_flush(output_file *file, shf_error *error);
/* Lets output_file_retract bring the earlier file back, if the file system has hard links. */
bool output_file_keep_earlier(output_file *file, shf_error *error);
/* Gives a flushed file its name. */
bool output_file_publish(output_file *file, shf_error *error);
/* Undoes output_file_publish. */
void output_file_retract(output_file *file);
bool output_file_commit(output_file *file, shf_error *error);
/* Always call it. It discards a file that was not published, and accepts a zeroed one. */
void output_file_close(output_file *file);

/* All the steps at once. */
bool write_whole_file(const char *path, text bytes, shf_error *error);

#endif
