/* Picks the arrays that are compared, and groups the views' pieces by name. */
#include "core/arrays/plan/plan.h"

#include "core/base/order.h"
#include "core/base/suggest.h"

#include <stdlib.h>

/* The first rule that is this name, else the first whose glob matches it, else NULL. */
static const name_rule *rule_for(const rule_list *list, text name) {
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(list->rules[i].glob, name)) {
            return &list->rules[i];
        }
    }
    for (size_t i = 0; i < list->count; i++) {
        if (text_matches_glob(name, list->rules[i].glob)) {
            return &list->rules[i];
        }
    }
    return NULL;
}

static bool is_compared(const array_model *model, text name) {
    return (!model->has_compare || rule_for(&model->compare, name) != NULL) &&
           rule_for(&model->ignore, name) == NULL;
}

static bool leave_out(array_plan *plan, text name, shf_error *error) {
    uint32_t id = 0;
    return name_table_add(&plan->left_out, name, &id, error);
}

static bool add_file_pieces(array_plan *plan, uint32_t file, shf_error *error) {
    const array_model *model = plan->model;
    const uint32_t view = model->files[file].view;
    const array_view *stated = &model->views[view];
    const array_listing *listed = &plan->headers[file].listing;
    for (size_t i = 0; i < listed->count; i++) {
        const stored_array *array = &listed->arrays[i];
        if (!is_compared(model, array->name)) {
            if (!leave_out(plan, array->name, error)) {
                return false;
            }
            continue;
        }
        if (array->unknown_dtype != NULL) {
            return fail_input(
                error, (position){.file = plan->problem->inputs[model->files[file].input].shown},
                "\"%.*s\" has the dtype %s, which is not supported; leave it out "
                "with \"ignore\" (--ignore)",
                TEXT_ARG(array->name), array->unknown_dtype);
        }
        plan->pieces[plan->piece_count++] =
            (array_piece){.name = array->name,
                          .view = view,
                          .dtype = array->dtype,
                          .swapped = array->big_endian != MACHINE_IS_BIG_ENDIAN,
                          .rank = array->rank,
                          .shape = array->shape,
                          .strides = dense_strides(&plan->pool, array),
                          .origin = stated->origin,
                          .origin_rank = stated->origin_rank,
                          .stored = array,
                          .file = file};
    }
    return arena_check(&plan->pool, error);
}

static bool collect_pieces(array_plan *plan, shf_error *error) {
    const array_model *model = plan->model;
    size_t most = model->piece_count;
    for (size_t file = 0; file < model->file_count; file++) {
        most += plan->headers[file].listing.count;
    }
    plan->pieces = arena_allocate(&plan->pool, most, sizeof *plan->pieces);
    bool ok = arena_check(&plan->pool, error);
    for (uint32_t file = 0; ok && file < model->file_count; file++) {
        ok = add_file_pieces(plan, file, error);
    }
    for (size_t i = 0; ok && i < model->piece_count; i++) {
        if (is_compared(model, model->pieces[i].name)) {
            plan->pieces[plan->piece_count++] = model->pieces[i];
        } else {
            ok = leave_out(plan, model->pieces[i].name, error);
        }
    }
    return ok;
}

static void set_nodata(array_plan *plan, const array_model *model) {
    for (shf_dtype dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        uint64_t bits = 0;
        bool has_nodata = arrays_nodata_bits(model, dtype, &bits);
        for (size_t i = 0; has_nodata && i < plan->piece_count; i++) {
            if (plan->pieces[i].dtype == dtype) {
                plan->pieces[i].has_nodata = true;
                plan->pieces[i].nodata_bits = bits;
            }
        }
    }
}

static int compare_pieces(const void *left, const void *right) {
    const array_piece *a = left;
    const array_piece *b = right;
    int by_name = text_compare(a->name, b->name);
    return by_name != 0 ? by_name : compare_unsigned(a->view, b->view);
}

static bool starts_array(const array_plan *plan, size_t piece) {
    return piece == 0 || !text_equal(plan->pieces[piece].name, plan->pieces[piece - 1].name);
}

static bool group_pieces(array_plan *plan, const array_model *model, shf_error *error) {
    qsort(plan->pieces, plan->piece_count, sizeof *plan->pieces, compare_pieces);
    size_t count = 0;
    for (size_t i = 0; i < plan->piece_count; i++) {
        const array_piece *piece = &plan->pieces[i];
        if (starts_array(plan, i)) {
            count++;
        } else if (piece->view == piece[-1].view) {
            return fail_input(error, NOWHERE, "the view \"%.*s\" has two arrays named \"%.*s\"",
                              TEXT_ARG(model->view_names.names[piece->view]),
                              TEXT_ARG(piece->name));
        }
    }
    plan->arrays = arena_allocate(&plan->pool, count, sizeof *plan->arrays);
    if (!arena_check(&plan->pool, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->piece_count; i++) {
        const array_piece *piece = &plan->pieces[i];
        if (starts_array(plan, i)) {
            plan->arrays[plan->array_count++] =
                (global_array){.name = piece->name,
                               .pieces = piece,
                               .sharded = rule_for(&model->sharded, piece->name)};
        }
        plan->arrays[plan->array_count - 1].piece_count++;
    }
    return true;
}

/* A misspelt name in "compare" would otherwise leave its tensor unchecked. */
static bool require_match(const array_plan *plan, name_rule rule, shf_error *error) {
    const rule_list alone = {.rules = &rule, .count = 1};
    const size_t count = plan->array_count + plan->left_out.count;
    for (size_t i = 0; i < count; i++) {
        text name = i < plan->array_count ? plan->arrays[i].name
                                          : plan->left_out.names[i - plan->array_count];
        if (rule_for(&alone, name) != NULL) {
            return true;
        }
    }
    suggestion search = suggestion_for(rule.glob);
    for (size_t i = 0; i < plan->left_out.count; i++) {
        suggestion_offer(&search, plan->left_out.names[i]);
    }
    position at = rule.node == NULL ? NOWHERE : json_position(&plan->problem->source, rule.node);
    return fail_unknown(error, at, "tensor", &search);
}

bool plan_select_pieces(array_plan *plan, shf_error *error) {
    const array_model *model = plan->model;
    bool ok = collect_pieces(plan, error) && group_pieces(plan, model, error);
    for (size_t i = 0; ok && i < model->compare.count; i++) {
        ok = require_match(plan, model->compare.rules[i], error);
    }
    set_nodata(plan, model);
    return ok;
}
