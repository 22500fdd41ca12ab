#include "core/site/check/partial.h"

#include "core/base/memory.h"

#include <stdlib.h>

/* One expression of a map, compiled by itself. */
typedef struct output_program {
    program *code;
    uint32_t *reads; /* the coordinates that it names */
    size_t read_count;
    size_t read_capacity;
} output_program;

static bool note_coordinate(const void *state, text name, uint32_t *input, shf_error *error) {
    output_program *output = *(output_program *const *)state;
    if (!resolve_coordinate(NULL, name, input, error) ||
        !reserve(&output->reads, &output->read_capacity, output->read_count + 1,
                 sizeof *output->reads, error)) {
        return false;
    }
    output->reads[output->read_count++] = *input;
    return true;
}

static bool compile_outputs(mapper *maps, uint32_t index, shf_error *error) {
    const finite_site *site = maps->job->site;
    const site_map *map = &site->maps[index];
    if (maps->outputs == NULL) {
        maps->outputs = allocate(site->map_count, sizeof(output_program *), error);
    }
    if (maps->outputs == NULL || maps->outputs[index] != NULL) {
        return maps->outputs != NULL;
    }
    maps->outputs[index] = allocate(map->output_count, sizeof(output_program), error);
    bool ok = maps->outputs[index] != NULL;
    for (size_t i = 0; ok && i < map->output_count; i++) {
        output_program *output = &maps->outputs[index][i];
        const expr_scope scope = {.use = PROGRAM_MAP,
                                  .numbers = &site->numbers,
                                  .resolve = note_coordinate,
                                  .state = (const void *)&output,
                                  .settings = map->settings};
        ok = program_compile(&output->code, &map->expressions[i], 1, &scope, NULL, error);
    }
    return ok;
}

static bool reads_unclaimed(const output_program *output, const number *input) {
    bool found = false;
    for (size_t i = 0; !found && i < output->read_count; i++) {
        found = is_unclaimed(&input[output->reads[i]]);
    }
    return found;
}

/* `filled` is the input with 0 for what is not claimed. */
static bool apply_expressions(mapper *maps, mapping *item, const number *filled, number *outputs,
                              shf_error *error) {
    bool ok = compile_outputs(maps, item->map, error);
    size_t count = maps->job->site->maps[item->map].output_count;
    for (size_t i = 0; ok && item->is_defined && i < count; i++) {
        const output_program *output = &maps->outputs[item->map][i];
        if (reads_unclaimed(output, item->input)) {
            outputs[i] = UNCLAIMED;
            continue;
        }
        evaluator *runner = NULL;
        ok = evaluator_create(&runner, output->code, maps->job->options.isa, error) &&
             evaluate_map(runner, filled, &outputs[i], &item->is_defined, error);
        evaluator_destroy(runner);
    }
    return ok;
}

/* Over Z/n, a multiple of n reads nothing. */
static bool row_reads_unclaimed(const finite_site *site, const affine_map *rows, size_t row,
                                const number *input) {
    number coefficient = {0};
    for (size_t i = rows->starts[row]; number_sign(&coefficient) == 0 && i < rows->starts[row + 1];
         i++) {
        if (is_unclaimed(&input[rows->columns[i]])) {
            number_set(&coefficient, &rows->coefficients[i]);
            ring_reduce(&site->numbers, &coefficient);
        }
    }
    bool reads = number_sign(&coefficient) != 0;
    number_clear(&coefficient);
    return reads;
}

bool map_partial_value(mapper *maps, mapping *item, number_store *store, shf_error *error) {
    const finite_site *site = maps->job->site;
    const site_map *map = &site->maps[item->map];
    number *outputs = number_store_add(store, map->output_count, error);
    /* It borrows the input's big numbers. */
    number *filled = allocate(map->input_count, sizeof *filled, error);
    bool ok = outputs != NULL && filled != NULL;
    for (size_t i = 0; ok && i < map->input_count; i++) {
        filled[i] = is_unclaimed(&item->input[i]) ? filled[i] : item->input[i];
    }
    item->is_done = true;
    item->is_defined = true;
    item->output = outputs;
    if (map->kind == MAP_EXPR) {
        ok = ok && apply_expressions(maps, item, filled, outputs, error);
    } else {
        ok = ok && site_map_apply(map, &site->numbers, filled, outputs, error);
        for (size_t row = 0; ok && row < map->output_count; row++) {
            if (row_reads_unclaimed(site, &map->rows, row, item->input)) {
                number_set(&outputs[row], &UNCLAIMED);
            }
        }
    }
    free(filled);
    return ok;
}

void partial_maps_clear(mapper *maps) {
    for (size_t map = 0; maps->outputs != NULL && map < maps->job->site->map_count; map++) {
        output_program *outputs = maps->outputs[map];
        for (size_t i = 0; outputs != NULL && i < maps->job->site->maps[map].output_count; i++) {
            program_destroy(outputs[i].code);
            free(outputs[i].reads);
        }
        free(outputs);
    }
    free(maps->outputs);
}
