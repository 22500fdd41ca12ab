/* The default report, for a person at a terminal. */
#include "core/base/order.h"
#include "core/value/scan.h"
#include "reports/prose/headline.h"
#include "reports/prose/selection.h"
#include "reports/prose/summary_tables.h"
#include "reports/writers.h"

#define MOST_ROWS 20
#define MOST_SUMMARY_ROWS 10
#define MOST_WARNINGS 8
/* A long run fits about so many lines, but shows at least so many findings. */
#define SCREEN_LINES 60
#define LEAST_SHOWN 12
#define MOST_OF_A_GROUP 6

#define PLAIN ""
#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define CYAN "\033[36m"

static void add_coloured(report_page *page, const char *colour, text value) {
    bool coloured = page->colour && colour[0] != '\0' && value.length > 0;
    buffer_add_string(page->out, coloured ? colour : "");
    buffer_add(page->out, value);
    buffer_add_string(page->out, coloured ? "\033[0m" : "");
}

/* Quotes keep users' text from opening a line as a CI server's command does. */
static text guard_start(report_page *page, text phrase) {
    return text_starts_with(text_trim(phrase), "::")
               ? arena_format(&page->pool, "\"%s\"", phrase.bytes)
               : phrase;
}

static void write_line(report_page *page, const char *indent, text line) {
    if (line.length > 0) {
        buffer_format(page->out, "%s%s\n", indent, guard_start(page, line).bytes);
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
static void write_row(report_page *page, const column *layout, const text *cells, size_t count) {
    size_t padding = 0;
    for (size_t i = 0; i < count; i++) {
        if (layout[i].width == 0) {
            continue;
        }
        size_t room = layout[i].width - phrase_width(cells[i]);
        padding += 2 + (layout[i].to_the_right ? room : 0);
        if (cells[i].length > 0) {
            buffer_format(page->out, "%*s", (int)padding, "");
            add_coloured(page, layout[i].colour, cells[i]);
            padding = 0;
        }
        padding += layout[i].to_the_right ? 0 : room;
    }
    buffer_add_char(page->out, '\n');
}

static void write_tables(report_page *page, const prose_table *table) {
    for (; table != NULL; table = table->next) {
        column *layout = arena_allocate(&page->pool, table->columns, sizeof *layout);
        if (layout == NULL) {
            return;
        }
        for (size_t i = 0; i < table->columns; i++) {
            layout[i] = (column){0, table->styles[i] == CELL_NUMBER, PLAIN};
        }
        for (size_t row = 0; row < table->rows; row++) {
            text *cells = prose_table_row(table, row);
            cells[0] = guard_start(page, cells[0]);
            widen(layout, cells, table->columns);
        }
        buffer_add_char(page->out, '\n');
        add_coloured(page, BOLD, table->title);
        buffer_add_char(page->out, '\n');
        if (table->headers != NULL) {
            widen(layout, table->headers, table->columns);
            write_row(page, layout, table->headers, table->columns);
        }
        for (size_t row = 0; row < table->rows; row++) {
            write_row(page, layout, prose_table_row(table, row), table->columns);
        }
        write_line(page, "  ", table->note);
    }
}

static void write_claims(report_page *page, const finding_text *told) {
    column layout[] = {{0, false, BOLD}, {0, false, PLAIN}, {0, false, FAINT}};
    text rows[FINDING_MOST_LINES][3];
    for (size_t i = 0; i < told->line_count; i++) {
        const finding_text_line *line = &told->lines[i];
        bool named = line->view.length > 0;
        text source = named ? line->source : NO_TEXT;
        rows[i][0] = line->value;
        rows[i][1] = named ? line->view : line->source;
        rows[i][2] = arena_format(&page->pool, "%s%s%s", source.bytes,
                                  source.length > 0 && line->remark.length > 0 ? ", " : "",
                                  line->remark.bytes);
        if (rows[i][1].length == 0) {
            rows[i][1] = rows[i][2];
            rows[i][2] = NO_TEXT;
        }
        size_t first = rows[i][0].length > 0 ? 0 : 1;
        rows[i][first] = guard_start(page, rows[i][first]);
        widen(layout, rows[i], 3);
    }
    for (size_t i = 0; i < told->line_count; i++) {
        write_row(page, layout, rows[i], 3);
    }
}

void write_text_finding(report_page *page, const datum *finding, const datum *above) {
    /* A pool of its own keeps a listing of millions from piling up. */
    report_page own = {.out = page->out, .colour = page->colour};
    finding_text told;
    finding_text_of(&own.pool, finding, above, &told);
    add_coloured(&own, YELLOW, text_of(told.accepted ? "accepted " : ""));
    add_coloured(&own, told.accepted ? YELLOW : RED, told.kind);
    buffer_add_string(own.out, told.place.length > 0 ? " at " : "");
    add_coloured(&own, BOLD, told.place);
    if (told.gap.length > 0) {
        buffer_format(own.out, " (gap %s)", told.gap.bytes);
    }
    buffer_add_char(own.out, '\n');
    write_line(&own, "  ", told.message);
    write_claims(&own, &told);
    for (size_t i = 0; i < told.note_count; i++) {
        write_line(&own, "  ", told.notes[i]);
    }
    if (told.hint.length > 0) {
        buffer_add_string(own.out, "  ");
        add_coloured(&own, CYAN, text_of("hint:"));
        write_line(&own, " ", told.hint);
    }
    page_release(page, &own.pool);
}

static void write_verdict(report_page *page, const report_headline *said) {
    static const char *const COLOURS[] = {
        [TONE_PLAIN] = BOLD, [TONE_GOOD] = GREEN, [TONE_ACCEPTED] = YELLOW, [TONE_BAD] = RED};
    /* At the very start of a line, some servers take other marks for commands too. */
    bool is_marked = said->name.length > 0 && is_among(said->name.bytes[0], ":#-+~^[ ");
    add_coloured(page, BOLD,
                 is_marked ? arena_format(&page->pool, "\"%s\"", said->name.bytes) : said->name);
    buffer_add_string(page->out, said->name.length > 0 ? ": " : "");
    add_coloured(page, COLOURS[said->mood], said->verdict);
    if (said->tally.length > 0) {
        buffer_format(page->out, " (%s)", said->tally.bytes);
    }
    buffer_add_char(page->out, '\n');
}

static void write_warnings(report_page *page, const prose_table *warnings) {
    for (size_t row = 0; warnings != NULL && row < warnings->rows; row++) {
        buffer_add_string(page->out, row == 0 ? "\n" : "");
        add_coloured(page, YELLOW, text_of("warning:"));
        write_line(page, " ", prose_table_row(warnings, row)[0]);
    }
    write_line(page, "", warnings != NULL ? warnings->note : NO_TEXT);
}

static void write_opening(report_page *page, const report *done, const report_headline *said) {
    write_verdict(page, said);
    for (size_t i = 0; i < said->sentence_count; i++) {
        write_line(page, "", said->sentences[i]);
    }
    if (result_obstructions(&done->found) > FEW_FINDINGS) {
        write_line(page, "", said->culprit);
        write_line(page, "", said->worst);
        size_t most = done->lists_in_full ? MOST_ROWS : MOST_SUMMARY_ROWS;
        write_tables(page, summary_tables_summaries(&page->pool, done, most));
    }
    write_tables(page, summary_tables_answers(&page->pool, done, MOST_ROWS));
}

static void write_closing(report_page *page, const report *done, text cut) {
    arena *pool = &page->pool;
    write_line(page, "\n", cut);
    write_tables(page, summary_tables_some_stale(
                           pool, done, done->lists_in_full ? SIZE_MAX : MOST_SUMMARY_ROWS));
    write_warnings(page, summary_tables_some_warnings(
                             pool, done, done->lists_in_full ? SIZE_MAX : MOST_WARNINGS));
    write_tables(page, summary_tables_timings(pool, done));
}

static size_t count_lines(const buffer *out, size_t start) {
    size_t lines = 0;
    text written = buffer_text(out);
    for (size_t i = start; i < written.length; i++) {
        lines += written.bytes[i] == '\n';
    }
    return lines;
}

/* One table for each kind, with a line for each finding. Gives how many obstructions it showed. */
static uint64_t write_selection(report_page *page, const report *done, size_t lines_above) {
    arena *pool = &page->pool;
    finding_group *groups = selection_of(pool, done, MOST_OF_A_GROUP);
    /* The closing takes a few lines, and each kind a title, a header and a hint. */
    size_t taken =
        lines_above + 5 + smaller(datum_count(datum_get(done->fields, "warnings")), MOST_WARNINGS);
    for (obstruction_kind kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        taken += report_new_count(done, kind) > 0 ? 4 : 0;
    }
    selection_trim(pool, groups,
                   taken + LEAST_SHOWN < SCREEN_LINES ? SCREEN_LINES - taken : LEAST_SHOWN);
    write_tables(page, summary_tables_selection(pool, done, groups));
    uint64_t shown = 0;
    for (; groups != NULL; groups = groups->next) {
        shown += selection_count(groups->findings);
    }
    return shown;
}

static void write_problem(report_page *page, const report *done, bool with_listing) {
    report_headline said;
    size_t start = page->out->length;
    headline_of(&page->pool, done, &said);
    write_opening(page, done, &said);
    const datum *listed = selection_listing(&page->pool, done);
    uint64_t shown = listed != NULL ? selection_count(listed)
                                    : write_selection(page, done, count_lines(page->out, start));
    const datum *above = NULL;
    for (const datum *finding = with_listing ? datum_first(listed) : NULL; finding != NULL;
         finding = finding->next) {
        buffer_add_char(page->out, '\n');
        write_text_finding(page, finding, above);
        above = finding;
    }
    write_closing(page, done, headline_cut(&page->pool, done, shown));
    if (with_listing && shown > FEW_FINDINGS) {
        buffer_add_char(page->out, '\n');
        write_verdict(page, &said);
    }
}

void write_text_summary(report_page *page, const report *done) {
    write_problem(page, done, false);
}

void write_text_report(report_page *page, const report_set *run) {
    for (size_t i = 0; i < run->count; i++) {
        write_problem(page, run->reports[i], true);
        buffer_add_string(page->out, is_several(run) ? "\n" : "");
    }
    if (is_several(run)) {
        report_headline said;
        headline_of_all(&page->pool, run, &said);
        write_verdict(page, &said);
        write_tables(page, summary_tables_failures(&page->pool, run));
    }
}
