#ifndef API_OUTPUTS_H
#define API_OUTPUTS_H

#include "core/base/arena.h"
#include "core/base/output_file.h"

/* A zeroed set is empty. */
struct shf_outputs {
    output_file *files;
    size_t count;
    size_t capacity;
    arena paths;
};

/* Takes a file that has been written to its end. With no set, it commits the file at once. */
bool outputs_take(shf_outputs *outputs, output_file *file, shf_error *error);

#endif
