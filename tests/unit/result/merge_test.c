#include "core/result/conclude.h"
#include "core/result/deferred.h"
#include "core/result/finding.h"
#include "core/result/part.h"
#include "tests/unit/support/support.h"

enum {
    VIEWS = 40,
    PLACES = 30,
    MOST_PARTS = 7
};

static shf_error error;

static report *empty_report(size_t limit) {
    report *done = report_create(&CHECK_COMMAND, limit, limit, &error);
    ck_assert_ptr_nonnull(done);
    text names[VIEWS];
    for (size_t view = 0; view < VIEWS; view++) {
        names[view] = arena_format(&done->found.pool, "view %zu", view);
    }
    ck_assert(result_set_views(&done->found, names, VIEWS, &error));
    done->kind = "site";
    done->name = "planted";
    return done;
}

/* What is found at a place depends on the place alone. */
static void find_at(result *found, int64_t place) {
    uint64_t seed = (uint64_t)place;
    size_t view = random_below(&seed, VIEWS);
    size_t other = random_below(&seed, VIEWS);
    found->checked_overlaps++;
    found->coverage[view].compared++;
    found->coverage[view].met = true;
    result_link_views(found, view, other);
    number gap = number_decimal(1 + (int64_t)random_below(&seed, 1000), 0);
    number three = number_decimal(3, 0);
    number_divide(&gap, &gap, &three);
    result_raise_gap(found, &gap);
    result_raise_radius(found, &gap);

    buffer order = {0};
    order_add_integer(&order, place);
    found->by_kind[OBSTRUCTION_MISMATCH]++;
    mismatch_rank rank = {0, place == 7, place % 9 == 0 ? NULL : &gap, buffer_text(&order)};
    ck_assert(result_count_pair(found, view % 3, other % 3, 1, &error));
    if (mismatch_wanted(found, &rank)) {
        entry item = finding_begin(found, OBSTRUCTION_MISMATCH, buffer_text(&order));
        datum_add_integer(&item.pool, item.record, "at", place);
        datum_add_exact(&item.pool, item.record, "gap", &gap);
        ck_assert(mismatch_keep(found, &rank, &item, &error));
    }
    tally *figure = tally_at(&found->tallies, (tally_key){.subject = view % 3}, &error);
    figure->count++;
    tally_raise_gap(figure, &gap);
    ck_assert(tally_widen_box(figure, 1, &place, &place, &error));
    ck_assert(tally_offer_example(figure, buffer_text(&order), &error));
    ck_assert(result_warn(found, &error, "planted", "number %zu", view % 4));
    buffer_clear(&order);
    number_clear(&gap);
}

static buffer conclusion_of(report *done) {
    result *found = &done->found;
    ck_assert(result_conclude_coverage(found, false, &error));
    tally_set_sort(&found->tallies);
    listing_sort(&found->findings);
    done->backend = datum_new_record(&found->pool);
    ck_assert(report_assemble(done, &error) && report_fill(done, DEFERRED_ALL, &error));
    buffer written = {0};
    datum_write_json(&written, done->fields);
    for (const tally *figure = found->tallies.tallies;
         figure < found->tallies.tallies + found->tallies.count; figure++) {
        buffer_format(&written, " %lu %ld %ld ", figure->count, figure->box[0], figure->box[1]);
        number_write(&written, &figure->gap);
        buffer_add_printable(&written, buffer_text(&figure->example));
    }
    report_destroy(done);
    return written;
}

START_TEST(stored_parts_merge_to_the_whole) {
    uint64_t seed = (uint64_t)_i;
    size_t limit = random_below(&seed, 2 * (uint64_t)PLACES);
    size_t count = 1 + (size_t)_i % MOST_PARTS;
    report *single = empty_report(limit);
    part pieces[MOST_PARTS] = {0};
    for (size_t i = 0; i < count; i++) {
        pieces[i] = (part){.index = i, .count = count, .share = empty_report(limit)};
        for (size_t facet = 0; facet < FACET_COUNT; facet++) {
            ck_assert(digest_of(text_of(""), &pieces[i].identity.facets[facet], &error));
        }
    }
    for (int64_t place = 0; place < PLACES; place++) {
        find_at(&single->found, place - 10);
        size_t owner = random_below(&seed, count);
        ck_assert_uint_lt(owner, count);
        find_at(&pieces[owner].share->found, PLACES - 11 - place);
    }
    report *merged = NULL;
    for (size_t i = 0; i < count; i++) {
        part decoded;
        ck_assert(part_write(scratch_path("part"), &pieces[i], &error));
        ck_assert(part_read(scratch_path("part"), &decoded, &error));
        ck_assert(part_merge(&merged, &decoded, &error));
        report_destroy(pieces[i].share);
    }
    buffer expected = conclusion_of(single);
    buffer actual = conclusion_of(merged);
    ck_assert(text_equal(buffer_text(&actual), buffer_text(&expected)));
    ck_assert(limit == 0 || strstr(buffer_string(&actual), "[{\"kind\":\"mismatch\",\"at\":-10,"));
    ck_assert(strstr(buffer_string(&actual), "\"worst\":[{\"kind\":\"mismatch\",\"at\":7,"));
    ck_assert(strstr(buffer_string(&actual), "\"pairs\":[{\"views\":[\"view 0\","));
    buffer_clear(&expected);
    buffer_clear(&actual);
}
END_TEST

START_TEST(texts_keep_their_order_part_by_part) {
    const text ascending[][2] = {
        {{"", 0}, {"z", 1}},    {{"a", 1}, {"z", 1}}, {{"a\0", 2}, {"", 0}},
        {{"a\1", 2}, {"a", 1}}, {{"ab", 2}, {"", 0}}, {{"ab", 2}, {"a", 1}},
    };
    buffer orders[2] = {0};
    for (size_t i = 0; i < sizeof ascending / sizeof *ascending; i++) {
        buffer *order = &orders[i % 2];
        order->length = 0;
        order_add_text(order, ascending[i][0]);
        order_add_text(order, ascending[i][1]);
        ck_assert_int_lt(text_compare(buffer_text(&orders[(i + 1) % 2]), buffer_text(order)), 0);
    }
    buffer_clear(&orders[0]);
    buffer_clear(&orders[1]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, stored_parts_merge_to_the_whole, 0, 20);
    tcase_add_test(tests, texts_keep_their_order_part_by_part);
}
