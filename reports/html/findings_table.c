/* A row for each finding, and under it whatever does not fit a column. */
#include "reports/html/columns.h"
#include "reports/html/html.h"
#include "reports/prose/contrast.h"

/* Of more than twice as many rows, the rest are folded, so that the next kind is in sight. */
#define ROWS_IN_VIEW 15
/* A longer part of a place may be broken over lines. */
#define SHORT_PLACE 24
/* With more views, the trusted value is written once, so that the odd one stays in sight. */
#define FEW_VIEWS 3

typedef struct finding_row {
    arena pool;
    buffer *out;
    const result *found;
    const finding_columns *columns;
    const datum *finding;
    finding_text told;
    const datum *groups[CONTRAST_MOST_VALUES];
    text values[CONTRAST_MOST_VALUES];
    size_t group_count;
    const datum *trusted; /* the group of the reference or of most views, or NULL */
    bool has_shown_trusted;
} finding_row;

static size_t count_mentions(const datum *record, text view) {
    size_t count = 0;
    for (const datum *name = datum_first(datum_get(record, "views")); name != NULL;
         name = name->next) {
        count += text_equal(datum_text(name), view);
    }
    return count;
}

static void read_values(finding_row *row) {
    const datum *values[CONTRAST_MOST_VALUES] = {0};
    size_t claims = 0;
    for (const datum *group = datum_first(datum_get(row->finding, "values"));
         group != NULL && row->group_count < CONTRAST_MOST_VALUES; group = group->next) {
        values[row->group_count] = datum_get(group, "value");
        row->groups[row->group_count++] = group;
        claims += datum_count(datum_get(group, "views"));
    }
    contrast_values(&row->pool, values, row->group_count, row->values);
    size_t reference = row->found->reference;
    for (size_t i = 0; i < row->group_count; i++) {
        if (reference != NO_REFERENCE &&
            count_mentions(row->groups[i], row->found->view_names[reference]) > 0) {
            row->trusted = row->groups[i];
            return;
        }
        if (2 * datum_count(datum_get(row->groups[i], "views")) > claims) {
            row->trusted = row->groups[i];
        }
    }
}

/* On a phone, each cell stands on its own line under this label. */
static void open_cell(buffer *out, const char *style, text label) {
    buffer_format(out, "<td%s%s%s", *style != '\0' ? " class=\"" : "", style,
                  *style != '\0' ? "\"" : "");
    markup_add_between(out, " data-label=\"", label, "\">");
}

static void write_source(finding_row *row, const datum *source, const datum *value) {
    finding_text_line line = {0};
    finding_text_source(&row->pool, row->finding, source, value, &line);
    /* The column's heading has already named the file. */
    text place = line.source;
    if (line.view.length == 0) {
        int64_t ordinal = datum_integer(datum_get(source, "line"));
        place = ordinal > 0 ? arena_format(&row->pool, "line %lld", (long long)ordinal) : NO_TEXT;
        text cell = datum_text(datum_get(source, "cell"));
        place = cell.length > 0 ? phrase_plain(&row->pool, cell) : place;
    }
    html_add_if_any(row->out, "<small>",
                    arena_format(&row->pool, "%s%s%s", place.bytes,
                                 place.length > 0 && line.remark.length > 0 ? ", " : "",
                                 line.remark.bytes),
                    "</small>");
}

static void write_view_cell(finding_row *row, size_t column) {
    text view = row->columns->views[column];
    const datum *value = NULL;
    open_cell(row->out, "", row->columns->labels[column]);
    for (size_t i = 0; i < row->group_count; i++) {
        if (count_mentions(row->groups[i], view) > 0) {
            bool is_odd = row->trusted != NULL && row->trusted != row->groups[i];
            bool is_trusted = row->trusted == row->groups[i];
            if (is_trusted && row->has_shown_trusted && row->columns->view_count > FEW_VIEWS) {
                markup_add_between(row->out, "<span class=\"note\" title=\"", row->values[i],
                                   "\">same</span> ");
            } else {
                html_add(row->out, is_odd ? "<code class=\"value odd\">" : "<code class=\"value\">",
                         row->values[i], "</code> ");
            }
            row->has_shown_trusted |= is_trusted;
            value = datum_get(row->groups[i], "value");
        }
    }
    bool is_lacking = row->group_count == 0 && count_mentions(row->finding, view) > 0;
    buffer_add_string(row->out, is_lacking ? "<span class=\"odd\">missing</span>" : "");
    for (const datum *source = datum_first(datum_get(row->finding, "provenance")); source != NULL;
         source = source->next) {
        if (!text_equal(datum_text(datum_get(source, "view")), view)) {
            continue;
        }
        if (row->group_count == 0 && value == NULL) {
            value = datum_get(source, "text");
            html_add(row->out, value == NULL ? "" : "<code class=\"value\">",
                     value == NULL ? text_of("present") : phrase_value(&row->pool, value),
                     value == NULL ? " " : "</code> ");
        }
        write_source(row, source, value);
    }
    buffer_add_string(row->out, "</td>");
}

static void write_in_words(buffer *out, const finding_text *told) {
    buffer_add_string(out, "<td class=\"words\">");
    html_add_if_any(out, "<p>", told->message, "</p>");
    buffer_add_string(out, told->line_count > 0 ? "<div class=\"claims\">" : "");
    for (size_t i = 0; i < told->line_count; i++) {
        const finding_text_line *line = &told->lines[i];
        html_add(out, "<code class=\"value\">", line->value, "</code><span>");
        html_add_if_any(out, "", line->view, " ");
        html_add_if_any(out, line->view.length > 0 ? "<code class=\"note\">" : "<code>",
                        line->source, "</code> ");
        html_add_if_any(out, "<span class=\"note\">", line->remark, "</span>");
        buffer_add_string(out, "</span>");
    }
    buffer_add_string(out, told->line_count > 0 ? "</div></td>" : "</td>");
}

static void write_remarks(finding_row *row) {
    const finding_columns *columns = row->columns;
    buffer *out = row->out;
    size_t start = out->length;
    buffer_format(out, "<tr class=\"remarks\"><td colspan=\"%zu\">",
                  columns->place_count + columns->has_gap +
                      (columns->view_count > 0 ? columns->view_count : 1));
    size_t opened = out->length;
    if (columns->view_count > 0 && datum_get(row->finding, "twin") != NULL) {
        html_write_note(out, row->told.message);
    }
    for (size_t i = 0; i < row->told.note_count; i++) {
        html_write_note(out, row->told.notes[i]);
    }
    for (size_t i = 0; i < row->group_count; i++) {
        text views = phrase_names(&row->pool, datum_get(row->groups[i], "views"));
        html_write_whole_value(&row->pool, out,
                               arena_format(&row->pool, "The whole value in %s", views.bytes),
                               datum_get(row->groups[i], "value"));
    }
    html_add_if_any(out, "<p class=\"hint\">Hint: ", row->told.hint, "</p>");
    if (out->length == opened) {
        out->length = start;
    } else {
        buffer_add_string(out, "</td></tr>");
    }
}

static void write_row(finding_row *row) {
    const finding_columns *columns = row->columns;
    buffer *out = row->out;
    read_values(row);
    buffer_add_string(out, "<tbody><tr>");
    for (size_t i = 0; i < columns->place_count; i++) {
        text part = place_column_cell(&row->pool, &columns->places[i], row->finding);
        open_cell(out, part.length > SHORT_PLACE ? "long" : "short", columns->places[i].heading);
        html_add_if_any(out, "<code>", part, "</code>");
        buffer_add_string(out, "</td>");
    }
    if (columns->has_gap) {
        open_cell(out, "number", text_of("gap"));
        html_add(out, "", row->told.gap, "</td>");
    }
    for (size_t i = 0; i < columns->view_count; i++) {
        write_view_cell(row, i);
    }
    if (columns->view_count == 0) {
        write_in_words(out, &row->told);
    }
    buffer_add_string(out, "</tr>");
    write_remarks(row);
    buffer_add_string(out, "</tbody>\n");
}

static void open_table(report_page *page, obstruction_kind kind, const finding_columns *columns) {
    buffer *out = page->out;
    buffer_add_string(out, "<div class=\"scroll\"><table class=\"findings\">\n<thead><tr>");
    for (size_t i = 0; i < columns->place_count; i++) {
        html_add(out, "<th>", columns->places[i].heading, "</th>");
    }
    buffer_add_string(out, columns->has_gap ? "<th class=\"number\">gap</th>" : "");
    for (size_t i = 0; i < columns->view_count; i++) {
        markup_add_between(out, "<th class=\"view\" title=\"",
                           phrase_plain(&page->pool, columns->views[i]), "\">");
        html_add(out, kind == OBSTRUCTION_UNMATCHED_ROW ? "copies in " : "", columns->labels[i],
                 "</th>");
    }
    if (columns->view_count == 0) {
        buffer_format(out, "<th>%s</th>",
                      kind == OBSTRUCTION_MISMATCH ? "who says what" : "what was found");
    }
    buffer_add_string(out, "</tr></thead>\n");
}

void html_write_findings_table(const html_article *article, obstruction_kind kind,
                               const datum *findings) {
    report_page *page = article->page;
    finding_columns columns;
    finding_columns_of(&page->pool, article->done, kind, findings, &columns);
    size_t count = datum_count(findings);
    bool folds = count > 2 * (size_t)ROWS_IN_VIEW;
    open_table(page, kind, &columns);
    const datum *hinted = NULL;
    size_t written = 0;
    for (const datum *finding = datum_first(findings); finding != NULL; finding = finding->next) {
        if (folds && written++ == ROWS_IN_VIEW) {
            buffer_format(page->out,
                          "</table></div>\n<details class=\"rest\"><summary>%s more</summary>\n",
                          phrase_count(&page->pool, count - ROWS_IN_VIEW).bytes);
            open_table(page, kind, &columns);
        }
        finding_row row = {.out = page->out,
                           .found = &article->done->found,
                           .columns = &columns,
                           .finding = finding};
        finding_text_of(&row.pool, finding, hinted, &row.told);
        write_row(&row);
        page_release(page, &row.pool);
        hinted = datum_get(finding, "hint") != NULL ? finding : hinted;
    }
    buffer_add_string(page->out, folds ? "</table></div></details>\n" : "</table></div>\n");
}
