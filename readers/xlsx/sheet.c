#include "readers/xlsx/sheet.h"

#include "core/base/memory.h"
#include "core/formats/cell_reference.h"
#include "core/value/calendar.h"
#include "core/value/scan.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    /* LibreOffice can go past Excel's 2^20. */
    SHEET_ROWS = 1 << 24
};

/* The letters of a reference such as AB12, from 1; 0 if there are none or too many. */
static size_t take_column(text *reference) {
    size_t column = 0;
    while (column <= SHEET_COLUMNS && reference->length > 0 && reference->bytes[0] >= 'A' &&
           reference->bytes[0] <= 'Z') {
        column = column * COLUMN_LETTERS + (size_t)(reference->bytes[0] - 'A' + 1);
        *reference = text_after(*reference, 1);
    }
    return column <= SHEET_COLUMNS ? column : 0;
}

static bool start_row(sheet_reader *self, const char **attributes, shf_error *error) {
    const text stated = text_of(xml_attribute(attributes, "r"));
    size_t next = self->row.number + 1;
    if (self->in_row || (stated.length > 0 && !read_index(stated, SIZE_MAX, &next)) ||
        next <= self->row.number || next > SHEET_ROWS) {
        return fail_damaged(error, "the row after row %" PRIu64 " is out of place",
                            self->row.number);
    }
    memset(self->row.cells, 0, self->column * sizeof *self->row.cells);
    arena_reset(&self->row_pool);
    self->row = (sheet_row){.number = next, .cells = self->row.cells};
    self->column = 0;
    self->in_row = true;
    return true;
}

static bool start_cell(sheet_reader *self, const char **attributes, shf_error *error) {
    text place = text_of(xml_attribute(attributes, "r"));
    const bool is_placed = place.length > 0;
    const size_t column = is_placed ? take_column(&place) : self->column + 1;
    size_t row = self->row.number;
    if (!self->in_row || self->in_cell || column <= self->column || column > SHEET_COLUMNS ||
        (is_placed && !read_index(place, SIZE_MAX, &row)) || row != self->row.number) {
        return fail_damaged(error, "a cell of row %" PRIu64 " is out of place", self->row.number);
    }
    size_t style = 0;
    (void)read_index(text_of(xml_attribute(attributes, "s")), SIZE_MAX, &style);
    self->display = style < self->book->style_count ? self->book->styles[style] : SHOWS_NUMBER;
    *stpncpy(self->type, xml_attribute(attributes, "t"), sizeof self->type - 1) = '\0';
    self->column = column;
    self->in_cell = true;
    self->has_formula = self->has_value = false;
    self->value.length = self->run_start = 0;
    return true;
}

static bool start_element(xml_part *part, const char *name, const char **attributes,
                          shf_error *error) {
    sheet_reader *self = part->state;
    if (!self->in_data) {
        self->in_data = is_named(name, "sheetData");
        if (is_named(name, "dimension")) {
            const char *range = xml_attribute(attributes, "ref");
            text corner = text_of(strchr(range, ':') == NULL ? "" : strchr(range, ':') + 1);
            self->stated_width = take_column(&corner);
        }
    } else if (is_named(name, "c")) {
        return start_cell(self, attributes, error);
    } else if (is_named(name, "row")) {
        return start_row(self, attributes, error);
    } else if (is_named(name, "v") || (is_named(name, "t") && !part->is_phonetic)) {
        /* Some writers give an inline string's text again as its value. */
        self->value.length = is_named(name, "v") ? 0 : self->value.length;
        self->run_start = self->value.length;
        self->has_value = true;
        part->capture = &self->value;
    } else if (is_named(name, "is")) {
        self->value.length = self->run_start = 0;
    } else {
        self->has_formula |= is_named(name, "f");
    }
    return true;
}

/* A number is a double, but a whole one that some writer gave exactly is not rounded to that. */
static bool read_number(sheet_reader *self, built_cell *out) {
    const char *spelling = buffer_string(&self->value);
    const size_t sign = *spelling == '-';
    const size_t digits = strspn(spelling + sign, "0123456789");
    char *end = NULL;
    errno = 0;
    if (digits > 0 && sign + digits == self->value.length) {
        out->integer = strtoll(spelling, &end, 10);
    }
    if (end == NULL || errno != 0) {
        *out =
            (built_cell){true, FIELD_FLOAT64, .real = strtod_l(spelling, &end, self->plain_locale)};
    }
    if (end != spelling + self->value.length || strpbrk(spelling, "xX") != NULL ||
        !isfinite(out->real)) {
        return false;
    }
    apply_display(out, self->display, self->book->counts_from_1904, &self->row_pool);
    return true;
}

/* The strict format spells dates out. What is none, such as a time alone, stays text. */
static void read_spelled_date(const sheet_reader *self, built_cell *out) {
    const number million = number_decimal(1000000, 0);
    number count = {0};
    int64_t microseconds = 0;
    moment when;
    if (!moment_read(&when, out->bytes, NULL) || when.zone != 0) {
        return;
    }
    moment_instant(&count, &when);
    number_multiply(&count, &count, &million);
    if (number_get_int64(&count, &microseconds)) {
        const bool is_day = self->display != SHOWS_DATE_AND_TIME &&
                            microseconds % ((int64_t)SECONDS_PER_DAY * 1000000) == 0;
        *out = (built_cell){true, is_day ? FIELD_DATE : FIELD_TIMESTAMP,
                            .integer = is_day ? moment_day_number(&when) : microseconds};
    }
    number_clear(&count);
}

static bool read_value(sheet_reader *self, built_cell *out) {
    const text value = buffer_text(&self->value);
    size_t index = 0;
    *out = (built_cell){.is_present = true};
    if (self->type[0] == '\0' || is_named(self->type, "n")) {
        return read_number(self, out);
    }
    if (is_named(self->type, "b")) {
        out->kind = FIELD_BOOLEAN;
        out->integer = text_is(value, "1") || text_is(value, "true");
        return out->integer != 0 || text_is(value, "0") || text_is(value, "false");
    }
    out->kind = FIELD_TEXT;
    if (is_named(self->type, "s")) {
        if (!read_index(value, self->book->string_count, &index)) {
            return false;
        }
        out->bytes = workbook_string(self->book, index);
        return true;
    }
    out->bytes = arena_copy(&self->row_pool, value);
    if (is_named(self->type, "d")) {
        read_spelled_date(self, out);
        return true;
    }
    return is_named(self->type, "str") || is_named(self->type, "inlineStr") ||
           is_named(self->type, "e");
}

static bool end_cell(sheet_reader *self, shf_error *error) {
    built_cell *cell = &self->row.cells[self->column - 1];
    self->in_cell = false;
    if (!buffer_check(&self->value, error)) {
        return false;
    }
    if (self->value.length == 0) {
        const bool gave_empty_text =
            self->has_value && (is_named(self->type, "str") || is_named(self->type, "inlineStr"));
        if (self->has_formula && !gave_empty_text && self->row.unsaved == 0) {
            self->row.width = self->row.unsaved = self->column;
        }
        return true;
    }
    if (!read_value(self, cell)) {
        return fail_damaged(error, "cell %s holds \"%.*s\", which does not fit its type",
                            cell_reference_of(self->column, self->row.number).spelling,
                            TEXT_ARG(buffer_text(&self->value)));
    }
    if (cell->kind != FIELD_TEXT || text_trim(cell->bytes).length > 0) {
        self->row.width = self->column;
    } else if (cell->bytes.length == 0) {
        *cell = (built_cell){0};
    }
    return arena_check(&self->row_pool, error);
}

static bool end_element(xml_part *part, const char *name, shf_error *error) {
    sheet_reader *self = part->state;
    if (self->in_cell && is_named(name, "c")) {
        return end_cell(self, error);
    }
    if (self->in_row && is_named(name, "row")) {
        self->in_row = false;
        return self->row.width == 0 || self->take(self->state, &self->row, error);
    }
    if (is_named(name, "v") || is_named(name, "t")) {
        decode_escapes(&self->value, self->run_start);
        self->run_start = self->value.length;
    }
    self->in_data = self->in_data && !is_named(name, "sheetData");
    return true;
}

bool sheet_open(sheet_reader *sheet, const workbook *book, const sheet_entry *entry,
                row_taker *take, void *state, shf_error *error) {
    static const xml_handler HANDLER = {start_element, end_element};
    *sheet = (sheet_reader){.book = book, .take = take, .state = state};
    sheet->row.cells = allocate(SHEET_COLUMNS + 1, sizeof *sheet->row.cells, error);
    sheet->plain_locale = newlocale(LC_ALL_MASK, "C", NULL);
    return sheet->row.cells != NULL && (sheet->plain_locale != NULL || fail_memory(error)) &&
           xml_part_open(&sheet->part, &book->file, entry->part, &HANDLER, sheet, error);
}

void sheet_close(sheet_reader *sheet) {
    xml_part_close(&sheet->part);
    if (sheet->plain_locale != NULL) {
        freelocale(sheet->plain_locale);
    }
    free(sheet->row.cells);
    arena_clear(&sheet->row_pool);
    buffer_clear(&sheet->value);
    *sheet = (sheet_reader){0};
}
