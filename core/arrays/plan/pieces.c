/* Picks the arrays that are compared, applies their views' rules, and groups them by name. */
#include "core/arrays/plan/plan.h"

#include "core/arrays/file_pattern.h"
#include "core/base/order.h"
#include "core/base/suggest.h"

#include <stdlib.h>

typedef struct piece_selector {
    array_plan *plan;
    const array_model *model;
    buffer name;
} piece_selector;

static const name_rule *use_rule(array_plan *plan, const rule_list *list, text name) {
    const name_rule *rule = rule_for(list, name);
    if (rule != NULL) {
        plan->rule_is_used[rule->serial] = true;
    }
    return rule;
}

static position rule_position(const array_plan *plan, const name_rule *rule) {
    return rule->node == NULL ? NOWHERE : json_position(&plan->problem->source, rule->node);
}

static bool is_compared(const array_model *model, text name) {
    return (!model->has_compare || rule_for(&model->compare, name) != NULL) &&
           rule_for(&model->ignore, name) == NULL;
}

static void rename_piece(piece_selector *job, const view_rules *rules, array_piece *piece) {
    const name_rule *rule = use_rule(job->plan, &rules->rename, piece->name);
    if (rule != NULL) {
        job->name.length = 0;
        glob_replace(rule_glob(&rules->rename, rule), rule->replacement, piece->name, &job->name);
        piece->name = arena_copy(&job->plan->pool, buffer_text(&job->name));
    }
}

static const int64_t *permute(arena *pool, const int64_t *indices, const name_rule *order) {
    int64_t permuted[ARRAY_MAX_RANK];
    for (size_t axis = 0; axis < order->axis_count; axis++) {
        permuted[axis] = indices[order->axes[axis]];
    }
    return copy_indices(pool, permuted, order->axis_count);
}

static bool transpose_piece(array_plan *plan, const view_rules *rules, array_piece *piece,
                            shf_error *error) {
    const name_rule *rule = use_rule(plan, &rules->transpose, piece->name);
    if (rule == NULL) {
        return true;
    }
    if (rule->axis_count != piece->rank) {
        return fail_input(error, rule_position(plan, rule),
                          "this order has %zu axes, but the rank of \"%.*s\" is %zu; narrow the "
                          "pattern, or give that name an order of its own",
                          rule->axis_count, TEXT_ARG(piece->name), piece->rank);
    }
    piece->axes = rule->axes;
    piece->shape = permute(&plan->pool, piece->shape, rule);
    piece->strides = permute(&plan->pool, piece->strides, rule);
    return arena_check(&plan->pool, error);
}

/* The rule gives a stored axis, and may name the tensor as it is stored or as it is renamed. */
static bool mark_shard(array_plan *plan, const view_rules *rules, array_piece *piece,
                       shf_error *error) {
    const name_rule *rule = use_rule(plan, &rules->sharded, piece->stored_name);
    rule = rule != NULL ? rule : use_rule(plan, &rules->sharded, piece->name);
    if (rule == NULL) {
        return true;
    }
    if (rule->axis >= piece->rank) {
        return plan_fail_shard_axis(plan, rule, piece, error);
    }
    piece->is_shard = true;
    while (piece_stored_axis(piece, piece->shard_axis) != rule->axis) {
        piece->shard_axis++;
    }
    return true;
}

bool plan_fail_shard_axis(const array_plan *plan, const name_rule *rule, const array_piece *piece,
                          shf_error *error) {
    return fail_input(error, rule_position(plan, rule),
                      "\"%.*s\" cannot be sharded along axis %zu: its rank is %zu, and axes count "
                      "from 0",
                      TEXT_ARG(piece->name), rule->axis, piece->rank);
}

static bool select_piece(piece_selector *job, array_piece piece, shf_error *error) {
    array_plan *plan = job->plan;
    const view_rules *rules = job->model->views[piece.view].rules;
    piece.stored_name = piece.name;
    if (rules != NULL) {
        rename_piece(job, rules, &piece);
    }
    if (!buffer_check(&job->name, error) || !arena_check(&plan->pool, error)) {
        return false;
    }
    if (!is_compared(job->model, piece.name)) {
        uint32_t id = 0;
        return name_table_add(&plan->left_out, piece.name, &id, error);
    }
    if (piece.stored != NULL && piece.stored->unknown_dtype != NULL) {
        return fail_input(error, (position){.file = piece_file(plan->problem, &piece)},
                          "\"%.*s\" has the dtype %s, which is not supported; to leave it "
                          "unchecked, set \"ignore\": [\"%.*s\"]",
                          TEXT_ARG(piece.name), piece.stored->unknown_dtype, TEXT_ARG(piece.name));
    }
    if (piece.stored != NULL) {
        piece.strides = dense_strides(&plan->pool, piece.stored);
    }
    if (!arena_check(&plan->pool, error) ||
        (rules != NULL && !(transpose_piece(plan, rules, &piece, error) &&
                            mark_shard(plan, rules, &piece, error)))) {
        return false;
    }
    piece.joined = piece.shape;
    plan->pieces[plan->piece_count++] = piece;
    return true;
}

static bool select_from_file(piece_selector *job, uint32_t file, shf_error *error) {
    const array_file *stated = &job->model->files[file];
    const array_view *view = &job->model->views[stated->view];
    const array_listing *listed = &job->plan->headers[file].listing;
    for (size_t i = 0; i < listed->count; i++) {
        const stored_array *array = &listed->arrays[i];
        const bool takes_name = array->name.length == 0 && stated->name.length > 0;
        const array_piece piece = {.name = takes_name ? stated->name : array->name,
                                   .view = stated->view,
                                   .dtype = array->dtype,
                                   .swapped = array->big_endian != MACHINE_IS_BIG_ENDIAN,
                                   .rank = array->rank,
                                   .shape = array->shape,
                                   .origin = view->origin,
                                   .origin_rank = view->origin_rank,
                                   .stored = array,
                                   .file = file};
        if (!select_piece(job, piece, error)) {
            return false;
        }
    }
    return true;
}

static bool collect_pieces(array_plan *plan, shf_error *error) {
    const array_model *model = plan->model;
    piece_selector job = {.plan = plan, .model = model};
    size_t most = model->piece_count;
    for (size_t file = 0; file < model->file_count; file++) {
        most += plan->headers[file].listing.count;
    }
    plan->pieces = arena_allocate(&plan->pool, most, sizeof *plan->pieces);
    plan->rule_is_used = arena_allocate(&plan->pool, model->rule_count, sizeof(bool));
    bool ok = arena_check(&plan->pool, error);
    for (uint32_t file = 0; ok && file < model->file_count; file++) {
        ok = select_from_file(&job, file, error);
    }
    for (size_t i = 0; ok && i < model->piece_count; i++) {
        ok = select_piece(&job, model->pieces[i], error);
    }
    buffer_clear(&job.name);
    return ok;
}

static int compare_pieces(const void *left, const void *right) {
    const array_piece *a = left;
    const array_piece *b = right;
    const int by_name = text_compare(a->name, b->name);
    if (by_name != 0 || a->view != b->view) {
        return by_name != 0 ? by_name : compare_unsigned(a->view, b->view);
    }
    return a->file != b->file ? compare_unsigned(a->file, b->file)
                              : text_compare(a->stored_name, b->stored_name);
}

/* One tensor in two files of a view is a shard or a replica. Anything else is two arrays. */
static bool check_repeated(const array_plan *plan, const array_piece *before,
                           const array_piece *piece, shf_error *error) {
    const text view = plan->model->view_names.names[piece->view];
    if (!text_equal(before->stored_name, piece->stored_name)) {
        return fail_input(error, piece_position(plan->problem, piece),
                          "\"rename\" gives the view \"%.*s\" two arrays named \"%.*s\": \"%.*s\" "
                          "and \"%.*s\"; rename them apart",
                          TEXT_ARG(view), TEXT_ARG(piece->name), TEXT_ARG(before->stored_name),
                          TEXT_ARG(piece->stored_name));
    }
    if (before->is_local && piece->is_local && before->holder != piece->holder) {
        return fail_input(error, NOWHERE,
                          "ranks %zu and %zu both lend the view \"%.*s\" an array named \"%.*s\"; "
                          "give each rank's view its own name",
                          (size_t)smaller(before->holder, piece->holder),
                          (size_t)larger(before->holder, piece->holder), TEXT_ARG(view),
                          TEXT_ARG(piece->name));
    }
    return (before->stored != NULL && piece->stored != NULL && before->file != piece->file) ||
           fail_input(error, NOWHERE, "the view \"%.*s\" has two arrays named \"%.*s\"",
                      TEXT_ARG(view), TEXT_ARG(piece->name));
}

static bool starts_array(const array_plan *plan, size_t piece) {
    return piece == 0 || !text_equal(plan->pieces[piece].name, plan->pieces[piece - 1].name);
}

static global_array begin_array(array_plan *plan, array_piece *first) {
    const array_model *model = plan->model;
    const name_rule *own = use_rule(plan, &model->settings, first->name);
    return (global_array){.name = first->name,
                          .pieces = first,
                          .sharded = use_rule(plan, &model->sharded, first->name),
                          .allowed = own != NULL && own->has_tolerance ? &own->allowed : NULL,
                          .nodata = own != NULL && own->has_nodata ? &own->nodata : &model->nodata};
}

static void add_to_array(global_array *array, array_piece *piece) {
    if (array->piece_count++ > 0 && piece[-1].dtype == piece->dtype) {
        piece->has_nodata = piece[-1].has_nodata;
        piece->nodata_bits = piece[-1].nodata_bits;
    } else {
        piece->has_nodata = nodata_bits(array->nodata, piece->dtype, &piece->nodata_bits);
    }
}

static bool group_pieces(array_plan *plan, shf_error *error) {
    qsort(plan->pieces, plan->piece_count, sizeof *plan->pieces, compare_pieces);
    size_t count = 0;
    for (size_t i = 0; i < plan->piece_count; i++) {
        const array_piece *piece = &plan->pieces[i];
        if (starts_array(plan, i)) {
            count++;
        } else if (piece->view == piece[-1].view &&
                   !check_repeated(plan, piece - 1, piece, error)) {
            return false;
        }
    }
    plan->arrays = arena_allocate(&plan->pool, count, sizeof *plan->arrays);
    if (!arena_check(&plan->pool, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->piece_count; i++) {
        if (starts_array(plan, i)) {
            plan->arrays[plan->array_count++] = begin_array(plan, &plan->pieces[i]);
        }
        add_to_array(&plan->arrays[plan->array_count - 1], &plan->pieces[i]);
    }
    return true;
}

/* A misspelt name in "compare" would otherwise leave its tensor unchecked. */
static bool require_matches(array_plan *plan, shf_error *error) {
    const rule_list *wanted = &plan->model->compare;
    const name_table *left_out = &plan->left_out;
    uint64_t *uses = arena_allocate(&plan->pool, wanted->globs.count, sizeof *uses);
    if (!arena_check(&plan->pool, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->array_count; i++) {
        glob_set_count_uses(&wanted->globs, plan->arrays[i].name, uses);
    }
    for (size_t i = 0; i < left_out->count; i++) {
        glob_set_count_uses(&wanted->globs, left_out->names[i], uses);
    }
    for (size_t rule = 0; rule < wanted->globs.count; rule++) {
        if (uses[rule] == 0) {
            suggestion search = suggestion_for(glob_set_text(&wanted->globs, rule));
            for (size_t i = 0; i < left_out->count; i++) {
                suggestion_offer(&search, left_out->names[i]);
            }
            return fail_unknown(error, rule_position(plan, &wanted->rules[rule]), "tensor",
                                &search);
        }
    }
    return true;
}

bool plan_select_pieces(array_plan *plan, shf_error *error) {
    return collect_pieces(plan, error) && group_pieces(plan, error) && require_matches(plan, error);
}
