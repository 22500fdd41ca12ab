#include "core/site/algebra/generators.h"

#include "core/algebra/cochains.h"

/* About what one listed number takes in the report and its text. */
#define BYTES_FOR_A_NUMBER 128

typedef struct generator_list {
    const cells *complex;
    arena *pool;
    datum *records;
    uint64_t bytes;
} generator_list;

/* The cell that owns a coordinate. */
static size_t cell_at(const cell_layer *layer, uint32_t coordinate) {
    size_t start = 0;
    size_t end = layer->count;
    while (end - start > 1) {
        size_t middle = start + (end - start) / 2;
        if (layer->starts[middle] <= coordinate) {
            start = middle;
        } else {
            end = middle;
        }
    }
    return start;
}

/* A face is one open, and a chain is its opens from the outside in. */
static void name_cell(const generator_list *list, datum *names, size_t degree, size_t cell) {
    const cells *complex = list->complex;
    for (size_t shown = complex->values->is_cellular ? degree : 0; shown <= degree; shown++) {
        size_t prefix = cell;
        for (size_t layer = degree; layer > shown; layer--) {
            prefix = complex->layers[layer].faces[prefix * (layer + 1) + layer];
        }
        face_name room;
        uint32_t open = complex->layers[shown].opens[prefix];
        datum_add_text(list->pool, names, NULL, site_open_name(complex->values->site, open, &room));
    }
}

static bool list_cocycle(generator_list *list, size_t degree, matrix_row cocycle,
                         shf_error *error) {
    const cell_layer *layer = &list->complex->layers[degree];
    const algebra *setting = &list->complex->values->setting;
    datum *record = datum_add_record(list->pool, list->records, NULL);
    datum_add_count(list->pool, record, "degree", degree);
    datum *support = datum_add_list(list->pool, record, "cocycle");
    number value = {0};
    bool ok = true;
    for (size_t next = 0; ok && next < cocycle.count;) {
        size_t cell = cell_at(layer, cocycle.entries[next].column);
        datum *part = datum_add_record(list->pool, support, NULL);
        name_cell(list, datum_add_list(list->pool, part, "opens"), degree, cell);
        datum *values = datum_add_list(list->pool, part, "value");
        for (uint32_t i = layer->starts[cell]; ok && i < layer->starts[cell + 1]; i++) {
            bool is_given = next < cocycle.count && cocycle.entries[next].column == i;
            number_set(&value, is_given ? &cocycle.entries[next++].value : &INTEGER_ZERO);
            ring_reduce(setting->numbers, &value);
            datum_add_exact(list->pool, values, NULL, &value);
            list->bytes += BYTES_FOR_A_NUMBER + heap_bytes_of(&value);
            ok = algebra_check_fill(setting, list->bytes, error);
        }
    }
    number_clear(&value);
    return ok && arena_check(list->pool, error);
}

bool list_generators(const cells *complex, size_t degrees, result *found, shf_error *error) {
    generator_list list = {complex, &found->pool,
                           datum_add_list(&found->pool, found->sections, "generators"), 0};
    cochains state = {.setting = complex->values->setting, .with_generators = true};
    bool ok = true;
    for (size_t degree = 0; ok && degree < degrees; degree++) {
        matrix coboundary = {0};
        ok = cells_coboundary(complex, degree, &coboundary, error) &&
             cochains_advance(&state, &coboundary, error);
        matrix_clear(&coboundary);
        for (size_t i = 0; ok && i < state.generators.row_count; i++) {
            ok = list_cocycle(&list, degree, matrix_row_at(&state.generators, i), error);
        }
    }
    cochains_clear(&state);
    return ok;
}
