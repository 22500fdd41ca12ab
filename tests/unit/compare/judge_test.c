#include "core/compare/judge.h"
#include "tests/unit/support/support.h"

#include <stdlib.h>

enum {
    MOST_CLAIMS = 5
};

/* The definition, in whole tenths: |a - b| <= absolute + relative * max(|a|, |b|). */
static bool every_pair_agrees(const int64_t *claims, size_t count, int64_t absolute,
                              int64_t relative) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            if (labs(claims[i]) >= labs(claims[j]) &&
                10 * labs(claims[i] - claims[j]) > absolute + relative * labs(claims[i])) {
                return false;
            }
        }
    }
    return true;
}

START_TEST(the_extremes_decide_every_pair) {
    uint64_t seed = 7;
    size_t agreements = 0;
    for (int round = 0; round < 20000; round++) {
        int64_t absolute = (int64_t)random_below(&seed, 8) * 10;
        int64_t relative = (int64_t)random_below(&seed, 11);
        tolerance allowed = {.absolute = number_decimal(absolute, 1),
                             .relative = number_decimal(relative, 1)};
        size_t count = random_below(&seed, MOST_CLAIMS + 1);
        int64_t claims[MOST_CLAIMS];
        number values[MOST_CLAIMS];
        spread numbers = {0};
        for (size_t i = 0; i < count; i++) {
            claims[i] = (int64_t)random_below(&seed, 21) - 10;
            values[i] = number_decimal(claims[i], 0);
            spread_add(&numbers, &values[i]);
        }
        number gap = {0};
        bool agree = judge_spread(&numbers, &allowed, &gap);
        ck_assert(agree == every_pair_agrees(claims, count, absolute, relative));
        agreements += agree && count > 1;
    }
    ck_assert_uint_gt(agreements, 1000);
}
END_TEST

START_TEST(the_gap_does_not_overflow) {
    number least = number_decimal(INT64_MIN, 0);
    number greatest = number_decimal(INT64_MAX, 0);
    spread numbers = {0};
    spread_add(&numbers, &greatest);
    spread_add(&numbers, &least);
    number gap = {0};
    ck_assert(!judge_spread(&numbers, &(tolerance){0}, &gap));
    buffer written = {0};
    number_write(&written, &gap);
    assert_text(buffer_text(&written), "18446744073709551615");
    buffer_clear(&written);
    number_clear(&gap);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_extremes_decide_every_pair);
    tcase_add_test(tests, the_gap_does_not_overflow);
}
