/* Ranks that do not hold the same problem get an error, never a verdict. */
#include "tests/unit/support/support.h"
#include "tests/unit/support/team.h"

enum {
    RANKS = 4,
    LAST = RANKS - 1,
    LENGTH = 64
};

static int32_t reference[RANKS][LENGTH];
static int32_t replica[RANKS][2 * LENGTH];

typedef enum departure {
    NONE,
    LAYOUT,
    ELEMENT,
    SHAPE,
    DTYPE,
    RULE,
    TOLERANCE
} departure;

static const char *const SAYS[] = {
    [ELEMENT] = "rank 0 and rank 3 have different values in a buffer of the view \"replica\"",
    [SHAPE] = "rank 3 have different problems",
    [DTYPE] = "rank 3 have different problems",
    [RULE] = "rank 3 have different problems",
    [TOLERANCE] = "rank 3 have different options",
};

static test_rank rank_of(const char *kind) {
    test_rank rank = {.context = shf_context_create()};
    ck_assert_int_eq(shf_problem_create(kind, &rank.problem, NULL), SHF_OK);
    return rank;
}

static test_rank lend_arrays(size_t index, departure how) {
    const int64_t shape[] = {how == SHAPE ? LENGTH / 2 : LENGTH};
    const int64_t every_other[] = {2 * sizeof(int32_t)};
    for (size_t i = 0; i < LENGTH; i++) {
        reference[index][i] = (int32_t)i;
        replica[index][how == LAYOUT ? 2 * i : i] = (int32_t)i + (how == ELEMENT && i == 5);
    }
    test_rank rank = rank_of("arrays");
    shf_array array = {.size = sizeof array,
                       .data = reference[index],
                       .dtype = how == DTYPE ? SHF_UINT32 : SHF_INT32,
                       .rank = 1,
                       .shape = shape};
    ck_assert_int_eq(shf_arrays_add_buffer(rank.problem, "reference", &array, NULL), SHF_OK);
    array.data = replica[index];
    array.strides = how == LAYOUT ? every_other : NULL;
    ck_assert_int_eq(shf_arrays_add_buffer(rank.problem, "replica", &array, NULL), SHF_OK);
    shf_arrays_set_nodata(rank.problem, how == RULE ? "5" : "-1", NULL);
    shf_problem_set_tolerance(rank.problem, how == TOLERANCE ? "1" : "0", NULL, NULL);
    return rank;
}

/* NULL `says` expects every rank to pass. */
static void expect_of_all(test_rank *ranks, const char *says) {
    check_as_team(ranks, RANKS);
    for (size_t i = 0; i < RANKS; i++) {
        if (says == NULL) {
            ck_assert_msg(shf_result_passes(ranks[i].result), "%s", ranks[i].error.message);
        } else {
            ck_assert_ptr_null(ranks[i].result);
            assert_error(&ranks[i].error, SHF_BAD_INPUT, says);
        }
        shf_result_destroy(ranks[i].result);
        ranks[i].result = NULL;
    }
}

static void clear_all(test_rank *ranks) {
    for (size_t i = 0; i < RANKS; i++) {
        test_rank_clear(&ranks[i]);
    }
}

START_TEST(arrays_must_be_the_same_but_for_their_layout) {
    test_rank ranks[RANKS];
    for (size_t i = 0; i < RANKS; i++) {
        ranks[i] = lend_arrays(i, i == LAST ? (departure)_i : NONE);
    }
    expect_of_all(ranks, SAYS[_i]);
    clear_all(ranks);
}
END_TEST

START_TEST(each_check_sees_what_the_buffers_hold_by_then) {
    test_rank ranks[RANKS];
    for (size_t i = 0; i < RANKS; i++) {
        ranks[i] = lend_arrays(i, NONE);
    }
    expect_of_all(ranks, NULL);
    replica[LAST][5]++;
    expect_of_all(ranks, SAYS[ELEMENT]);
    clear_all(ranks);
}
END_TEST

static test_rank build_other_kind(int kind, bool departs) {
    static const char *const KINDS[] = {"tables", "documents", "site"};
    static const char TABLE[] = "id,v\n1,2\n";
    const int64_t values[] = {1, departs ? 2 : 1};
    const uint64_t edge[] = {0, 1};
    test_rank rank = rank_of(KINDS[kind]);
    if (kind == 0) {
        shf_tables_add_key(rank.problem, "id", NULL);
        shf_tables_add_buffer(rank.problem, "a", TABLE, strlen(TABLE), NULL, NULL);
        shf_tables_add_buffer(rank.problem, "b", departs ? "id,v\n1,3\n" : TABLE, strlen(TABLE),
                              NULL, NULL);
    } else if (kind == 1) {
        shf_documents_add_buffer(rank.problem, "a", "[1]", strlen("[1]"), NULL);
        shf_documents_add_buffer(rank.problem, "b", departs ? "[2]" : "[1]", strlen("[1]"), NULL);
    } else {
        shf_site_add_simplex(rank.problem, edge, 2, NULL);
        shf_site_set_section_int64(rank.problem, "0", &values[0], 1, NULL);
        shf_site_set_section_int64(rank.problem, "1", &values[1], 1, NULL);
    }
    return rank;
}

START_TEST(so_must_tables_documents_and_sites) {
    for (int departs = 0; departs <= 1; departs++) {
        test_rank ranks[RANKS];
        for (size_t i = 0; i < RANKS; i++) {
            ranks[i] = build_other_kind(_i, departs && i == LAST);
        }
        expect_of_all(ranks, departs ? "rank 0 and rank 3 have different" : NULL);
        clear_all(ranks);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, arrays_must_be_the_same_but_for_their_layout, 0, COUNT(SAYS));
    tcase_add_test(tests, each_check_sees_what_the_buffers_hold_by_then);
    tcase_add_loop_test(tests, so_must_tables_documents_and_sites, 0, 3);
}
