/* Collects bytes of unknown length in memory, and past a limit in a temporary file. */
#ifndef CORE_FORMATS_SPOOL_H
#define CORE_FORMATS_SPOOL_H

#include "core/base/input_file.h"
#include "core/formats/scratch_file.h"

enum {
    SPOOL_STEP = 1 << 18
};

/* Zero it but for `memory`, and end it with spool_clear. */
typedef struct spool {
    uint64_t memory;
    buffer pending;
    scratch_file overflow;
    uint64_t written;
} spool;

/* Room for SPOOL_STEP bytes, or NULL. The caller takes what it did not use off `pending`. */
char *spool_room(spool *out, shf_error *error);
/* For a caller that appends to `pending` by itself. */
bool spool_flush_if_full(spool *out, shf_error *error);
/* Closes `file`, and puts what was collected in its place. */
bool spool_finish(spool *out, input_file *file, shf_error *error);
void spool_clear(spool *out);

/* Reads a pipe, or "-" for standard input, to its end. `file` is zeroed before. */
bool spool_stream(input_file *file, const char *path, const char *shown, uint64_t memory,
                  shf_error *error);

#endif
