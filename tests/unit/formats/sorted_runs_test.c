#include "core/formats/sorted_runs.h"
#include "tests/unit/support/support.h"

#include <inttypes.h>

enum {
    ITEMS = 6000,
    WRITERS = 3
};

/* Orders share a long start, and some are a prefix of others. Some items are longer than a read. */
static sorted_item item_number(uint64_t number, buffer *order, buffer *payload) {
    order->length = 0;
    payload->length = 0;
    buffer_format(order, "a long common start %04" PRIu64, number / 3);
    buffer_add_bytes(order, "\0\0", number % 3);
    for (uint64_t left = number % 500 == 0 ? 3000 : number % 4; left > 0; left--) {
        buffer_format(payload, "%" PRIu64, number);
    }
    return (sorted_item){buffer_text(order), buffer_text(payload)};
}

START_TEST(items_come_back_in_order_from_memory_or_the_file) {
    const uint64_t memories[] = {1 << 30, 1 << 17, 1 << 12};
    shf_error error;
    sorted_runs sorter;
    run_writer writers[WRITERS] = {{.target = &sorter}, {.target = &sorter}, {.target = &sorter}};
    buffer order = {0};
    buffer payload = {0};
    uint64_t seed = 1;
    sorted_runs_init(&sorter, memories[_i], WRITERS);
    for (uint64_t i = 0; i < ITEMS; i++) {
        sorted_item item = item_number(i * 2477 % ITEMS, &order, &payload);
        ck_assert(run_writer_add(&writers[random_below(&seed, WRITERS)], item, &error));
    }
    for (size_t i = 0; i < WRITERS; i++) {
        ck_assert(run_writer_flush(&writers[i], &error));
        run_writer_clear(&writers[i]);
    }
    ck_assert((sorter.spilled > 0) == (_i > 0));
    sorted_item item;
    for (uint64_t i = 0; i < ITEMS; i++) {
        sorted_item expected = item_number(i, &order, &payload);
        ck_assert(sorted_runs_next(&sorter, &item, &error));
        ck_assert(text_equal(item.order, expected.order));
        ck_assert(text_equal(item.payload, expected.payload));
    }
    ck_assert(sorted_runs_next(&sorter, &item, &error));
    ck_assert_ptr_null(item.order.bytes);
    sorted_runs_clear(&sorter);
    buffer_clear(&order);
    buffer_clear(&payload);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, items_come_back_in_order_from_memory_or_the_file, 0, 3);
}
