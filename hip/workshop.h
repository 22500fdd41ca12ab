/*
 * A private temporary folder in which a compiler runs. hipcc and nvcc pass their arguments through
 * a shell, so they are given only fixed names, relative to this folder. Neither the folder nor the
 * compiler outlives this process.
 */
#ifndef HIP_WORKSHOP_H
#define HIP_WORKSHOP_H

#include "core/base/buffer.h"
#include "hip/guard.h"

#include <limits.h>

/* Where workshop_run keeps what a program prints. */
#define WORKSHOP_OUTPUT "output.txt"
#define WORKSHOP_ERRORS "errors.txt"

typedef struct workshop {
    char path[PATH_MAX];
    int folder;
    guard sweeper;
} workshop;

bool workshop_open(workshop *shop, shf_error *error);
/* Only after workshop_open succeeded. Removes the folder with all that it holds. */
void workshop_close(workshop *shop);

bool workshop_write(const workshop *shop, const char *name, text contents, shf_error *error);
/* Appends at most `limit` bytes. A file that is absent counts as empty. */
bool workshop_read(const workshop *shop, const char *name, size_t limit, buffer *contents,
                   shf_error *error);

/*
 * Runs a program, named by its absolute path in arguments[0], without a shell. It fails unless the
 * status is 0; after `seconds` it kills the program and its children.
 */
bool workshop_run(const workshop *shop, const char *const *arguments, unsigned seconds,
                  shf_error *error);

#endif
