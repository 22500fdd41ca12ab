/* The builders of sites. */
#include "api/handles.h"

#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "core/site/kind.h"
#include "core/site/model/build.h"

#include <stdlib.h>

static bool expect_site(const shf_problem *problem, shf_error *error) {
    return api_expect_kind(problem, &SITE_KIND, error);
}

static bool expect_list(const void *items, size_t count, const char *name, shf_error *error) {
    return count == 0 || api_expect(items, name, error);
}

static bool find_open(const shf_problem *problem, const char *name, uint32_t *open,
                      shf_error *error) {
    return api_expect(name, "the name of an open", error) &&
           site_require_open(problem->body, text_of(name), open, error);
}

static bool parse(const char *spelling, number *value, shf_error *error) {
    return api_expect(spelling, "a number", error) && number_parse(value, text_of(spelling), error);
}

shf_status shf_site_set_ring(shf_problem *site_problem, const char *ring_name, shf_error *error) {
    shf_error seen;
    bool ok = expect_site(site_problem, &seen) && api_expect(ring_name, "ring", &seen) &&
              site_set_ring(site_problem->body, text_of(ring_name), &seen);
    ok = ok && api_record(site_problem, (builder_call){__func__, .strings = {ring_name}}, &seen);
    return api_built(site_problem, ok, &seen, error);
}

shf_status shf_site_add_open(shf_problem *site_problem, const char *open, shf_error *error) {
    shf_error seen;
    bool ok = expect_site(site_problem, &seen) && api_expect(open, "open", &seen) &&
              site_add_open(site_problem->body, text_of(open), &seen);
    ok = ok && api_record(site_problem, (builder_call){__func__, .strings = {open}}, &seen);
    return api_built(site_problem, ok, &seen, error);
}

shf_status shf_site_set_dimension(shf_problem *site_problem, const char *open, size_t dimension,
                                  shf_error *error) {
    shf_error seen;
    uint32_t id = 0;
    bool ok = expect_site(site_problem, &seen) && find_open(site_problem, open, &id, &seen) &&
              site_state_dimension(site_problem->body, id, dimension, 0, &seen);
    ok = ok &&
         api_record(site_problem,
                    (builder_call){__func__, .strings = {open}, .numbers = {dimension}}, &seen);
    return api_built(site_problem, ok, &seen, error);
}

shf_status shf_site_add_simplex(shf_problem *site_problem, const uint64_t *vertices, size_t count,
                                shf_error *error) {
    shf_error seen;
    uint64_t sorted[SITE_MAX_SIMPLEX] = {0};
    bool ok = expect_site(site_problem, &seen) && expect_list(vertices, count, "vertices", &seen);
    for (size_t i = 0; ok && i < count && i < SITE_MAX_SIMPLEX; i++) {
        sorted[i] = vertices[i];
    }
    ok = ok && site_sort_simplex(sorted, count, &seen) &&
         site_add_simplex(site_problem->body, sorted, count, &seen);
    ok = ok &&
         api_record(
             site_problem,
             (builder_call){__func__, .bytes = {bytes_of_list(vertices, count, sizeof *vertices)}},
             &seen);
    return api_built(site_problem, ok, &seen, error);
}

/* NULL on failure. */
static site_map *add_map(shf_problem *problem, const char *name, shf_error *error) {
    uint32_t id = 0;
    if (!expect_site(problem, error) || !api_expect(name, "map", error) ||
        !site_add_map(problem->body, text_of(name), &id, error)) {
        return NULL;
    }
    finite_site *site = problem->body;
    return &site->maps[id];
}

shf_status shf_site_add_pick_map(shf_problem *site_problem, const char *map, const size_t *indices,
                                 size_t count, shf_error *error) {
    shf_error seen;
    site_map *pick = add_map(site_problem, map, &seen);
    bool ok = pick != NULL && expect_list(indices, count, "indices", &seen) &&
              site_map_begin(pick, MAP_PICK, count, &seen);
    for (size_t row = 0; ok && row < count; row++) {
        ok = site_map_pick(pick, row, indices[row], &seen);
    }
    ok = ok && api_record(site_problem,
                          (builder_call){__func__, .strings = {map},
                                         .bytes = {bytes_of_list(indices, count, sizeof *indices)}},
                          &seen);
    return api_built(site_problem, ok, &seen, error);
}

static bool fill_matrix(const finite_site *site, site_map *matrix, const char *const *entries,
                        const char *const *offset, shf_error *error) {
    number value = {0};
    size_t columns = matrix->input_count;
    for (size_t row = 0; row < matrix->output_count; row++) {
        for (size_t column = 0; column < columns; column++) {
            if (!parse(entries[row * columns + column], &value, error) ||
                !site_map_add_entry(matrix, &site->numbers, column, &value, error)) {
                return false;
            }
        }
        site_map_end_row(matrix, row);
        if (offset != NULL && !(parse(offset[row], &value, error) &&
                                site_map_set_offset(matrix, &site->numbers, row, &value, error))) {
            return false;
        }
    }
    return true;
}

shf_status shf_site_add_matrix_map(shf_problem *site_problem, const char *map, size_t rows,
                                   size_t columns, const char *const *entries,
                                   const char *const *offset, shf_error *error) {
    shf_error seen;
    site_map *matrix = add_map(site_problem, map, &seen);
    bool ok = matrix != NULL && site_map_begin(matrix, MAP_MATRIX, rows, &seen) &&
              site_map_fix_input(matrix, columns, &seen) &&
              expect_list(entries, rows * columns, "entries", &seen) &&
              fill_matrix(site_problem->body, matrix, entries, offset, &seen);
    ok = ok && api_record(site_problem,
                          (builder_call){__func__, .strings = {map}, .numbers = {rows, columns},
                                         .list = entries, .list_count = rows * columns},
                          &seen);
    ok = ok &&
         api_record(site_problem,
                    (builder_call){.list = offset, .list_count = offset == NULL ? 0 : rows}, &seen);
    return api_built(site_problem, ok, &seen, error);
}

static bool compile_map(finite_site *site, site_map *map, const char *const *expressions,
                        size_t count, shf_error *error) {
    text *sources = allocate(count, sizeof *sources, error);
    bool ok = sources != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        ok = api_expect(expressions[i], "an expression", error);
        sources[i] = text_of(ok ? expressions[i] : "");
    }
    ok = ok && site_map_compile(map, &site->numbers, sources, count, &site->pool, NULL, error);
    free(sources);
    return ok;
}

shf_status shf_site_add_expr_map(shf_problem *site_problem, const char *map,
                                 const char *const *expressions, size_t count, shf_error *error) {
    shf_error seen;
    site_map *added = add_map(site_problem, map, &seen);
    bool ok = added != NULL && expect_list(expressions, count, "expressions", &seen) &&
              check_dimension_limit(count, &seen) &&
              compile_map(site_problem->body, added, expressions, count, &seen);
    ok = ok && api_record(site_problem,
                          (builder_call){__func__, .strings = {map}, .list = expressions,
                                         .list_count = count},
                          &seen);
    return api_built(site_problem, ok, &seen, error);
}

static bool find_map(const finite_site *site, const char *name, uint32_t *map, shf_error *error) {
    return name == NULL ||
           name_table_require(&site->map_names, text_of(name), "map", NOWHERE, map, error);
}

shf_status shf_site_add_restriction(shf_problem *site_problem, const char *from, const char *to,
                                    const char *map, shf_error *error) {
    shf_error seen;
    site_restriction listed = {.map = IDENTITY_MAP};
    bool ok = expect_site(site_problem, &seen) &&
              find_open(site_problem, from, &listed.from, &seen) &&
              find_open(site_problem, to, &listed.to, &seen) &&
              find_map(site_problem->body, map, &listed.map, &seen) &&
              site_add_restriction(site_problem->body, listed, &seen);
    ok =
        ok && api_record(site_problem, (builder_call){__func__, .strings = {from, to, map}}, &seen);
    return api_built(site_problem, ok, &seen, error);
}

shf_status shf_site_add_intersection(shf_problem *site_problem, const char *first,
                                     const char *second, const char *intersection,
                                     shf_error *error) {
    shf_error seen;
    site_intersection listed = {.is = NO_OPEN};
    bool ok = expect_site(site_problem, &seen) &&
              find_open(site_problem, first, &listed.of[0], &seen) &&
              find_open(site_problem, second, &listed.of[1], &seen) &&
              (intersection == NULL || find_open(site_problem, intersection, &listed.is, &seen)) &&
              site_add_intersection(site_problem->body, listed, &seen);
    ok =
        ok && api_record(site_problem,
                         (builder_call){__func__, .strings = {first, second, intersection}}, &seen);
    return api_built(site_problem, ok, &seen, error);
}

shf_status shf_site_add_cover(shf_problem *site_problem, const char *target,
                              const char *const *members, size_t count, shf_error *error) {
    shf_error seen;
    uint32_t id = 0;
    site_member *added = NULL;
    bool ok = expect_site(site_problem, &seen) && find_open(site_problem, target, &id, &seen) &&
              expect_list(members, count, "members", &seen) &&
              site_add_cover(site_problem->body, id, count, 0, &added, &seen);
    for (size_t i = 0; ok && i < count; i++) {
        ok = find_open(site_problem, members[i], &added[i].open, &seen);
    }
    ok = ok && api_record(site_problem,
                          (builder_call){__func__, .strings = {target}, .list = members,
                                         .list_count = count},
                          &seen);
    return api_built(site_problem, ok, &seen, error);
}

static bool begin_section(shf_problem *problem, const char *open, const void *given, size_t count,
                          number **values, shf_error *error) {
    uint32_t id = 0;
    return expect_site(problem, error) && find_open(problem, open, &id, error) &&
           expect_list(given, count, "values", error) &&
           site_set_section(problem->body, id, count, 0, values, error);
}

static bool admit(const finite_site *site, number *value, shf_error *error) {
    return ring_admit(&site->numbers, value, error);
}

static bool is_null(const char *value) {
    return value != NULL && strcmp(value, "null") == 0;
}

shf_status shf_site_set_section(shf_problem *site_problem, const char *open,
                                const char *const *values, size_t count, shf_error *error) {
    shf_error seen;
    number *section = NULL;
    bool ok = begin_section(site_problem, open, values, count, &section, &seen);
    for (size_t i = 0; ok && i < count; i++) {
        finite_site *site = site_problem->body;
        if (is_null(values[i])) {
            section[i] = UNCLAIMED;
            site->has_unclaimed = true;
        } else {
            ok = parse(values[i], &section[i], &seen) && admit(site, &section[i], &seen);
        }
    }
    ok = ok && api_record(
                   site_problem,
                   (builder_call){__func__, .strings = {open}, .list = values, .list_count = count},
                   &seen);
    return api_built(site_problem, ok, &seen, error);
}

shf_status shf_site_set_section_int64(shf_problem *site_problem, const char *open,
                                      const int64_t *values, size_t count, shf_error *error) {
    shf_error seen;
    number *section = NULL;
    bool ok = begin_section(site_problem, open, values, count, &section, &seen);
    for (size_t i = 0; ok && i < count; i++) {
        number_set_int64(&section[i], values[i]);
        ok = admit(site_problem->body, &section[i], &seen);
    }
    ok = ok && api_record(site_problem,
                          (builder_call){__func__, .strings = {open},
                                         .bytes = {bytes_of_list(values, count, sizeof *values)}},
                          &seen);
    return api_built(site_problem, ok, &seen, error);
}

static bool annotate(shf_problem *problem, const char *open, annotation_kind kind,
                     const char *const *values, size_t count, shf_error *error) {
    site_annotation given = {.kind = kind, .is_list = count != 1, .length = count};
    number *numbers = NULL;
    bool ok = find_open(problem, open, &given.open, error) &&
              expect_list(values, count, "values", error) &&
              site_add_annotation(problem->body, given, &numbers, error);
    for (size_t i = 0; ok && i < count; i++) {
        if (kind != ANNOTATION_WEIGHT && is_null(values[i])) {
            numbers[i] = UNCLAIMED;
        } else {
            ok = parse(values[i], &numbers[i], error);
        }
    }
    const builder_call call = {__func__, .strings = {open, ANNOTATION_NAMES[kind]}, .list = values,
                               .list_count = count};
    return ok && api_record(problem, call, error);
}

shf_status shf_site_set_bounds(shf_problem *site_problem, const char *open, const char *side,
                               const char *const *values, size_t count, shf_error *error) {
    static const char *const SIDES[] = {[ANNOTATION_MIN] = "min", [ANNOTATION_MAX] = "max", NULL};
    shf_error seen;
    size_t kind = 0;
    bool ok = expect_site(site_problem, &seen) && api_expect(side, "side", &seen) &&
              choose_word(text_of(side), SIDES, "side", NOWHERE, &kind, &seen) &&
              annotate(site_problem, open, (annotation_kind)kind, values, count, &seen);
    return api_built(site_problem, ok, &seen, error);
}

shf_status shf_site_set_weights(shf_problem *site_problem, const char *view,
                                const char *const *values, size_t count, shf_error *error) {
    shf_error seen;
    bool ok = expect_site(site_problem, &seen) &&
              annotate(site_problem, view, ANNOTATION_WEIGHT, values, count, &seen);
    return api_built(site_problem, ok, &seen, error);
}
