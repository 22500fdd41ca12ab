#include "core/tables/hint.h"

#include "core/value/fold.h"
#include "core/value/scan.h"

/* A change to the problem. It is tried on the cells, so a hint is never a guess. */
typedef struct remedy {
    const char *difference;
    const char *column_option; /* or NULL */
    const char *view_option;   /* or NULL */
    column_type type;          /* COLUMN_AUTO keeps the column's */
    unsigned fold;
    bool unknown_blanks;
    bool decimal_comma;
    const char *date_format;
    const char *blank;
} remedy;

#define NUMBERS "the spelling of numbers"
#define DATES "the spelling of dates"
#define BLANKS "the spelling of blank"

/* Part files hold these by number: add new ones at the end. */
static const remedy REMEDIES[REMEDY_COUNT] = {
    {"leading zeros or " NUMBERS, "\"type\": \"number\"", .type = COLUMN_NUMBER},
    {"spaces", "\"fold\": [\"space\"]", .fold = FOLD_SPACE},
    {"letter case", "\"fold\": [\"case\"]", .fold = FOLD_CASE},
    {"accents or Unicode form", "\"fold\": [\"accents\"]", .fold = FOLD_ACCENTS},
    {"spaces and letter case", "\"fold\": [\"space\", \"case\"]", .fold = FOLD_SPACE | FOLD_CASE},
    {"spaces and accents", "\"fold\": [\"space\", \"accents\"]", .fold = FOLD_SPACE | FOLD_ACCENTS},
    {"letter case and accents", "\"fold\": [\"case\", \"accents\"]",
     .fold = FOLD_CASE | FOLD_ACCENTS},
    {"spaces, letter case and accents", "\"fold\": [\"space\", \"case\", \"accents\"]",
     .fold = FOLD_SPACE | FOLD_CASE | FOLD_ACCENTS},
    {"currency signs, grouping or brackets", "\"type\": \"money\"", .type = COLUMN_MONEY},
    {"the decimal mark", NULL, "\"decimal\": \",\"", .decimal_comma = true},
    {DATES " or times", "\"type\": \"timestamp\" (or \"date\")", .type = COLUMN_TIMESTAMP},
    {"the time of day", "\"type\": \"date\"", .type = COLUMN_DATE},
    {DATES, "\"type\": \"date\"", "\"date_format\": \"%d/%m/%Y\"", .type = COLUMN_DATE,
     .date_format = "%d/%m/%Y"},
    {DATES, "\"type\": \"date\"", "\"date_format\": \"%m/%d/%Y\"", .type = COLUMN_DATE,
     .date_format = "%m/%d/%Y"},
    {DATES, "\"type\": \"date\"", "\"date_format\": \"%d.%m.%Y\"", .type = COLUMN_DATE,
     .date_format = "%d.%m.%Y"},
    {DATES, "\"type\": \"date\"", "\"date_format\": \"%Y/%m/%d\"", .type = COLUMN_DATE,
     .date_format = "%Y/%m/%d"},
    {DATES, "\"type\": \"date\"", "\"date_format\": \"%d-%b-%Y\"", .type = COLUMN_DATE,
     .date_format = "%d-%b-%Y"},
    {BLANKS, NULL, "\"blanks\": [\"\", \"NULL\"]", .blank = "NULL"},
    {BLANKS, NULL, "\"blanks\": [\"\", \"NA\"]", .blank = "NA"},
    {BLANKS, NULL, "\"blanks\": [\"\", \"N/A\"]", .blank = "N/A"},
    {BLANKS, NULL, "\"blanks\": [\"\", \"NaN\"]", .blank = "NaN"},
    {BLANKS, NULL, "\"blanks\": [\"\", \"\\\\N\"]", .blank = "\\N"},
    {"a blank against a value", "\"blank\": \"unknown\"", .unknown_blanks = true},
};

static bool read_changed(const remedy *change, const column_rule *rule, styled_cell given,
                         cell_value *out, workspace *room) {
    dialect style = *given.style;
    cell item = given.item;
    shf_error unreadable;
    if (change->date_format != NULL) {
        style.format.date_format = change->date_format;
    }
    if (change->decimal_comma && style.format.marks.decimal == DECIMAL_POINT) {
        style.format.marks.decimal = DECIMAL_EITHER;
    }
    if (change->blank != NULL && text_is(cell_text(item), change->blank)) {
        item = BLANK_CELL;
    }
    if (item.form > CELL_BLANK) {
        item = cell_of(rule, &style, cell_text(item), item.form);
    }
    return cell_read(rule, &style, item, out, room, &unreadable);
}

static bool serves(const remedy *change, column_rule rule, const styled_cell *cells, size_t count,
                   cell_value *values, workspace *room) {
    if (change->type != COLUMN_AUTO && rule.type > COLUMN_TEXT) {
        return false;
    }
    rule.type = change->type == COLUMN_AUTO ? rule.type : change->type;
    rule.fold |= change->fold;
    size_t claims = 0;
    for (size_t i = 0; i < count; i++) {
        if (!read_changed(change, &rule, cells[i], &values[claims], room)) {
            return false;
        }
        claims += values[claims].type != VALUE_BLANK || !change->unknown_blanks;
    }
    number gap = {0};
    bool has_gap = false;
    const tolerance exact = {0};
    bool agree = cell_values_agree(values, claims, is_time_type(rule.type) ? &exact : &rule.allowed,
                                   &gap, &has_gap);
    number_clear(&gap);
    return agree;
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

void remedy_write(buffer *out, size_t index, text column) {
    const remedy *change = &REMEDIES[index];
    buffer_format(out, "The only difference is %s; if that does not matter, set ",
                  change->difference);
    if (change->column_option != NULL) {
        buffer_format(out, "\"columns\": {\"%.*s\": {%s}}%s", TEXT_ARG(column),
                      change->column_option, change->view_option == NULL ? "" : ", and ");
    }
    if (change->view_option != NULL) {
        buffer_format(out, "%s on the view that writes it so", change->view_option);
    }
}

bool resembles_local_date(text spelling) {
    for (int part = 0; part < 2; part++) {
        size_t digits = take_digits(&spelling).length;
        if (digits == 0 || digits > 2 ||
            !(take_char(&spelling, '/') || take_char(&spelling, '.') ||
              take_char(&spelling, '-'))) {
            return false;
        }
    }
    return take_digits(&spelling).length == 4 && spelling.length == 0;
}
