#include "core/tables/join/slices.h"
#include "core/tables/record.h"
#include "tests/unit/support/support.h"

enum {
    ROWS = 500
};

static const char ROW[] = "the text that every record is cut from";

/* A record's origin is its number, and its body's length follows from its hash. */
static void write_records(buffer *out, size_t first, size_t end, uint64_t *seed) {
    for (size_t i = first; i < end; i++) {
        uint64_t hash = random_below(seed, 40) * 0x9e3779b97f4a7c15U;
        text body = {ROW, hash % sizeof ROW};
        if (i % 3 == 0) {
            record_write(buffer_extend(out, sizeof(record_head) + body.length), hash, i, body);
        } else {
            record_write_borrowed(buffer_extend(out, sizeof(record_offset)), hash, i, body);
        }
    }
}

START_TEST(every_record_is_copied_once_and_meets_those_with_its_hash) {
    uint64_t seed = (uint64_t)_i;
    buffer first = {0};
    buffer second = {0};
    write_records(&first, 0, 3, &seed);
    write_records(&second, 3, ROWS, &seed);
    store_block blocks[] = {{first.bytes, 0, first.length}, {second.bytes, 0, second.length}};
    slice_set set = {0};
    shf_error error;
    ck_assert(slice_set_fill(&set, &(store_partition){blocks, 1, 1}, 1, UINT32_MAX, &error));
    ck_assert(slice_set_fill(&set, &(store_partition){blocks, 2, 2}, _i, UINT32_MAX, &error));
    ck_assert_uint_eq(set.count, 1U << _i);

    size_t slices[ROWS] = {0};
    uint64_t hashes[ROWS] = {0};
    for (size_t i = 0; i < set.count; i++) {
        for (text rest = {set.slices[i].bytes, set.slices[i].length}; rest.length > 0;) {
            record_head head;
            text body = record_next(&rest, &head);
            ck_assert(body.bytes != ROW && text_equal(body, (text){ROW, head.hash % sizeof ROW}));
            ck_assert_uint_eq(slices[head.origin], 0);
            slices[head.origin] = i + 1;
            hashes[head.origin] = head.hash;
        }
    }
    for (size_t i = 0; i < ROWS; i++) {
        size_t twin = 0;
        while (hashes[twin] != hashes[i]) {
            twin++;
        }
        ck_assert(slices[i] != 0 && slices[i] == slices[twin]);
    }
    slice_set_clear(&set);
    buffer_clear(&first);
    buffer_clear(&second);
}
END_TEST

START_TEST(a_partition_that_is_too_large_or_on_disk_stays_whole) {
    uint64_t seed = 1;
    buffer records = {0};
    write_records(&records, 0, ROWS, &seed);
    store_block blocks[] = {{records.bytes, 0, records.length}, {NULL, 0, 100}};
    slice_set set = {0};
    shf_error error;
    ck_assert(slice_set_fill(&set, &(store_partition){blocks, 1, 1}, 2, ROWS, &error));
    ck_assert_uint_eq(set.count, 0);
    ck_assert(slice_set_fill(&set, &(store_partition){blocks, 2, 2}, 2, UINT32_MAX, &error));
    ck_assert_uint_eq(set.count, 0);
    slice_set_clear(&set);
    buffer_clear(&records);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_record_is_copied_once_and_meets_those_with_its_hash, 1,
                        MOST_SLICE_BITS + 1);
    tcase_add_test(tests, a_partition_that_is_too_large_or_on_disk_stays_whole);
}
