/*
 * A private temporary folder in which a compiler runs. hipcc and nvcc pass their arguments through
 * a shell, so they are given only fixed names, relative to this folder. Neither the folder nor the
 * compiler outlives this process.
 */
#ifndef HIP_COMPILE_TEMP_FOLDER_H
#define HIP_COMPILE_TEMP_FOLDER_H

#include "core/base/buffer.h"
#include "hip/compile/watchdog.h"

#include <limits.h>

/* Where temp_folder_run keeps what a program prints. */
#define COMPILER_OUTPUT "output.txt"
#define COMPILER_ERRORS "errors.txt"

typedef struct temp_folder {
    char path[PATH_MAX];
    int folder;
    watchdog sweeper;
} temp_folder;

bool temp_folder_open(temp_folder *scratch, shf_error *error);
/* Only after temp_folder_open succeeded. Removes the folder with all that it holds. */
void temp_folder_close(temp_folder *scratch);

bool temp_folder_write(const temp_folder *scratch, const char *name, text contents,
                       shf_error *error);
/* Appends at most `limit` bytes. A file that is absent counts as empty. */
bool temp_folder_read(const temp_folder *scratch, const char *name, size_t limit, buffer *contents,
                      shf_error *error);

/*
 * Runs a program, named by its absolute path in arguments[0], without a shell. It fails unless the
 * status is 0; after `seconds` it kills the program and its children.
 */
bool temp_folder_run(const temp_folder *scratch, const char *const *arguments, unsigned seconds,
                     shf_error *error);

#endif
