#include "core/site/algebra/sheaf.h"

#include "core/base/memory.h"
#include "core/expr/compile.h"

#include <inttypes.h>
#include <stdlib.h>

static void keep_opens(sheaf *values, const site_member *tops, size_t top_count) {
    const site_graph *graph = &values->site->graph;
    for (size_t i = 0; i < top_count; i++) {
        values->kept[tops[i].open] = true;
    }
    for (size_t i = 0; i < values->site->open_count; i++) {
        uint32_t open = graph->order[i];
        for (uint32_t edge = graph->up.start[open]; edge < graph->up.start[open + 1]; edge++) {
            values->kept[open] = values->kept[open] || values->kept[graph->up.edges[edge].open];
        }
    }
}

static bool is_facet(const finite_site *site, uint32_t facet, uint32_t face) {
    uint32_t count = site->opens[face].vertex_count;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        if (site_facets(site, face)[i] == facet) {
            return true;
        }
    }
    return false;
}

static bool keeps_exactly_the_complex(const sheaf *values) {
    const finite_site *site = values->site;
    bool exact = site->face_count > 0;
    for (size_t open = 0; exact && open < site->open_count; open++) {
        exact = values->kept[open] == (site->opens[open].vertex_count > 0);
    }
    for (size_t i = 0; exact && i < site->restriction_count; i++) {
        const site_restriction *listed = &site->restrictions[i];
        exact = !values->kept[listed->from] || is_facet(site, listed->from, listed->to);
    }
    return exact;
}

static bool require_dimension(const finite_site *site, uint32_t open, size_t origin,
                              shf_error *error) {
    if (!site->graph.is_least[open]) {
        return true;
    }
    face_name room;
    text name = site_open_name(site, open, &room);
    uint32_t least = site->graph.dimension[open];
    return fail_input(error, site_position(site, origin),
                      "nothing fixes the dimension of \"%.*s\", which is at least %" PRIu32
                      "; state it, as in \"dims\": {\"%.*s\": %" PRIu32 "}",
                      TEXT_ARG(name), least, TEXT_ARG(name), least);
}

/* Adds a number as the problem has it, which may be a fraction that the ring lacks. */
static bool add_written(const sheaf *values, matrix *out, size_t column, const number *written,
                        shf_error *error) {
    if (number_is_integer(written) || values->setting.numbers->kind == RING_RATIONALS) {
        return matrix_add(out, column, written, error);
    }
    number fraction = {0};
    number_set(&fraction, written);
    bool admitted = ring_admit(values->setting.numbers, &fraction, error);
    number_clear(&fraction);
    return admitted;
}

static bool copy_rows(sheaf *values, const site_restriction *listed, const affine_map *map,
                      shf_error *error) {
    matrix *out = &values->maps[listed->map];
    bool has_offsets = values->with_offsets && map->offsets != NULL;
    bool ok = true;
    for (size_t row = 0; ok && row < map->row_count; row++) {
        for (size_t i = map->starts[row]; ok && i < map->starts[row + 1]; i++) {
            size_t column = (size_t)map->columns[i] + values->with_offsets;
            ok = add_written(values, out, column, &map->coefficients[i], error);
        }
        if (values->with_an_offset == NULL && map->offsets != NULL &&
            number_sign(&map->offsets[row]) != 0) {
            values->with_an_offset = listed;
        }
        ok = ok && (!has_offsets || add_written(values, out, 0, &map->offsets[row], error)) &&
             matrix_end_row(out, &values->setting, error);
    }
    return ok;
}

static bool fail_not_affine(const finite_site *site, const site_restriction *listed,
                            shf_error *error) {
    face_name rooms[2];
    text from = site_open_name(site, listed->from, &rooms[0]);
    text to = site_open_name(site, listed->to, &rooms[1]);
    return fail_input(
        error, NOWHERE,
        "the map from \"%.*s\" to \"%.*s\" is not affine over this ring; glue, repair and "
        "cohomology need sums of constant multiples, which check does not",
        TEXT_ARG(from), TEXT_ARG(to));
}

/* The expressions are compiled afresh, since the ring may not be the site's. */
static bool expand_expressions(sheaf *values, const site_restriction *listed, shf_error *error) {
    const site_map *map = &values->site->maps[listed->map];
    const expr_scope scope = {.use = PROGRAM_MAP,
                              .numbers = values->setting.numbers,
                              .resolve = resolve_coordinate,
                              .settings = map->settings};
    program *code = NULL;
    affine_map form = {0};
    bool is_affine = false;
    bool ok = program_compile(&code, map->expressions, map->output_count, &scope, NULL, error) &&
              program_to_matrix(code, &form, &is_affine, error) &&
              (is_affine || fail_not_affine(values->site, listed, error));
    ok = ok && copy_rows(values, listed, &form, error);
    affine_map_clear(&form);
    program_destroy(code);
    return ok;
}

/* A map may serve opens of several dimensions, so its `column_count` is only a lower bound. */
static bool convert_map(sheaf *values, const site_restriction *listed, shf_error *error) {
    const site_map *map = &values->site->maps[listed->map];
    matrix *out = &values->maps[listed->map];
    out->column_count = (size_t)map->input_count + values->with_offsets;
    bool ok = !values->with_offsets || (matrix_add(out, 0, &INTEGER_ONE, error) &&
                                        matrix_end_row(out, &values->setting, error));
    ok = ok && (map->kind == MAP_EXPR ? expand_expressions(values, listed, error)
                                      : copy_rows(values, listed, &map->rows, error));
    if (!ok) {
        error_locate(error, site_position(values->site, listed->origin));
    }
    return ok;
}

bool sheaf_init(sheaf *values, const site_member *tops, size_t top_count, shf_error *error) {
    finite_site *site = values->site;
    if ((tops != NULL || !site_is_bare_complex(site)) && !site_prepare(site, error)) {
        return false;
    }
    values->kept = allocate(site->open_count, sizeof *values->kept, error);
    values->maps = allocate(site->map_count, sizeof *values->maps, error);
    if (values->kept == NULL || values->maps == NULL) {
        return false;
    }
    if (tops == NULL) {
        memset(values->kept, true, site->open_count);
    } else {
        keep_opens(values, tops, top_count);
    }
    values->is_cellular = keeps_exactly_the_complex(values);

    bool ok = true;
    for (size_t i = 0; ok && i < site->restriction_count; i++) {
        const site_restriction *listed = &site->restrictions[i];
        if (values->kept[listed->from] && listed->map != IDENTITY_MAP) {
            values->has_maps = true;
            ok = require_dimension(site, listed->from, listed->origin, error) &&
                 (values->maps[listed->map].row_count > 0 || convert_map(values, listed, error));
        }
    }
    /* The map that reads a dimension may lie outside the kept opens. */
    for (uint32_t open = 0; ok && tops != NULL && open < site->open_count; open++) {
        ok = !values->kept[open] || require_dimension(site, open, 0, error);
    }
    return ok;
}

void sheaf_clear(sheaf *values) {
    for (size_t i = 0; values->maps != NULL && i < values->site->map_count; i++) {
        matrix_clear(&values->maps[i]);
    }
    free(values->maps);
    free(values->kept);
    values->maps = NULL;
    values->kept = NULL;
}
