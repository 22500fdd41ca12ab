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
    text matched = piece->name;
    const name_rule *rule = use_rule(job->plan, &rules->rename, matched);
    /* An attribute goes where its owner does. */
    if (rule == NULL && piece_is_attribute(piece) && piece->stored->owner_length > 0) {
        matched.length = piece->stored->owner_length;
        rule = use_rule(job->plan, &rules->rename, matched);
    }
    if (rule != NULL) {
        job->name.length = 0;
        glob_replace(rule_glob(&rules->rename, rule), rule->replacement, matched, &job->name);
        buffer_add(&job->name, text_after(piece->name, matched.length));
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

/* Equal texts get equal numbers, which are then compared as any elements are. */
static bool number_texts(array_plan *plan, array_piece *piece, shf_error *error) {
    const uint64_t count = piece_elements(piece);
    const stored_array dense = {.dtype = SHF_UINT32, .rank = piece->rank, .shape = piece->shape};
    uint32_t *numbers = arena_allocate(&plan->pool, count, sizeof *numbers);
    piece->dtype = SHF_UINT32;
    piece->swapped = false;
    piece->strides = stored_strides(&plan->pool, &dense);
    piece->memory = (const unsigned char *)numbers;
    bool ok = arena_check(&plan->pool, error);
    for (uint64_t i = 0; ok && i < count; i++) {
        ok = name_table_add(&plan->texts, piece->stored->texts[i], &numbers[i], error);
    }
    return ok;
}

static bool find_elements(array_plan *plan, array_piece *piece, shf_error *error) {
    if (piece->stored->unreadable != NULL) {
        return fail_input(error, (position){.file = piece_file(plan->problem, piece)},
                          "\"%.*s\" %s; to leave it unchecked, set \"ignore\": [\"%.*s\"]",
                          TEXT_ARG(piece->name), piece->stored->unreadable, TEXT_ARG(piece->name));
    }
    if (piece->form == FORM_TEXT) {
        return number_texts(plan, piece, error);
    }
    piece->strides = stored_strides(&plan->pool, piece->stored);
    return arena_check(&plan->pool, error);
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
    if ((piece.stored != NULL && !find_elements(plan, &piece, error)) ||
        (rules != NULL && !piece_is_attribute(&piece) &&
         !(transpose_piece(plan, rules, &piece, error) &&
           mark_shard(plan, rules, &piece, error)))) {
        return false;
    }
    piece.joined = piece.shape;
    piece.placed_axes = UINT64_MAX;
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
                                   .form = array->form,
                                   .bits_type = array->bits_type,
                                   .swapped = array->big_endian != MACHINE_IS_BIG_ENDIAN,
                                   .rank = array->rank,
                                   .shape = array->shape,
                                   .origin = view->origin,
                                   .origin_rank = view->origin_rank,
                                   .stored = array,
                                   .memory = array->memory,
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

static const tolerance EXACT;
static const nodata_value NO_NODATA;

static bool apply_settings(array_plan *plan, global_array *array, shf_error *error) {
    const array_model *model = plan->model;
    bool has_symbols = false;
    array->has_only_numbers = true;
    for (size_t i = 0; i < array->piece_count; i++) {
        array->is_attribute |= piece_is_attribute(&array->pieces[i]);
        has_symbols |= piece_has_symbols(&array->pieces[i]);
        array->has_only_numbers &= array->pieces[i].form == FORM_NUMBER;
    }
    array->allowed = &EXACT;
    array->nodata = &NO_NODATA;
    if (array->is_attribute) {
        for (size_t i = 0; i < array->piece_count; i++) {
            array->pieces[i].origin = NULL;
        }
        return true;
    }
    const name_rule *own = use_rule(plan, &model->settings, array->name);
    array->sharded = use_rule(plan, &model->sharded, array->name);
    if (!has_symbols) {
        array->allowed = own != NULL && own->has_tolerance ? &own->allowed : NULL;
    }
    if (array->has_only_numbers) {
        array->nodata = own != NULL && own->has_nodata ? &own->nodata : &model->nodata;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < array->piece_count; i++) {
        array_piece *piece = &array->pieces[i];
        const array_view *view = &model->views[piece->view];
        piece->expression = piece->form == FORM_TEXT ? 0 : view->expression;
        if (i > 0 && piece[-1].dtype == piece->dtype && !model->views[piece[-1].view].unpacks) {
            piece->has_nodata = piece[-1].has_nodata;
            piece->nodata_bits = piece[-1].nodata_bits;
        } else {
            piece->has_nodata = nodata_bits(array->nodata, piece->dtype, &piece->nodata_bits);
        }
        ok = !view->unpacks || plan_unpack(plan, array, piece, error);
    }
    return ok;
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
            plan->arrays[plan->array_count++] =
                (global_array){.name = plan->pieces[i].name, .pieces = &plan->pieces[i]};
        }
        plan->arrays[plan->array_count - 1].piece_count++;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < plan->array_count; i++) {
        ok = apply_settings(plan, &plan->arrays[i], error);
    }
    return ok;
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
