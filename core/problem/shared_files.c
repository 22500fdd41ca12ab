#include "core/problem/shared_files.h"

#include "core/base/memory.h"
#include "core/base/wire.h"

#include <stdlib.h>

bool shared_files_note(shared_files *seen, size_t view, size_t input, text how, shf_error *error) {
    const problem_input *file = seen->options->prints[input].input;
    /* Links give a file several paths. A pipe or a database is told by its path alone. */
    seen->key.length = 0;
    wire_put_integer(&seen->key, file->stamp.device);
    wire_put_integer(&seen->key, file->stamp.inode);
    wire_put_text(&seen->key, text_of(file->stamp.inode == 0 ? file->path : ""));
    buffer_add(&seen->key, how);
    size_t known = seen->readings.count;
    uint32_t reading = 0;
    if (!buffer_check(&seen->key, error) ||
        !reserve(&seen->first_view, &seen->capacity, known + 1, sizeof view, error) ||
        !name_table_add(&seen->readings, buffer_text(&seen->key), &reading, error)) {
        return false;
    }
    if (reading == known) {
        seen->first_view[reading] = view;
    }
    size_t first = seen->first_view[reading];
    if (first == view || view < seen->warned_up_to) {
        return true;
    }
    seen->warned_up_to = view + 1;
    const text *names = seen->found->view_names;
    return result_warn(seen->found, error, "shared_file",
                       "\"%.*s\" and \"%.*s\" both read %s, so it was compared with itself.",
                       TEXT_ARG(names[first]), TEXT_ARG(names[view]), file->shown);
}

void shared_files_clear(shared_files *seen) {
    name_table_clear(&seen->readings);
    free(seen->first_view);
    buffer_clear(&seen->key);
}
