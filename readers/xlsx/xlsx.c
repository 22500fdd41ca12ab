/*
 * One sheet of an .xlsx workbook as a table. `open` surveys the sheet for its width, and shows its
 * first rows to the core as CSV, so that one set of rules finds every header. `read` then streams
 * the rows below the header. Only the workbook's shared strings are held in memory.
 */
#include "core/base/memory.h"
#include "core/base/module.h"
#include "core/base/order.h"
#include "core/formats/cell_reference.h"
#include "core/value/moment.h"
#include "core/value/shortest.h"
#include "readers/xlsx/choice.h"
#include "readers/xlsx/sheet.h"

#include <stdlib.h>

enum {
    SAMPLE_ROWS = 128, /* more than the search for a header looks at */
    /* Few bytes can stand for a long shared string, or for a wide row of blanks. */
    CELLS_PER_PART = 8
};

/* In the sample, each line is a row. So line ends in cells give way to what XML cannot hold. */
static const char LINE_ENDS[] = "\r\n";
static const char STAND_INS[] = "\x1e\x1f";

typedef struct sheet_table {
    table_request request;
    workbook book;
    const sheet_entry *entry;
    sheet_reader sheet;
    uint64_t room; /* for the cells that one pass over the sheet gives */

    size_t width;
    size_t sampled_rows; /* below a stated header */
    buffer sample;
    uint64_t sample_lines;

    sheet_header header;
    row_supply supply;
    batch_builder *batch;
} sheet_table;

static bool admit_row(sheet_table *self, const sheet_row *row, size_t width, shf_error *error) {
    if (row->unsaved != 0) {
        return fail_input(error, NOWHERE,
                          "the formula in cell %s has no stored result; open the workbook in a "
                          "spreadsheet program, and save it",
                          cell_reference_of(row->unsaved, row->number).spelling);
    }
    uint64_t size = width * sizeof(int64_t);
    for (size_t i = 0; i < width; i++) {
        size += row->cells[i].bytes.length;
    }
    if (size > self->room) {
        return fail_input(error, NOWHERE,
                          "by row %" PRIu64 " the sheet's cells expand past the limit for a "
                          "workbook of this size; export the sheet as CSV",
                          row->number);
    }
    self->room -= size;
    return true;
}

static char translate(char byte, const char *from, const char *to) {
    const char *found = byte == '\0' ? NULL : strchr(from, byte);
    return (char)(found == NULL ? byte : to[found - from]);
}

static void write_sample_cell(buffer *out, const built_cell *cell) {
    number amount = {0};
    if (cell->kind == FIELD_TEXT) {
        const bool needs_quotes = memchr(cell->bytes.bytes, ',', cell->bytes.length) != NULL ||
                                  memchr(cell->bytes.bytes, '"', cell->bytes.length) != NULL;
        buffer_add_string(out, needs_quotes ? "\"" : "");
        for (size_t i = 0; i < cell->bytes.length; i++) {
            buffer_add_string(out, cell->bytes.bytes[i] == '"' ? "\"" : "");
            buffer_add_char(out, translate(cell->bytes.bytes[i], LINE_ENDS, STAND_INS));
        }
        buffer_add_string(out, needs_quotes ? "\"" : "");
    } else if (cell->kind == FIELD_BOOLEAN) {
        buffer_add_string(out, cell->integer != 0 ? "TRUE" : "FALSE");
    } else if (cell->kind == FIELD_DATE) {
        day_number_write(out, cell->integer);
    } else if (cell->kind == FIELD_TIMESTAMP) {
        amount = number_decimal(cell->integer, 6);
        instant_write(out, &amount);
    } else if (cell->kind == FIELD_FLOAT64) {
        number_set_shortest(&amount, cell->real, SHF_FLOAT64);
        number_write(out, &amount);
    } else if (cell->is_present) {
        buffer_format(out, "%" PRId64, cell->integer);
    }
    number_clear(&amount);
}

static bool measure_row(void *state, const sheet_row *row, shf_error *error) {
    sheet_table *self = state;
    self->width = larger(self->width, row->width);
    self->sampled_rows++;
    return admit_row(self, row, row->width, error);
}

/* Rows are padded, as in the CSV that a spreadsheet writes. */
static bool sample_row(void *state, const sheet_row *row, shf_error *error) {
    sheet_table *self = state;
    if (self->sampled_rows >= SAMPLE_ROWS) {
        return true;
    }
    self->sampled_rows += row->number > self->request.header_row;
    while (++self->sample_lines < row->number) {
        buffer_add_char(&self->sample, '\n');
    }
    if (!admit_row(self, row, self->width, error)) {
        return false;
    }
    for (size_t i = 0; i < self->width; i++) {
        write_sample_cell(&self->sample, &row->cells[i]);
        buffer_add_char(&self->sample, i + 1 < self->width ? ',' : '\n');
    }
    return buffer_check(&self->sample, error);
}

static bool start_pass(sheet_table *self, row_taker *take, shf_error *error) {
    self->room = CELLS_PER_PART * self->book.file.most_inflated;
    self->sampled_rows = 0;
    sheet_close(&self->sheet);
    return sheet_open(&self->sheet, &self->book, self->entry, take, self, error);
}

/* A sheet's stated width is believed once its first rows bear it out. */
static bool survey(sheet_table *self, shf_error *error) {
    bool ok = start_pass(self, measure_row, error);
    while (ok && !self->sheet.part.has_ended &&
           (self->sampled_rows < SAMPLE_ROWS || self->width != self->sheet.stated_width)) {
        ok = xml_part_advance(&self->sheet.part, error);
    }
    if (ok && self->width == 0) {
        return fail_input(error, NOWHERE, "the sheet \"%s\" is empty; a table needs a header",
                          self->entry->name.bytes);
    }
    ok = ok && start_pass(self, sample_row, error);
    while (ok && !self->sheet.part.has_ended && self->sampled_rows < SAMPLE_ROWS) {
        ok = xml_part_advance(&self->sheet.part, error);
    }
    sheet_close(&self->sheet);
    return ok;
}

static bool describe(sheet_table *self, opened_table *out, shf_error *error) {
    arena *pool = &self->book.pool;
    const size_t count = self->header.name_count;
    if (count > SHEET_COLUMNS) {
        return fail_input(error, (position){.file = self->request.shown},
                          "\"column_names\" has more than a sheet's %d columns", SHEET_COLUMNS);
    }
    built_field *fields = arena_allocate(pool, count + 1, sizeof *fields);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        const text written = self->header.names[i];
        char *name = arena_allocate(pool, written.length + 1, 1);
        for (size_t k = 0; name != NULL && k < written.length; k++) {
            name[k] = translate(written.bytes[k], STAND_INS, LINE_ENDS);
        }
        fields[i] = (built_field){name, FIELD_ANY, NULL};
    }
    if (!arena_check(pool, error)) {
        return false;
    }
    fields[count] = (built_field){"", FIELD_ROW_NUMBER, NULL};
    self->supply = (row_supply){.fields = fields, .field_count = count + 1};
    zip_stat_t part = {0};
    zip_stat(self->book.file.archive, self->entry->part, ZIP_FL_NOCASE, &part);
    out->size = smaller(part.size, self->book.file.most_inflated) / 2 + self->book.strings.length;
    out->piece_count = 1;
    out->types_each_cell = out->has_row_numbers = true;
    return arrow_build_schema(fields, count + 1, &out->schema, error);
}

static bool open_table(const table_request *request, opened_table *out, shf_error *error) {
    sheet_table *self = out->handle = allocate(1, sizeof *self, error);
    if (self == NULL) {
        return false;
    }
    self->request = *request;
    if (workbook_open(&self->book, request->contents, error)) {
        self->entry = choose_sheet(&self->book, request, error);
    }
    if (self->entry == NULL || !survey(self, error)) {
        error_locate(error, (position){.file = request->shown});
        return false;
    }
    bool ok =
        request->find_header(request->state, buffer_text(&self->sample), &self->header, error) &&
        describe(self, out, error);
    buffer_clear(&self->sample);
    return ok;
}

static bool add_row(void *state, const sheet_row *row, shf_error *error) {
    sheet_table *self = state;
    const size_t count = self->header.name_count;
    if (row->number <= self->header.row) {
        return true;
    }
    if (!admit_row(self, row, count, error)) {
        return false;
    }
    if (row->width > count) {
        return fail_input(error, NOWHERE,
                          "cell %s lies beyond the named columns; name its column in the header, "
                          "or with \"column_names\"",
                          cell_reference_of(row->width, row->number).spelling);
    }
    row->cells[count] = (built_cell){.is_present = true, .integer = (int64_t)row->number};
    batch_add_row(self->batch, row->cells);
    row->cells[count] = (built_cell){0};
    return true;
}

static bool add_rows(void *state, batch_builder *batch, bool *has_ended, shf_error *error) {
    sheet_table *self = state;
    self->batch = batch;
    bool ok = xml_part_advance(&self->sheet.part, error);
    *has_ended = self->sheet.part.has_ended;
    if (*has_ended) {
        sheet_close(&self->sheet);
    }
    return ok;
}

static bool read_table(void *handle, size_t piece, const bool *wanted, struct ArrowArrayStream *out,
                       shf_error *error) {
    (void)piece;
    sheet_table *self = handle;
    self->supply.wanted = wanted;
    self->supply.add_rows = add_rows;
    self->supply.state = self;
    return start_pass(self, add_row, error) && arrow_build_stream(&self->supply, out, error);
}

static void close_table(void *handle) {
    sheet_table *self = handle;
    sheet_close(&self->sheet);
    workbook_close(&self->book);
    buffer_clear(&self->sample);
    free(self);
}

static const table_module XLSX = {open_table, read_table, close_table};

const module_export sheafcheck_module = {SHF_VERSION, &XLSX};
