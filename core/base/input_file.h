/* The bytes of a file: mapped if it is a regular file, read to its end if it is a pipe. */
#ifndef CORE_BASE_INPUT_FILE_H
#define CORE_BASE_INPUT_FILE_H

#include "core/base/buffer.h"

typedef struct input_file {
    text contents; /* nothing may be read past its end */
    bool mapped;
    bool borrowed; /* closing it frees nothing */
} input_file;

/* "-" is standard input. Messages call the file `shown`. No descriptor stays open. */
bool input_file_open(input_file *file, const char *path, const char *shown, shf_error *error);
/* The same for a descriptor, which stays open. */
bool input_file_from(input_file *file, int descriptor, const char *shown, shf_error *error);
/* Reads it and does not map it, so that it cannot change afterwards. */
bool input_file_read(input_file *file, const char *path, const char *shown, shf_error *error);
/* Accepts a zeroed file. */
void input_file_close(input_file *file);

/*
 * Appends at most `limit` bytes, read and not mapped, so that they cannot change afterwards. A
 * failure sets errno.
 */
bool read_descriptor(int descriptor, size_t limit, buffer *contents);

/* Reports an errno from reading: bad input, unless the machine is at fault. */
bool fail_reading(shf_error *error, const char *shown, int cause);

#endif
