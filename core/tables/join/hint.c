#include "core/tables/join/hint.h"

#include "core/formats/json_write.h"
#include "core/value/fold.h"
#include "core/value/scan.h"

enum {
    GROUP_DIGITS = 3,
    FLOAT32_DIGITS = 9,
    LONGEST_LOCAL_DATE = sizeof "09-Mar-2024" - 1
};

/* A change to the problem. It is tried on the cells, so a hint is never a guess. */
typedef struct remedy {
    const char *difference;

    /* The column's options. */
    column_type type; /* COLUMN_AUTO keeps the column's */
    unsigned fold;
    bool unknown_blanks;
    bool needs_iso_time; /* or any two numbers might pass for dates */

    /* A view's options; each may be NULL. */
    const numeral_marks *marks;
    const char *date_format;
    const char *blank;
} remedy;

#define NUMBERS "the spelling of numbers"
#define DATES "the spelling of dates"
#define BLANKS "the spelling of blank"

static const numeral_marks WITH_COMMA = {.decimal = DECIMAL_COMMA};
static const numeral_marks WITH_POINT = {.decimal = DECIMAL_POINT};
static const numeral_marks GROUPED_BY_COMMAS = {.decimal = DECIMAL_POINT, .thousands = {",", 1}};
static const numeral_marks GROUPED_BY_POINTS = {.decimal = DECIMAL_COMMA, .thousands = {".", 1}};

/*
 * In order of preference. Part files hold by number those that can match keys, so add new ones
 * just before the last.
 */
static const remedy REMEDIES[] = {
    {"leading zeros or " NUMBERS, .type = COLUMN_NUMBER},
    {"spaces", .fold = FOLD_SPACE},
    {"letter case", .fold = FOLD_CASE},
    {"accents or Unicode form", .fold = FOLD_ACCENTS},
    {"spaces and letter case", .fold = FOLD_SPACE | FOLD_CASE},
    {"spaces and accents", .fold = FOLD_SPACE | FOLD_ACCENTS},
    {"letter case and accents", .fold = FOLD_CASE | FOLD_ACCENTS},
    {"spaces, letter case and accents", .fold = FOLD_SPACE | FOLD_CASE | FOLD_ACCENTS},
    {"the decimal mark", .marks = &WITH_COMMA},
    {"the decimal mark", .marks = &WITH_POINT},
    {"the grouping of digits, as in money", .marks = &GROUPED_BY_COMMAS},
    {"the grouping of digits and the decimal mark", .marks = &GROUPED_BY_POINTS},
    {"currency signs, grouping or brackets", .type = COLUMN_MONEY},
    {DATES " or times", .type = COLUMN_TIMESTAMP},
    {"the time of day", .type = COLUMN_DATE},
    {DATES, .type = COLUMN_DATE, .date_format = "%d/%m/%Y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%m/%d/%Y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%d/%m/%y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%m/%d/%y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%d.%m.%Y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%d-%m-%Y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%Y-%m-%d"},
    {DATES, .type = COLUMN_DATE, .date_format = "%Y/%m/%d"},
    {DATES, .type = COLUMN_DATE, .date_format = "%d-%b-%Y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%d-%b-%y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%d %b %Y"},
    {DATES, .type = COLUMN_DATE, .date_format = "%b %d, %Y"},
    {DATES, .type = COLUMN_TIMESTAMP, .date_format = "%d/%m/%Y %H:%M"},
    {DATES, .type = COLUMN_TIMESTAMP, .date_format = "%m/%d/%Y %H:%M"},
    {DATES, .type = COLUMN_TIMESTAMP, .date_format = "%d/%m/%Y %H:%M:%S"},
    {DATES, .type = COLUMN_TIMESTAMP, .date_format = "%m/%d/%Y %H:%M:%S"},
    {BLANKS, .blank = "NULL"},
    {BLANKS, .blank = "null"},
    {BLANKS, .blank = "None"},
    {BLANKS, .blank = "NA"},
    {BLANKS, .blank = "N/A"},
    {BLANKS, .blank = "#N/A"},
    {BLANKS, .blank = "NaN"},
    {BLANKS, .blank = "nan"},
    {BLANKS, .blank = "\\N"},
    {BLANKS, .blank = "n/a"},
    {"the spelling of true and false", .type = COLUMN_BOOLEAN},
    {"the spelling of JSON", .type = COLUMN_JSON},
    {"the spelling of bytes", .type = COLUMN_BYTES},
    {"digits that float32 does not keep", .type = COLUMN_FLOAT32},
    {DATES, .type = COLUMN_TIMESTAMP, .date_format = "excel", .needs_iso_time = true},
    {DATES, .type = COLUMN_TIMESTAMP, .date_format = "epoch", .needs_iso_time = true},
    {DATES, .type = COLUMN_TIMESTAMP, .date_format = "epoch_ms", .needs_iso_time = true},
    {"a blank against a value", .unknown_blanks = true},
};

_Static_assert(sizeof REMEDIES / sizeof *REMEDIES == REMEDY_COUNT, "count every remedy");

/* A view's option is for the views that it suits: a cell that it cannot read keeps its own. */
static bool read_changed(const remedy *change, const column_rule *rule, styled_cell given,
                         cell_value *out, workspace *room) {
    dialect style = *given.style;
    cell item = given.item;
    shf_error unreadable;
    if (change->blank != NULL && text_is(cell_text(item), change->blank)) {
        item = BLANK_CELL;
    }
    if (item.form > CELL_BLANK) {
        item = cell_of(rule, &style, cell_text(item), item.form);
    }
    if (change->marks != NULL) {
        style.format.marks = *change->marks;
        if (cell_read(rule, &style, item, out, room, &unreadable) && out->type == VALUE_NUMBER) {
            return true;
        }
        style = *given.style;
    }
    if (change->date_format != NULL) {
        style.format.date_format = change->date_format;
    }
    return cell_read(rule, &style, item, out, room, &unreadable);
}

static bool has_iso_time(const styled_cell *cells, size_t count) {
    moment when;
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= moment_read(&when, cell_text(cells[i].item), NULL);
    }
    return found;
}

/* The digits at the end, if a point or comma comes before them. */
static size_t count_decimals(text spelling) {
    size_t start = spelling.length;
    while (start > 0 && is_digit(spelling.bytes[start - 1])) {
        start--;
    }
    return start > 0 && is_among(spelling.bytes[start - 1], ".,") ? spelling.length - start : 0;
}

static bool has_many_decimals(const styled_cell *cells, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= count_decimals(cell_text(cells[i].item)) > FLOAT32_DIGITS;
    }
    return found;
}

static void set_type(column_rule *rule, const remedy *change) {
    if (change->type != COLUMN_AUTO) {
        rule->type = change->type;
        rule->is_declared = false;
    }
}

static bool serves(const remedy *change, column_rule rule, const styled_cell *cells, size_t count,
                   cell_value *values, workspace *room) {
    if ((change->type != COLUMN_AUTO && rule.type > COLUMN_TEXT && !rule.is_declared) ||
        (change->needs_iso_time && !has_iso_time(cells, count))) {
        return false;
    }
    /* Large amounts that differ by cents are one float32 too. */
    if (change->type == COLUMN_FLOAT32 && !has_many_decimals(cells, count)) {
        return false;
    }
    set_type(&rule, change);
    rule.fold |= change->fold;
    size_t claims = 0;
    for (size_t i = 0; i < count; i++) {
        if (!read_changed(change, &rule, cells[i], &values[claims], room)) {
            return false;
        }
        claims += values[claims].type != VALUE_BLANK || !change->unknown_blanks;
    }
    cell_values_reconcile(&rule, values, claims, room);
    number gap = {0};
    bool has_gap = false;
    const tolerance exact = {0};
    bool agree = cell_values_agree(values, claims, is_time_type(rule.type) ? &exact : &rule.allowed,
                                   &gap, &has_gap);
    number_clear(&gap);
    /* A type also trims a padded blank, but that is the work of a fold. */
    return agree && (change->type == COLUMN_AUTO || values[0].type != VALUE_BLANK);
}

size_t remedy_find(const column_rule *rule, const styled_cell *cells, size_t count,
                   workspace *room) {
    cell_value *values = arena_allocate(&room->pool, count, sizeof *values);
    if (values == NULL) {
        return NO_REMEDY;
    }
    size_t found = 0;
    while (found < REMEDY_COUNT && !serves(&REMEDIES[found], *rule, cells, count, values, room)) {
        found++;
    }
    for (size_t i = 0; i < count; i++) {
        number_clear(&values[i].amount);
    }
    return found;
}

size_t remedy_subject(size_t index, const column_rule *rule, const styled_cell *cells, size_t count,
                      workspace *room) {
    const remedy *change = &REMEDIES[index];
    const remedy none = {0};
    column_rule changed = *rule;
    set_type(&changed, change);
    cell_value with = {0};
    cell_value without = {0};
    size_t i = 0;
    while (i < count && read_changed(change, &changed, cells[i], &with, room) &&
           read_changed(&none, &changed, cells[i], &without, room) &&
           cell_value_equal(&with, &without)) {
        i++;
    }
    number_clear(&with.amount);
    number_clear(&without.amount);
    return i < count ? i : 0;
}

static void write_column_option(buffer *out, const remedy *change, text column) {
    buffer_add_string(out, "\"columns\": {");
    json_write_string(out, column);
    if (change->fold != 0) {
        const char *before = ": {\"fold\": [";
        for (unsigned i = 0; FOLD_NAMES[i] != NULL; i++) {
            if ((change->fold >> i & 1) != 0) {
                buffer_format(out, "%s\"%s\"", before, FOLD_NAMES[i]);
                before = ", ";
            }
        }
        buffer_add_string(out, "]}}");
    } else if (change->unknown_blanks) {
        buffer_add_string(out, ": {\"blank\": \"unknown\"}}");
    } else {
        buffer_format(out, ": {\"type\": \"%s\"}}", COLUMN_TYPE_NAMES[change->type]);
    }
}

static void write_view_option(buffer *out, const remedy *change, text view) {
    if (change->blank != NULL) {
        buffer_add_string(out, "\"blanks\": [\"\", ");
        json_write_string(out, text_of(change->blank));
        buffer_add_char(out, ']');
    } else if (change->date_format != NULL) {
        buffer_format(out, "\"date_format\": \"%s\"", change->date_format);
    } else if (change->marks->thousands.length > 0) {
        buffer_format(out, "\"thousands\": \"%.*s\"", TEXT_ARG(change->marks->thousands));
    } else {
        buffer_format(out, "\"decimal\": \"%c\"",
                      change->marks->decimal == DECIMAL_COMMA ? ',' : '.');
    }
    if (view.bytes == NULL) {
        buffer_add_string(out, " on the view that writes it so");
    } else {
        buffer_add_string(out, " on view ");
        json_write_string(out, view);
    }
}

void remedy_write(buffer *out, size_t index, text column, text view) {
    const remedy *change = &REMEDIES[index];
    bool for_column = change->marks == NULL && change->blank == NULL;
    bool for_view = !for_column || change->date_format != NULL;
    buffer_format(out, "The only difference is %s; if that does not matter, set ",
                  change->difference);
    if (for_column) {
        write_column_option(out, change, column);
        buffer_add_string(out, for_view ? " and set " : "");
    }
    if (for_view) {
        write_view_option(out, change, view);
    }
    if (change->unknown_blanks) {
        buffer_add_string(out, "; a value that was lost would then go unchecked");
    }
}

bool may_be_respelled_number(text spelling) {
    size_t decimals = count_decimals(spelling);
    return decimals == GROUP_DIGITS || decimals > FLOAT32_DIGITS;
}

bool read_local_date(moment *out, text spelling) {
    text rest = spelling;
    size_t digits = take_digits(&rest).length;
    if (digits == 0 || digits > 4 || spelling.length > LONGEST_LOCAL_DATE || rest.length == 0 ||
        (rest.bytes[0] != '/' && rest.bytes[0] != '.' && rest.bytes[0] != '-')) {
        return false;
    }
    for (const remedy *change = REMEDIES; change < REMEDIES + REMEDY_COUNT; change++) {
        const char *format = change->date_format;
        bool may_fit = format != NULL && change->type == COLUMN_DATE &&
                       format[2] == rest.bytes[0] && (format[1] == 'Y') == (digits == 4);
        if (may_fit && moment_read(out, spelling, format)) {
            return true;
        }
    }
    return false;
}
