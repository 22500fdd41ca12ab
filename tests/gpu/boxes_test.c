/* Seeded random boxes, in every dtype, layout and place: the device must answer as the CPU does. */
#include "core/value/dtype_exact.h"
#include "tests/gpu/memory.h"
#include "tests/gpu/rig.h"

#include <stdlib.h>

enum {
    RANK = 3,
    MOST_OPERANDS = 6,
    MOST_PLACES = 4 * 5 * 48,
    ROUNDS = 16,
    MIXED = DTYPE_COUNT
};

/* The same operands twice: all in host memory for the CPU, and some on the device. */
typedef struct random_box {
    uint64_t *seed;
    bool plain; /* laid out for 16-byte loads */
    int64_t extents[RANK];
    int64_t strides[MOST_OPERANDS][RANK];
    operand on_host[MOST_OPERANDS];
    operand anywhere[MOST_OPERANDS];
    uint64_t bits[MOST_PLACES][MOST_OPERANDS];
    batch work;
    arena pool;
} random_box;

static bool one_in(uint64_t *seed, uint64_t odds) {
    return random_below(seed, odds) == 0;
}

static uint64_t small_value(shf_dtype dtype, int64_t value) {
    number exact = number_decimal(dtype == SHF_BOOL ? value % 2 : value, 0);
    uint64_t bits = 0;
    return element_round(dtype, &exact, &bits) ? bits : 0;
}

/* 64-bit integers stay below 2^53, where the device is as sure as the CPU. */
static uint64_t odd_value(uint64_t *seed, shf_dtype dtype) {
    if (!dtype_is_float(dtype)) {
        return small_value(dtype, (int64_t)random_below(seed, 200) - (dtype == SHF_BOOL ? 0 : 50));
    }
    uint64_t sign = one_in(seed, 2) ? dtype_sign_bit(dtype) : 0;
    uint64_t largest = DTYPE_LAYOUTS[dtype].max_finite;
    const uint64_t choices[] = {
        0, 1, largest, largest + 1, dtype_sign_bit(dtype) - 1, random_below(seed, largest)};
    return sign | choices[random_below(seed, sizeof choices / sizeof *choices)];
}

static void draw_place(random_box *drawn, uint64_t *bits) {
    int64_t common = (int64_t)random_below(drawn->seed, 12);
    bool odd_everywhere = one_in(drawn->seed, 40);
    uint64_t shared_seed = random_next(drawn->seed);
    for (size_t k = 0; k < drawn->work.operand_count; k++) {
        shf_dtype dtype = drawn->on_host[k].dtype;
        uint64_t same_seed = shared_seed;
        bits[k] = odd_everywhere ? odd_value(&same_seed, dtype) : small_value(dtype, common);
        if (one_in(drawn->seed, 60)) {
            bits[k] = small_value(dtype, common + 1);
        } else if (one_in(drawn->seed, 100)) {
            bits[k] = odd_value(drawn->seed, dtype);
        }
    }
}

/* Gives the number of bytes, and where place 0 lies in them. */
static size_t draw_layout(random_box *drawn, size_t k, size_t *start) {
    size_t width = dtype_size(drawn->on_host[k].dtype);
    bool transposed = !drawn->plain && one_in(drawn->seed, 3);
    size_t size = width;
    *start = drawn->plain ? 0 : random_below(drawn->seed, 3);
    size_t lead = *start;
    for (size_t step = 0; step < RANK; step++) {
        size_t axis = transposed ? step : RANK - 1 - step;
        size_t extent = (size_t)drawn->extents[axis];
        bool reversed = (step > 0 || !drawn->plain) && one_in(drawn->seed, 6);
        drawn->strides[k][axis] = reversed ? -(int64_t)size : (int64_t)size;
        *start += reversed ? size * (extent - 1) : 0;
        size = size * extent + (one_in(drawn->seed, 4) ? 16 : 0);
    }
    return lead + size;
}

static void store_operand(random_box *drawn, size_t k, device_heap *heap) {
    operand *source = &drawn->on_host[k];
    size_t width = dtype_size(source->dtype);
    size_t start = 0;
    size_t size = draw_layout(drawn, k, &start);
    unsigned char *bytes = arena_allocate(&drawn->pool, size, 1);
    for (int64_t place = 0; place < (int64_t)batch_places(&drawn->work); place++) {
        int64_t offset = (int64_t)start;
        for (int64_t axis = RANK - 1, rest = place; axis >= 0; rest /= drawn->extents[axis--]) {
            offset += rest % drawn->extents[axis] * drawn->strides[k][axis];
        }
        uint64_t bits = drawn->bits[place][k];
        element_store(bytes + offset, width, source->swapped ? element_swap(bits, width) : bits);
    }
    source->data = bytes + start;
    drawn->anywhere[k] = *source;
    if (one_in(drawn->seed, 2)) {
        drawn->anywhere[k].data = heap_copy(heap, bytes, size) + start;
        drawn->anywhere[k].on_device = true;
        drawn->anywhere[k].stream = heap->stream;
    }
}

static void draw_box(random_box *drawn, int dtype, device_heap *heap) {
    static const filter_rule RULES[] = {
        {0}, {.absolute = 1}, {.absolute = 0.25, .relative = 0.13}, {.by_bits = true}};
    uint64_t *seed = drawn->seed;
    drawn->plain = one_in(seed, 2);
    drawn->extents[0] = 1 + (int64_t)random_below(seed, 4);
    drawn->extents[1] = 1 + (int64_t)random_below(seed, 5);
    drawn->extents[2] = one_in(seed, 2) ? 48 : 1 + (int64_t)random_below(seed, 48);
    drawn->work = (batch){.wants_elements = true,
                          .leading_places = 1,
                          .rank = RANK,
                          .extents = drawn->extents,
                          .operand_count = 2 + random_below(seed, MOST_OPERANDS - 1),
                          .rule = RULES[random_below(seed, dtype == MIXED ? 3 : 4)]};
    for (size_t k = 0; k < drawn->work.operand_count; k++) {
        shf_dtype own = dtype == MIXED ? random_below(seed, DTYPE_COUNT) : (shf_dtype)dtype;
        drawn->on_host[k] = (operand){.strides = drawn->strides[k],
                                      .dtype = own,
                                      .swapped = !drawn->plain && one_in(seed, 4),
                                      .has_nodata = !drawn->plain && one_in(seed, 4),
                                      .nodata_bits = odd_value(seed, own)};
    }
    for (size_t place = 0; place < batch_places(&drawn->work); place++) {
        draw_place(drawn, drawn->bits[place]);
    }
    for (size_t k = 0; k < drawn->work.operand_count; k++) {
        store_operand(drawn, k, heap);
    }
}

static void assert_element(const random_box *drawn, const unsigned char *columns,
                           size_t column_bytes, size_t row, uint64_t place) {
    for (size_t k = 0; k < drawn->work.operand_count; k++) {
        size_t width = dtype_size(drawn->on_host[k].dtype);
        if (element_load(columns + k * column_bytes + row * width, width) !=
            drawn->bits[place][k]) {
            ck_abort_msg("operand %zu is wrong at place %zu", k, (size_t)place);
        }
    }
}

static void assert_fetches(rig *test, const random_box *drawn) {
    static unsigned char fetched[MOST_OPERANDS][MOST_PLACES * sizeof(uint64_t)];
    const backend *device = test->options.device;
    const filter_answer *answer = &test->answer;
    size_t row = 0;
    for (; row < answer->suspect_count; row++) {
        assert_element(drawn, answer->elements, answer->column_bytes, row, answer->suspects[row]);
    }
    if (answer->has_widest) {
        assert_element(drawn, answer->elements, answer->column_bytes, row++, answer->widest);
    }
    assert_element(drawn, answer->elements, answer->column_bytes, row, 0);
    uint64_t first = random_below(drawn->seed, batch_places(&drawn->work));
    size_t count = batch_places(&drawn->work) - first;
    ck_assert(device->fetch(device->state, &drawn->work, first, count, fetched[0],
                            sizeof fetched[0], &test->error));
    for (size_t i = 0; i < count; i++) {
        assert_element(drawn, fetched[0], sizeof fetched[0], i, first + i);
    }
}

START_TEST(random_boxes_get_the_cpus_answer) {
    static random_box drawn;
    uint64_t seed = 1;
    size_t suspects = 0;
    filter_answer expected = {0};
    device_heap heap;
    rig test;
    heap_open(&heap, 0);
    rig_open(&test, SHF_BACKEND_HIP, _i == 0 ? SHF_ORACLE_FULL : SHF_ORACLE_SAMPLE);
    for (int round = 0; round < ROUNDS * (MIXED + 4); round++) {
        int dtype = round / ROUNDS < MIXED ? round / ROUNDS : MIXED;
        drawn.seed = &seed;
        draw_box(&drawn, dtype, &heap);
        drawn.work.operands = drawn.on_host;
        ck_assert(
            test.options.cpu.filter(test.options.cpu.state, &drawn.work, &expected, &test.error));
        drawn.work.operands = drawn.anywhere;
        rig_filter(&test, &drawn.work);
        assert_suspects(&test, expected.suspects, expected.suspect_count);
        ck_assert_uint_eq(test.answer.nan_places, expected.nan_places);
        ck_assert_int_eq(test.answer.has_widest, expected.has_widest);
        assert_fetches(&test, &drawn);
        suspects += expected.suspect_count;
        heap_empty(&heap);
        arena_clear(&drawn.pool);
    }
    ck_assert_uint_gt(suspects, 1000);
    free(expected.suspects);
    rig_close(&test);
    heap_close(&heap);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, random_boxes_get_the_cpus_answer, 0, 2);
}
