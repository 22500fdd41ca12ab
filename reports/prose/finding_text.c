#include "reports/prose/finding_text.h"

#include "reports/prose/contrast.h"

#include <assert.h>

#define MOST_VIEWS_OF_A_VALUE 3
#define MOST_VIEWS_IN_A_LINE 2
#define MOST_LOOSE_SOURCES 6
#define WIDE_LINE 120

_Static_assert(CONTRAST_MOST_VALUES *(MOST_VIEWS_OF_A_VALUE + 1) + MOST_LOOSE_SOURCES + 2 <=
                   FINDING_MOST_LINES,
               "a finding has room for its longest form");

static finding_text_line *add_line(finding_text *told) {
    assert(told->line_count < FINDING_MOST_LINES);
    finding_text_line *line = &told->lines[told->line_count++];
    *line = (finding_text_line){NO_TEXT, NO_TEXT, NO_TEXT, NO_TEXT, 0, false};
    return line;
}

static text describe_file(arena *pool, const datum *source) {
    const datum *file = datum_get(source, "file");
    if (datum_text(file).length == 0) {
        return NO_TEXT;
    }
    buffer out = {0};
    buffer_add(&out, phrase_plain(pool, datum_text(file)));
    int64_t line = datum_integer(datum_get(source, "line"));
    text cell = datum_text(datum_get(source, "cell"));
    if (cell.length > 0) {
        buffer_format(&out, ":%s", phrase_plain(pool, cell).bytes);
    } else if (line > 0) {
        buffer_format(&out, ":%lld", (long long)line);
    }
    /* In a file of one long line, only the column tells places apart. */
    int64_t column = datum_integer(datum_get(source, "column"));
    if (line == 1 && column > WIDE_LINE) {
        buffer_format(&out, ":%lld", (long long)column);
    }
    return phrase_keep(pool, &out);
}

static void add_remark(buffer *out, const char *words, text value) {
    buffer_format(out, "%s%s%s", out->length > 0 ? ", " : "", words, value.bytes);
}

static bool same_items(const datum *a, const datum *b) {
    a = datum_first(a);
    b = datum_first(b);
    while (a != NULL && b != NULL && text_equal(datum_text(a), datum_text(b))) {
        a = a->next;
        b = b->next;
    }
    return a == NULL && b == NULL;
}

static text describe_remarks(arena *pool, const datum *finding, const datum *source,
                             const datum *value) {
    buffer out = {0};
    const datum *spelling = datum_get(source, "text");
    if (spelling != NULL && !text_equal(datum_text(spelling), datum_text(value))) {
        add_remark(&out, "written ", phrase_value(pool, spelling));
    }
    const datum *rows = datum_get(source, "rows");
    if (rows != NULL) {
        add_remark(&out, "from ", phrase_counted(pool, (uint64_t)datum_integer(rows), "row"));
    }
    const datum *index = datum_get(source, "index");
    if (index != NULL && !same_items(index, datum_get(datum_get(finding, "at"), "index"))) {
        add_remark(&out, "its own index ", phrase_value(pool, index));
    }
    const datum *path = datum_get(source, "path");
    if (datum_count(path) > 2) {
        add_remark(&out, "by ", phrase_path(pool, path));
    }
    return phrase_keep(pool, &out);
}

void finding_text_source(arena *pool, const datum *finding, const datum *source, const datum *value,
                         finding_text_line *line) {
    const datum *view = datum_get(source, "view");
    line->source = describe_file(pool, source);
    bool named_by_file = text_equal(datum_text(view), datum_text(datum_get(source, "file")));
    line->view = named_by_file ? NO_TEXT : phrase_value(pool, view);
    line->remark = describe_remarks(pool, finding, source, value);
}

/* NULL if the view has no source, or several, as when it overlaps itself. */
static const datum *only_source(const datum *finding, text view) {
    const datum *only = NULL;
    for (const datum *source = datum_first(datum_get(finding, "provenance")); source != NULL;
         source = source->next) {
        if (text_equal(datum_text(datum_get(source, "view")), view)) {
            if (only != NULL) {
                return NULL;
            }
            only = source;
        }
    }
    return only;
}

/* Whether each value has one claim, so that values and sources stand in the same order. */
static bool sources_match_values(const datum *finding) {
    const datum *group = datum_first(datum_get(finding, "values"));
    const datum *source = datum_first(datum_get(finding, "provenance"));
    for (; group != NULL && source != NULL; group = group->next, source = source->next) {
        const datum *views = datum_get(group, "views");
        if (datum_count(views) != 1 ||
            !text_equal(datum_text(datum_first(views)), datum_text(datum_get(source, "view")))) {
            return false;
        }
    }
    return group == NULL && source == NULL;
}

/* An unmatched row's values are numbers of copies. */
static text word_value(arena *pool, const finding_text *told, text shown) {
    if (!text_is(told->kind, "unmatched_row")) {
        return shown;
    }
    return arena_format(pool, "%s %s", shown.bytes, text_is(shown, "1") ? "copy" : "copies");
}

/* `own_source` is NULL if the sources must be looked up by view. */
static void tell_group(arena *pool, const datum *finding, const datum *group,
                       const datum *own_source, text shown, finding_text *told) {
    const datum *views = datum_get(group, "views");
    size_t count = datum_count(views);
    size_t listed = count > MOST_VIEWS_OF_A_VALUE + 1 ? MOST_VIEWS_OF_A_VALUE : count;
    const datum *view = datum_first(views);
    for (size_t i = 0; i < listed; i++, view = view->next) {
        finding_text_line *line = add_line(told);
        const datum *source =
            own_source != NULL ? own_source : only_source(finding, datum_text(view));
        line->continues = i > 0;
        line->holders = count;
        line->value = line->continues ? NO_TEXT : shown;
        if (source != NULL) {
            finding_text_source(pool, finding, source, datum_get(group, "value"), line);
        } else {
            line->view = phrase_value(pool, view);
        }
    }
    if (listed < count) {
        finding_text_line *line = add_line(told);
        line->continues = true;
        line->holders = count;
        line->remark =
            arena_format(pool, "and %s", phrase_counted(pool, count - listed, "more view").bytes);
    }
}

static void tell_values(arena *pool, const datum *finding, finding_text *told) {
    const datum *groups = datum_get(finding, "values");
    const datum *values[CONTRAST_MOST_VALUES];
    size_t count = 0;
    for (const datum *group = datum_first(groups); group != NULL && count < CONTRAST_MOST_VALUES;
         group = group->next) {
        values[count++] = datum_get(group, "value");
    }
    text shown[CONTRAST_MOST_VALUES];
    contrast_values(pool, values, count, shown);
    const datum *group = datum_first(groups);
    const datum *source =
        sources_match_values(finding) ? datum_first(datum_get(finding, "provenance")) : NULL;
    for (size_t i = 0; i < count; i++, group = group->next) {
        tell_group(pool, finding, group, source, word_value(pool, told, shown[i]), told);
        source = source != NULL ? source->next : NULL;
    }
    size_t left = datum_count(groups) - count;
    if (left > 0) {
        add_line(told)->remark =
            arena_format(pool, "and %s", phrase_counted(pool, left, "more value").bytes);
    }
}

/* The sources that stand beside no value. */
static void tell_loose_sources(arena *pool, const datum *finding, finding_text *told) {
    const datum *sources = datum_get(finding, "provenance");
    bool has_values = told->line_count > 0;
    size_t count = datum_count(sources);
    const datum *source = datum_first(sources);
    for (size_t i = 0; i < count && i < MOST_LOOSE_SOURCES; i++, source = source->next) {
        if (!has_values || only_source(finding, datum_text(datum_get(source, "view"))) == NULL) {
            finding_text_source(pool, finding, source, NULL, add_line(told));
        }
    }
    if (!has_values && count > MOST_LOOSE_SOURCES) {
        add_line(told)->remark =
            arena_format(pool, "and %s more", phrase_count(pool, count - MOST_LOOSE_SOURCES).bytes);
    }
}

static void tell_further_fields(arena *pool, const datum *finding, finding_text *told) {
    /* A message, where there is one, also tells the last three. */
    static const char *const TOLD[] = {"kind",       "at",      "cover", "gap",      "values",
                                       "provenance", "message", "hint",  "accepted", "twin",
                                       FOLDED_FIELD, "views",   "count", "reason"};
    const size_t told_count = sizeof TOLD / sizeof TOLD[0];
    size_t skipped = datum_get(finding, "message") != NULL ? told_count : told_count - 3;
    for (const datum *field = datum_first(finding);
         field != NULL && told->note_count < FINDING_MOST_NOTES; field = field->next) {
        size_t i = 0;
        while (i < skipped && strcmp(field->name, TOLD[i]) != 0) {
            i++;
        }
        if (i == skipped) {
            told->notes[told->note_count++] =
                arena_format(pool, "%s: %s", phrase_label(pool, field->name).bytes,
                             phrase_value(pool, field).bytes);
        }
    }
}

static text describe_place(arena *pool, const datum *finding) {
    text place = phrase_place(pool, datum_get(finding, "at"));
    const datum *cover = datum_get(finding, "cover");
    if (cover == NULL || cover->type == SHF_FIELD_NULL) {
        return place;
    }
    return arena_format(pool, "%s%scover %s", place.bytes, place.length > 0 ? ", " : "",
                        phrase_value(pool, cover).bytes);
}

void finding_text_of(arena *pool, const datum *finding, const datum *above, finding_text *told) {
    told->kind = phrase_plain(pool, datum_text(datum_get(finding, "kind")));
    told->place = describe_place(pool, finding);
    told->gap = phrase_magnitude(pool, datum_text(datum_get(finding, "gap")));
    text hint = datum_text(datum_get(finding, "hint"));
    bool repeated = text_equal(hint, datum_text(datum_get(above, "hint")));
    told->hint = repeated ? NO_TEXT : phrase_plain(pool, hint);
    told->accepted = datum_get(finding, "accepted") != NULL;
    told->line_count = 0;
    told->note_count = 0;
    tell_values(pool, finding, told);
    bool lines_say_it = text_is(told->kind, "mismatch") && told->line_count > 0;
    told->message =
        lines_say_it ? NO_TEXT : phrase_plain(pool, datum_text(datum_get(finding, "message")));
    if (!sources_match_values(finding)) {
        tell_loose_sources(pool, finding, told);
    }
    tell_further_fields(pool, finding, told);
}

static void add_claim(buffer *out, const finding_text_line *line) {
    bool has_both = line->view.length > 0 && line->source.length > 0;
    buffer_format(out, "%s%s%s%s%s%s", line->value.bytes, line->value.length > 0 ? " in " : "",
                  line->view.bytes, has_both ? " (" : "", line->source.bytes, has_both ? ")" : "");
    if (line->view.length + line->source.length == 0) {
        buffer_add(out, line->remark);
    }
}

text finding_text_line_up(arena *pool, const finding_text *told) {
    buffer out = {0};
    buffer_add(&out, told->message);
    /* That kind's message gives its values, and its row is long. */
    size_t line_count =
        told->message.length > 0 && text_is(told->kind, "unmatched_row") ? 0 : told->line_count;
    for (size_t i = 0; i < line_count; i++) {
        const finding_text_line *line = &told->lines[i];
        bool is_crowd = line->holders > MOST_VIEWS_IN_A_LINE;
        if (is_crowd && line->continues) {
            continue;
        }
        if (i > 0) {
            buffer_add_string(&out, line->value.length > 0 ? "; " : ", ");
        } else if (out.length > 0) {
            buffer_add_string(&out, line->value.length > 0 ? " " : " See ");
        }
        add_claim(&out, line);
        if (is_crowd) {
            buffer_format(&out, " and %s more", phrase_count(pool, line->holders - 1).bytes);
        }
    }
    for (size_t i = 0; i < told->note_count; i++) {
        buffer_format(&out, "%s%s", out.length > 0 ? "; " : "", told->notes[i].bytes);
    }
    return phrase_keep(pool, &out);
}

text finding_text_title(arena *pool, const finding_text *told) {
    return arena_format(pool, "%s%s%s", told->kind.bytes, told->place.length > 0 ? " at " : "",
                        told->place.bytes);
}
