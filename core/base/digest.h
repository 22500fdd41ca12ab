/* Digests in lower-case hexadecimal: SHA-256, or XXH3's 128 bits, which only tell accidents apart.
 */
#ifndef CORE_BASE_DIGEST_H
#define CORE_BASE_DIGEST_H

#include "core/base/error.h"
#include "core/base/machine.h"

/* Of SHA-256, the longer. */
#define DIGEST_LENGTH 64

typedef struct digest {
    char hex[DIGEST_LENGTH + 1];
} digest;

typedef enum digest_kind {
    DIGEST_SHA256,
    DIGEST_XXH128,
    DIGEST_NONE
} digest_kind;

/* Indexed by digest_kind, and ended by NULL. */
extern const char *const DIGEST_NAMES[];

/* A digest of bytes that come in pieces. A zeroed one can be cleared. */
typedef struct hasher {
    digest_kind kind;
    void *state;
    void (*update)(void *state, text bytes); /* for DIGEST_XXH128 */
    bool failed;
} hasher;

/* Call hasher_clear afterwards, even if it fails. */
bool hasher_start(hasher *sum, digest_kind kind, instruction_set isa, shf_error *error);
void hasher_add(hasher *sum, text bytes);
bool hasher_finish(hasher *sum, digest *out, shf_error *error);
void hasher_clear(hasher *sum);

bool digest_with(digest_kind kind, text bytes, digest *out, shf_error *error);
/* These two give SHA-256. */
bool digest_of(text bytes, digest *out, shf_error *error);
bool digest_of_file(const char *path, const char *shown, digest *out, shf_error *error);

#endif
