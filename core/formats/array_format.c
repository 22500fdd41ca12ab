#include "core/formats/array_format.h"

#include "core/formats/npy.h"
#include "core/formats/safetensors.h"

#include <inttypes.h>

/* The first that recognises a file is taken. */
static const array_format *const FORMATS[] = {&NPY_FORMAT, &SAFETENSORS_FORMAT, NULL};

static bool list_raw(const array_source *source, arena *pool, array_listing *out,
                     shf_error *error) {
    const position at = {.file = source->shown};
    if (array_format_named(text_of(source->shown)) != NULL) {
        return fail_input(
            error, at,
            "\"dtype\" and \"shape\" are for raw bytes, and this file states its own; "
            "leave them out");
    }
    if (source->stated->length != source->size) {
        return fail_input(error, at,
                          "it has %" PRIu64 " bytes, but its \"dtype\" and \"shape\" need %" PRIu64,
                          source->size, source->stated->length);
    }
    *out = (array_listing){.arrays = arena_allocate(pool, 1, sizeof *out->arrays), .count = 1};
    if (out->arrays == NULL) {
        return fail_memory(error);
    }
    *out->arrays = *source->stated;
    return true;
}

const array_format RAW_FORMAT = {.list = list_raw};

const array_format *array_format_named(text name) {
    for (const array_format *const *format = FORMATS; *format != NULL; format++) {
        for (const char *const *extension = (*format)->extensions; *extension != NULL;
             extension++) {
            if (text_has_extension(name, *extension)) {
                return *format;
            }
        }
    }
    return NULL;
}

bool array_format_choose(const array_source *source, const array_format **format,
                         shf_error *error) {
    const position at = {.file = source->shown};
    if (source->size == 0) {
        return fail_input(error, at, "it is empty; write or copy it again");
    }
    if (text_starts_with(source->contents, "version https://git-lfs")) {
        return fail_input(error, at,
                          "it is a Git LFS pointer; fetch the array with `git lfs pull`");
    }
    *format = array_format_named(text_of(source->shown));
    for (size_t i = 0; *format == NULL && FORMATS[i] != NULL; i++) {
        *format = FORMATS[i]->recognises(source->contents) ? FORMATS[i] : NULL;
    }
    if (*format == NULL && text_has_extension(text_of(source->shown), ".npz")) {
        return fail_input(error, at,
                          "it is a zip archive, as .npz is; unzip it and name its files");
    }
    return *format != NULL ||
           fail_input(error, at,
                      "it is neither .npy nor .safetensors; for raw bytes, such as a thousand "
                      "floats, set \"dtype\": \"float32\" and \"shape\": [1000] on the view");
}
