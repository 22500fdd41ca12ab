#include "core/files/kind.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/plural.h"
#include "core/result/finding.h"

#include <stdlib.h>

#define NO_FILE SIZE_MAX

typedef struct compared_files {
    const char *file;
    bool compares_bytes;
    name_table names;
    size_t *inputs; /* for each view; NO_FILE where it lacks the file */
    size_t capacity;
} compared_files;

typedef struct held_file {
    input_file opened;
    size_t first_equal; /* the first view with the same bytes; NO_FILE where it lacks the file */
} held_file;

static bool create(shf_problem *problem, shf_error *error) {
    problem->body = allocate(1, sizeof(compared_files), error);
    return problem->body != NULL;
}

static void destroy(void *body) {
    compared_files *files = body;
    name_table_clear(&files->names);
    free(files->inputs);
    free(files);
}

bool files_create(const char *file, bool compares_bytes, shf_problem **problem, shf_error *error) {
    if (!problem_create(&FILES_KIND, problem, error)) {
        return false;
    }
    problem_take_defaults(*problem, LATEST_PROBLEM_VERSION);
    compared_files *files = (*problem)->body;
    files->file = arena_copy(&(*problem)->pool, text_of(file)).bytes;
    files->compares_bytes = compares_bytes;
    return arena_check(&(*problem)->pool, error);
}

bool files_add_view(shf_problem *problem, const char *name, const char *path, shf_error *error) {
    compared_files *files = problem->body;
    uint32_t view = 0;
    if (!reserve(&files->inputs, &files->capacity, files->names.count + 1, sizeof(size_t), error) ||
        !name_table_add(&files->names, text_of(name), &view, error)) {
        return false;
    }
    files->inputs[view] = NO_FILE;
    return path == NULL ||
           problem_add_input(problem, text_of(path), NOWHERE, &files->inputs[view], error);
}

/* Counts an obstruction. Its record is NULL if it is not to be listed. */
static entry begin(const compared_files *files, obstruction_kind kind, size_t view, result *found) {
    buffer order = {0};
    entry item = {0};
    order_add_count(&order, view);
    found->by_kind[kind]++;
    found->pool.failed |= order.failed;
    if (finding_wanted(found, kind, buffer_text(&order))) {
        item = finding_begin(found, kind, buffer_text(&order));
        datum_add_string(&item.pool, datum_add_record(&item.pool, item.record, "at"), "file",
                         files->file);
    }
    buffer_clear(&order);
    return item;
}

static bool is_listed(const entry *item) {
    return item->record != NULL || item->pool.failed;
}

static bool report_missing(const compared_files *files, size_t view, result *found,
                           shf_error *error) {
    entry item = begin(files, OBSTRUCTION_MISSING_FILE, view, found);
    if (!is_listed(&item)) {
        return true;
    }
    finding_add_view(found, &item, item.record, view);
    datum_add_format(&item.pool, item.record, "message",
                     "\"%s\" has no file of this name, with any extension.",
                     files->names.names[view].bytes);
    return finding_keep(found, &item, error);
}

/* The digest lets a baseline accept these bytes and no others. */
static bool add_value(const held_file *held, size_t first, result *found, entry *item,
                      shf_error *error) {
    text bytes = held[first].opened.contents;
    digest sum;
    if (!digest_of(bytes, &sum, error)) {
        return false;
    }
    datum *value = finding_add_value(item);
    datum_add_format(&item->pool, value, "value", "%zu byte%s, SHA-256 %s", bytes.length,
                     plural_ending(bytes.length), sum.hex);
    for (size_t view = first; view < found->view_count; view++) {
        if (held[view].first_equal == first) {
            finding_add_view(found, item, value, view);
        }
    }
    return true;
}

static size_t common_prefix(text a, text b) {
    size_t length = 0;
    while (length < smaller(a.length, b.length) && a.bytes[length] == b.bytes[length]) {
        length++;
    }
    return length;
}

static bool report_mismatch(const shf_problem *problem, const held_file *held, size_t first,
                            result *found, shf_error *error) {
    const compared_files *files = problem->body;
    entry item = begin(files, OBSTRUCTION_MISMATCH, 0, found);
    if (!is_listed(&item)) {
        return true;
    }
    const text reference = held[first].opened.contents;
    size_t offset = reference.length;
    bool ok = true;
    datum_add_null(&item.pool, item.record, "gap");
    for (size_t view = first; ok && view < found->view_count; view++) {
        if (held[view].first_equal == view) {
            offset = smaller(offset, common_prefix(reference, held[view].opened.contents));
            ok = add_value(held, view, found, &item, error);
        }
    }
    if (!ok) {
        arena_clear(&item.pool);
        return false;
    }
    bool is_text = offset == 0 || memchr(reference.bytes, '\0', offset) == NULL;
    position at = {.line = is_text ? position_of(NULL, reference, offset).line : 0};
    for (size_t view = first; view < found->view_count; view++) {
        if (files->inputs[view] != NO_FILE) {
            at.file = problem->inputs[files->inputs[view]].shown;
            finding_add_provenance(found, &item, view, at);
        }
    }
    datum_add_format(&item.pool, item.record, "message",
                     "The files are of no known format, and their bytes differ from offset %zu.",
                     offset);
    return finding_keep(found, &item, error);
}

static bool open_and_group(shf_problem *problem, held_file *held, shf_error *error) {
    const compared_files *files = problem->body;
    for (size_t view = 0; view < files->names.count; view++) {
        held[view].first_equal = NO_FILE;
        if (files->inputs[view] == NO_FILE) {
            continue;
        }
        if (!problem_open_input(problem, files->inputs[view], &held[view].opened, error)) {
            return false;
        }
        size_t equal = 0;
        while (equal < view &&
               (held[equal].first_equal != equal ||
                !text_equal(held[equal].opened.contents, held[view].opened.contents))) {
            equal++;
        }
        held[view].first_equal = equal;
    }
    return true;
}

static bool compare_bytes(shf_problem *problem, size_t first, result *found, shf_error *error) {
    held_file *held = allocate(found->view_count, sizeof *held, error);
    bool ok = held != NULL && open_and_group(problem, held, error);
    bool differ = false;
    found->checked_overlaps = 1;
    for (size_t view = first; ok && view < found->view_count; view++) {
        if (held[view].first_equal != NO_FILE) {
            differ |= held[view].first_equal != first;
            found->coverage[view].compared = 1;
            found->restriction_witnesses++;
        }
    }
    ok = ok && (!differ || report_mismatch(problem, held, first, found, error));
    for (size_t view = 0; held != NULL && view < found->view_count; view++) {
        input_file_close(&held[view].opened);
    }
    free(held);
    return ok;
}

static bool check(shf_problem *problem, run *options, result *found, shf_error *error) {
    const compared_files *files = problem->body;
    options->fallback_reason = "files are compared on the CPU";
    bool ok = result_set_views(found, files->names.names, files->names.count, error);
    size_t holders = 0;
    size_t first = 0;
    for (size_t view = 0; ok && view < files->names.count; view++) {
        /* missing_file says all that nothing_compared would. */
        found->coverage[view].met = true;
        result_link_views(found, 0, view);
        if (files->inputs[view] == NO_FILE) {
            ok = report_missing(files, view, found, error);
        } else {
            found->coverage[view].claims = 1;
            first = holders++ == 0 ? view : first;
        }
    }
    return ok &&
           (!files->compares_bytes || holders < 2 || compare_bytes(problem, first, found, error));
}

static bool glue(shf_problem *problem, run *options, const shf_glue_options *request, result *found,
                 shf_error *error) {
    (void)problem;
    (void)options;
    (void)request;
    (void)found;
    return fail_input(error, NOWHERE, "files of no known format cannot be glued");
}

const problem_kind FILES_KIND = {
    .name = "files",
    .traits = {.place_parts = {"file"}},
    .create = create,
    .check = check,
    .glue = glue,
    .destroy = destroy,
};
