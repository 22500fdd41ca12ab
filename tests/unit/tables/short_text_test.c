#include "core/tables/short_text.h"
#include "core/value/numeral.h"
#include "tests/unit/support/support.h"

#include <stdlib.h>

/* Each text has an allocation of its own, so that the sanitizer sees a read beyond it. */
static char *random_text(uint64_t *seed, const char *alphabet, size_t length) {
    char *bytes = malloc(length + (length == 0));
    for (size_t i = 0; i < length; i++) {
        bytes[i] = alphabet[random_below(seed, strlen(alphabet))];
    }
    return bytes;
}

START_TEST(short_decimals_are_read_as_the_general_reader_reads_them) {
    const numeral_marks marks = {0};
    uint64_t seed = 1;
    size_t read = 0;
    for (int round = 0; round < 100000; round++) {
        size_t length = random_below(&seed, 10);
        char *bytes = random_text(&seed, round % 2 ? "0123456789.-" : "09.-/:\xb0\xff", length);
        number quick = {0};
        number general = {0};
        bool is_short = read_short_decimal(bytes, length, &quick.digits, &quick.scale);
        bool is_numeral = numeral_found(
            numeral_read_any(&general, (text){bytes, length}, NUMERAL_NUMBER, &marks, NULL));
        if (is_short != (is_numeral && length <= 8) ||
            (is_short && !number_equal(&quick, &general))) {
            ck_abort_msg("the readers differ on %.*s", (int)length, bytes);
        }
        read += is_short;
        number_clear(&general);
        free(bytes);
    }
    ck_assert_uint_gt(read, 10000);
}
END_TEST

START_TEST(a_difference_in_any_byte_is_seen) {
    uint64_t seed = 2;
    for (size_t length = 0; length < 40; length++) {
        char *first = random_text(&seed, "a", length);
        char *second = random_text(&seed, "a", length);
        ck_assert(same_bytes(first, second, length));
        for (size_t i = 0; i < length; i++) {
            second[i] = 'b';
            ck_assert(!same_bytes(first, second, length));
            second[i] = 'a';
        }
        free(first);
        free(second);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, short_decimals_are_read_as_the_general_reader_reads_them);
    tcase_add_test(tests, a_difference_in_any_byte_is_seen);
}
