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

bool table_glue_prepare(table_glue *glue, const shf_problem *problem,
                        const shf_glue_options *request, shf_error *error) {
    const table_problem *tables = problem->body;
    text path = text_of(request->out);
    glue->sink = GLUED_ROWS;
    glue->request = request;
    glue->as_json = text_has_extension(path, ".jsonl") || text_has_extension(path, ".ndjson");
    if (!glue->as_json && !text_has_extension(path, ".csv")) {
        return fail_input(error, (position){.file = request->out},
                          "a glued table is written as .csv or .jsonl; name the file so");
    }
    glue->preference = rank_preferred_views(&tables->view_names, request, "view", error);
    return glue->preference != NULL;
}

static bool warn_of_spellings(result *found, spelling_counts counts, shf_error *error) {
    return (counts.guarded == 0 ||
            result_warn(found, error, "guarded_text",
                        "Wrote ' before %" PRIu64 " cell%s that a spreadsheet would run as a "
                        "formula; --verbatim writes text as it is.",
                        counts.guarded, plural_ending(counts.guarded))) &&
           (counts.retyped == 0 ||
            result_warn(found, error, "retyped_text",
                        "Wrote %" PRIu64
                        " text%s that, without the views' \"decimal\", \"thousands\" or "
                        "\"blanks\", will be read back as a number or a blank.",
                        counts.retyped, plural_ending(counts.retyped))) &&
           (counts.fractions == 0 ||
            result_warn(found, error, "fractions",
                        "Wrote %" PRIu64 " number%s as p/q, for want of an exact decimal.",
                        counts.fractions, plural_ending(counts.fractions)));
}

static bool write_lines(table_glue *glue, buffer *pending, output_file *file, shf_error *error) {
    sorted_item item;
    do {
        if (!sorted_runs_next(&glue->lines, &item, error)) {
            return false;
        }
        buffer_add(pending, item.payload);
        if (pending->length >= WRITE_SIZE || item.order.bytes == NULL) {
            if (!buffer_check(pending, error) ||
                !output_file_write(file, buffer_text(pending), error)) {
                return false;
            }
            pending->length = 0;
        }
    } while (item.order.bytes != NULL);
    return true;
}

static bool write_table(table_glue *glue, table_job *job, shf_error *error) {
    spelling_counts counts = {0};
    for (line_writer *writer = glue->writers; writer < glue->writers + job->threads; writer++) {
        if (!run_writer_flush(&writer->out, error)) {
            return false;
        }
        counts.guarded += writer->counts.guarded;
        counts.fractions += writer->counts.fractions;
        counts.retyped += writer->counts.retyped;
    }
    buffer pending = {0};
    for (size_t i = 0; !glue->as_json && i < job->plan.column_count; i++) {
        glue_write_text(&pending, glue, job->plan.columns[i].name, &counts.guarded);
        buffer_add_char(&pending, i + 1 < job->plan.column_count ? ',' : '\n');
    }
    bool ok = output_file_open(job->options->output, glue->request->out, error) &&
              write_lines(glue, &pending, job->options->output, error) &&
              warn_of_spellings(job->found, counts, error);
    buffer_clear(&pending);
    return ok;
}

bool table_glue_join(table_glue *glue, table_job *job, shf_error *error) {
    job->found->lists_overridden = glue->request->prefer_count > 0;
    sorted_runs_init(&glue->lines, job->records.budget / 4, job->threads);
    glue->writers = allocate(job->threads, sizeof *glue->writers, error);
    for (; glue->writers != NULL && glue->writer_count < job->threads; glue->writer_count++) {
        glue->writers[glue->writer_count].out.target = &glue->lines;
    }
    bool ok = glue->writers != NULL && job_join(job, &glue->sink, error);
    block_store_clear(&job->records);
    return ok && (result_obstructions(job->found) > 0 || write_table(glue, job, error));
}

void table_glue_clear(table_glue *glue) {
    for (size_t i = 0; i < glue->writer_count; i++) {
        buffer_clear(&glue->writers[i].line);
        run_writer_clear(&glue->writers[i].out);
        json_document_clear(&glue->writers[i].nested);
    }
    free(glue->writers);
    free(glue->preference);
    sorted_runs_clear(&glue->lines);
}
