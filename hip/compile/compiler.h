/* Finding, identifying and running hipcc, amdclang++ and nvcc. */
#ifndef HIP_COMPILE_COMPILER_H
#define HIP_COMPILE_COMPILER_H

#include "core/base/buffer.h"
#include "core/base/digest.h"
#include "hip/platforms.h"

#include <limits.h>

#define COMPILER_VERSION_SIZE 160
#define CODE_OBJECT_LIMIT ((size_t)64 << 20)

typedef struct compiler {
    platform vendor;
    const struct toolchain *chain;
    char path[PATH_MAX];
    char version[COMPILER_VERSION_SIZE]; /* one line of what it says of itself */
    digest fingerprint; /* of its file, its whole version text and the environment that steers it */
    unsigned seconds;   /* the time limit of one run */
} compiler;

/* Refuses, as bad input, anything but a name like "gfx90a" or "sm_90". */
bool platform_of_arch(const char *arch, platform *vendor, shf_error *error);

bool compiler_find(compiler *tool, platform vendor, shf_error *error);
/* nvcc's release, as 1000 * major + 10 * minor; else 0. */
int compiler_cuda_release(const compiler *tool);
/* The store's key for what compiler_run would make: it covers the fingerprint, flags and source. */
bool compiler_key(const compiler *tool, const char *arch, text source, digest *key,
                  shf_error *error);
/* Fills the empty buffer `object` with a code object. */
bool compiler_run(const compiler *tool, const char *arch, text source, buffer *object,
                  shf_error *error);

#endif
