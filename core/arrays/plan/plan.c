#include "core/arrays/plan/plan.h"

#include "core/base/memory.h"

#include <stdlib.h>

void plan_destroy(array_plan *plan) {
    if (plan == NULL) {
        return;
    }
    for (size_t i = 0; i < plan->array_count; i++) {
        number_clear(&plan->arrays[i].uncovered);
    }
    for (size_t i = 0; i < plan->file_pool_count; i++) {
        arena_clear(&plan->file_pools[i]);
    }
    for (size_t i = plan->borrowed_maps; i < plan->map_count; i++) {
        program_destroy(plan->maps[i].code);
    }
    for (size_t i = 0; i < plan->extracted_count; i++) {
        input_file_close(&plan->extracted[i]);
    }
    free(plan->maps);
    name_table_clear(&plan->map_keys);
    name_table_clear(&plan->texts);
    name_table_clear(&plan->left_out);
    free(plan->fragments);
    free(plan->boxes);
    shared_arena_release(plan->fact_pool);
    arena_clear(&plan->resident.list.pool);
    arena_clear(&plan->pool);
    free(plan);
}

uint64_t piece_elements(const array_piece *piece) {
    uint64_t count = 1;
    for (size_t axis = 0; axis < piece->rank; axis++) {
        count *= (uint64_t)piece->shape[axis];
    }
    return count;
}

array_box fragment_box(const array_plan *plan, const global_array *array, const uint32_t *member) {
    return (array_box){.array = (uint32_t)(array - plan->arrays),
                       .member_count = 1,
                       .members = member,
                       .low = plan->fragments[*member].low,
                       .high = plan->fragments[*member].high};
}

/* After an error it goes on, since a later array may have one in an earlier view. */
static bool place_arrays(array_plan *plan, shf_error *error) {
    uint32_t faulty = UINT32_MAX;
    for (size_t i = 0; i < plan->array_count; i++) {
        if (!plan_place_array(plan, &plan->arrays[i], &faulty, error) &&
            error->status != SHF_BAD_INPUT) {
            return false;
        }
    }
    return faulty == UINT32_MAX;
}

static bool borrow_expressions(array_plan *plan, shf_error *error) {
    const size_t count = plan->model->expression_count;
    if (count > 0 && !reserve(&plan->maps, &plan->map_capacity, count, sizeof *plan->maps, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        plan->maps[i] = (element_map){plan->model->expressions[i], 0};
    }
    plan->borrowed_maps = plan->map_count = count;
    return true;
}

static bool make_plan(array_plan *plan, const run *options, shf_error *error) {
    uint64_t started = clock_nanoseconds();
    if (!plan_read_headers(plan, options, error) || !plan_check_indexes(plan, error) ||
        !plan_check_dimensions(plan, error) || !borrow_expressions(plan, error) ||
        !plan_select_pieces(plan, error) || !plan_extract_pieces(plan, options, error)) {
        return false;
    }
    timings_record(options->clock, STAGE_PARSE, started, plan->piece_count);
    started = clock_nanoseconds();
    if (!place_arrays(plan, error)) {
        return false;
    }
    for (uint32_t i = 0; i < plan->array_count; i++) {
        if (!plan_cut_array(plan, i, error)) {
            return false;
        }
    }
    plan_slice_boxes(plan);
    timings_record(options->clock, STAGE_PLAN, started, plan->box_count);
    return true;
}

bool plan_prepare(array_plan **plan, shf_problem *problem, const array_model *model,
                  const run *options, shf_error *error) {
    const bool is_shared = options->team != NULL;
    if (*plan != NULL && (*plan)->model == model && (*plan)->revision == model->revision &&
        (*plan)->is_shared == is_shared && model->file_count == 0) {
        return true;
    }
    if (model->view_names.count == 0) {
        return fail_input(error, NOWHERE, "there are no views to compare");
    }
    plan_destroy(*plan);
    *plan = allocate(1, sizeof **plan, error);
    if (*plan == NULL) {
        return false;
    }
    **plan = (array_plan){
        .problem = problem, .model = model, .revision = model->revision, .is_shared = is_shared};
    if (!make_plan(*plan, options, error)) {
        plan_destroy(*plan);
        *plan = NULL;
    }
    return *plan != NULL;
}
