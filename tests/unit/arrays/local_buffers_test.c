/* Ranks that each lend only their own arrays, against one process that has them all. */
#include "core/arrays/kind.h"
#include "core/arrays/plan/plan.h"
#include "core/base/memory.h"
#include "tests/unit/support/support.h"
#include "tests/unit/support/team.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_TILES = 32,
    EVERY_RANK = MOST_RANKS
};

typedef struct test_tile {
    size_t holder;
    const char *view;
    shf_array array;
    int64_t shape[3];
    int64_t strides[3];
    int64_t origin[3];
    unsigned char *memory;
} test_tile;

typedef struct test_scene {
    uint64_t random;
    size_t rank_count;
    size_t axes;
    int64_t shape[3];
    shf_boundary boundary[3];
    char fields[256];
    test_tile tiles[MOST_TILES];
    size_t tile_count;
} test_scene;

static int64_t below(test_scene *scene, int64_t bound) {
    return (int64_t)random_below(&scene->random, (uint64_t)bound);
}

/* In any order of axes, with gaps, and some axes backwards. */
static void lay_out(test_scene *scene, test_tile *tile) {
    const bool is_fortran = below(scene, 2);
    const shf_dtype dtype = tile->array.dtype;
    const size_t width = dtype == SHF_COMPLEX128 ? 2 * sizeof(double) : dtype_size(dtype);
    int64_t bytes = (int64_t)width * (1 + (below(scene, 4) == 0));
    int64_t start = 0;
    for (size_t step = 0; step < scene->axes; step++) {
        const size_t axis = is_fortran ? step : scene->axes - 1 - step;
        const bool is_backwards = below(scene, 5) == 0 && tile->shape[axis] > 0;
        tile->strides[axis] = is_backwards ? -bytes : bytes;
        start += is_backwards ? bytes * (tile->shape[axis] - 1) : 0;
        bytes *= tile->shape[axis] + below(scene, 2);
    }
    shf_error error;
    tile->memory = allocate((size_t)bytes + 1, 1, &error);
    tile->array.data = tile->memory + start;
}

/* The global array's values, but for one in `rarity`, which may also be nodata. */
static void fill_tile(test_scene *scene, test_tile *tile, int64_t rarity) {
    int64_t count = 1;
    for (size_t axis = 0; axis < scene->axes; axis++) {
        count *= tile->shape[axis];
    }
    for (int64_t place = 0; place < count; place++) {
        unsigned char *element = (unsigned char *)tile->array.data;
        int64_t rest = place;
        int64_t value = 0;
        for (size_t axis = 0; axis < scene->axes; axis++) {
            const int64_t own = rest % tile->shape[axis];
            rest /= tile->shape[axis];
            element += own * tile->strides[axis];
            value = value * 31 +
                    (tile->origin[axis] + own + 2 * scene->shape[axis]) % scene->shape[axis];
        }
        value = rarity > 0 && below(scene, rarity) == 0 ? below(scene, 12) : value % 101;
        if (tile->array.dtype == SHF_INT16) {
            *(int16_t *)element = (int16_t)value;
        } else {
            *(double *)element = (double)value;
        }
        if (tile->array.dtype == SHF_COMPLEX128) {
            ((double *)element)[1] = rarity > 0 && below(scene, rarity) == 0;
        }
    }
}

static test_tile *add_tile(test_scene *scene, size_t holder, size_t view, const char *name) {
    static char view_names[MOST_TILES][32];
    snprintf(view_names[view], sizeof view_names[view], "view %zu", view);
    test_tile *tile = &scene->tiles[scene->tile_count++];
    *tile = (test_tile){.holder = holder,
                        .view = view_names[view],
                        .shape = {scene->shape[0], scene->shape[1], scene->shape[2]}};
    tile->array = (shf_array){.size = sizeof(shf_array),
                              .dtype = SHF_FLOAT64,
                              .rank = scene->axes,
                              .shape = tile->shape,
                              .strides = tile->strides,
                              .name = name};
    return tile;
}

static void add_random_view(test_scene *scene, size_t holder, size_t view) {
    static const char *const NAMES[] = {"u", "v"};
    for (size_t i = 0; i < 2; i++) {
        if (i == 1 && below(scene, 4) == 0) {
            continue;
        }
        test_tile *tile = add_tile(scene, holder, view, NAMES[i]);
        const shf_dtype rare = i == 0 ? SHF_INT16 : SHF_COMPLEX128;
        tile->array.dtype = below(scene, 4) == 0 ? rare : SHF_FLOAT64;
        tile->array.origin = below(scene, 5) == 0 ? NULL : tile->origin;
        for (size_t axis = 0; tile->array.origin != NULL && axis < scene->axes; axis++) {
            tile->shape[axis] = below(scene, scene->shape[axis] + 3);
            tile->origin[axis] = below(scene, scene->shape[axis] + 2) - 2;
        }
        lay_out(scene, tile);
    }
}

static void make_scene(test_scene *scene, uint64_t seed) {
    static const int64_t LONGEST[] = {1, 12000, 40, 9};
    *scene = (test_scene){.random = seed * 7919 + 1};
    scene->rank_count = 1 + (size_t)below(scene, MOST_RANKS);
    scene->axes = seed % 16 == 0 ? 0 : 1 + (size_t)below(scene, 3);
    for (size_t axis = 0; axis < scene->axes; axis++) {
        scene->shape[axis] =
            seed % 16 == 1 && scene->axes == 2 ? 130 : 1 + below(scene, LONGEST[scene->axes]);
        scene->boundary[axis] = below(scene, 3) == 0 ? SHF_BOUNDARY_IGNORE : SHF_BOUNDARY_WRAP;
    }
    snprintf(scene->fields, sizeof scene->fields, "{\"sheafcheck\": %d, \"kind\": \"arrays\"%s%s}",
             1 + (int)(seed % 3 > 0), seed % 2 == 0 ? ", \"nodata\": 9" : "",
             seed % 5 == 0 ? ", \"tolerance\": {\"abs\": 20}" : "");
    size_t view = 0;
    if (below(scene, 4) == 0) {
        add_random_view(scene, EVERY_RANK, view++);
    }
    for (size_t rank = 0; rank < scene->rank_count; rank++) {
        for (int64_t count = below(scene, 3) + (rank == seed % scene->rank_count); count > 0;
             count--) {
            add_random_view(scene, rank, view++);
        }
    }
}

static void clear_scene(test_scene *scene, test_rank *ranks) {
    for (size_t rank = 0; rank < scene->rank_count; rank++) {
        test_rank_clear(&ranks[rank]);
    }
    for (size_t i = 0; i < scene->tile_count; i++) {
        free(scene->tiles[i].memory);
    }
}

/* EVERY_RANK stands for the one process. */
static test_rank pose(const test_scene *scene, size_t rank) {
    test_rank own = {.context = shf_context_create()};
    shf_context_set_threads(own.context, 1 + rank % 2);
    shf_context_set_max_findings(own.context, 12);
    shf_context_set_max_witnesses(own.context, 12);
    ck_assert_int_eq(shf_problem_create_with(scene->fields, NULL, &own.problem, NULL), SHF_OK);
    shf_arrays_set_shape(own.problem, scene->shape, scene->boundary, scene->axes, NULL);
    for (const test_tile *tile = scene->tiles; tile < scene->tiles + scene->tile_count; tile++) {
        if (rank == EVERY_RANK || tile->holder == EVERY_RANK) {
            shf_arrays_add_buffer(own.problem, tile->view, &tile->array, NULL);
        } else if (rank == tile->holder) {
            shf_arrays_add_local_buffer(own.problem, tile->view, &tile->array, NULL);
        }
    }
    return own;
}

static void pose_all(const test_scene *scene, test_rank *ranks) {
    for (size_t rank = 0; rank < scene->rank_count; rank++) {
        ranks[rank] = pose(scene, rank);
    }
}

/* The JSON report without its "backend" record. It destroys the result. */
static char *take_report(test_rank *own) {
    char *report = NULL;
    ck_assert_msg(own->result != NULL, "%s", own->error.message);
    ck_assert_int_eq(shf_render(&own->result, 1, SHF_FORMAT_JSON, &report, NULL), SHF_OK);
    char *from = strstr(report, "\n  \"backend\"");
    ck_assert_ptr_nonnull(from);
    const char *to = strstr(from, "\n  }");
    ck_assert_ptr_nonnull(to);
    memmove(from, to, strlen(to) + 1);
    shf_result_destroy(own->result);
    own->result = NULL;
    return report;
}

/* Gives the number of mismatches. */
static uint64_t assert_as_one_process(const test_scene *scene, test_rank *ranks) {
    test_rank alone = pose(scene, EVERY_RANK);
    ck_assert_msg(shf_check(alone.context, alone.problem, &alone.result, &alone.error) == SHF_OK,
                  "%s", alone.error.message);
    const uint64_t mismatches = shf_result_count_kind(alone.result, "mismatch");
    char *expected = take_report(&alone);
    check_as_team(ranks, scene->rank_count);
    for (size_t rank = 0; rank < scene->rank_count; rank++) {
        char *report = take_report(&ranks[rank]);
        size_t same = 0;
        while (report[same] != '\0' && report[same] == expected[same]) {
            same++;
        }
        ck_assert_msg(report[same] == expected[same], "rank %zu has\n%.300s\nand not\n%.300s", rank,
                      report + same, expected + same);
        shf_free(report);
    }
    shf_free(expected);
    test_rank_clear(&alone);
    return mismatches;
}

static void fill_tiles(test_scene *scene, int64_t rarity) {
    for (size_t i = 0; i < scene->tile_count; i++) {
        fill_tile(scene, &scene->tiles[i], rarity);
    }
}

START_TEST(every_rank_gets_the_report_of_one_process) {
    int obstructed = 0;
    for (int seed = 20 * _i; seed < 20 * _i + 20; seed++) {
        test_scene scene;
        test_rank ranks[MOST_RANKS] = {0};
        make_scene(&scene, (uint64_t)seed);
        pose_all(&scene, ranks);
        fill_tiles(&scene, 0);
        ck_assert_uint_eq(assert_as_one_process(&scene, ranks), 0);
        /* A new plan might have the old one's address, but would not have this mark. */
        ((array_plan *)arrays_plan(ranks[0].problem))->box_capacity = SIZE_MAX;
        fill_tiles(&scene, seed % 4 == 0 ? 3 : 60);
        obstructed += assert_as_one_process(&scene, ranks) > 0;
        ck_assert_uint_eq(arrays_plan(ranks[0].problem)->box_capacity, SIZE_MAX);
        clear_scene(&scene, ranks);
    }
    ck_assert_int_ge(obstructed, 5);
}
END_TEST

/* Each rank holds a replica of a vector. */
static void make_replicas(test_scene *scene, size_t rank_count) {
    *scene = (test_scene){.random = 1,
                          .rank_count = rank_count,
                          .axes = 1,
                          .shape = {50},
                          .fields = "{\"sheafcheck\": 2, \"kind\": \"arrays\"}"};
    for (size_t rank = 0; rank < rank_count; rank++) {
        lay_out(scene, add_tile(scene, rank, rank, NULL));
    }
    fill_tiles(scene, 0);
}

static void assert_all_fail(test_rank *ranks, size_t count, shf_status status, const char *words) {
    check_as_team(ranks, count);
    for (size_t rank = 0; rank < count; rank++) {
        ck_assert_ptr_null(ranks[rank].result);
        assert_error(&ranks[rank].error, status, words);
    }
}

START_TEST(a_change_on_one_rank_makes_a_new_plan_on_all) {
    test_scene scene;
    test_rank ranks[MOST_RANKS] = {0};
    make_replicas(&scene, 3);
    pose_all(&scene, ranks);
    ck_assert_uint_eq(assert_as_one_process(&scene, ranks), 0);

    test_tile *late = add_tile(&scene, 2, 3, NULL);
    lay_out(&scene, late);
    shf_arrays_add_local_buffer(ranks[2].problem, late->view, &late->array, NULL);
    ck_assert_uint_eq(assert_as_one_process(&scene, ranks), 49);

    test_rank_clear(&ranks[1]);
    ranks[1] = pose(&scene, 1);
    ck_assert_uint_eq(assert_as_one_process(&scene, ranks), 49);

    scene.tile_count = 2;
    scene.rank_count = 2;
    ck_assert_uint_eq(assert_as_one_process(&scene, ranks), 0);
    scene.tile_count = 4;
    scene.rank_count = 3;
    clear_scene(&scene, ranks);
}
END_TEST

START_TEST(stated_views_keep_their_rules) {
    test_scene scene;
    test_rank ranks[MOST_RANKS] = {0};
    make_replicas(&scene, 3);
    snprintf(scene.fields, sizeof scene.fields, "%s",
             "{\"sheafcheck\": 2, \"kind\": \"arrays\", \"views\": [{\"name\": \"view 2\", "
             "\"expr\": \"x * x / (x - 100) * (x - 100)\"}]}");
    pose_all(&scene, ranks);
    ck_assert_uint_eq(assert_as_one_process(&scene, ranks), 48);
    *(double *)scene.tiles[2].array.data = 100;
    assert_all_fail(ranks, 3, SHF_BAD_INPUT, "element [0] of the view \"view 2\"");
    clear_scene(&scene, ranks);
}
END_TEST

START_TEST(ranks_that_differ_get_no_verdict) {
    static const char *const CAUSES[] = {"different problems",
                                         "different values in a buffer of the view \"common\"",
                                         "ranks 0 and 1 both lend the view \"view 0\"",
                                         "an earlier call failed", "need a usable device"};
    test_scene scene;
    test_rank ranks[MOST_RANKS] = {0};
    make_replicas(&scene, 2);
    pose_all(&scene, ranks);
    shf_problem *odd = ranks[1].problem;
    shf_array array = scene.tiles[1].array;
    if (_i == 0) {
        shf_arrays_set_nodata(odd, "3", NULL);
    } else if (_i == 1) {
        *(double *)array.data = 5;
        shf_arrays_add_buffer(ranks[0].problem, "common", &scene.tiles[0].array, NULL);
        shf_arrays_add_buffer(odd, "common", &array, NULL);
    } else {
        array.data = _i == 3 ? NULL : array.data;
        array.location = _i == 4 ? SHF_DEVICE : SHF_HOST;
        shf_context_set_backend(ranks[1].context, SHF_BACKEND_CPU);
        shf_arrays_add_local_buffer(odd, _i == 2 ? "view 0" : "more", &array, NULL);
    }
    assert_all_fail(ranks, 2, _i == 4 ? SHF_FAILED : SHF_BAD_INPUT, CAUSES[_i]);
    clear_scene(&scene, ranks);
}
END_TEST

START_TEST(ordinary_buffers_must_have_the_same_imaginary_parts) {
    const float numbers[2][4] = {{1, 2, 3, 4}, {1, 2, 3, 5}};
    const int64_t count = 2;
    test_rank ranks[2];
    for (size_t rank = 0; rank < 2; rank++) {
        ranks[rank] = (test_rank){.context = shf_context_create()};
        shf_problem_create("arrays", &ranks[rank].problem, NULL);
        const shf_array array = {sizeof array, numbers[rank], SHF_COMPLEX64, 1, .shape = &count};
        shf_arrays_add_buffer(ranks[rank].problem, "z", &array, NULL);
    }
    assert_all_fail(ranks, 2, SHF_BAD_INPUT, "different values in a buffer of the view \"z\"");
    test_rank_clear(&ranks[0]);
    test_rank_clear(&ranks[1]);
}
END_TEST

START_TEST(one_rank_alone_gives_no_verdict_on_its_share) {
    test_scene scene;
    make_replicas(&scene, 1);
    test_rank ranks[] = {pose(&scene, 0)};
    shf_check(ranks->context, ranks->problem, &ranks->result, &ranks->error);
    assert_error(&ranks->error, SHF_BAD_INPUT, "call shf_check_together on every rank");
    clear_scene(&scene, ranks);
}
END_TEST

/* If each cut the array along its own slowest axis, two ranks would leave a quarter unread. */
START_TEST(ordinary_buffers_are_cut_alike_whatever_their_strides) {
    const int64_t side = 2048;
    const int64_t shape[] = {side, side};
    const int64_t strides[2][2] = {{side, 1}, {1, side}};
    uint8_t *zeros = calloc(3 * (size_t)(side * side), 1);
    test_rank ranks[2];
    for (int64_t rank = 0; rank < 2; rank++) {
        uint8_t *marked = zeros + (1 + rank) * side * side;
        marked[(side - 1) * strides[rank][0]] = 1;
        ranks[rank] = (test_rank){.context = shf_context_create()};
        shf_problem_create("arrays", &ranks[rank].problem, NULL);
        shf_array array = {sizeof array, zeros, SHF_UINT8, 2, shape, .strides = strides[rank]};
        shf_arrays_add_buffer(ranks[rank].problem, "zeros", &array, NULL);
        array.data = marked;
        shf_arrays_add_buffer(ranks[rank].problem, "marked", &array, NULL);
    }
    check_as_team(ranks, 2);
    for (size_t rank = 0; rank < 2; rank++) {
        ck_assert_uint_eq(shf_result_count_kind(ranks[rank].result, "mismatch"), 1);
        test_rank_clear(&ranks[rank]);
    }
    free(zeros);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_rank_gets_the_report_of_one_process, 0, 8);
    tcase_add_test(tests, a_change_on_one_rank_makes_a_new_plan_on_all);
    tcase_add_test(tests, stated_views_keep_their_rules);
    tcase_add_loop_test(tests, ranks_that_differ_get_no_verdict, 0, 5);
    tcase_add_test(tests, ordinary_buffers_must_have_the_same_imaginary_parts);
    tcase_add_test(tests, one_rank_alone_gives_no_verdict_on_its_share);
    tcase_add_test(tests, ordinary_buffers_are_cut_alike_whatever_their_strides);
}
