#include "core/value/dtype_exact.h"
#include "core/value/shortest.h"
#include "tests/unit/support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool round_text(shf_dtype dtype, const char *spelling, uint64_t *bits) {
    number value = {0};
    shf_error error;
    ck_assert(number_parse(&value, text_of(spelling), &error));
    bool fits = element_round(dtype, &value, bits);
    number_clear(&value);
    return fits;
}

static const struct {
    shf_dtype dtype;
    bool fits;
    const char *spelling;
    uint64_t bits;
} ROUNDINGS[] = {
    {SHF_FLOAT16, true, "2049", 0x6800},
    {SHF_FLOAT16, true, "2051", 0x6802},
    {SHF_FLOAT16, true, "2049.0000000000000000000001", 0x6801},
    {SHF_FLOAT16, true, "65519.9", 0x7bff},
    {SHF_FLOAT16, false, "65520", 0},
    {SHF_FLOAT16, true, "1/33554432", 0},
    {SHF_FLOAT16, true, "-1/33554431", 0x8001},
    {SHF_BFLOAT16, true, "0.1", 0x3dcd},
    {SHF_FLOAT8_E4M3FN, true, "464", 0x7e},
    {SHF_FLOAT8_E4M3FN, false, "465", 0},
    {SHF_FLOAT8_E5M2, true, "-57344", 0xfb},
    {SHF_FLOAT64, true, "1e-999", 0},
    {SHF_FLOAT64, false, "1e999", 0},
    {SHF_INT8, true, "-128", 0x80},
    {SHF_INT8, false, "-129", 0},
    {SHF_INT8, false, "128", 0},
    {SHF_INT8, false, "0.5", 0},
    {SHF_UINT8, false, "-1", 0},
    {SHF_BOOL, false, "2", 0},
    {SHF_INT64, true, "-9223372036854775808", UINT64_C(1) << 63},
    {SHF_UINT64, true, "18446744073709551615", UINT64_MAX},
    {SHF_UINT64, false, "18446744073709551616", 0},
};

START_TEST(numbers_round_to_nearest_and_ties_to_even) {
    uint64_t bits = 0;
    ck_assert_int_eq(round_text(ROUNDINGS[_i].dtype, ROUNDINGS[_i].spelling, &bits),
                     ROUNDINGS[_i].fits);
    ck_assert(!ROUNDINGS[_i].fits || bits == ROUNDINGS[_i].bits);
}
END_TEST

START_TEST(rounding_matches_the_c_library) {
    uint64_t state = 5;
    for (int round = 0; round < 3000; round++) {
        char spelling[64];
        int exponent = (int)random_below(&state, 80) - 64;
        snprintf(spelling, sizeof spelling, "%llue%d", (unsigned long long)random_next(&state),
                 exponent);
        const float narrow = strtof(spelling, NULL);
        const double wide = strtod(spelling, NULL);
        uint64_t bits = 0;
        ck_assert(round_text(SHF_FLOAT32, spelling, &bits));
        ck_assert(element_to_double(SHF_FLOAT32, bits) == narrow);
        ck_assert(round_text(SHF_FLOAT64, spelling, &bits));
        ck_assert(element_to_double(SHF_FLOAT64, bits) == wide);
    }
}
END_TEST

/* The fewest digits with which printf's rounding reads back. */
static size_t digits_needed(double value) {
    char spelling[32];
    int digits = 0;
    do {
        snprintf(spelling, sizeof spelling, "%.*e", digits++, value);
    } while (strtod(spelling, NULL) != value);
    return (size_t)digits;
}

static size_t significant_digits(const char *spelling) {
    const char *first = spelling + strspn(spelling, "-0.");
    const char *end = first + strlen(first);
    while (end > first && (end[-1] == '0' || end[-1] == '.')) {
        end--;
    }
    return (size_t)(end - first) - (memchr(first, '.', (size_t)(end - first)) != NULL);
}

START_TEST(floats_print_as_the_shortest_decimal) {
    uint64_t state = 6;
    buffer out = {0};
    for (int power = -1074; power < 1024; power += 3) {
        double fraction = power % 2 == 0 ? 1 : 1 + ldexp((double)(random_next(&state) >> 12), -52);
        double value = -ldexp(fraction, power);
        out.length = 0;
        write_shortest_decimal(&out, value);
        ck_assert(strtod(buffer_string(&out), NULL) == value);
        ck_assert_uint_le(significant_digits(buffer_string(&out)), digits_needed(value));
    }
    out.length = 0;
    write_shortest_decimal(&out, 0x1p-44); /* its nearest 16 digits do not read back */
    assert_text(buffer_text(&out), "0.00000000000005684341886080802");
    out.length = 0;
    write_shortest_decimal(&out, 1e23);
    assert_text(buffer_text(&out), "100000000000000000000000");
    buffer_clear(&out);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, numbers_round_to_nearest_and_ties_to_even, 0, COUNT(ROUNDINGS));
    tcase_add_test(tests, rounding_matches_the_c_library);
    tcase_add_test(tests, floats_print_as_the_shortest_decimal);
}
