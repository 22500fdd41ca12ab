#include "core/value/ring.h"
#include "tests/unit/expr/examples.h"

#include <float.h>
#include <math.h>

/* A number of either form, and its value as GMP alone works it out. */
static void random_pair(uint64_t *seed, number *value, mpq_t exact) {
    int64_t digits = random_integer(seed, true);
    int32_t scale = (int32_t)random_below(seed, random_below(seed, 2) ? 3 : 19);
    mpq_set_si(exact, digits, (unsigned long)POWERS_OF_TEN[scale]);
    mpq_canonicalize(exact);
    number_set_decimal(value, digits, scale);
    if (random_below(seed, 5) == 0) {
        mpz_mul_ui(mpq_denref(exact), mpq_denref(exact), 1 + random_below(seed, 9));
        mpz_mul_2exp(mpq_numref(exact), mpq_numref(exact), random_below(seed, 3));
        mpq_canonicalize(exact);
        number_set_mpq(value, exact);
    }
}

static bool has_inline_form(const mpq_t exact) {
    mpq_t scaled;
    mpq_init(scaled);
    mpq_set(scaled, exact);
    bool found = false;
    for (int scale = 0; scale <= NUMBER_MAX_SCALE && !found; scale++) {
        found = mpz_cmp_ui(mpq_denref(scaled), 1) == 0 && mpz_fits_slong_p(mpq_numref(scaled));
        mpz_mul_ui(mpq_numref(scaled), mpq_numref(scaled), 10);
        mpq_canonicalize(scaled);
    }
    mpq_clear(scaled);
    return found;
}

/* It has that value, in the right form, and reads back from its spelling. */
static bool is_exactly(const number *value, const mpq_t expected) {
    mpq_t actual;
    mpq_init(actual);
    number_get_mpq(actual, value);
    buffer written = {0};
    number_write(&written, value);
    number again = {0};
    shf_error error;
    bool same = mpq_equal(actual, expected) && value->is_big != has_inline_form(expected) &&
                number_parse(&again, buffer_text(&written), &error) && number_equal(&again, value);
    number_clear(&again);
    buffer_clear(&written);
    mpq_clear(actual);
    return same;
}

static void floor_in_gmp(mpq_t out, const mpq_t value) {
    mpz_fdiv_q(mpq_numref(out), mpq_numref(value), mpq_denref(value));
    mpz_set_ui(mpq_denref(out), 1);
}

static void modulo_in_gmp(mpq_ptr out, mpq_srcptr a, mpq_srcptr b) {
    mpq_div(out, a, b);
    floor_in_gmp(out, out);
    mpq_mul(out, out, b);
    mpq_sub(out, a, out);
}

static const struct {
    void (*ours)(number *, const number *, const number *);
    void (*theirs)(mpq_ptr, mpq_srcptr, mpq_srcptr);
} BINARY[] = {{number_add, mpq_add},
              {number_subtract, mpq_sub},
              {number_multiply, mpq_mul},
              {number_divide, mpq_div},
              {number_modulo, modulo_in_gmp}};

START_TEST(arithmetic_agrees_with_gmp) {
    uint64_t seed = 1 + _i;
    number a = {0};
    number b = {0};
    mpq_t x;
    mpq_t y;
    mpq_t z;
    mpq_inits(x, y, z, NULL);
    int wrong = 0;
    for (int round = 0; round < 8000; round++) {
        random_pair(&seed, &a, x);
        random_pair(&seed, &b, y);
        int order = mpq_cmp(x, y);
        wrong += number_compare(&a, &b) != (order > 0) - (order < 0);
        wrong += number_equal(&a, &b) != (order == 0);
        if (mpq_sgn(y) != 0) {
            BINARY[_i].ours(&a, &a, &b);
            BINARY[_i].theirs(z, x, y);
            wrong += !is_exactly(&a, z);
        }
        number_floor(&a, &b);
        floor_in_gmp(z, y);
        wrong += !is_exactly(&a, z) || number_is_integer(&b) != (mpq_equal(y, z) != 0);
        number_abs(&b, &b);
        mpq_abs(y, y);
        wrong += !is_exactly(&b, y);
    }
    ck_assert_int_eq(wrong, 0);
    mpq_clears(x, y, z, NULL);
    number_clear(&a);
    number_clear(&b);
}
END_TEST

static const char *const SPELLINGS[][2] = {
    {"-0", "0"},
    {"+1.50", "1.5"},
    {" 15e-1 ", "1.5"},
    {".5", "0.5"},
    {"5.", "5"},
    {"-6/4", "-1.5"},
    {"2/6", "1/3"},
    {"0e999", "0"},
    {"1E+20", "100000000000000000000"},
    {"-1e-20", "-0.00000000000000000001"},
    {"9007199254740993", "9007199254740993"},
    {"-9223372036854775808", "-9223372036854775808"},
    {"1.000000000000000000000000000000000000000000000", "1"},
    {"340282366920938463463374607431768211457", "340282366920938463463374607431768211457"},
    {"99999999999999999999999999999999999e4", "999999999999999999999999999999999990000"},
};

START_TEST(spellings_have_one_written_form) {
    number value = number_of(SPELLINGS[_i][0]);
    assert_number(&value, SPELLINGS[_i][1]);
    number_clear(&value);
}
END_TEST

static const char *const REFUSED[][2] = {
    {"", "not a number"},        {".", "not a number"},      {"1e", "not a number"},
    {"0x10", "not a number"},    {"1/", "not a number"},     {"1.5/2", "not a number"},
    {"1/0", "denominator of 0"}, {"1e1000", "three digits"}, {"--1", "not a number"},
};

START_TEST(other_spellings_are_refused) {
    number value = {0};
    shf_error error;
    ck_assert(!number_parse(&value, text_of(REFUSED[_i][0]), &error));
    assert_error(&error, SHF_BAD_INPUT, REFUSED[_i][1]);
}
END_TEST

START_TEST(the_limit_is_on_the_value) {
    /* 2^(2^20) is 6.7 * 10^315652. */
    buffer digits = {0};
    memset(buffer_extend(&digits, 315654), '0', 315654);
    number value = {0};
    shf_error error;
    digits.bytes[1] = '6';
    ck_assert(number_parse(&value, buffer_text(&digits), &error));
    digits.bytes[1] = '7';
    ck_assert(!number_parse(&value, buffer_text(&digits), &error));
    digits.bytes[0] = '1';
    ck_assert(!number_parse(&value, buffer_text(&digits), &error));
    assert_error(&error, SHF_BAD_INPUT, "2^20 bits");
    buffer_clear(&digits);
}
END_TEST

START_TEST(machine_numbers_are_exact) {
    number value = {0};
    int64_t whole = 0;
    number_set_double(&value, 0.1);
    assert_number(&value, "0.1000000000000000055511151231257827021181583404541015625");
    ck_assert(number_round_down(&value) == 0.1);
    number_set_double(&value, 0x1p63);
    ck_assert(!number_get_int64(&value, &whole));
    number_negate(&value, &value);
    ck_assert(number_get_int64(&value, &whole) && whole == INT64_MIN);
    number_set_uint64(&value, UINT64_MAX);
    assert_number(&value, "18446744073709551615");
    number_set_decimal(&value, 1, 1);
    ck_assert(number_round_down(&value) == nextafter(0.1, 0));
    number_set_decimal(&value, -3, 1);
    ck_assert(number_round_down(&value) == nextafter(-0.3, -1));
    value = number_of("1e400");
    ck_assert(number_round_down(&value) == DBL_MAX);
    number_clear(&value);
    value = number_of("1e-400");
    ck_assert(number_round_down(&value) == 0);
    number_clear(&value);
}
END_TEST

/* number_equal takes an inline number and a big one to differ, so the form matters too. */
START_TEST(a_double_gets_the_form_of_its_rational) {
    uint64_t seed = 7;
    number direct = {0};
    number expected = {0};
    mpq_t exact;
    mpq_init(exact);
    for (int round = 0; round < 20000; round++) {
        const uint64_t significand = random_next(&seed) >> (11 + random_below(&seed, 53));
        const double size = ldexp((double)significand, (int)random_below(&seed, 100) - 30);
        const double value = round == 0 ? -0x1p63 : round % 2 == 0 ? size : -size;
        mpq_set_d(exact, value);
        number_set_mpq(&expected, exact);
        number_set_double(&direct, value);
        ck_assert_msg(number_equal(&direct, &expected), "%a", value);
    }
    mpq_clear(exact);
    number_clear(&direct);
    number_clear(&expected);
}
END_TEST

START_TEST(rings_admit_and_divide) {
    ring twelve = ring_of("Z/12");
    ring integers = ring_of("Z");
    shf_error error;
    number value = number_decimal(-70, 1);
    ck_assert(ring_admit(&twelve, &value, &error));
    assert_number(&value, "5");
    const number four = number_decimal(4, 0);
    ck_assert(!ring_divide(&twelve, &value, &four, &four));
    ck_assert(!ring_divide(&integers, &value, &value, &four));
    ck_assert(ring_divide(&twelve, &value, &four, &value));
    assert_number(&value, "8");
    value = number_decimal(5, 1);
    ck_assert(!ring_admit(&integers, &value, &error));
    assert_error(&error, SHF_BAD_INPUT, "0.5 is not an integer");
    buffer name = {0};
    ring_write(&name, &twelve);
    assert_text(buffer_text(&name), "Z/12");
    buffer_clear(&name);
    for (const char *const *bad = (const char *[]){"R", "Z/1", "Z/", "Z/-3", "Z/2.5", NULL}; *bad;
         bad++) {
        ck_assert(!ring_parse(&twelve, text_of(*bad), &error));
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, arithmetic_agrees_with_gmp, 0, COUNT(BINARY));
    tcase_add_loop_test(tests, spellings_have_one_written_form, 0, COUNT(SPELLINGS));
    tcase_add_loop_test(tests, other_spellings_are_refused, 0, COUNT(REFUSED));
    tcase_add_test(tests, the_limit_is_on_the_value);
    tcase_add_test(tests, machine_numbers_are_exact);
    tcase_add_test(tests, a_double_gets_the_form_of_its_rational);
    tcase_add_test(tests, rings_admit_and_divide);
}
