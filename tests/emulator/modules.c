/* A code object is a shared library, which is loaded from the very bytes that the driver is given.
 */
#include "tests/emulator/calls.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct library {
    int file; /* stays open: dlopen would take another file of the same name for this one */
    void *handle;
} library;

/* The section headers end the file. */
static size_t image_size(const void *image) {
    const Elf64_Ehdr *header = image;
    return header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
}

static bool open_image(library *loaded, const void *image) {
    char path[32];
    size_t size = image_size(image);
    if (write(loaded->file, image, size) != (ssize_t)size) {
        return false;
    }
    snprintf(path, sizeof path, "/proc/self/fd/%d", loaded->file);
    loaded->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const emulator_lane **lane = loaded->handle ? dlsym(loaded->handle, "shf_emulator_lane") : NULL;
    if (lane != NULL) {
        *lane = &running_lane;
    }
    return lane != NULL;
}

int hipModuleLoadData(void **module, const void *image) {
    if (!has_context() || fault_strikes() || fault_is("old-driver") ||
        memcmp(image, ELFMAG, SELFMAG) != 0) {
        return INVALID_IMAGE;
    }
    library *loaded = malloc(sizeof *loaded);
    if (loaded == NULL) {
        return OUT_OF_MEMORY;
    }
    *loaded = (library){.file = memfd_create("kernels", MFD_CLOEXEC)};
    count_object(1);
    if (!open_image(loaded, image)) {
        hipModuleUnload(loaded);
        return INVALID_IMAGE;
    }
    *module = loaded;
    return SUCCESS;
}

int hipModuleUnload(void *module) {
    library *loaded = module;
    if (loaded->handle != NULL) {
        dlclose(loaded->handle);
    }
    close(loaded->file);
    free(loaded);
    count_object(-1);
    return SUCCESS;
}

int hipModuleGetFunction(void **function, void *module, const char *name) {
    *function = fault_strikes() ? NULL : dlsym(((library *)module)->handle, name);
    return *function != NULL ? SUCCESS : NOT_FOUND;
}

ALSO_CALLED(cuModuleLoadData, hipModuleLoadData);
ALSO_CALLED(cuModuleUnload, hipModuleUnload);
ALSO_CALLED(cuModuleGetFunction, hipModuleGetFunction);
