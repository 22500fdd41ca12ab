/* `diff -r`: one problem for each name, less its extension, in any of the folders. */
#include "api/request/request.h"

#include "core/base/memory.h"
#include "core/problem/folder.h"
#include "core/result/warnings.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct paired_file {
    text name; /* what it is paired by */
    text file; /* its path within the folder */
    size_t folder;
} paired_file;

typedef struct pairing {
    shf_request *request;
    paired_file *files;
    size_t count;
    size_t capacity;
    name_table crowded; /* stems that several files of one folder have */
    name_table hidden;
    name_table excluded;
} pairing;

static const char *path_within(const pairing *work, size_t folder, text file) {
    const char *root = work->request->sources[folder].path;
    return arena_format(&work->request->pool, "%s%s%s", root,
                        text_has_extension(text_of(root), "/") ? "" : "/", file.bytes)
        .bytes;
}

/* The part of `file` that --exclude matches: itself, a folder on the way to it, or nothing. */
static text excluded_part(const shf_request *request, text file) {
    for (size_t start = 0, end = 0; end <= file.length; end++) {
        if (end < file.length && file.bytes[end] != '/') {
            continue;
        }
        const text path = {file.bytes, end};
        for (const datum *glob = request_values(request, "exclude"); glob != NULL;
             glob = glob->next) {
            if (text_matches_glob(path, glob->spelling) ||
                text_matches_glob(text_after(path, start), glob->spelling)) {
                return path;
            }
        }
        start = end + 1;
    }
    return (text){0};
}

static bool gather_folder(pairing *work, size_t folder, shf_error *error) {
    const view_source *source = &work->request->sources[folder];
    if (source->form != SOURCE_FOLDER) {
        return fail_input(error, NOWHERE, "-r compares folders, and \"%s\" is none", source->name);
    }
    folder_listing listing = {.hides_only_bookkeeping = true};
    name_table stems = {0};
    uint32_t id = 0;
    bool ok = folder_list(source->path, &listing, error) &&
              reserve(&work->files, &work->capacity, work->count + listing.files.count,
                      sizeof *work->files, error);
    for (size_t i = 0; ok && i < listing.files.count; i++) {
        text file = arena_copy(&work->request->pool, listing.files.names[i]);
        const text excluded = excluded_part(work->request, file);
        if (excluded.length > 0) {
            ok = name_table_add(&work->excluded, excluded, &id, error);
            continue;
        }
        text stem = file_stem(file);
        bool is_new = name_table_find(&stems, stem) == NO_NAME;
        work->files[work->count++] = (paired_file){stem, file, folder};
        ok = name_table_add(is_new ? &stems : &work->crowded, stem, &id, error);
    }
    for (size_t i = 0; ok && i < listing.hidden.count; i++) {
        const char *path = path_within(work, folder, listing.hidden.names[i]);
        ok = name_table_add(&work->hidden, text_of(path), &id, error);
    }
    name_table_clear(&stems);
    folder_listing_clear(&listing);
    return ok && arena_check(&work->request->pool, error);
}

static int compare_files(const void *a, const void *b) {
    const paired_file *first = a;
    const paired_file *second = b;
    int order = text_compare(first->name, second->name);
    order =
        order != 0 ? order : (first->folder > second->folder) - (first->folder < second->folder);
    return order != 0 ? order : text_compare(first->file, second->file);
}

/* Beside plot.csv, plot.png keeps its extension: nothing could be meant to match both. */
static void sort_by_name(pairing *work) {
    for (paired_file *item = work->files; item < work->files + work->count; item++) {
        if (file_format_of(item->file)->content == FILE_UNKNOWN &&
            name_table_find(&work->crowded, item->name) != NO_NAME) {
            item->name = item->file;
        }
    }
    qsort(work->files, work->count, sizeof *work->files, compare_files);
}

static bool take_file(pairing *work, const paired_file *item, planned_problem *planned,
                      shf_error *error) {
    shf_request *request = work->request;
    const view_source *folder = &request->sources[item->folder];
    view_source *source = &planned->sources[item->folder];
    const char *path = path_within(work, item->folder, item->file);
    if (source_is_present(source)) {
        planned->fault = arena_format(&request->pool,
                                      "%s and %s have one name, less the extension, so neither can "
                                      "be paired; rename or move one",
                                      source->path, path)
                             .bytes;
    }
    *source = source_for_file(&request->pool, folder->name, path);
    /* A key that is meant for the tables does not make one of config.json. */
    file_content content = FILE_UNKNOWN;
    if (!source->format->may_be_table || !request_has_key(request) ||
        request_has(request, "pointer")) {
        return true;
    }
    bool ok = folder_file_content(folder->path, item->file, &content, error);
    source->prefers_document = content == FILE_DOCUMENT;
    return ok;
}

/* No reader takes a file of no bytes, but copies of one agree. */
static bool are_all_empty(const shf_request *request, const planned_problem *planned) {
    bool empty = true;
    for (size_t i = 0; empty && i < request->source_count; i++) {
        const view_source *source = &planned->sources[i];
        struct stat status;
        empty =
            !source_is_present(source) || (stat(source->path, &status) == 0 && status.st_size == 0);
    }
    return empty;
}

static planned_problem *add_problem(shf_request *request, text name, const char *ending) {
    const char *prefix = request_value(request, "name");
    planned_problem *planned = &request->problems[request->problem_count++];
    planned->name = arena_format(&request->pool, "%s%s%.*s%s", prefix == NULL ? "" : prefix,
                                 prefix == NULL ? "" : "/", (int)name.length, name.bytes, ending)
                        .bytes;
    return planned;
}

static bool plan_name(pairing *work, const paired_file *first, size_t count, shf_error *error) {
    shf_request *request = work->request;
    planned_problem *planned = add_problem(request, first->name, "");
    planned->sources = arena_allocate(&request->pool, request->source_count, sizeof(view_source));
    bool ok = arena_check(&request->pool, error);
    for (size_t i = 0; ok && i < request->source_count; i++) {
        planned->sources[i] =
            (view_source){.form = SOURCE_ABSENT, .name = request->sources[i].name};
    }
    bool is_known = false;
    for (const paired_file *item = first; ok && item < first + count; item++) {
        ok = take_file(work, item, planned, error);
        is_known |= file_format_of(item->file)->content != FILE_UNKNOWN;
    }
    planned->file = first->file.bytes;
    if (!ok || !is_known || count == 1 || planned->fault != NULL ||
        are_all_empty(request, planned)) {
        return ok;
    }
    shf_error unfit;
    if (!sources_choose_content(request, planned->sources, &planned->content, &unfit)) {
        planned->fault = arena_copy(&request->pool, text_of(unfit.message)).bytes;
    }
    if (count < request->source_count) {
        planned_problem *presence = add_problem(request, first->name, " (files)");
        presence->sources = planned->sources;
        presence->file = planned->file;
        presence->only_presence = true;
    }
    return true;
}

static bool plan_names(pairing *work, shf_error *error) {
    shf_request *request = work->request;
    /* A name gives two problems only if two files have it. */
    request->problems = arena_allocate(&request->pool, work->count, sizeof *request->problems);
    bool ok = arena_check(&request->pool, error);
    for (size_t start = 0, end = 0; ok && start < work->count; start = end) {
        while (end < work->count && text_equal(work->files[end].name, work->files[start].name)) {
            end++;
        }
        ok = plan_name(work, &work->files[start], end - start, error);
    }
    return ok;
}

static bool warn_of_left_out(shf_request *request, const name_table *left_out, const char *kind,
                             const char *what, shf_error *error) {
    if (left_out->count == 0) {
        return true;
    }
    buffer listed = {0};
    write_some_names(&listed, left_out);
    const char *names = buffer_string(&listed);
    bool ok =
        buffer_check(&listed, error) && warnings_add(&request->first_warnings, error, kind,
                                                     "%s were not compared: %s.", what, names);
    buffer_clear(&listed);
    return ok;
}

bool request_pair_files(shf_request *request, shf_error *error) {
    pairing work = {.request = request};
    bool ok = sources_examine(request, error);
    for (size_t folder = 0; ok && folder < request->source_count; folder++) {
        ok = gather_folder(&work, folder, error);
    }
    if (ok && work.count == 0) {
        ok = fail_input(error, NOWHERE, "these folders hold no files to compare");
    }
    if (ok) {
        sort_by_name(&work);
        ok = plan_names(&work, error) &&
             warn_of_left_out(request, &work.hidden, "hidden_files",
                              "Files that tools keep for themselves", error) &&
             warn_of_left_out(request, &work.excluded, "excluded_files",
                              "Names that --exclude matches", error);
    }
    free(work.files);
    name_table_clear(&work.crowded);
    name_table_clear(&work.hidden);
    name_table_clear(&work.excluded);
    return ok;
}
