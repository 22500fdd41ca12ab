#include "api/outputs.h"

#include "api/handles.h"
#include "core/base/memory.h"

#include <stdlib.h>

bool outputs_take(shf_outputs *outputs, output_file *file, shf_error *error) {
    if (outputs == NULL) {
        return output_file_commit(file, error);
    }
    const char *path = arena_copy(&outputs->paths, text_of(file->path)).bytes;
    if (!arena_check(&outputs->paths, error) ||
        !reserve(&outputs->files, &outputs->capacity, outputs->count + 1, sizeof *file, error)) {
        return false;
    }
    file->path = path;
    outputs->files[outputs->count++] = *file;
    *file = (output_file){0};
    return true;
}

static void outputs_clear(shf_outputs *outputs) {
    for (size_t i = 0; i < outputs->count; i++) {
        output_file_close(&outputs->files[i]);
    }
    free(outputs->files);
    arena_clear(&outputs->paths);
    *outputs = (shf_outputs){0};
}

static bool outputs_commit(shf_outputs *outputs, shf_last_step step, void *user, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < outputs->count; i++) {
        ok = output_file_flush(&outputs->files[i], error);
    }
    for (size_t i = 0; ok && i < outputs->count; i++) {
        ok = output_file_keep_earlier(&outputs->files[i], error);
    }
    size_t published = 0;
    while (ok && published < outputs->count) {
        ok = output_file_publish(&outputs->files[published], error);
        published += ok;
    }
    ok = ok && (step == NULL || step(user, error));
    while (!ok && published > 0) {
        output_file_retract(&outputs->files[--published]);
    }
    outputs_clear(outputs);
    return ok;
}

shf_outputs *shf_outputs_create(void) {
    return calloc(1, sizeof(shf_outputs));
}

shf_status shf_outputs_commit(shf_outputs *outputs, shf_error *error) {
    return shf_outputs_commit_with(outputs, NULL, NULL, error);
}

shf_status shf_outputs_commit_with(shf_outputs *outputs, shf_last_step step, void *user,
                                   shf_error *error) {
    shf_error seen = {.status = SHF_FAILED, .message = "the last step failed"};
    bool ok = api_expect(outputs, "outputs", &seen) && outputs_commit(outputs, step, user, &seen);
    return api_status(ok, &seen, error);
}

void shf_outputs_destroy(shf_outputs *outputs) {
    if (outputs != NULL) {
        outputs_clear(outputs);
        free(outputs);
    }
}
