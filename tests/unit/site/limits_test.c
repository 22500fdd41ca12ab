/* The quick counts of faces and claims are exact: they pass at the true number, and not below. */
#include "core/site/check/claim_limit.h"
#include "core/site/check/walk.h"
#include "core/site/model/build.h"
#include "core/site/model/complex_size.h"
#include "tests/unit/support/support.h"

#include <stdio.h>

enum {
    SIMPLICES = 12,
    VERTICES = 14,
    OPENS = 700
};

static shf_error error;

START_TEST(faces_are_counted_exactly) {
    uint64_t seed = _i;
    uint64_t vertices[SIMPLICES * VERTICES];
    size_t start[SIMPLICES + 1] = {0};
    finite_site site = {0};
    for (size_t i = 0, count = 0; i < SIMPLICES; start[++i] = count) {
        uint64_t chosen = 1 + random_below(&seed, (1U << VERTICES) - 1);
        for (uint64_t vertex = 0; vertex < VERTICES; vertex++) {
            if (chosen >> vertex & 1) {
                vertices[count++] = vertex << 40;
            }
        }
        ck_assert(site_add_simplex(&site, vertices + start[i], count - start[i], &error));
    }
    const simplex_list simplices = {vertices, start, SIMPLICES};
    ck_assert(complex_check_size(&simplices, site.face_count, &error));
    ck_assert(!complex_check_size(&simplices, site.face_count - 1, &error));
    assert_error(&error, SHF_BAD_INPUT, "past the limit");
    for (uint32_t face = 0; face < site.open_count; face++) {
        face_name room;
        ck_assert(site_find_open(&site, site_open_name(&site, face, &room)) == face);
    }
    site_clear(&site);
}
END_TEST

static void build_random_site(finite_site *site, uint64_t seed, size_t cover_count) {
    for (uint32_t open = 0; open < OPENS; open++) {
        char name[16];
        number *values = NULL;
        snprintf(name, sizeof name, "%u", open);
        ck_assert(site_add_open(site, text_of(name), &error));
        ck_assert(random_below(&seed, 5) == 0 ||
                  site_set_section(site, open, 1, 0, &values, &error));
        for (uint64_t left = open == 0 ? 0 : random_below(&seed, 4); left > 0; left--) {
            site_restriction step = {random_below(&seed, open), open, IDENTITY_MAP, 0};
            ck_assert(site_add_restriction(site, step, &error));
        }
    }
    for (size_t cover = 0; cover < cover_count; cover++) {
        site_member *members = NULL;
        ck_assert(site_add_cover(site, random_below(&seed, 4), 0, 0, &members, &error));
    }
    ck_assert(site_prepare(site, &error));
}

static uint64_t count_view_by_view(const finite_site *site) {
    site_walk cover;
    site_walk view;
    ck_assert(site_walk_init(&cover, site, &error) && site_walk_init(&view, site, &error));
    uint64_t claims = 0;
    for (size_t index = 0; index == 0 || index < site->cover_count; index++) {
        site_walk_cover(&cover, site, index);
        for (size_t i = 0; i < site->section_count; i++) {
            site_walk_from(&view, &site->graph.down, site->sections[i].open);
            claims += cover.has[site->sections[i].open] ? view.count : 0;
        }
    }
    site_walk_clear(&cover);
    site_walk_clear(&view);
    return claims;
}

START_TEST(claims_are_counted_exactly) {
    finite_site site = {0};
    build_random_site(&site, _i, _i % 2 == 0 ? 0 : 6);
    uint64_t claims = count_view_by_view(&site);
    bool within = false;
    ck_assert(site_within_claim_limit(&site, claims, &within, &error) && within);
    ck_assert(site_within_claim_limit(&site, claims - 1, &within, &error) && !within);
    site_clear(&site);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, faces_are_counted_exactly, 0, 10);
    tcase_add_loop_test(tests, claims_are_counted_exactly, 0, 10);
}
