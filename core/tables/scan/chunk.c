/* Reads the rows of one chunk into batches. */
#include "core/formats/text_source.h"
#include "core/tables/scan/scan.h"

#include <assert.h>

enum {
    GUESS_SLACK = 64 << 10
};

/* The rows that start from `start` up to `end`. */
typedef struct chunk_span {
    size_t start;
    size_t end;
    uint64_t line;
} chunk_span;

static void handover_wait(handover *next, size_t chunk) {
    pthread_mutex_lock(&next->lock);
    while (next->turn != chunk) {
        pthread_cond_wait(&next->passed, &next->lock);
    }
    pthread_mutex_unlock(&next->lock);
}

static void handover_pass(handover *next, bool ok) {
    pthread_mutex_lock(&next->lock);
    next->broken |= !ok;
    next->turn++;
    pthread_cond_broadcast(&next->passed);
    pthread_mutex_unlock(&next->lock);
}

void handover_give_up(handover *next, size_t chunk) {
    handover_wait(next, chunk);
    handover_pass(next, false);
}

/* In its turn, a chunk learns how many rows of its view come before it. */
static void handover_count_rows(scanner *self) {
    handover *next = &self->shared->passed_on;
    if (self->rows.view->numbers_rows) {
        next->rows = next->counted_view == self->source->view ? next->rows : 0;
        next->counted_view = self->source->view;
        self->rows.cursor.rows_before = next->rows;
        next->rows += self->source->reader->count_rows(&self->rows.cursor);
    }
}

static bool split(scanner *self, const chunk_span *span, size_t limit, shf_error *error) {
    const table_source *source = self->source;
    text rest = {source->file.contents.bytes + span->start, limit - span->start};
    size_t wanted = span->end > span->start ? span->end - span->start : 0;
    return source->reader->split(&self->rows.cursor, rest, wanted, error);
}

static chunk_span guess_span(const table_source *source, size_t chunk) {
    text whole = source->file.contents;
    size_t start = source->body + (chunk - source->first_chunk) * CHUNK_BYTES;
    chunk_span span = {start,
                       whole.length - start < CHUNK_BYTES ? whole.length : start + CHUNK_BYTES,
                       source->body_line};
    if (chunk > source->first_chunk) {
        span.line = 0;
        span.start = source->reader->guess_row_start(source, start);
    }
    return span;
}

/* Leaves the chunk's rows in the index, or none if an earlier chunk failed. */
static bool split_in_turn(scanner *self, size_t chunk, chunk_span *span, shf_error *error) {
    scan *shared = self->shared;
    handover *next = &shared->passed_on;
    csv_index *index = &self->rows.cursor.index;
    size_t length = self->source->file.contents.length;
    *span = guess_span(self->source, chunk);
    /* A wrong guess can take a closing quote for an opening one: keep it from running far. */
    size_t limit = (span->start > span->end ? span->start : span->end) + GUESS_SLACK;
    limit = limit < length ? limit : length;
    bool ok = split(self, span, limit, error);
    bool whole =
        ok && (limit == length || (index->fault == CSV_SOUND &&
                                   span->start + index->rows[index->row_count].start < limit));
    handover_wait(next, chunk);
    if (chunk == shared->first_chunk) {
        shared->first_offset = span->start;
    } else if (chunk > self->source->first_chunk) {
        whole = whole && span->start == next->offset;
        *span = (chunk_span){next->offset, span->end, next->line};
    }
    if (ok && next->broken) {
        *span = (chunk_span){0};
        whole = false;
    }
    ok = ok && (whole || split(self, span, length, error));
    if (ok) {
        next->offset = span->start + index->rows[index->row_count].start;
        next->line = span->line + index->rows[index->row_count].line;
        handover_count_rows(self);
    }
    handover_pass(next, ok && index->fault == CSV_SOUND);
    return ok;
}

/* Where the reader fails, the rows before go first, since one of them may have an error too. */
static bool read_batches(scanner *self, shf_error *error) {
    row_cursor *cursor = &self->rows.cursor;
    for (;;) {
        shf_error failure;
        bool was_read = self->source->reader->next_rows(cursor, &failure);
        size_t count = cursor->count;
        assert(count <= cursor->most_rows);
        if ((was_read || failure.status == SHF_BAD_INPUT) && !scanner_take_batch(self, error)) {
            return false;
        }
        if (!was_read) {
            *error = failure;
            self->failed_at = origin_at(cursor->segment, cursor->failed_line);
            return false;
        }
        if (count == 0) {
            return true;
        }
        cursor->rows_before += count;
    }
}

static bool read_text_chunk(scanner *self, size_t chunk, shf_error *error) {
    row_cursor *cursor = &self->rows.cursor;
    const csv_index *index = &cursor->index;
    table_source *source = self->source;
    chunk_span span;
    if (!split_in_turn(self, chunk, &span, error)) {
        return false;
    }
    const csv_row after = index->rows[index->row_count];
    cursor->first_line = span.line;
    cursor->next_row = 0;
    cursor->has_long_rows = after.start > LONG_CHUNK;
    source->counts.comment_lines += index->comment_lines;
    if (!read_batches(self, error)) {
        return false;
    }
    if (index->fault != CSV_SOUND) {
        self->failed_at = origin_at(cursor->segment, span.line + after.line);
        return csv_report_fault(index, (position){source->shown, span.line, 0}, error);
    }
    if (source->packs || !self->shared->job->borrows_rows) {
        text_source_release_behind(&source->file, span.start, span.start + after.start);
        if (chunk + 1 == source->first_chunk + source->chunk_count) {
            text_source_release(&source->file);
        }
    }
    return true;
}

static bool read_whole_chunk(scanner *self, size_t chunk, shf_error *error) {
    const table_source *source = self->source;
    bool ok = source->reader->seek(&self->rows.cursor, chunk - source->first_chunk, error);
    handover_wait(&self->shared->passed_on, chunk);
    if (ok) {
        handover_count_rows(self);
    }
    handover_pass(&self->shared->passed_on, ok);
    return ok && read_batches(self, error);
}

bool scanner_read_chunk(scanner *self, size_t chunk, shf_error *error) {
    self->row_count = 0;
    self->dropped_count = 0;
    bool ok = self->source->reader->split != NULL ? read_text_chunk(self, chunk, error)
                                                  : read_whole_chunk(self, chunk, error);
    self->source->counts.rows += self->row_count;
    self->source->counts.dropped_rows += self->dropped_count;
    return ok;
}
