/* A run split into part files, and their merge. */
#include "api/finish.h"
#include "api/handles.h"
#include "api/job.h"
#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdlib.h>

enum {
    MOST_PARTS = 1000000
};

static bool check_part_number(size_t number_from_one, size_t count, shf_error *error) {
    if (number_from_one < 1 || number_from_one > count || count > MOST_PARTS) {
        return fail_input(error, NOWHERE,
                          "there is no part %zu of %zu: I runs from 1 to N, and N is at most %d",
                          number_from_one, count, MOST_PARTS);
    }
    return true;
}

shf_status shf_check_part(const shf_context *context, shf_problem *problem, size_t part_number,
                          size_t part_count, const char *out, shf_error *error) {
    shf_error seen;
    job work = {0};
    part piece = {.index = part_number - 1, .count = part_count};
    bool ok = api_expect(out, "out", &seen) && check_part_number(part_number, part_count, &seen) &&
              job_begin(&work, context, problem, true, &seen) && job_expect_source(&work, &seen) &&
              job_check_share(&work, piece.index, piece.count, &piece.share, &seen) &&
              job_identity(&work, true, &piece.identity, &seen) &&
              refuse_overwriting_input(piece.share, out, &seen) && part_write(out, &piece, &seen);
    report_destroy(piece.share);
    job_end(&work);
    return api_status(ok, &seen, error);
}

typedef struct part_file {
    const char *path;
    part piece;
} part_file;

static bool read_part(part_file *file, const part_file *first, shf_error *error) {
    if (!api_expect(file->path, "paths", error) || !part_read(file->path, &file->piece, error)) {
        return false;
    }
    const char *difference = identity_difference(&file->piece.identity, &first->piece.identity);
    if (difference == NULL && file->piece.count != first->piece.count) {
        difference = "a different number of parts";
    }
    return difference == NULL ||
           fail_input(error, (position){.file = file->path},
                      "this part and %s come from %s; make all the parts in one run", first->path,
                      difference);
}

static int compare_indices(const void *a, const void *b) {
    return compare_unsigned(((const part_file *)a)->piece.index,
                            ((const part_file *)b)->piece.index);
}

static bool put_in_order(part_file *files, size_t count, shf_error *error) {
    qsort(files, count, sizeof *files, compare_indices);
    size_t wanted = files[0].piece.count;
    for (size_t i = 1; i < count; i++) {
        if (files[i].piece.index == files[i - 1].piece.index) {
            return fail_input(error, (position){.file = files[i].path},
                              "part %zu/%zu is repeated: %s is the same part",
                              files[i].piece.index + 1, wanted, files[i - 1].path);
        }
    }
    size_t present = 0;
    while (present < count && files[present].piece.index == present) {
        present++;
    }
    return present == wanted ||
           fail_input(error, NOWHERE, "part %zu/%zu is missing: a verdict needs every part",
                      present + 1, wanted);
}

static bool check_limit(size_t wanted, const listing *kept, uint64_t total, const char *option,
                        shf_error *error) {
    if (wanted <= kept->limit || total <= kept->limit) {
        return true;
    }
    return fail_input(
        error, NOWHERE,
        "the parts list only %zu each, too few for this report or baseline; make them with %s all",
        kept->limit, option);
}

/* The merge can list fewer than its parts did, but not more. */
static bool apply_limits(const shf_context *context, report *whole, shf_error *error) {
    result *found = &whole->found;
    if (context->max_findings_chosen) {
        whole->max_findings = context->max_findings;
    }
    if (context->max_witnesses_chosen) {
        whole->max_witnesses = context->max_witnesses;
    }
    size_t findings = context_keeps_all(context) ? SHF_ALL : whole->max_findings;
    if (!check_limit(findings, &found->findings, result_obstructions(found), "--max-findings",
                     error) ||
        !check_limit(whole->max_witnesses, &found->witnesses, found->restriction_witnesses,
                     "--witnesses", error)) {
        return false;
    }
    if (findings > found->findings.limit) {
        found->findings.limit = findings;
    }
    return true;
}

/* Blame is counted as the parts are checked. */
static bool expect_reference(const shf_context *context, result *found, shf_error *error) {
    size_t theirs = found->reference;
    return context->reference == NULL ||
           (result_choose_reference(found, text_of(context->reference), error) &&
            (found->reference == theirs ||
             fail_input(error, NOWHERE,
                        "the parts were not made with this reference; give it to each of them")));
}

static bool note_parts_as_inputs(report *whole, const part_file *files, size_t count,
                                 shf_error *error) {
    arena *pool = &whole->found.pool;
    whole->input_paths = arena_allocate(pool, count, sizeof *whole->input_paths);
    for (; whole->input_paths != NULL && whole->input_count < count; whole->input_count++) {
        const char *path = files[whole->input_count].path;
        whole->input_paths[whole->input_count] = arena_copy(pool, text_of(path)).bytes;
    }
    return arena_check(pool, error);
}

static bool merge_files(const char *const *paths, size_t count, report **whole, shf_error *error) {
    part_file *files = allocate(count, sizeof *files, error);
    if (files == NULL) {
        return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        files[i].path = paths[i];
        ok = read_part(&files[i], &files[0], error);
    }
    ok = ok && put_in_order(files, count, error);
    for (size_t i = 0; i < count; i++) {
        ok = ok && part_merge(whole, &files[i].piece, error);
        report_destroy(files[i].piece.share);
    }
    ok = ok && *whole != NULL && note_parts_as_inputs(*whole, files, count, error);
    free(files);
    return ok;
}

shf_status shf_merge_parts(const shf_context *context, const char *const *paths, size_t count,
                           shf_result **out, shf_error *error) {
    shf_error seen;
    report *whole = NULL;
    timings clock = {0};
    uint64_t started = clock_nanoseconds();
    bool ok = finish_prepare(out, &seen) && api_expect(context, "context", &seen) &&
              api_expect(count == 0 ? NULL : paths, "paths", &seen) &&
              refuse_csv_of_parts(context, &seen) && merge_files(paths, count, &whole, &seen) &&
              apply_limits(context, whole, &seen) &&
              expect_reference(context, &whole->found, &seen);
    timings_record(&clock, STAGE_PARSE, started, count);
    return api_status(finish_result(ok, context, &clock, whole, out, &seen), &seen, error);
}
