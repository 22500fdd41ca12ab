/* The default report, for a person at a terminal. */
#include "core/base/order.h"
#include "reports/prose/outline.h"
#include "reports/prose/sections.h"
#include "reports/writers.h"

#define MOST_ROWS 20
/* With more findings than this, the verdict scrolls away and a summary helps. */
#define FEW_FINDINGS 5

#define PLAIN ""
#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define CYAN "\033[36m"

static void paint(page *sheet, const char *colour, text value) {
    bool coloured = sheet->colour && colour[0] != '\0' && value.length > 0;
    buffer_add_string(sheet->out, coloured ? colour : "");
    buffer_add(sheet->out, value);
    buffer_add_string(sheet->out, coloured ? "\033[0m" : "");
}

static void write_line(page *sheet, const char *indent, text line) {
    if (line.length > 0) {
        buffer_format(sheet->out, "%s%s\n", indent, line.bytes);
    }
}

typedef struct column {
    size_t width; /* 0 leaves it out */
    bool to_the_right;
    const char *colour;
} column;

static void widen(column *layout, const text *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t width = phrase_width(cells[i]);
        layout[i].width = larger(width, layout[i].width);
    }
}

/* Padding is put off until something follows it, so that no line ends in spaces. */
static void write_row(page *sheet, const column *layout, const text *cells, size_t count) {
    size_t padding = 0;
    for (size_t i = 0; i < count; i++) {
        if (layout[i].width == 0) {
            continue;
        }
        size_t room = layout[i].width - phrase_width(cells[i]);
        padding += 2 + (layout[i].to_the_right ? room : 0);
        if (cells[i].length > 0) {
            buffer_format(sheet->out, "%*s", (int)padding, "");
            paint(sheet, layout[i].colour, cells[i]);
            padding = 0;
        }
        padding += layout[i].to_the_right ? 0 : room;
    }
    buffer_add_char(sheet->out, '\n');
}

static void write_grids(page *sheet, const grid *table) {
    for (; table != NULL; table = table->next) {
        column *layout = arena_allocate(&sheet->pool, table->columns, sizeof *layout);
        if (layout == NULL) {
            return;
        }
        for (size_t i = 0; i < table->columns; i++) {
            layout[i] = (column){0, table->styles[i] == CELL_NUMBER, PLAIN};
        }
        for (size_t row = 0; row < table->rows; row++) {
            widen(layout, grid_row(table, row), table->columns);
        }
        buffer_add_char(sheet->out, '\n');
        paint(sheet, BOLD, table->title);
        buffer_add_char(sheet->out, '\n');
        if (table->headers != NULL) {
            widen(layout, table->headers, table->columns);
            write_row(sheet, layout, table->headers, table->columns);
        }
        for (size_t row = 0; row < table->rows; row++) {
            write_row(sheet, layout, grid_row(table, row), table->columns);
        }
        write_line(sheet, "  ", table->note);
    }
}

static void write_story_lines(page *sheet, const story *told) {
    column layout[] = {{0, false, BOLD}, {0, false, PLAIN}, {0, false, FAINT}};
    text rows[STORY_MOST_LINES][3];
    for (size_t i = 0; i < told->line_count; i++) {
        const story_line *line = &told->lines[i];
        bool named = line->view.length > 0;
        text source = named ? line->source : NO_TEXT;
        rows[i][0] = line->value;
        rows[i][1] = named ? line->view : line->source;
        rows[i][2] = arena_format(&sheet->pool, "%s%s%s", source.bytes,
                                  source.length > 0 && line->remark.length > 0 ? ", " : "",
                                  line->remark.bytes);
        if (rows[i][1].length == 0) {
            rows[i][1] = rows[i][2];
            rows[i][2] = NO_TEXT;
        }
        widen(layout, rows[i], 3);
    }
    for (size_t i = 0; i < told->line_count; i++) {
        write_row(sheet, layout, rows[i], 3);
    }
}

void write_text_finding(page *sheet, const datum *finding, const datum *above) {
    /* A pool of its own keeps a listing of millions from piling up. */
    page own = {.out = sheet->out, .colour = sheet->colour};
    story told;
    story_of(&own.pool, finding, above, &told);
    paint(&own, YELLOW, text_of(told.accepted ? "accepted " : ""));
    paint(&own, told.accepted ? YELLOW : RED, told.kind);
    buffer_add_string(own.out, told.place.length > 0 ? " at " : "");
    paint(&own, BOLD, told.place);
    if (told.gap.length > 0) {
        buffer_format(own.out, " (gap %s)", told.gap.bytes);
    }
    buffer_add_char(own.out, '\n');
    write_line(&own, "  ", told.message);
    write_story_lines(&own, &told);
    for (size_t i = 0; i < told.note_count; i++) {
        write_line(&own, "  ", told.notes[i]);
    }
    if (told.hint.length > 0) {
        buffer_add_string(own.out, "  ");
        paint(&own, CYAN, text_of("hint:"));
        write_line(&own, " ", told.hint);
    }
    page_release(sheet, &own.pool);
}

static void write_verdict(page *sheet, const outline *said) {
    static const char *const COLOURS[] = {
        [TONE_PLAIN] = BOLD, [TONE_GOOD] = GREEN, [TONE_ACCEPTED] = YELLOW, [TONE_BAD] = RED};
    paint(sheet, BOLD, said->name);
    buffer_add_string(sheet->out, said->name.length > 0 ? ": " : "");
    paint(sheet, COLOURS[said->mood], said->verdict);
    if (said->tally.length > 0) {
        buffer_format(sheet->out, " (%s)", said->tally.bytes);
    }
    buffer_add_char(sheet->out, '\n');
}

static void write_warnings(page *sheet, const grid *warnings) {
    for (size_t row = 0; warnings != NULL && row < warnings->rows; row++) {
        buffer_add_string(sheet->out, row == 0 ? "\n" : "");
        paint(sheet, YELLOW, text_of("warning:"));
        write_line(sheet, " ", grid_row(warnings, row)[0]);
    }
}

static void write_opening(page *sheet, const report *done, outline *said) {
    outline_of(&sheet->pool, done, said);
    write_verdict(sheet, said);
    for (size_t i = 0; i < said->sentence_count; i++) {
        write_line(sheet, "", said->sentences[i]);
    }
    write_grids(sheet, sections_answers(&sheet->pool, done, MOST_ROWS));
}

static void write_closing(page *sheet, const report *done, const outline *said) {
    arena *pool = &sheet->pool;
    write_line(sheet, "\n", said->cut);
    write_grids(sheet, sections_stale(pool, done));
    if (result_obstructions(&done->found) > FEW_FINDINGS) {
        write_grids(sheet, sections_summaries(pool, done, MOST_ROWS));
    }
    write_warnings(sheet, sections_warnings(pool, done));
    write_grids(sheet, sections_timings(pool, done));
}

void write_text_summary(page *sheet, const report *done) {
    outline said;
    write_opening(sheet, done, &said);
    write_closing(sheet, done, &said);
}

static void write_problem(page *sheet, const report *done) {
    outline said;
    write_opening(sheet, done, &said);
    const datum *above = NULL;
    for (const datum *finding = datum_first(datum_get(done->fields, "obstructions"));
         finding != NULL; finding = finding->next) {
        buffer_add_char(sheet->out, '\n');
        write_text_finding(sheet, finding, above);
        above = finding;
    }
    write_closing(sheet, done, &said);
    if (said.listed > FEW_FINDINGS) {
        buffer_add_char(sheet->out, '\n');
        write_verdict(sheet, &said);
    }
}

void write_text_report(page *sheet, const report_set *run) {
    for (size_t i = 0; i < run->count; i++) {
        buffer_add_string(sheet->out, i > 0 ? "\n" : "");
        write_problem(sheet, run->reports[i]);
    }
    if (is_several(run)) {
        outline said;
        outline_of_all(&sheet->pool, run, &said);
        buffer_add_char(sheet->out, '\n');
        write_verdict(sheet, &said);
    }
}
