#include "hip/store/store.h"

#include "core/base/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    PRIVATE_FOLDER = 0700,
    ENTRY_NAME_SIZE = DIGEST_LENGTH + sizeof ENTRY_EXTENSION
};

void store_locate(kernel_store *store) {
    static const struct {
        const char *variable;
        const char *below;
        bool must_be_absolute;
    } CHOICES[] = {{"SHEAFCHECK_CACHE", "", false},
                   {"XDG_CACHE_HOME", "/sheafcheck", true},
                   {"HOME", "/.cache/sheafcheck", true}};
    for (size_t i = 0; i < sizeof CHOICES / sizeof *CHOICES; i++) {
        const char *root = getenv(CHOICES[i].variable);
        if (root != NULL && root[0] != '\0' && (root[0] == '/' || !CHOICES[i].must_be_absolute) &&
            snprintf(store->folder, PATH_MAX, "%s%s", root, CHOICES[i].below) < PATH_MAX) {
            return;
        }
    }
    store->folder[0] = '\0';
}

void store_path(const kernel_store *store, const char *name, char path[STORE_PATH_SIZE]) {
    snprintf(path, STORE_PATH_SIZE, "%s/%s", store->folder, name);
}

static void name_entry(text key, char name[ENTRY_NAME_SIZE]) {
    snprintf(name, ENTRY_NAME_SIZE, "%.*s" ENTRY_EXTENSION, (int)key.length, key.bytes);
}

bool store_read(const kernel_store *store, const char *name, kernel_entry *entry,
                shf_error *error) {
    char path[STORE_PATH_SIZE];
    store_path(store, name, path);
    if (store->folder[0] == '\0') {
        entry->damage = "there is no store";
        return true;
    }
    if (!entry_read(entry, path, error)) {
        return false;
    }
    if (entry->damage == NULL &&
        !text_equal(entry->fields[ENTRY_KEY], (text){name, DIGEST_LENGTH})) {
        entry->damage = "it holds another key's kernels";
    }
    return true;
}

/* Pruning goes by this time. Once a day is enough, and spares a shared file system. */
static void mark_used(const kernel_store *store, const char *name) {
    char path[STORE_PATH_SIZE];
    struct stat status;
    store_path(store, name, path);
    if (stat(path, &status) == 0 && time(NULL) - status.st_mtime > SECONDS_IN_DAY) {
        utimensat(AT_FDCWD, path, NULL, 0);
    }
}

bool store_find(const kernel_store *store, const compiler *tool, const char *arch,
                const module_source *source, kernel_entry *entry, shf_error *error) {
    digest key;
    char name[ENTRY_NAME_SIZE];
    if (!compiler_key(tool, arch, buffer_text(&source->code), &key, error)) {
        return false;
    }
    name_entry(text_of(key.hex), name);
    if (!store_read(store, name, entry, error)) {
        return false;
    }
    if (entry->damage == NULL) {
        mark_used(store, name);
    }
    return true;
}

bool build_entry(const compiler *tool, const char *arch, const module_source *source,
                 kernel_entry *entry, shf_error *error) {
    text code = buffer_text(&source->code);
    buffer object = {0};
    digest key;
    digest source_fingerprint;
    digest object_digest;
    bool ok = compiler_key(tool, arch, code, &key, error) &&
              digest_of(code, &source_fingerprint, error) &&
              compiler_run(tool, arch, code, &object, error) &&
              digest_of(buffer_text(&object), &object_digest, error);
    if (ok) {
        const text fields[ENTRY_FIELD_COUNT] = {
            [ENTRY_KEY] = text_of(key.hex),
            [ENTRY_ARCH] = text_of(arch),
            [ENTRY_COMPILER] = text_of(tool->version),
            [ENTRY_COMPILER_FINGERPRINT] = text_of(tool->fingerprint.hex),
            [ENTRY_SOURCE_FINGERPRINT] = text_of(source_fingerprint.hex),
            [ENTRY_OBJECT_DIGEST] = text_of(object_digest.hex),
            [ENTRY_KERNELS] = buffer_text(&source->kernels),
            [ENTRY_OBJECT] = buffer_text(&object),
        };
        ok = entry_make(entry, fields, error);
    }
    buffer_clear(&object);
    return ok;
}

/* Whether it worked shows when a file is made there. */
static void make_folders(const kernel_store *store) {
    char path[STORE_PATH_SIZE];
    store_path(store, "", path);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, PRIVATE_FOLDER);
        *slash = '/';
    }
}

static bool fail_saving(const kernel_store *store, shf_error *error) {
    return fail_run(error, "%s: cannot write to the kernel store: %s; set SHEAFCHECK_CACHE",
                    store->folder, strerror(errno));
}

/* Unlike write_whole_file, it makes a private file and replaces whatever has the entry's name. */
bool store_save(const kernel_store *store, const kernel_entry *entry, shf_error *error) {
    if (store->folder[0] == '\0') {
        return fail_run(error, "there is no folder for the kernel store; set SHEAFCHECK_CACHE");
    }
    char name[ENTRY_NAME_SIZE];
    char path[STORE_PATH_SIZE];
    char unfinished[STORE_PATH_SIZE];
    name_entry(entry->fields[ENTRY_KEY], name);
    store_path(store, name, path);
    store_path(store, UNFINISHED_PREFIX "XXXXXX", unfinished);
    make_folders(store);
    output_file file = {.path = path, .descriptor = mkostemp(unfinished, O_CLOEXEC)};
    if (file.descriptor < 0) {
        return fail_saving(store, error);
    }
    bool written = output_file_write(&file, buffer_text(&entry->bytes), error);
    bool closed = close(file.descriptor) == 0;
    bool ok = written && ((closed && rename(unfinished, path) == 0) || fail_saving(store, error));
    if (!ok) {
        unlink(unfinished);
    }
    return ok;
}
