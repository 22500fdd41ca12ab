/* Cells read as numerals, dates and folded text. */
#include "core/value/fold.h"
#include "core/value/moment.h"
#include "tests/unit/expr/examples.h"

#include <stdlib.h>
#include <time.h>

static const struct {
    numeral_style style;
    decimal_mark decimal;
    const char *thousands;
    const char *cell;
    const char *value; /* NULL if it is no numeral */
} NUMERALS[] = {
    {NUMERAL_AUTO, DECIMAL_POINT, "", " +1.50\t", "1.5"},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "-.5", "-0.5"},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "5.E2", "500"},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "9999999999999999999", "9999999999999999999"},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "007", NULL},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "-00.5", NULL},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "1e1000", NULL},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "1/2", NULL},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "-", NULL},
    {NUMERAL_AUTO, DECIMAL_POINT, "", "1,5", NULL},
    {NUMERAL_NUMBER, DECIMAL_POINT, "", "007", "7"},
    {NUMERAL_NUMBER, DECIMAL_POINT, "", " ", NULL},
    {NUMERAL_NUMBER, DECIMAL_COMMA, "", "1,5", "1.5"},
    {NUMERAL_NUMBER, DECIMAL_COMMA, "", "1.5", NULL},
    {NUMERAL_NUMBER, DECIMAL_EITHER, "", "1,5", "1.5"},
    {NUMERAL_NUMBER, DECIMAL_EITHER, "", "1.5", "1.5"},
    {NUMERAL_NUMBER, DECIMAL_COMMA, ".", "1.234.567,8", "1234567.8"},
    {NUMERAL_NUMBER, DECIMAL_EITHER, ".", "1.234", "1234"},
    {NUMERAL_NUMBER, DECIMAL_EITHER, ".", "1.23", NULL},
    {NUMERAL_NUMBER, DECIMAL_POINT, ",", "12,34,567", "1234567"},
    {NUMERAL_NUMBER, DECIMAL_POINT, ",", "0,125", NULL},
    {NUMERAL_NUMBER, DECIMAL_COMMA, " ", "1\u202f234,5", "1234.5"},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "€1,234.50", "1234.5"},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "(12.00)", "-12"},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "$ (1,000)", "-1000"},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "(£5)", "-5"},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "-US$5", "-5"},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "$-5", "-5"},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "1'234.5", "1234.5"},
    {NUMERAL_MONEY, DECIMAL_COMMA, "", "1\u00a0234,50\u00a0€", "1234.5"},
    {NUMERAL_MONEY, DECIMAL_EITHER, "", "1.234,50 €", "1234.5"},
    {NUMERAL_MONEY, DECIMAL_EITHER, "", "1,234.50", "1234.5"},
    {NUMERAL_MONEY, DECIMAL_EITHER, "", "1.234.567", "1234567"},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "€1,50", NULL},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "(-5)", NULL},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "(5", NULL},
    {NUMERAL_MONEY, DECIMAL_POINT, "", "$5€", NULL},
};

START_TEST(numerals) {
    const numeral_marks marks = {.decimal = NUMERALS[_i].decimal,
                                 .thousands = text_of(NUMERALS[_i].thousands)};
    number value = {0};
    numeral_reading reading =
        numeral_read(&value, text_of(NUMERALS[_i].cell), NUMERALS[_i].style, &marks);
    ck_assert_msg(numeral_found(reading) == (NUMERALS[_i].value != NULL), "%s", NUMERALS[_i].cell);
    if (NUMERALS[_i].value != NULL) {
        assert_number(&value, NUMERALS[_i].value);
    }
    number_clear(&value);
}
END_TEST

START_TEST(the_quick_reader_agrees_with_the_general_one) {
    uint64_t seed = 5;
    int wrong = 0;
    for (int round = 0; round < 50000; round++) {
        char bytes[24];
        text cell = {bytes, random_below(&seed, random_below(&seed, 2) ? 6 : sizeof bytes)};
        for (size_t i = 0; i < cell.length; i++) {
            const char *choices = random_below(&seed, 6) == 0 ? "-.,.,e /:0" : "0123456789";
            bytes[i] = choices[random_below(&seed, 10)];
        }
        const numeral_marks marks = {.decimal = random_below(&seed, 3)};
        numeral_style style = random_below(&seed, 3);
        number quick = {0};
        number general = {0};
        wrong += numeral_read(&quick, cell, style, &marks) !=
                     numeral_read_any(&general, cell, style, &marks, NULL) ||
                 !number_equal(&quick, &general);
        number_clear(&quick);
        number_clear(&general);
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

static const char *const REMEDIES[][2] = {
    {"1,234", "\"thousands\""}, {"1,5", "decimal comma"}, {"$5", "money"}, {"NA", "\"blanks\""}};

START_TEST(a_refusal_names_the_remedy) {
    shf_error error;
    fail_numeral(&error, NUMERAL_NONE, text_of(REMEDIES[_i][0]), NUMERAL_NUMBER,
                 &(numeral_marks){0});
    assert_error(&error, SHF_BAD_INPUT, REMEDIES[_i][1]);
}
END_TEST

/* A cell, its format, and the instant, which is NULL if it cannot be read. */
static const char *const MOMENTS[][3] = {
    {" 2024-03-09 ", NULL, "2024-03-09T00:00:00Z"},
    {"2024-03-09T10:00:00.1239+02:00", NULL, "2024-03-09T08:00:00.1239Z"},
    {"2024-03-09 23:30:15,50 -0130", NULL, "2024-03-10T01:00:15.5Z"},
    {"2024-03-09 10:00+01", NULL, "2024-03-09T09:00:00Z"},
    {"2024-03-09 10:00:00 UTC", NULL, "2024-03-09T10:00:00Z"},
    {"20240309T100000Z", NULL, "2024-03-09T10:00:00Z"},
    {"1969-12-31T23:59:59.000000000001Z", NULL, "1969-12-31T23:59:59.000000000001Z"},
    {"2024-02-29T24:00:00", NULL, "2024-03-01T00:00:00Z"},
    {"2020-W53-7", NULL, "2021-01-03T00:00:00Z"},
    {"2024-069", NULL, "2024-03-09T00:00:00Z"},
    {"0000-01-01T00:00+01:00", NULL, "-0001-12-31T23:00:00Z"},
    {"2021-W53-1", NULL, NULL},
    {"2023-366", NULL, NULL},
    {"1900-02-29", NULL, NULL},
    {"2024-13-01", NULL, NULL},
    {"2024-03-09T24:00:01", NULL, NULL},
    {"2024-03-09T10:60", NULL, NULL},
    {"2024-03-09T10:00:00.", NULL, NULL},
    {"2024-03-09T10:00:00 CET", NULL, NULL},
    {"09/03/2024", NULL, NULL},
    {"9/3/2024", "%d/%m/%Y", "2024-03-09T00:00:00Z"},
    {"2024-03-09", "%d/%m/%Y", "2024-03-09T00:00:00Z"},
    {"Mar 9 24 1:02:03.25 PM +0100", "%b %d %y %I:%M:%S.%f %p %z", "2024-03-09T12:02:03.25Z"},
    {"1709978400", "%s", "2024-03-09T10:00:00Z"},
    {"2024.03 UTC", "%Y.%m %Z", "2024-03-01T00:00:00Z"},
    {"2024.03 CET", "%Y.%m %Z", NULL},
    {"31/04/2024", "%d/%m/%Y", NULL},
    {"09/03/24", "%d/%m/%Y", NULL},
    {"09/03/2024 x", "%d/%m/%Y", NULL},
};

START_TEST(moments) {
    /* The machine's zone must not matter. */
    setenv("TZ", "XXX-13", 1);
    tzset();
    moment when;
    bool read = moment_read(&when, text_of(MOMENTS[_i][0]), MOMENTS[_i][1]);
    ck_assert_msg(read == (MOMENTS[_i][2] != NULL), "%s", MOMENTS[_i][0]);
    if (read) {
        number seconds = {0};
        buffer written = {0};
        moment_instant(&seconds, &when);
        instant_write(&written, &seconds);
        assert_text(buffer_text(&written), MOMENTS[_i][2]);
        buffer_clear(&written);
        number_clear(&seconds);
    }
}
END_TEST

START_TEST(the_calendar_agrees_with_the_c_library) {
    buffer written = {0};
    int wrong = 0;
    for (int64_t day = -719528; day <= 2932896; day += day > -30000 && day < 50000 ? 1 : 97) {
        time_t seconds = day * 86400;
        struct tm fields;
        gmtime_r(&seconds, &fields);
        written.length = 0;
        day_number_write(&written, day);
        moment when;
        wrong += !moment_read(&when, buffer_text(&written), NULL) ||
                 when.year != fields.tm_year + 1900 || when.month != fields.tm_mon + 1 ||
                 when.day != fields.tm_mday || moment_day_number(&when) != day;
    }
    ck_assert_int_eq(wrong, 0);
    buffer_clear(&written);
}
END_TEST

static const struct {
    unsigned flags;
    bool alike;
    const char *a;
    const char *b;
} FOLDS[] = {
    {FOLD_SPACE, true, "\u00a0New \t York\r\n", "New York"},
    {FOLD_SPACE, false, "NewYork", "New York"},
    {FOLD_CASE, true, "Straße ΟΔΟΣ", "STRASSE οδος"},
    {FOLD_CASE, false, "Bogotá", "BOGOTA"},
    {FOLD_CASE, false, "A\xff", "a\xfe"},
    {FOLD_ACCENTS, true, "Bogotá Việt", "Bogota Viet"},
    {FOLD_ACCENTS, false, "Bogota", "bogota"},
    {FOLD_ACCENTS, false, "が", "か"},
    {FOLD_ACCENTS, false, "कि", "की"},
    {FOLD_FORM, true, "e\u0301", "\u00e9"},
    {FOLD_FORM, false, "e", "\u00e9"},
    {FOLD_SPACE | FOLD_CASE | FOLD_ACCENTS, true, " İzmİr ", "izmir"},
};

START_TEST(folding) {
    buffer a = {0};
    buffer b = {0};
    fold_text(&a, text_of(FOLDS[_i].a), FOLDS[_i].flags);
    fold_text(&b, text_of(FOLDS[_i].b), FOLDS[_i].flags);
    ck_assert_msg(text_equal(buffer_text(&a), buffer_text(&b)) == FOLDS[_i].alike, "%s",
                  FOLDS[_i].a);
    buffer_clear(&a);
    buffer_clear(&b);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, numerals, 0, COUNT(NUMERALS));
    tcase_add_test(tests, the_quick_reader_agrees_with_the_general_one);
    tcase_add_loop_test(tests, a_refusal_names_the_remedy, 0, COUNT(REMEDIES));
    tcase_add_loop_test(tests, moments, 0, COUNT(MOMENTS));
    tcase_add_test(tests, the_calendar_agrees_with_the_c_library);
    tcase_add_loop_test(tests, folding, 0, COUNT(FOLDS));
}
