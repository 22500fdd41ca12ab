#include "hip/commands/commands.h"
#include "hip/store/store.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    UNUSED_DAYS = 30,
    SHORT_KEY = 16
};

/* The names of the store's own files, sorted. Anything else in the folder is left alone. */
typedef struct store_listing {
    kernel_store store;
    struct dirent **files;
    size_t count;
} store_listing;

static bool is_entry_name(const char *name) {
    return strspn(name, "0123456789abcdef") == DIGEST_LENGTH &&
           strcmp(name + DIGEST_LENGTH, ENTRY_EXTENSION) == 0;
}

static int is_own_file(const struct dirent *file) {
    return is_entry_name(file->d_name) ||
           text_starts_with(text_of(file->d_name), UNFINISHED_PREFIX);
}

static void add_store(reply *out, const kernel_store *store) {
    datum_add_string(&out->pool, out->record, "store",
                     store->folder[0] != '\0' ? store->folder : NULL);
}

static bool list_store(store_listing *listed, shf_error *error) {
    *listed = (store_listing){0};
    store_locate(&listed->store);
    int count = scandir(listed->store.folder, &listed->files, is_own_file, alphasort);
    listed->count = count > 0 ? (size_t)count : 0;
    return count >= 0 || errno == ENOENT ||
           fail_run(error, "%s: cannot read the kernel store: %s", listed->store.folder,
                    strerror(errno));
}

static void clear_listing(store_listing *listed) {
    for (size_t i = 0; i < listed->count; i++) {
        free(listed->files[i]);
    }
    free(listed->files);
}

static datum *add_entry(reply *out, datum *record, const kernel_entry *entry, const char *path) {
    static const char *const NAMES[ENTRY_KERNELS] = {"key",
                                                     "arch",
                                                     "compiler",
                                                     "compiler_fingerprint",
                                                     "source_fingerprint",
                                                     "code_object_sha256"};
    for (size_t i = 0; i < ENTRY_KERNELS; i++) {
        datum_add_text(&out->pool, record, NAMES[i], entry->fields[i]);
    }
    datum_add_count(&out->pool, record, "code_object_bytes", entry->fields[ENTRY_OBJECT].length);
    datum_add_string(&out->pool, record, "file", path);
    datum *kernels = datum_add_list(&out->pool, record, "kernels");
    text names = entry->fields[ENTRY_KERNELS];
    for (size_t start = 0, end = 0; end < names.length; end++) {
        if (names.bytes[end] == '\n') {
            datum_add_text(&out->pool, kernels, NULL, (text){names.bytes + start, end - start});
            start = end + 1;
        }
    }
    return kernels;
}

static const char *plural(size_t count, const char *one, const char *several) {
    return count == 1 ? one : several;
}

static void add_built(reply *out, const kernel_store *store, const kernel_entry *entry,
                      bool compiled) {
    text key = entry->fields[ENTRY_KEY];
    text path = arena_format(&out->pool, "%s/%.*s" ENTRY_EXTENSION, store->folder, (int)key.length,
                             key.bytes);
    add_store(out, store);
    datum_add_bool(&out->pool, out->record, "compiled", compiled);
    datum *record = datum_add_record(&out->pool, out->record, "entry");
    size_t count = datum_count(add_entry(out, record, entry, path.bytes));
    reply_say(out, "%s %zu kernels for %.*s: %s", compiled ? "compiled" : "the store already holds",
              count, TEXT_ARG(entry->fields[ENTRY_ARCH]), path.bytes);
}

bool command_build(reply *out, const char *arch, shf_error *error) {
    platform vendor = PLATFORM_ROCM;
    compiler tool;
    kernel_store store;
    module_source source = {0};
    kernel_entry entry = {0};
    store_locate(&store);
    bool ok = platform_of_arch(arch, &vendor, error) && compiler_find(&tool, vendor, error) &&
              module_source_of_standard_kernels(&source, error) &&
              store_find(&store, &tool, arch, &source, &entry, error);
    bool absent = ok && entry.damage != NULL;
    if (absent) {
        entry_clear(&entry);
        ok = build_entry(&tool, arch, &source, &entry, error) && store_save(&store, &entry, error);
    }
    if (ok) {
        add_built(out, &store, &entry, absent);
    }
    entry_clear(&entry);
    module_source_clear(&source);
    return ok;
}

static bool list_entry(reply *out, const kernel_store *store, const char *name, datum *entries,
                       shf_error *error) {
    char path[STORE_PATH_SIZE];
    kernel_entry entry = {0};
    store_path(store, name, path);
    bool ok = store_read(store, name, &entry, error);
    datum *record = datum_add_record(&out->pool, entries, NULL);
    if (ok && entry.damage != NULL) {
        datum_add_text(&out->pool, record, "key", (text){name, DIGEST_LENGTH});
        datum_add_string(&out->pool, record, "file", path);
        datum_add_string(&out->pool, record, "damage", entry.damage);
        reply_say(out, "%.*s  damaged: %s", SHORT_KEY, name, entry.damage);
    } else if (ok) {
        size_t count = datum_count(add_entry(out, record, &entry, path));
        reply_say(out, "%.*s  %-8.*s %3zu %-7s %8zu bytes  %.*s", SHORT_KEY, name,
                  TEXT_ARG(entry.fields[ENTRY_ARCH]), count, plural(count, "kernel", "kernels"),
                  entry.fields[ENTRY_OBJECT].length, TEXT_ARG(entry.fields[ENTRY_COMPILER]));
    }
    entry_clear(&entry);
    return ok;
}

bool command_list(reply *out, shf_error *error) {
    store_listing listed;
    bool ok = list_store(&listed, error);
    add_store(out, &listed.store);
    datum *entries = datum_add_list(&out->pool, out->record, "entries");
    for (size_t i = 0; ok && i < listed.count; i++) {
        const char *name = listed.files[i]->d_name;
        ok = !is_entry_name(name) || list_entry(out, &listed.store, name, entries, error);
    }
    size_t count = datum_count(entries);
    reply_say(out, "%zu %s in the kernel store %s", count, plural(count, "entry", "entries"),
              listed.store.folder);
    clear_listing(&listed);
    return ok;
}

static bool read_by_key(const char *start, kernel_entry *entry, char path[STORE_PATH_SIZE],
                        shf_error *error) {
    store_listing listed;
    bool ok = list_store(&listed, error);
    const char *match = NULL;
    for (size_t i = 0; ok && i < listed.count; i++) {
        const char *name = listed.files[i]->d_name;
        if (is_entry_name(name) && text_starts_with(text_of(name), start)) {
            ok = match == NULL ||
                 fail_input(error, NOWHERE, "several keys start with \"%s\"; give more", start);
            match = name;
        }
    }
    if (ok && match == NULL) {
        ok = fail_input(error, NOWHERE,
                        "\"%s\" is neither a file nor a key in the kernel store; "
                        "`sheafcheck kernels list` shows the keys",
                        start);
    }
    if (ok) {
        store_path(&listed.store, match, path);
        ok = store_read(&listed.store, match, entry, error);
    }
    clear_listing(&listed);
    return ok;
}

static void say_fields(reply *out, const datum *record) {
    for (const datum *field = datum_first(record); field != NULL; field = field->next) {
        if (field->type != SHF_FIELD_LIST) {
            reply_say(out, "%-22s%s", field->name, field->spelling.bytes);
        }
        for (const datum *item = datum_first(field); item != NULL; item = item->next) {
            reply_say(out, "%-22s%s", item == field->first ? field->name : "",
                      item->spelling.bytes);
        }
    }
}

bool command_inspect(reply *out, const char *name, shf_error *error) {
    char found[STORE_PATH_SIZE];
    kernel_entry entry = {0};
    bool is_file = access(name, F_OK) == 0;
    const char *path = is_file ? name : found;
    bool ok = is_file ? entry_read(&entry, name, error) : read_by_key(name, &entry, found, error);
    if (ok && entry.damage != NULL) {
        ok = fail_input(error, (position){.file = path},
                        "not a usable kernel entry: %s; `sheafcheck kernels prune` removes such "
                        "entries from the store",
                        entry.damage);
    }
    if (ok) {
        datum *record = datum_add_record(&out->pool, out->record, "entry");
        add_entry(out, record, &entry, path);
        say_fields(out, record);
    }
    entry_clear(&entry);
    return ok;
}

/* A file that is still being written is younger than a day. */
static bool is_prunable(const kernel_store *store, const char *name, const char *path,
                        bool *prunable, shf_error *error) {
    struct stat status;
    time_t days = lstat(path, &status) == 0 ? (time(NULL) - status.st_mtime) / SECONDS_IN_DAY : 0;
    if (!is_entry_name(name)) {
        *prunable = days >= 1;
        return true;
    }
    kernel_entry entry = {0};
    bool ok = store_read(store, name, &entry, error);
    *prunable = entry.damage != NULL || days >= UNUSED_DAYS;
    entry_clear(&entry);
    return ok;
}

bool command_prune(reply *out, bool all, shf_error *error) {
    store_listing listed;
    bool ok = list_store(&listed, error);
    size_t removed = 0;
    for (size_t i = 0; ok && i < listed.count; i++) {
        char path[STORE_PATH_SIZE];
        const char *name = listed.files[i]->d_name;
        bool prunable = all;
        store_path(&listed.store, name, path);
        ok = all || is_prunable(&listed.store, name, path, &prunable, error);
        if (ok && prunable) {
            ok = remove(path) == 0 || errno == ENOENT ||
                 fail_run(error, "%s: cannot remove it: %s", path, strerror(errno));
            removed++;
        }
    }
    add_store(out, &listed.store);
    datum_add_count(&out->pool, out->record, "removed", removed);
    datum_add_count(&out->pool, out->record, "kept", listed.count - removed);
    reply_say(out, "removed %zu and kept %zu in the kernel store %s", removed,
              listed.count - removed, listed.store.folder);
    clear_listing(&listed);
    return ok;
}
