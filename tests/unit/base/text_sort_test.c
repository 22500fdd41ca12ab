#include "core/base/text_sort.h"

#include "core/base/order.h"
#include "tests/unit/support/support.h"

#include <stdlib.h>

enum {
    TEXTS = 3000,
    LONGEST = 90
};

/* Mostly one byte, so that long prefixes are shared, and with NULs, which pad a short text. */
START_TEST(it_sorts_as_comparing_does) {
    static char bytes[TEXTS][LONGEST];
    static sort_entry entries[TEXTS];
    static text expected[TEXTS];
    uint64_t seed = (uint64_t)_i;
    const char usual = _i % 2 == 0 ? '\0' : 'a';
    const size_t count = 1 + random_below(&seed, TEXTS);
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < LONGEST; at++) {
            bytes[i][at] = usual;
            if (random_below(&seed, (uint64_t)_i * 4 + 1) == 0) {
                bytes[i][at] = (char)random_next(&seed);
            }
        }
        expected[i] = entries[i].value = (text){bytes[i], random_below(&seed, LONGEST)};
    }
    shf_error error;
    ck_assert(text_sort(entries, count, &error));
    qsort(expected, count, sizeof *expected, compare_texts);
    size_t same = 0;
    while (same < count && text_equal(entries[same].value, expected[same])) {
        same++;
    }
    ck_assert_uint_eq(same, count);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, it_sorts_as_comparing_does, 0, 24);
}
