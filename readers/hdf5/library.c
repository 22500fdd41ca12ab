#include "readers/hdf5/library.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

enum {
    COMPLAINT_SIZE = 160,
    METADATA_BYTES = 1 << 20
};

/* The library's state is the process's, so its lock must be too. The lock guards all of this. */
static struct {
    pthread_mutex_t lock;
    H5E_auto2_t callers_handler;
    void *callers_state;
    char complaint[COMPLAINT_SIZE];
    uint64_t opened;
} library = {.lock = PTHREAD_MUTEX_INITIALIZER};

static herr_t note_cause(unsigned depth, const H5E_error2_t *entry, void *state) {
    (void)state;
    if (depth == 0 && entry->desc != NULL) {
        snprintf(library.complaint, sizeof library.complaint, "%s", entry->desc);
    }
    return 0;
}

static herr_t note_failure(hid_t stack, void *state) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, note_cause, state);
}

void hdf5_lock(void) {
    pthread_mutex_lock(&library.lock);
    H5Eget_auto2(H5E_DEFAULT, &library.callers_handler, &library.callers_state);
    H5Eset_auto2(H5E_DEFAULT, note_failure, NULL);
}

void hdf5_unlock(void) {
    H5Eclear2(H5E_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, library.callers_handler, library.callers_state);
    pthread_mutex_unlock(&library.lock);
}

const char *hdf5_complaint(void) {
    return library.complaint;
}

/* With these, the library borrows an image that it would otherwise copy. */

static void *lend_image(size_t size, H5FD_file_image_op_t step, void *image) {
    (void)size;
    (void)step;
    return image;
}

static void *skip_copy(void *to, const void *from, size_t size, H5FD_file_image_op_t step,
                       void *image) {
    (void)size;
    (void)step;
    return to == image && from == image ? to : NULL;
}

static herr_t keep_image(void *copy, H5FD_file_image_op_t step, void *image) {
    (void)step;
    return copy == image ? 0 : -1;
}

static void *share_state(void *image) {
    return image;
}

static herr_t keep_state(void *image) {
    (void)image;
    return 0;
}

/* By default it grows to 32 MiB as stored, which takes several times that in memory. */
static bool bound_metadata_cache(hid_t access) {
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    if (H5Pget_mdc_config(access, &cache) < 0) {
        return false;
    }
    cache.initial_size = cache.min_size = cache.max_size = METADATA_BYTES;
    return H5Pset_mdc_config(access, &cache) >= 0;
}

hid_t hdf5_open(const array_source *source, shf_error *error) {
    void *image = (void *)source->contents.bytes;
    H5FD_file_image_callbacks_t borrowing = {.image_malloc = lend_image,
                                             .image_memcpy = skip_copy,
                                             .image_free = keep_image,
                                             .udata_copy = share_state,
                                             .udata_free = keep_state,
                                             .udata = image};
    /* It takes two images of one name for one file, and refuses a name that a file has. */
    char name[COMPLAINT_SIZE];
    snprintf(name, sizeof name, "/dev/null/%" PRIu64, library.opened++);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    const bool is_ready = H5Pset_fapl_core(access, 1, false) >= 0 && bound_metadata_cache(access) &&
                          H5Pset_file_image_callbacks(access, &borrowing) >= 0 &&
                          H5Pset_file_image(access, image, source->contents.length) >= 0;
    const hid_t file = is_ready ? H5Fopen(name, H5F_ACC_RDONLY, access) : H5I_INVALID_HID;
    if (file < 0) {
        error_set_input(error, (position){.file = source->shown},
                        "it cannot be opened as HDF5 (%s); write or copy it again",
                        hdf5_complaint());
    }
    hdf5_close(access);
    return file;
}

void hdf5_close(hid_t id) {
    if (id > 0) {
        H5Idec_ref(id);
    }
}

void hdf5_reclaim(hid_t type, hid_t space, void *records) {
    H5Dvlen_reclaim(type, space, H5P_DEFAULT, records);
}
