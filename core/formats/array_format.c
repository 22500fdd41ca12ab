#include "core/formats/array_format.h"

#include "core/base/module.h"
#include "core/formats/netcdf_classic.h"
#include "core/formats/npy.h"
#include "core/formats/safetensors.h"

#include <inttypes.h>

enum {
    LEAST_USER_BLOCK = 512
};

static bool starts_zip(text contents) {
    return text_starts_with(contents, "PK\3\4") || text_starts_with(contents, "PK\5\6");
}

/* The signature may follow a block of the user's own, as in MATLAB's files. */
static bool has_hdf5_signature(text contents) {
    for (size_t at = 0; at < contents.length; at = at == 0 ? LEAST_USER_BLOCK : 2 * at) {
        if (text_starts_with(text_after(contents, at), "\x89HDF\r\n\x1a\n")) {
            return true;
        }
    }
    return false;
}

static const char *const NPZ_EXTENSIONS[] = {".npz", NULL};
static const char *const HDF5_EXTENSIONS[] = {".h5", ".hdf5", ".he5", ".nc", ".nc4", ".cdf", NULL};
static const array_format NPZ_FORMAT = {.extensions = NPZ_EXTENSIONS, .recognises = starts_zip};
static const array_format HDF5_FORMAT = {.extensions = HDF5_EXTENSIONS,
                                         .recognises = has_hdf5_signature};

/* The first that recognises a file is taken. */
static const array_format *const FORMATS[] = {
    &NPY_FORMAT, &NETCDF_CLASSIC_FORMAT, &NPZ_FORMAT, &SAFETENSORS_FORMAT, &HDF5_FORMAT, NULL};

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

static bool is_named(const array_format *format, text name) {
    const char *const *extension = format->extensions;
    while (*extension != NULL && !text_has_extension(name, *extension)) {
        extension++;
    }
    return *extension != NULL;
}

const array_format *array_format_named(text name) {
    const array_format *const *format = FORMATS;
    while (*format != NULL && !is_named(*format, name)) {
        format++;
    }
    return *format;
}

/* Where there is an extension, the contents choose only among the formats that have it. */
static const array_format *recognise(const array_source *source) {
    const text name = text_of(source->shown);
    const array_format *named = array_format_named(name);
    for (const array_format *const *format = FORMATS; *format != NULL; format++) {
        if ((named == NULL || is_named(*format, name)) && (*format)->recognises(source->contents)) {
            return *format;
        }
    }
    return named;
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
    *format = recognise(source);
    if (*format == &NPZ_FORMAT || *format == &HDF5_FORMAT) {
        *format = module_load(*format == &NPZ_FORMAT ? MODULE_NPZ : MODULE_HDF5, at, error);
        return *format != NULL;
    }
    return *format != NULL ||
           fail_input(error, at,
                      "it is neither .npy nor .safetensors, .npz, HDF5 or NetCDF; for raw bytes, "
                      "such as a thousand floats, set \"dtype\": \"float32\" and \"shape\": [1000] "
                      "on the view");
}
