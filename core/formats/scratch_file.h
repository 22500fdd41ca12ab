/* A temporary file without a name, so that nothing is left behind however the process ends. */
#ifndef CORE_FORMATS_SCRATCH_FILE_H
#define CORE_FORMATS_SCRATCH_FILE_H

#include "core/base/error.h"

typedef struct scratch_file {
    int descriptor;
    bool open;
} scratch_file;

/* In $TMPDIR, else in /tmp. */
bool scratch_file_open(scratch_file *file, shf_error *error);
/* Threads may read and write separate ranges at once. */
bool scratch_file_write(const scratch_file *file, uint64_t offset, text bytes, shf_error *error);
bool scratch_file_read(const scratch_file *file, uint64_t offset, char *bytes, size_t length,
                       shf_error *error);
/* Accepts a zeroed file. */
void scratch_file_close(scratch_file *file);

#endif
