/* GitHub-flavoured Markdown, for a pull-request comment or a job summary. */
#include "core/value/scan.h"
#include "reports/markup.h"
#include "reports/prose/headline.h"
#include "reports/prose/summary_tables.h"
#include "reports/writers.h"

/* A pull-request comment holds so many characters. */
#define LONGEST_COMMENT 65536
/* Findings past these are folded away. */
#define OPEN_FINDINGS 15

#define MOST_OF_A_GROUP 8
#define LONGEST_FAILURE 300

typedef struct detail_level {
    size_t rows;     /* of a table */
    size_t findings; /* of a problem */
    bool evidence;
    bool passing_problems;
} detail_level;

/* The first at which the report fits is used. */
static const detail_level LEVELS[] = {
    {50, 100, true, true},  {50, 100, false, true}, {20, 30, false, true},
    {10, 10, false, false}, {3, 3, false, false},
};

static bool is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

/* Whether the character at `i` could start emphasis, a link, a formula, an emoji or a cell. */
static bool needs_backslash(text phrase, size_t i) {
    char character = phrase.bytes[i];
    bool inside = i > 0 && i + 1 < phrase.length;
    if (character == '_') {
        return !(inside && is_letter(phrase.bytes[i - 1]) && is_letter(phrase.bytes[i + 1]));
    }
    if (character == ':') {
        return i + 1 < phrase.length && phrase.bytes[i + 1] != ' ';
    }
    if (character == '.' || character == ')') {
        bool ends_www = i >= 3 && memcmp(phrase.bytes + i - 3, "www", 3) == 0;
        return ends_www || (i > 0 && strspn(phrase.bytes, " 0123456789") == i);
    }
    bool opens_list = is_among(character, "-+") && strspn(phrase.bytes, " ") == i;
    return opens_list || is_among(character, "\\`*[]~$#");
}

static void add_prose(buffer *out, text phrase) {
    for (size_t i = 0; i < phrase.length; i++) {
        if (is_among(phrase.bytes[i], "|\"")) {
            buffer_add_string(out, phrase.bytes[i] == '|' ? "&#124;" : "\"");
            continue;
        }
        buffer_add_string(out, needs_backslash(phrase, i) ? "\\" : "");
        markup_add_escaped(out, (text){phrase.bytes + i, 1});
        /* Forges notify @names and link #numbers even when they are escaped. */
        buffer_add_string(out, is_among(phrase.bytes[i], "@#") ? "<!-- -->" : "");
    }
}

/* A code span where every Markdown reader treats it alike, else the same in HTML. */
static void add_code(buffer *out, text phrase) {
    if (phrase.length > 0 && strpbrk(phrase.bytes, "`|<") == NULL &&
        strstr(phrase.bytes, "##") == NULL) {
        buffer_format(out, "`%s`", phrase.bytes);
    } else if (phrase.length > 0) {
        buffer_add_string(out, "<code>");
        add_prose(out, phrase);
        buffer_add_string(out, "</code>");
    }
}

static void add_paragraph(buffer *out, text phrase) {
    if (phrase.length > 0) {
        buffer_add_char(out, '\n');
        add_prose(out, phrase);
        buffer_add_char(out, '\n');
    }
}

static void add_cell(buffer *out, cell_style style, text phrase) {
    if (style == CELL_CODE) {
        add_code(out, phrase);
    } else if (style == CELL_NUMBER) {
        buffer_add(out, phrase);
    } else {
        add_prose(out, phrase);
    }
}

/* A column with no header is empty throughout. */
static bool is_shown(const prose_table *table, size_t column) {
    return table->headers == NULL || table->headers[column].length > 0;
}

static void write_table_head(buffer *out, const prose_table *table) {
    for (size_t i = 0; i < table->columns; i++) {
        if (!is_shown(table, i)) {
            continue;
        }
        buffer_add_string(out, "| ");
        add_prose(out, table->headers[i]);
        buffer_add_char(out, ' ');
    }
    buffer_add_string(out, "|\n");
    for (size_t i = 0; i < table->columns; i++) {
        if (is_shown(table, i)) {
            buffer_add_string(out, table->styles[i] == CELL_NUMBER ? "| --: " : "| --- ");
        }
    }
    buffer_add_string(out, "|\n");
}

static void write_tables(buffer *out, const prose_table *table) {
    for (; table != NULL; table = table->next) {
        buffer_add_string(out, "\n### ");
        add_prose(out, table->title);
        buffer_add_string(out, "\n\n");
        bool is_list = table->headers == NULL;
        if (!is_list) {
            write_table_head(out, table);
        }
        for (size_t row = 0; row < table->rows; row++) {
            for (size_t i = 0; i < table->columns; i++) {
                if (!is_shown(table, i)) {
                    continue;
                }
                buffer_add_string(out, is_list ? "- " : "| ");
                add_cell(out, table->styles[i], prose_table_row(table, row)[i]);
                buffer_add_string(out, is_list ? "" : " ");
            }
            buffer_add_string(out, is_list ? "\n" : "|\n");
        }
        add_paragraph(out, table->note);
    }
}

/* Starts a line of a cell that began at `start`. */
static void break_line(buffer *out, size_t start) {
    buffer_add_string(out, out->length > start ? "<br>" : "");
}

static void add_claim(buffer *out, const finding_text_line *line) {
    if (line->value.length > 0) {
        buffer_add_string(out, "**");
        add_code(out, line->value);
        buffer_add_string(out, "** ");
    }
    add_prose(out, line->view);
    buffer_add_string(out, line->view.length > 0 && line->source.length > 0 ? ", " : "");
    add_code(out, line->source);
    bool follows = line->view.length + line->source.length > 0;
    buffer_add_string(out, follows && line->remark.length > 0 ? ", " : "");
    add_prose(out, line->remark);
}

static void write_finding(report_page *page, const datum *finding, const datum *above) {
    buffer *out = page->out;
    arena pool = {0};
    finding_text told;
    finding_text_of(&pool, finding, above, &told);
    buffer_add_string(out, "| ");
    add_prose(out, told.kind);
    buffer_add_string(out, told.accepted ? " (accepted) | " : " | ");
    add_code(out, told.place);
    buffer_add_string(out, " | ");
    size_t start = out->length;
    add_prose(out, told.message);
    for (size_t i = 0; i < told.line_count; i++) {
        if (told.lines[i].continues) {
            buffer_add_string(out, "; ");
        } else {
            break_line(out, start);
        }
        add_claim(out, &told.lines[i]);
    }
    for (size_t i = 0; i < told.note_count; i++) {
        break_line(out, start);
        add_prose(out, told.notes[i]);
    }
    if (told.hint.length > 0) {
        break_line(out, start);
        buffer_add_string(out, "Hint: ");
        add_prose(out, told.hint);
    }
    buffer_format(out, " | %s |\n", told.gap.bytes);
    page_release(page, &pool);
}

static void write_listing(report_page *page, const datum *findings) {
    static const char HEAD[] = "\n| finding | at | who says what | gap |\n"
                               "| --- | --- | --- | --: |\n";
    size_t written = 0;
    const datum *above = NULL;
    for (const datum *finding = datum_first(findings); finding != NULL; finding = finding->next) {
        if (written == OPEN_FINDINGS) {
            buffer_format(
                page->out, "\n<details><summary>%s</summary>\n",
                phrase_counted(&page->pool, datum_count(findings) - written, "more finding").bytes);
        }
        buffer_add_string(page->out, written == 0 || written == OPEN_FINDINGS ? HEAD : "");
        write_finding(page, finding, above);
        above = finding;
        written++;
    }
    buffer_add_string(page->out, written > OPEN_FINDINGS ? "\n</details>\n" : "");
}

static void write_findings(report_page *page, const report *done, size_t most) {
    arena *pool = &page->pool;
    const datum *listed = selection_listing(pool, done);
    uint64_t shown = 0;
    if (listed != NULL && (done->lists_in_full || datum_count(listed) <= most)) {
        buffer_add_string(page->out,
                          selection_count(listed) > FEW_FINDINGS ? "\n### Findings\n" : "");
        write_listing(page, listed);
        shown = selection_count(listed);
    } else {
        finding_group *groups = selection_of(pool, done, MOST_OF_A_GROUP);
        selection_trim(pool, groups, most);
        write_tables(page->out, summary_tables_selection(pool, done, groups));
        for (; groups != NULL; groups = groups->next) {
            shown += selection_count(groups->findings);
        }
    }
    add_paragraph(page->out, headline_cut(pool, done, shown));
}

static void write_verdict(buffer *out, const char *level, const report_headline *said) {
    static const char *const MARKS[] = {
        [TONE_PLAIN] = "", [TONE_GOOD] = "✅ ", [TONE_ACCEPTED] = "🟡 ", [TONE_BAD] = "❌ "};
    buffer_format(out, "%s %s", level, MARKS[said->mood]);
    add_prose(out, said->name);
    buffer_add_string(out, ": ");
    add_prose(out, said->verdict);
    buffer_add_char(out, '\n');
    if (said->tally.length > 0) {
        buffer_format(out, "\n**%s.**\n", said->tally.bytes);
    }
}

static void write_problem(report_page *page, const report *done, const detail_level *level) {
    arena *pool = &page->pool;
    report_headline said;
    headline_of(pool, done, &said);
    write_verdict(page->out, "##", &said);
    for (size_t i = 0; i < said.sentence_count; i++) {
        add_paragraph(page->out, said.sentences[i]);
    }
    if (result_obstructions(&done->found) > FEW_FINDINGS) {
        add_paragraph(page->out, said.culprit);
        add_paragraph(page->out, said.worst);
        write_tables(page->out, summary_tables_summaries(pool, done, level->rows));
    }
    write_findings(page, done, level->findings);
    size_t most = done->lists_in_full ? SIZE_MAX : level->rows;
    write_tables(page->out, summary_tables_answers(pool, done, level->rows));
    write_tables(page->out, summary_tables_some_stale(pool, done, most));
    write_tables(page->out, summary_tables_some_warnings(pool, done, most));
    if (level->evidence) {
        buffer_add_string(page->out, "\n<details><summary>Evidence</summary>\n");
        write_tables(page->out, summary_tables_evidence(pool, done, level->rows));
        buffer_add_string(page->out, "\n</details>\n");
    }
}

static const char CUT_TO_FIT[] = "\nCut to fit a comment; the HTML and JSON reports have more.\n";

/* It gives up once it has passed `limit` bytes. */
static void write_run(report_page *page, const report_set *run, const detail_level *level,
                      size_t limit) {
    if (is_several(run)) {
        report_headline said;
        headline_of_all(&page->pool, run, &said);
        write_verdict(page->out, "#", &said);
        write_tables(page->out, summary_tables_failures(&page->pool, run));
    }
    for (size_t i = 0; i < run->count && page->out->length <= limit; i++) {
        if (level->passing_problems || !is_several(run) || !report_passes(run->reports[i])) {
            buffer_add_string(page->out, is_several(run) ? "\n" : "");
            write_problem(page, run->reports[i], level);
        }
    }
    buffer_add_string(page->out, level->evidence ? "" : CUT_TO_FIT);
}

static text shorten(arena *pool, text phrase) {
    buffer out = {0};
    phrase_add_shortened(&out, phrase, LONGEST_FAILURE);
    return phrase_keep(pool, &out);
}

/* What fits whatever the run: its verdict, and as many of the failed problems as there is room for.
 */
static void write_failures_only(report_page *page, const report_set *run, size_t limit) {
    buffer *out = page->out;
    report_headline said;
    headline_of_all(&page->pool, run, &said);
    write_verdict(out, "#", &said);
    buffer_add_char(out, '\n');
    const prose_table *failures = summary_tables_failures(&page->pool, run);
    for (size_t row = 0; failures != NULL && row < failures->rows; row++) {
        size_t start = out->length;
        buffer_add_string(out, "- ");
        add_code(out, shorten(&page->pool, prose_table_row(failures, row)[0]));
        buffer_add_string(out, ": ");
        add_prose(out, shorten(&page->pool, prose_table_row(failures, row)[1]));
        buffer_add_char(out, '\n');
        if (out->length + sizeof CUT_TO_FIT > limit) {
            out->length = start;
            break;
        }
    }
    buffer_add_string(out, CUT_TO_FIT);
}

void write_markdown_report(report_page *page, const report_set *run) {
    size_t start = page->out->length;
    /* Bytes are counted, and no text has more characters than bytes. */
    size_t limit =
        run->count > 0 && run->reports[0]->lists_in_full ? SIZE_MAX : start + LONGEST_COMMENT;
    for (size_t i = 0; i < sizeof LEVELS / sizeof *LEVELS; i++) {
        write_run(page, run, &LEVELS[i], limit);
        if (page->out->length <= limit) {
            return;
        }
        page->out->length = start;
    }
    write_failures_only(page, run, limit);
}
