#include "core/site/load/load.h"

#include "core/base/memory.h"
#include "core/formats/json_write.h"
#include "core/value/scan.h"

#include <stdlib.h>

enum {
    MOST_INDEX_DIGITS = 9
};

static bool load_pick(site_loader *loader, const json_node *list, site_map *map, shf_error *error) {
    if (!located(loader, list, site_map_begin(map, MAP_PICK, json_count(list), error), error)) {
        return false;
    }
    size_t row = 0;
    for (const json_node *item = json_first(list); item != NULL; item = json_next(item)) {
        int64_t column = 0;
        if (!json_read_integer(loader->source, item, "an index", 0, INT64_MAX, &column, error) ||
            !located(loader, item, site_map_pick(map, row++, (size_t)column, error), error)) {
            return false;
        }
    }
    return true;
}

static bool read_sparse_column(const site_loader *loader, const json_node *name, size_t *column,
                               shf_error *error) {
    text rest = json_text(name);
    text digits = take_digits(&rest);
    if (digits.length == 0 || rest.length > 0 || (digits.length > 1 && digits.bytes[0] == '0')) {
        return fail_input(error, json_position(loader->source, name),
                          "a sparse row names each column by its index, like \"7\", not \"%.*s\"",
                          TEXT_ARG(json_text(name)));
    }
    if (digits.length > MOST_INDEX_DIGITS) {
        return fail_input(error, json_position(loader->source, name),
                          "the index %.*s is past the limit of 10^6 on a dimension",
                          TEXT_ARG(digits));
    }
    *column = (size_t)value_of_digits(digits);
    return true;
}

static bool load_row(site_loader *loader, const json_node *row, site_map *map, shf_error *error) {
    bool is_sparse = json_type_of(row) == JSON_OBJECT;
    if (!is_sparse &&
        !(json_expect(loader->source, row, JSON_LIST, "a row of a matrix", error) &&
          located(loader, row, site_map_fix_input(map, json_count(row), error), error))) {
        return false;
    }
    size_t column = 0;
    for (const json_node *item = json_first(row); item != NULL; item = json_next(item)) {
        number value = {0};
        if ((is_sparse && !read_sparse_column(loader, json_name(item), &column, error)) ||
            !json_read_number(loader->source, item, "an entry of a matrix", &value, error)) {
            return false;
        }
        if (!site_map_add_entry(map, &loader->site->numbers, column++, &value, error)) {
            return json_locate_error(loader->source, item, error);
        }
    }
    return true;
}

static bool load_matrix(site_loader *loader, const json_node *rows, site_map *map,
                        shf_error *error) {
    if (!located(loader, rows, site_map_begin(map, MAP_MATRIX, json_count(rows), error), error)) {
        return false;
    }
    size_t index = 0;
    for (const json_node *row = json_first(rows); row != NULL; row = json_next(row)) {
        if (!load_row(loader, row, map, error)) {
            return false;
        }
        site_map_end_row(map, index++);
    }
    return true;
}

static bool load_offset(site_loader *loader, const json_node *list, site_map *map,
                        shf_error *error) {
    if (!json_expect(loader->source, list, JSON_LIST, "offset", error)) {
        return false;
    }
    if (json_count(list) != map->output_count) {
        return fail_input(error, json_position(loader->source, list),
                          "the offset has dimension %zu, but the matrix has %zu; give one number "
                          "for each row",
                          json_count(list), map->rows.row_count);
    }
    size_t row = 0;
    for (const json_node *item = json_first(list); item != NULL; item = json_next(item)) {
        number value = {0};
        if (!json_read_number(loader->source, item, "an entry of an offset", &value, error)) {
            return false;
        }
        if (!site_map_set_offset(map, &loader->site->numbers, row++, &value, error)) {
            return json_locate_error(loader->source, item, error);
        }
    }
    return true;
}

static bool compile_expressions(site_loader *loader, const json_node *list, const text *sources,
                                site_map *map, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    finite_site *site = loader->site;
    size_t count = json_count(list);
    size_t faulty = count;
    if (!site_map_compile(map, &site->numbers, sources, count, &site->pool, &faulty, error)) {
        /* The items are strings, so each takes one node. */
        return json_locate_error(loader->source, faulty < count ? json_first(list) + faulty : list,
                                 error);
    }
    timings_record(loader->clock, STAGE_COMPILE, started, program_node_count(map->program));
    return true;
}

static bool load_expressions(site_loader *loader, const json_node *list, site_map *map,
                             shf_error *error) {
    text *sources = allocate(json_count(list), sizeof *sources, error);
    bool ok = sources != NULL;
    size_t count = 0;
    for (const json_node *item = json_first(list); ok && item != NULL; item = json_next(item)) {
        ok = json_read_text(loader->source, item, "an expression", &sources[count++], error);
    }
    ok = ok && compile_expressions(loader, list, sources, map, error);
    free(sources);
    return ok;
}

static bool load_map(site_loader *loader, const json_node *node, site_map *map, shf_error *error) {
    static const char *const FIELDS[] = {"pick", "matrix", "offset", "expr", NULL};
    const json_document *source = loader->source;
    if (!json_expect_fields(source, node, FIELDS, "a map", error)) {
        return false;
    }
    map->origin = json_offset(source, node);
    const json_node *pick = json_get(node, "pick");
    const json_node *matrix = json_get(node, "matrix");
    const json_node *offset = json_get(node, "offset");
    if (json_count(node) != (offset == NULL ? 1 : 2) || (offset != NULL && matrix == NULL)) {
        return fail_input(error, json_position(source, node),
                          "a map has exactly one of \"pick\", \"matrix\" and \"expr\", and only a "
                          "matrix has an \"offset\"");
    }
    if (pick != NULL) {
        return json_expect(source, pick, JSON_LIST, "pick", error) &&
               load_pick(loader, pick, map, error);
    }
    if (matrix != NULL) {
        return json_expect(source, matrix, JSON_LIST, "matrix", error) &&
               load_matrix(loader, matrix, map, error) &&
               (offset == NULL || load_offset(loader, offset, map, error));
    }
    return json_expect(source, json_first(node), JSON_LIST, "expr", error) &&
           load_expressions(loader, json_first(node), map, error);
}

bool load_map_names(site_loader *loader, const json_node *maps, shf_error *error) {
    if (!json_expect(loader->source, maps, JSON_OBJECT, "maps", error)) {
        return false;
    }
    for (const json_node *item = json_first(maps); item != NULL; item = json_next(item)) {
        uint32_t map = 0;
        if (!site_add_map(loader->site, json_text(json_name(item)), &map, error)) {
            return false;
        }
    }
    return true;
}

bool load_maps(site_loader *loader, const json_node *maps, shf_error *error) {
    size_t map = 0;
    for (const json_node *item = json_first(maps); item != NULL; item = json_next(item)) {
        if (!load_map(loader, item, &loader->site->maps[map++], error)) {
            return false;
        }
    }
    return true;
}

bool load_restriction_map(site_loader *loader, const json_node *node, uint32_t *map,
                          shf_error *error) {
    finite_site *site = loader->site;
    if (json_type_of(node) == JSON_STRING) {
        return located(
            loader, node,
            name_table_require(&site->map_names, json_text(node), "map", NOWHERE, map, error),
            error);
    }
    /* Maps that are written alike become one, so that they are applied in batches. */
    loader->scratch.length = 0;
    buffer_add_char(&loader->scratch, WRITTEN_IN_PLACE);
    json_write_compact(&loader->scratch, node);
    if (!buffer_check(&loader->scratch, error)) {
        return false;
    }
    *map = name_table_find(&site->map_names, buffer_text(&loader->scratch));
    return *map != NO_NAME || (site_add_map(site, buffer_text(&loader->scratch), map, error) &&
                               load_map(loader, node, &site->maps[*map], error));
}
