/* Reads the rows of one chunk into batches. */
#include "core/base/plural.h"
#include "core/formats/text_source.h"
#include "core/tables/scan/scan.h"

enum {
    GUESS_SLACK = 64 << 10,
    LONG_CHUNK = 300000 /* a numeral needs more digits than this to pass the limit */
};

/* The rows that start from `start` up to `end`. */
typedef struct chunk_span {
    size_t start;
    size_t end;
    uint64_t line;
} chunk_span;

static void relay_wait(relay *baton, size_t chunk) {
    pthread_mutex_lock(&baton->lock);
    while (baton->turn != chunk) {
        pthread_cond_wait(&baton->passed, &baton->lock);
    }
    pthread_mutex_unlock(&baton->lock);
}

static void relay_pass(relay *baton, bool ok) {
    pthread_mutex_lock(&baton->lock);
    baton->broken |= !ok;
    baton->turn++;
    pthread_cond_broadcast(&baton->passed);
    pthread_mutex_unlock(&baton->lock);
}

void relay_give_up(relay *baton, size_t chunk) {
    relay_wait(baton, chunk);
    relay_pass(baton, false);
}

static bool split(scanner *self, const chunk_span *span, size_t limit, shf_error *error) {
    const table_source *source = self->source;
    text rest = {source->file.contents.bytes + span->start, limit - span->start};
    size_t wanted = span->end > span->start ? span->end - span->start : 0;
    if (source->format == TABLE_JSON_LINES) {
        return split_lines(&self->index, rest, wanted, error);
    }
    return csv_split(self->shared->job->kernels, &self->index, &source->syntax, rest, wanted,
                     error);
}

static chunk_span guess_span(const table_source *source, size_t chunk) {
    text whole = source->file.contents;
    size_t start = source->body + (chunk - source->first_chunk) * CHUNK_BYTES;
    chunk_span span = {start,
                       whole.length - start < CHUNK_BYTES ? whole.length : start + CHUNK_BYTES,
                       source->body_line};
    if (chunk > source->first_chunk) {
        span.line = 0;
        span.start = source->format == TABLE_CSV
                         ? csv_guess_row_start(whole, start, source->syntax.delimiter)
                         : line_start_from(whole, start);
    }
    return span;
}

/* Leaves the chunk's rows in the index, or none if an earlier chunk failed. */
static bool split_in_turn(scanner *self, size_t chunk, chunk_span *span, shf_error *error) {
    scan *shared = self->shared;
    relay *baton = &shared->baton;
    csv_index *index = &self->index;
    size_t length = self->source->file.contents.length;
    *span = guess_span(self->source, chunk);
    /* A wrong guess can take a closing quote for an opening one: keep it from running far. */
    size_t limit = (span->start > span->end ? span->start : span->end) + GUESS_SLACK;
    limit = limit < length ? limit : length;
    bool ok = split(self, span, limit, error);
    bool whole =
        ok && (limit == length || (index->fault == CSV_SOUND &&
                                   span->start + index->rows[index->row_count].start < limit));
    relay_wait(baton, chunk);
    if (chunk == shared->first_chunk) {
        shared->first_offset = span->start;
    } else if (chunk > self->source->first_chunk) {
        whole = whole && span->start == baton->offset;
        *span = (chunk_span){baton->offset, span->end, baton->line};
    }
    if (ok && baton->broken) {
        *span = (chunk_span){0};
        whole = false;
    }
    ok = ok && (whole || split(self, span, length, error));
    if (ok) {
        baton->offset = span->start + index->rows[index->row_count].start;
        baton->line = span->line + index->rows[index->row_count].line;
    }
    relay_pass(baton, ok && index->fault == CSV_SOUND);
    return ok;
}

/* The first field from `field` on that holds more than spaces; the count if there is none. */
static size_t first_filled_field(const csv_index *index, size_t row, size_t field) {
    for (; field < csv_field_count(index, row); field++) {
        text value = csv_field(index, row, field);
        if (value.length > 0 && value.bytes[0] == '"') {
            value = (text){value.bytes + 1, value.length - 2};
        }
        if (text_trim(value).length > 0) {
            break;
        }
    }
    return field;
}

/* Earlier rows go first, since one of them may have an error too. */
static bool fail_after_batch(scanner *self, uint64_t line, shf_error *error) {
    shf_error earlier;
    if (error->status == SHF_BAD_INPUT && !scanner_take_batch(self, &earlier)) {
        *error = earlier;
    } else {
        self->failed_at = origin_at(self->segment, line);
    }
    return false;
}

static bool check_width(scanner *self, size_t row, position first, shf_error *error) {
    const csv_index *index = &self->index;
    table_source *source = self->source;
    uint64_t line = first.line + index->rows[row].line;
    if (csv_field_count(index, row) < source->name_count) {
        source->counts.short_rows++;
        note_first(&source->counts.first_short_row, origin_at(self->segment, line));
        return true;
    }
    size_t field = first_filled_field(index, row, source->name_count);
    if (field == csv_field_count(index, row)) {
        return true;
    }
    text extra = csv_field(index, row, field);
    error_set_input(error, csv_position(index, row, (size_t)(extra.bytes - index->base), first),
                    "cell %zu (%.*s) lies beyond the %zu named column%s; quote a cell that holds "
                    "the delimiter, or name the column",
                    field + 1, TEXT_ARG(extra), source->name_count,
                    plural_ending(source->name_count));
    return fail_after_batch(self, line, error);
}

static bool read_csv_rows(scanner *self, position first, shf_error *error) {
    const csv_index lists = self->index; /* a copy can stay in registers */
    batch_of_rows *rows = &self->rows;
    const size_t width = self->source->name_count;
    const unsigned char delimiter = (unsigned char)self->source->syntax.delimiter;
    rows->index = &self->index;
    for (size_t row = 0; row < lists.row_count; row++) {
        unsigned char lead = (unsigned char)lists.base[lists.rows[row].start];
        size_t field_count = csv_field_count(&lists, row);
        bool may_be_empty = lead <= '"' || lead == delimiter;
        if (may_be_empty && first_filled_field(rows->index, row, 0) == field_count) {
            continue;
        }
        if (field_count != width && !check_width(self, row, first, error)) {
            return false;
        }
        size_t count = rows->count++;
        rows->indexed[count] = (uint32_t)row;
        rows->lines[count] = first.line + lists.rows[row].line;
        if (count + 1 == BATCH_ROWS && !scanner_take_batch(self, error)) {
            return false;
        }
    }
    return true;
}

static bool add_object(scanner *self, const json_node *object, uint64_t line, shf_error *error) {
    if (!batch_add_object(&self->rows, object, line, error)) {
        error_locate(error, (position){self->source->shown, line, 0});
        return fail_after_batch(self, line, error);
    }
    return self->rows.count < self->rows.capacity || scanner_take_batch(self, error);
}

static bool read_json_lines(scanner *self, position first, shf_error *error) {
    const csv_index *index = &self->index;
    for (size_t row = 0; row < index->row_count; row++) {
        size_t start = index->rows[row].start;
        text line = {index->base + start, index->rows[row + 1].start - start};
        position at = {first.file, first.line + row, 0};
        const json_node *object = NULL;
        if (!parse_line(&self->line, at, line, &object, error)) {
            return fail_after_batch(self, at.line, error);
        }
        if (object != NULL && !add_object(self, object, at.line, error)) {
            return false;
        }
    }
    return true;
}

static bool read_text_chunk(scanner *self, size_t chunk, shf_error *error) {
    const csv_index *index = &self->index;
    table_source *source = self->source;
    chunk_span span;
    if (!split_in_turn(self, chunk, &span, error)) {
        return false;
    }
    const csv_row after = index->rows[index->row_count];
    position first = {source->shown, span.line, 0};
    self->has_long_rows = after.start > LONG_CHUNK;
    source->counts.comment_lines += index->comment_lines;
    if (!(source->format == TABLE_CSV ? read_csv_rows : read_json_lines)(self, first, error)) {
        return false;
    }
    if (index->fault != CSV_SOUND) {
        csv_report_fault(index, first, error);
        return fail_after_batch(self, first.line + after.line, error);
    }
    bool ok = scanner_take_batch(self, error);
    if (source->packs || !self->shared->job->borrows_rows) {
        text_source_release_behind(&source->file, span.start, span.start + after.start);
        if (chunk + 1 == source->first_chunk + source->chunk_count) {
            text_source_release(&source->file);
        }
    }
    return ok;
}

static bool read_document_chunk(scanner *self, size_t chunk, shf_error *error) {
    const table_source *source = self->source;
    const json_document *document = source->document;
    size_t first = (chunk - source->first_chunk) * CHUNK_JSON_ROWS;
    size_t offset = json_offset(document, source->rows[first]);
    uint64_t line = json_position_at(document, offset).line;
    relay_wait(&self->shared->baton, chunk);
    relay_pass(&self->shared->baton, true);
    self->has_long_rows = document->source.length > LONG_CHUNK;
    for (size_t row = first; row < source->row_count && row < first + CHUNK_JSON_ROWS; row++) {
        size_t next = json_offset(document, source->rows[row]);
        text between = {document->source.bytes + offset, next - offset};
        line += position_of(NULL, between, between.length).line - 1;
        offset = next;
        if (!add_object(self, source->rows[row], line, error)) {
            return false;
        }
    }
    return scanner_take_batch(self, error);
}

bool scanner_read_chunk(scanner *self, size_t chunk, shf_error *error) {
    self->row_count = 0;
    self->dropped_count = 0;
    bool ok = self->source->format == TABLE_JSON ? read_document_chunk(self, chunk, error)
                                                 : read_text_chunk(self, chunk, error);
    self->source->counts.rows += self->row_count;
    self->source->counts.dropped_rows += self->dropped_count;
    return ok;
}
