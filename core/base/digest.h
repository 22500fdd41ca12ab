/* SHA-256, in lower-case hexadecimal. */
#ifndef CORE_BASE_DIGEST_H
#define CORE_BASE_DIGEST_H

#include "core/base/error.h"

#define DIGEST_LENGTH 64

typedef struct digest {
    char hex[DIGEST_LENGTH + 1];
} digest;

bool digest_of(text bytes, digest *out, shf_error *error);
/* Streams the file, so that hashing a large one takes no memory. */
bool digest_of_file(const char *path, const char *shown, digest *out, shf_error *error);

#endif
