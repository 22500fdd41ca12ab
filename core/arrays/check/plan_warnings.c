#include "core/arrays/check/plan_warnings.h"

#include "core/base/memory.h"
#include "core/problem/shared_files.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_NAMES = 5
};

static bool warn_of_left_out(const array_plan *plan, result *found, shf_error *error) {
    const name_table *names = &plan->left_out;
    buffer words = {0};
    for (size_t i = 0; i < names->count && i < MOST_NAMES; i++) {
        buffer_format(&words, "%s\"%.*s\"", i > 0 ? ", " : "", TEXT_ARG(names->names[i]));
    }
    bool ok =
        buffer_check(&words, error) &&
        (names->count == 0 ||
         result_warn(found, error, "ignored_arrays",
                     "Arrays that \"compare\" or \"ignore\" leaves out: %zu (%s%s).", names->count,
                     buffer_string(&words), names->count > MOST_NAMES ? ", ..." : ""));
    buffer_clear(&words);
    return ok;
}

/* A pattern that was given to every view need not apply to each, so they are judged together. */
static bool warn_of_idle(const array_plan *plan, const rule_list *const *lists, size_t count,
                         const char *field, result *found, shf_error *error) {
    name_table used = {0};
    bool ok = true;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; ok && i < lists[k]->globs.count; i++) {
            uint32_t id = 0;
            ok = !plan->rule_is_used[lists[k]->rules[i].serial] ||
                 name_table_add(&used, glob_set_text(&lists[k]->globs, i), &id, error);
        }
    }
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; ok && i < lists[k]->globs.count; i++) {
            const text glob = glob_set_text(&lists[k]->globs, i);
            ok = name_table_find(&used, glob) != NO_NAME ||
                 result_warn(found, error, "unused_pattern",
                             "The pattern \"%.*s\" of \"%s\" applies to no array.", TEXT_ARG(glob),
                             field);
        }
    }
    name_table_clear(&used);
    return ok;
}

static bool warn_of_idle_rules(const array_plan *plan, result *found, shf_error *error) {
    const array_model *model = plan->model;
    const size_t most = model->view_names.count + 1;
    const rule_list **sharded = allocate(3 * most, sizeof(rule_list *), error);
    if (sharded == NULL) {
        return false;
    }
    const rule_list **renamed = sharded + most;
    const rule_list **transposed = renamed + most;
    const rule_list *settings = &model->settings;
    size_t count = 0;
    for (const view_rules *own = model->view_rules; own != NULL; own = own->next, count++) {
        sharded[count] = &own->sharded;
        renamed[count] = &own->rename;
        transposed[count] = &own->transpose;
    }
    sharded[count] = &model->sharded;
    bool ok = warn_of_idle(plan, sharded, count + 1, "sharded", found, error) &&
              warn_of_idle(plan, renamed, count, "rename", found, error) &&
              warn_of_idle(plan, transposed, count, "transpose", found, error) &&
              warn_of_idle(plan, &settings, 1, "arrays", found, error);
    free((void *)sharded);
    return ok;
}

/* Sorting as text puts rank10 before rank2, and glue would join their shards that way. */
static bool warn_of_shard_order(const array_plan *plan, result *found, shf_error *error) {
    for (size_t i = 0; i < plan->array_count; i++) {
        const global_array *array = &plan->arrays[i];
        for (size_t k = 1; array->sharded != NULL && k < array->piece_count; k++) {
            const char *before = piece_file(plan->problem, &array->pieces[k - 1]);
            const char *after = piece_file(plan->problem, &array->pieces[k]);
            if (before != NULL && after != NULL && strcmp(before, after) < 0 &&
                strverscmp(before, after) > 0) {
                return result_warn(found, error, "shard_order",
                                   "Shards are joined in the order of the views, which puts \"%s\" "
                                   "before \"%s\". If that is wrong, list the files in order.",
                                   before, after);
            }
        }
    }
    return true;
}

/* The first axis that both name, and differently; else the rank. */
static size_t find_renamed_axis(const array_piece *a, const array_piece *b) {
    for (size_t axis = 0; a->rank == b->rank && axis < a->rank; axis++) {
        const text first = piece_dimension(a, axis);
        const text second = piece_dimension(b, axis);
        if (first.length > 0 && second.length > 0 && !text_equal(first, second)) {
            return axis;
        }
    }
    return a->rank;
}

/* Elements are matched by index, so t(y, x) would pass for t(x, y). */
static bool warn_of_dimensions(const array_plan *plan, result *found, shf_error *error) {
    const array_piece *named = NULL;
    for (const array_piece *piece = plan->pieces; piece < plan->pieces + plan->piece_count;
         piece++) {
        if (piece->stored == NULL || piece->stored->dimensions == NULL) {
            continue;
        }
        named = named != NULL && text_equal(named->name, piece->name) ? named : piece;
        const size_t axis = find_renamed_axis(named, piece);
        if (axis < named->rank) {
            return result_warn(
                found, error, "dimension_names",
                "Arrays are compared by index, but axis %zu of \"%.*s\" is \"%.*s\" in %s and "
                "\"%.*s\" in %s. If the order differs, set \"transpose\" on a view.",
                axis, TEXT_ARG(piece->name), TEXT_ARG(piece_dimension(named, axis)),
                piece_file(plan->problem, named), TEXT_ARG(piece_dimension(piece, axis)),
                piece_file(plan->problem, piece));
        }
    }
    return true;
}

static bool has_tile(const array_plan *plan, const array_box *box) {
    for (size_t k = 0; k < box->member_count; k++) {
        if (plan->fragments[box->members[k]].piece->origin != NULL) {
            return true;
        }
    }
    return false;
}

/* A view that holds the whole array keeps a lost tile's elements from being uncovered. */
static bool warn_of_untiled(const array_plan *plan, result *found, shf_error *error) {
    for (size_t i = 0; !plan->model->partial && i < plan->box_count; i++) {
        const array_box *box = &plan->boxes[i];
        const global_array *array = &plan->arrays[box->array];
        if (!array->has_tiles || has_tile(plan, box)) {
            continue;
        }
        buffer index = {0};
        write_indices(&index, box->low, array->rank);
        const text whole = found->view_names[plan->fragments[box->members[0]].piece->view];
        const bool ok =
            buffer_check(&index, error) &&
            result_warn(found, error, "untiled_elements",
                        "No tile holds %.*s%s, which \"%.*s\" has, so a tile may be lost. If the "
                        "tiles are not meant to fill the shape, set \"partial\": true.",
                        TEXT_ARG(array->name), buffer_string(&index), TEXT_ARG(whole));
        buffer_clear(&index);
        return ok;
    }
    return true;
}

static bool warn_of_unread(const array_plan *plan, result *found, shf_error *error) {
    size_t count = 0;
    size_t first = 0;
    for (size_t file = plan->model->file_count; file-- > 0;) {
        if (plan->headers[file].listing.unread > 0) {
            count++;
            first = plan->model->files[file].view;
        }
    }
    if (count > 0 &&
        !result_warn(found, error, "trailing_bytes",
                     "Files with bytes after their array, which were not compared: %zu, starting "
                     "with \"%.*s\".",
                     count, TEXT_ARG(found->view_names[first]))) {
        return false;
    }
    return plan->ignored_elements == 0 ||
           result_warn(found, error, "ignored_elements",
                       "Elements outside the shape, which \"boundary\" leaves out: %" PRIu64 ".",
                       plan->ignored_elements);
}

/* Two views may read one file, if they read it differently. */
static bool warn_of_shared_files(const array_plan *plan, const run *options, result *found,
                                 shf_error *error) {
    const array_model *model = plan->model;
    shared_files seen = {.options = options, .found = found};
    buffer how = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < model->file_count; i++) {
        const array_file *file = &model->files[i];
        const array_view *view = &model->views[file->view];
        how.length = 0;
        buffer_format(
            &how, "%zu %d %s", view->expression, view->unpacks,
            view->raw == NULL ? "" : DTYPE_NAMES[stated_dtype(view->raw->dtype, view->raw->form)]);
        write_indices(&how, view->origin, view->origin_rank);
        if (view->rules != NULL) {
            buffer_format(&how, "%" PRIu32, file->view);
        }
        ok = buffer_check(&how, error) &&
             shared_files_note(&seen, file->view, file->input, buffer_text(&how), error);
    }
    buffer_clear(&how);
    shared_files_clear(&seen);
    return ok;
}

bool warn_of_plan(const array_plan *plan, const run *options, result *found, shf_error *error) {
    return warn_of_left_out(plan, found, error) && warn_of_idle_rules(plan, found, error) &&
           warn_of_shard_order(plan, found, error) &&
           (plan->model->file_count == 0 || warn_of_dimensions(plan, found, error)) &&
           warn_of_untiled(plan, found, error) && warn_of_unread(plan, found, error) &&
           warn_of_shared_files(plan, options, found, error);
}
