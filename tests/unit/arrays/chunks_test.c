/* A format that decodes: its regions reach the right places, and each chunk is asked for once. */
#include "core/arrays/model.h"
#include "tests/unit/support/support.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    ROWS = 1500,
    COLUMNS = 2100,
    CHUNK_ROWS = 700,
    CHUNK_COLUMNS = 1000,
    ODD_ROW = 1499,
    ODD_COLUMN = 2050
};

static const int64_t SHAPE[] = {ROWS, COLUMNS};
static const int64_t CHUNK[] = {CHUNK_ROWS, CHUNK_COLUMNS};
static atomic_int decoded_chunks;
static atomic_int open_handles;

static unsigned char element_at(int64_t row, int64_t column) {
    return (unsigned char)(row * 7 + column * 3 + row / 256 + column / 256);
}

static bool list(const array_source *source, arena *pool, array_listing *out, shf_error *error) {
    (void)source;
    *out = (array_listing){.arrays = arena_allocate(pool, 1, sizeof *out->arrays), .count = 1};
    *out->arrays = (stored_array){
        .name = text_of(""), .dtype = SHF_UINT8, .rank = 2, .shape = SHAPE, .chunk_shape = CHUNK};
    return arena_check(pool, error);
}

static bool open_handle(const array_source *source, chunk_cache *recent, void **handle,
                        shf_error *error) {
    (void)source;
    (void)recent;
    (void)error;
    open_handles++;
    *handle = &open_handles;
    return true;
}

static void close_handle(void *handle) {
    --*(atomic_int *)handle;
}

static int chunks_met(const int64_t *start, const int64_t *extents, size_t axis) {
    return (int)((start[axis] + extents[axis] - 1) / CHUNK[axis] - start[axis] / CHUNK[axis]) + 1;
}

static bool read_region(void *handle, const stored_array *array, const int64_t *start,
                        const int64_t *extents, unsigned char *out, shf_error *error) {
    (void)handle;
    (void)array;
    (void)error;
    decoded_chunks += chunks_met(start, extents, 0) * chunks_met(start, extents, 1);
    for (int64_t row = start[0]; row < start[0] + extents[0]; row++) {
        for (int64_t column = start[1]; column < start[1] + extents[1]; column++) {
            *out++ = element_at(row, column) ^ (row == ODD_ROW && column == ODD_COLUMN);
        }
    }
    return true;
}

static const array_format CHUNKED = {
    .list = list, .open = open_handle, .read = read_region, .close = close_handle};

/* The other view starts this far into the chunked one. */
static const int64_t ORIGINS[][2] = {{0, 0}, {5, 17}};

START_TEST(each_chunk_is_decoded_once_and_lands_in_its_place) {
    static unsigned char plain[ROWS][COLUMNS];
    for (int64_t row = 0; row < ROWS; row++) {
        for (int64_t column = 0; column < COLUMNS; column++) {
            plain[row][column] = element_at(row, column);
        }
    }
    const int64_t *origin = ORIGINS[_i];
    const int64_t shape[] = {ROWS - origin[0], COLUMNS - origin[1]};
    const int64_t strides[] = {COLUMNS, 1};
    const shf_array lent = {.size = sizeof lent,
                            .data = &plain[origin[0]][origin[1]],
                            .dtype = SHF_UINT8,
                            .rank = 2,
                            .shape = shape,
                            .strides = strides,
                            .origin = origin};
    shf_error error;
    shf_problem *arrays = NULL;
    shf_result *found = NULL;
    shf_context *context = shf_context_create();
    decoded_chunks = 0;
    ck_assert(shf_problem_create("arrays", &arrays, &error) == SHF_OK &&
              shf_arrays_set_shape(arrays, SHAPE, NULL, 2, &error) == SHF_OK &&
              shf_arrays_add_file(arrays, "chunked", "/dev/null", NULL, 0, &error) == SHF_OK &&
              shf_arrays_add_buffer(arrays, "plain", &lent, &error) == SHF_OK);
    arrays_edit(arrays)->views[0].format = &CHUNKED;
    ck_assert_msg(shf_check(context, arrays, &found, &error) == SHF_OK, "%s", error.message);
    ck_assert_uint_eq(shf_result_count(found, SHF_COUNT_OBSTRUCTIONS), 1);
    const shf_field *finding = shf_field_first(shf_result_field(found, "obstructions"));
    const shf_field *index = shf_field_first(shf_field_get(shf_field_get(finding, "at"), "index"));
    ck_assert_int_eq(shf_field_integer(index), ODD_ROW);
    ck_assert_int_eq(shf_field_integer(shf_field_next(index)), ODD_COLUMN);
    ck_assert_int_eq(decoded_chunks, 9);
    ck_assert_int_eq(open_handles, 0);
    shf_result_destroy(found);
    shf_problem_destroy(arrays);
    shf_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_chunk_is_decoded_once_and_lands_in_its_place, 0, 2);
}
