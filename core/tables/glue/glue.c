#include "core/tables/glue/glue.h"

#include "core/base/memory.h"
#include "core/base/output_file.h"
#include "core/base/plural.h"
#include "core/problem/prefer.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    WRITE_SIZE = 256 << 10
};

/* Reads one partition's run of lines, a block at a time. */
typedef struct run_reader {
    const store_partition *list;
    size_t next_block;
    buffer room;
    text rest;
    glued_line current;
} run_reader;

typedef struct merger {
    const block_store *lines;
    run_reader *readers;
    run_reader **heap; /* those that have a line, with the first in order on top */
    size_t count;
    buffer pending;
    output_file *file;
} merger;

bool gluing_prepare(gluing *glue, const shf_problem *problem, const shf_glue_options *request,
                    shf_error *error) {
    const table_problem *tables = problem->body;
    text path = text_of(request->out);
    glue->request = request;
    glue->as_json = text_has_extension(path, ".jsonl") || text_has_extension(path, ".ndjson");
    if (!glue->as_json && !text_has_extension(path, ".csv")) {
        return fail_input(error, (position){.file = request->out},
                          "a glued table is written as .csv or .jsonl; name the file so");
    }
    glue->preference = rank_preferred_views(&tables->view_names, request, "view", error);
    return glue->preference != NULL;
}

bool gluing_start(table_job *job, shf_error *error) {
    const block_store *records = &job->records;
    job->found->lists_overridden = job->glue->request->prefer_count > 0;
    return block_store_init(&job->glue->lines, records->partition_count, records->block_size / 4,
                            records->budget / 8, error);
}

/* Sets `has_line` to whether the run had one more. */
static bool advance(const block_store *lines, run_reader *reader, bool *has_line,
                    shf_error *error) {
    if (reader->rest.length == 0 && reader->next_block < reader->list->count) {
        const store_block *block = &reader->list->blocks[reader->next_block++];
        reader->room.length = 0;
        char *room = block->bytes == NULL ? buffer_extend(&reader->room, block->length) : NULL;
        if (!buffer_check(&reader->room, error) ||
            !block_store_read(lines, block, room, &reader->rest, error)) {
            return false;
        }
    }
    *has_line = reader->rest.length > 0;
    if (*has_line) {
        reader->current = glued_next(&reader->rest);
    }
    return true;
}

static bool comes_first(const run_reader *a, const run_reader *b) {
    return text_compare(a->current.order, b->current.order) < 0;
}

static void sift_down(merger *runs, size_t at) {
    run_reader *moved = runs->heap[at];
    for (size_t child = 2 * at + 1; child < runs->count; child = 2 * at + 1) {
        child += child + 1 < runs->count && comes_first(runs->heap[child + 1], runs->heap[child]);
        if (!comes_first(runs->heap[child], moved)) {
            break;
        }
        runs->heap[at] = runs->heap[child];
        at = child;
    }
    runs->heap[at] = moved;
}

static bool start_runs(merger *runs, shf_error *error) {
    for (size_t i = 0; i < runs->lines->partition_count; i++) {
        bool has_line = false;
        runs->readers[i].list = &runs->lines->partitions[i];
        if (!advance(runs->lines, &runs->readers[i], &has_line, error)) {
            return false;
        }
        runs->heap[runs->count] = &runs->readers[i];
        runs->count += has_line;
    }
    for (size_t i = runs->count / 2; i-- > 0;) {
        sift_down(runs, i);
    }
    return true;
}

static bool write_pending(merger *runs, shf_error *error) {
    bool ok = buffer_check(&runs->pending, error) &&
              output_file_write(runs->file, buffer_text(&runs->pending), error);
    runs->pending.length = 0;
    return ok;
}

static bool merge_runs(merger *runs, shf_error *error) {
    while (runs->count > 0) {
        bool has_line = false;
        buffer_add(&runs->pending, runs->heap[0]->current.line);
        if ((runs->pending.length >= WRITE_SIZE && !write_pending(runs, error)) ||
            !advance(runs->lines, runs->heap[0], &has_line, error)) {
            return false;
        }
        if (!has_line) {
            runs->heap[0] = runs->heap[--runs->count];
        }
        sift_down(runs, 0);
    }
    return write_pending(runs, error);
}

static bool warn_of_spellings(table_job *job, shf_error *error) {
    const gluing *glue = job->glue;
    return (glue->guarded_count == 0 ||
            result_warn(job->found, error, "guarded_text",
                        "Wrote ' before %" PRIu64 " cell%s that a spreadsheet would run as a "
                        "formula; --verbatim writes text as it is.",
                        glue->guarded_count, plural_ending(glue->guarded_count))) &&
           (glue->retyped_count == 0 ||
            result_warn(job->found, error, "retyped_text",
                        "Wrote %" PRIu64
                        " text%s that, without the views' \"decimal\", \"thousands\" or "
                        "\"blanks\", will be read back as a number or a blank.",
                        glue->retyped_count, plural_ending(glue->retyped_count))) &&
           (glue->fraction_count == 0 ||
            result_warn(job->found, error, "fractions",
                        "Wrote %" PRIu64 " number%s as p/q, for want of an exact decimal.",
                        glue->fraction_count, plural_ending(glue->fraction_count)));
}

static bool write_table(table_job *job, shf_error *error) {
    gluing *glue = job->glue;
    size_t run_count = glue->lines.partition_count;
    merger runs = {.lines = &glue->lines,
                   .file = job->options->output,
                   .readers = allocate(run_count, sizeof(run_reader), error),
                   .heap = allocate(run_count, sizeof(run_reader *), error)};
    for (size_t i = 0; !glue->as_json && i < job->plan.column_count; i++) {
        glue_write_text(&runs.pending, glue, job->plan.columns[i].name, &glue->guarded_count);
        buffer_add_char(&runs.pending, i + 1 < job->plan.column_count ? ',' : '\n');
    }
    bool ok = runs.readers != NULL && runs.heap != NULL && start_runs(&runs, error) &&
              output_file_open(runs.file, glue->request->out, error) && merge_runs(&runs, error) &&
              warn_of_spellings(job, error);
    for (size_t i = 0; runs.readers != NULL && i < run_count; i++) {
        buffer_clear(&runs.readers[i].room);
    }
    buffer_clear(&runs.pending);
    free(runs.readers);
    free(runs.heap);
    return ok;
}

bool gluing_finish(table_job *job, shf_error *error) {
    block_store_clear(&job->records);
    return result_obstructions(job->found) > 0 || write_table(job, error);
}

void gluing_clear(gluing *glue) {
    free(glue->preference);
    block_store_clear(&glue->lines);
}
