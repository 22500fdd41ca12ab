#include "core/problem/folder.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/formats/json_write.h"
#include "core/result/warnings.h"

#include <ctype.h>
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    MOST_NAMES_SHOWN = 10
};

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_hidden(const folder_listing *listing, text name) {
    static const char *const BOOKKEEPING[] = {".git",
                                              ".hg",
                                              ".svn",
                                              ".DS_Store",
                                              "._*",
                                              "__MACOSX",
                                              "__pycache__",
                                              ".ipynb_checkpoints",
                                              ".*.crc",
                                              "_SUCCESS",
                                              "_temporary",
                                              "_started_*",
                                              "_committed_*",
                                              "_metadata",
                                              "_common_metadata"};
    if (name.bytes[0] != '.' && name.bytes[0] != '_') {
        return false;
    }
    bool hidden = !listing->hides_only_bookkeeping;
    for (size_t i = 0; !hidden && i < sizeof BOOKKEEPING / sizeof *BOOKKEEPING; i++) {
        hidden = text_matches_glob(name, text_of(BOOKKEEPING[i]));
    }
    return hidden;
}

static bool list_entry(FTS *walk, FTSENT *item, size_t root_length, folder_listing *listing,
                       shf_error *error) {
    const position at = {.file = item->fts_path};
    text within = text_after(text_of(item->fts_path), root_length);
    within = text_after(within, text_starts_with(within, "/") ? 1 : 0);
    uint32_t id = 0;
    if (item->fts_level > 0 && is_hidden(listing, text_of(item->fts_name))) {
        fts_set(walk, item, FTS_SKIP);
        return name_table_add(&listing->hidden, within, &id, error);
    }
    switch (item->fts_info) {
    case FTS_D:
    case FTS_DP:
        return true;
    case FTS_F:
        return name_table_add(&listing->files, within, &id, error);
    case FTS_DC:
        return fail_input(error, at, "this link leads back to a folder that holds it");
    case FTS_SLNONE:
        return fail_input(error, at, "this link leads nowhere");
    case FTS_DEFAULT:
        return fail_input(error, at, "this is neither a regular file nor a folder");
    default:
        return fail_reading(error, item->fts_path, item->fts_errno);
    }
}

bool folder_list(const char *path, folder_listing *listing, shf_error *error) {
    char *const roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, compare_names);
    if (walk == NULL) {
        return fail_reading(error, path, errno);
    }
    bool ok = true;
    FTSENT *item = NULL;
    while (ok && (item = fts_read(walk)) != NULL) {
        ok = list_entry(walk, item, strlen(path), listing, error);
    }
    /* At the true end, fts_read clears errno. */
    ok = ok && (errno == 0 || fail_reading(error, path, errno));
    fts_close(walk);
    return ok;
}

void folder_listing_clear(folder_listing *listing) {
    name_table_clear(&listing->files);
    name_table_clear(&listing->hidden);
}

static bool opens_list_of_objects(text json) {
    const char *expected = "[{";
    size_t start = text_starts_with(json, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (size_t i = start; i < json.length && *expected != '\0'; i++) {
        if (!isspace((unsigned char)json.bytes[i]) && json.bytes[i] != *expected++) {
            return false;
        }
    }
    return *expected == '\0';
}

static void join_path(buffer *path, text folder, text file) {
    path->length = 0;
    buffer_add(path, folder);
    buffer_add_string(path, text_has_extension(folder, "/") ? "" : "/");
    buffer_add(path, file);
}

bool folder_file_content(const char *folder, text file, file_content *content, shf_error *error) {
    const file_format *format = file_format_of(file);
    *content = format->content;
    if (!format->may_be_table) {
        return true;
    }
    buffer path = {0};
    input_file opened = {0};
    join_path(&path, text_of(folder), file);
    const char *whole = buffer_string(&path);
    bool ok = buffer_check(&path, error) && input_file_open(&opened, whole, whole, error);
    if (ok && (text_has_extension(file, ".gz") || opens_list_of_objects(opened.contents))) {
        *content = FILE_TABLE;
    }
    input_file_close(&opened);
    buffer_clear(&path);
    return ok;
}

void write_some_names(buffer *out, const name_table *names) {
    size_t shown = smaller(names->count, MOST_NAMES_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        buffer_add_string(out, i == 0 ? "" : ", ");
        json_write_string(out, names->names[i]);
    }
    if (shown < names->count) {
        buffer_format(out, " and %zu more", names->count - shown);
    }
}

static void locate(const shf_problem *problem, text name, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s%.*s", text_starts_with(name, "/") ? "" : problem->folder,
             (int)smaller(name.length, PATH_MAX), name.bytes);
}

bool problem_names_folder(const shf_problem *problem, text name) {
    char path[PATH_MAX];
    locate(problem, name, path);
    return name.length > 0 && !text_is(name, "-") && is_folder(path);
}

static bool warn_of_others(shf_problem *problem, text name, const name_table *others,
                           const char *wanted, shf_error *error) {
    buffer listed = {0};
    write_some_names(&listed, others);
    const char *names = buffer_string(&listed);
    bool ok = buffer_check(&listed, error) &&
              warnings_add(&problem->warnings, error, "other_files",
                           "Files under \"%.*s\" that hold no %s were not read: %s.",
                           TEXT_ARG(name), wanted, names);
    buffer_clear(&listed);
    return ok;
}

/* Such a table keeps the files of rows that it has deleted, and only its log tells which. */
static bool warn_of_table_log(shf_problem *problem, text name, const name_table *hidden,
                              shf_error *error) {
    for (size_t i = 0; i < hidden->count; i++) {
        const text log = hidden->names[i];
        if (text_has_extension(log, "_delta_log") || text_has_extension(log, ".hoodie")) {
            return warnings_add(&problem->warnings, error, "table_log",
                                "The log \"%.*s\" under \"%.*s\" was not read, so rows that the "
                                "table has deleted may have been compared; export a snapshot.",
                                TEXT_ARG(log), TEXT_ARG(name));
        }
    }
    return true;
}

bool problem_add_folder(shf_problem *problem, text name, file_content wanted, position at,
                        input_list *found, shf_error *error) {
    const char *noun = wanted == FILE_TABLE ? "tables" : "arrays";
    const size_t before = found->count;
    char folder[PATH_MAX];
    folder_listing listing = {0};
    name_table others = {0};
    buffer path = {0};
    locate(problem, name, folder);
    bool ok = folder_list(folder, &listing, error);
    for (size_t i = 0; ok && i < listing.files.count; i++) {
        text file = listing.files.names[i];
        file_content content = FILE_UNKNOWN;
        uint32_t id = 0;
        ok = folder_file_content(folder, file, &content, error);
        if (ok && content != wanted) {
            ok = name_table_add(&others, file, &id, error);
        } else if (ok) {
            join_path(&path, name, file);
            ok =
                buffer_check(&path, error) &&
                reserve(&found->items, &found->capacity, found->count + 1, sizeof(size_t), error) &&
                problem_add_input(problem, buffer_text(&path), at, &found->items[found->count++],
                                  error);
        }
    }
    if (ok && found->count == before) {
        ok = fail_input(error, at,
                        "no file under \"%s\" is of a format that holds %s; to read files of "
                        "other names, give a glob, such as \"%.*s%s*\"",
                        folder, noun, TEXT_ARG(name), text_has_extension(name, "/") ? "" : "/");
    }
    ok = ok && (others.count == 0 || warn_of_others(problem, name, &others, noun, error)) &&
         warn_of_table_log(problem, name, &listing.hidden, error);
    buffer_clear(&path);
    name_table_clear(&others);
    folder_listing_clear(&listing);
    return ok;
}
