/*
 * The kernel store: one folder of entries, each named by its key. It takes no locks. An entry
 * appears by renaming, and two runs that build the same one write the same bytes.
 */
#ifndef HIP_STORE_STORE_H
#define HIP_STORE_STORE_H

#include "hip/compile/source.h"
#include "hip/store/entry.h"

#define ENTRY_EXTENSION ".kernels"
#define UNFINISHED_PREFIX ".unfinished-"
#define STORE_PATH_SIZE (PATH_MAX + NAME_MAX + 1)

enum {
    SECONDS_IN_DAY = 86400
};

typedef struct kernel_store {
    char folder[PATH_MAX]; /* "" if the environment names none */
} kernel_store;

void store_locate(kernel_store *store);
void store_path(const kernel_store *store, const char *name, char path[STORE_PATH_SIZE]);
/* Like entry_read, for the entry with this file name; one that holds another key is damaged. */
bool store_read(const kernel_store *store, const char *name, kernel_entry *entry, shf_error *error);

/* These two fill a zeroed entry. After store_find, `damage` says whether there was none. */
bool store_find(const kernel_store *store, const compiler *tool, const char *arch,
                const module_source *source, kernel_entry *entry, shf_error *error);
bool build_entry(const compiler *tool, const char *arch, const module_source *source,
                 kernel_entry *entry, shf_error *error);

bool store_save(const kernel_store *store, const kernel_entry *entry, shf_error *error);

#endif
