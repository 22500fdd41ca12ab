/*
 * An entry of the kernel store: a code object and what it was made from. On disk it is a magic
 * line, a version, the fields below, and the SHA-256 of all that.
 */
#ifndef HIP_STORE_ENTRY_H
#define HIP_STORE_ENTRY_H

#include "hip/compile/compiler.h"

#define ENTRY_FORMAT_VERSION 1
#define ENTRY_SIZE_LIMIT (CODE_OBJECT_LIMIT + (1 << 16))

typedef enum entry_field {
    ENTRY_KEY,
    ENTRY_ARCH,
    ENTRY_COMPILER,
    ENTRY_COMPILER_FINGERPRINT,
    ENTRY_SOURCE_FINGERPRINT,
    ENTRY_OBJECT_DIGEST,
    ENTRY_KERNELS, /* their names, each followed by a line end */
    ENTRY_OBJECT,
    ENTRY_FIELD_COUNT
} entry_field;

/* Start it zeroed, and end it with entry_clear. */
typedef struct kernel_entry {
    buffer bytes;
    text fields[ENTRY_FIELD_COUNT]; /* these point into `bytes` */
    const char *damage;             /* why the fields are unusable; else NULL */
} kernel_entry;

/* Fills `bytes` and `fields` from fields that lie elsewhere. */
bool entry_make(kernel_entry *entry, const text fields[ENTRY_FIELD_COUNT], shf_error *error);
/* Reads a file and checks its digests. A file that is absent or bad is no error: see `damage`. */
bool entry_read(kernel_entry *entry, const char *path, shf_error *error);
void entry_clear(kernel_entry *entry);

#endif
