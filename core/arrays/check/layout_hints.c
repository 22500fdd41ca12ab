#include "core/arrays/check/layout_hints.h"

#include "core/base/memory.h"
#include "core/formats/json_write.h"

#include <stdlib.h>

const char ATTRIBUTE_HINT[] = "If this attribute may differ, name it in \"ignore\"; the pattern "
                              "\"*@*\" would leave every attribute unchecked, units included.";

static int compare_name(const void *name, const void *array) {
    return text_compare(*(const text *)name, ((const global_array *)array)->name);
}

static bool share_a_view(const global_array *a, const global_array *b) {
    size_t other = 0;
    for (size_t i = 0; i < a->piece_count; i++) {
        while (other + 1 < b->piece_count && b->pieces[other].view < a->pieces[i].view) {
            other++;
        }
        if (b->pieces[other].view == a->pieces[i].view) {
            return true;
        }
    }
    return false;
}

const global_array **find_prefix_twins(const array_plan *plan, shf_error *error) {
    const global_array **twins = allocate(plan->array_count, sizeof(global_array *), error);
    for (size_t i = 0; twins != NULL && i < plan->array_count; i++) {
        const global_array *array = &plan->arrays[i];
        for (size_t at = 0; twins[i] == NULL && at + 1 < array->name.length; at++) {
            const text rest = text_after(array->name, at + 1);
            if (array->name.bytes[at] != '.' && array->name.bytes[at] != '/') {
                continue;
            }
            const global_array *twin =
                bsearch(&rest, plan->arrays, plan->array_count, sizeof *array, compare_name);
            if (twin != NULL && !share_a_view(array, twin)) {
                twins[i] = twin;
                twins[twin - plan->arrays] = array;
            }
        }
    }
    return twins;
}

static void add_view(buffer *out, const array_plan *plan, const array_piece *piece) {
    buffer_add_string(out, "} on view ");
    json_write_string(out, plan->model->view_names.names[piece->view]);
    buffer_add_char(out, '.');
}

void hint_at_rename(buffer *out, const array_plan *plan, const global_array *array,
                    const global_array *twin) {
    const global_array *longer = array->name.length > twin->name.length ? array : twin;
    const global_array *shorter = longer == array ? twin : array;
    buffer glob = {0};
    buffer_add_bytes(&glob, longer->name.bytes, longer->name.length - shorter->name.length);
    buffer_format(out, "If the prefix \"%.*s\" means nothing, set \"rename\": {",
                  TEXT_ARG(buffer_text(&glob)));
    buffer_add_char(&glob, '*');
    json_write_string(out, buffer_text(&glob));
    buffer_add_string(out, ": \"*\"");
    add_view(out, plan, longer->pieces);
    out->failed |= glob.failed;
    buffer_clear(&glob);
}

/* The order of the piece's axes that gives the array's shape; false if there is none. */
static bool find_order(const global_array *array, const array_piece *piece, int64_t *axes) {
    uint64_t taken = 0;
    for (size_t axis = 0; axis < array->rank; axis++) {
        size_t own = 0;
        while (own < piece->rank &&
               ((taken >> own & 1) != 0 || piece->joined[own] != array->shape[axis])) {
            own++;
        }
        if (own == piece->rank) {
            return false;
        }
        taken |= UINT64_C(1) << own;
        axes[axis] = (int64_t)piece_stored_axis(piece, own);
    }
    return true;
}

/* The axis along which the view's pieces would join to this shape; the rank if there is none. */
static size_t find_shard_axis(const global_array *array, const array_piece *piece,
                              const int64_t *shape) {
    for (size_t axis = 0; !piece->is_shard && axis < piece->rank; axis++) {
        int64_t rest = shape[axis];
        for (size_t i = 0; i < array->piece_count && rest >= 0; i++) {
            const array_piece *other = &array->pieces[i];
            rest -=
                other->view == piece->view && other->rank == piece->rank ? other->shape[axis] : 0;
        }
        if (rest == 0 && piece->shape[axis] != shape[axis]) {
            return axis;
        }
    }
    return piece->rank;
}

static void add_sharding(buffer *out, const array_plan *plan, const array_piece *piece,
                         size_t axis) {
    buffer_add_string(out, "set \"sharded\": {");
    json_write_string(out, piece->stored_name);
    buffer_format(out, ": %zu", axis);
    add_view(out, plan, piece);
}

void hint_at_unjoined(buffer *out, const array_plan *plan, const array_piece *piece) {
    buffer_add_string(out, "If the view's files hold shards, which need not agree with each other, "
                           "give their axis; for the first, ");
    add_sharding(out, plan, piece, 0);
}

static bool hint_at_shards(buffer *out, const array_plan *plan, const global_array *array,
                           const array_piece *piece, const int64_t *shape) {
    const size_t axis = find_shard_axis(array, piece, shape);
    if (axis == piece->rank) {
        return false;
    }
    buffer_add_string(out, "If the view's files hold its shards, ");
    add_sharding(out, plan, piece, piece_stored_axis(piece, axis));
    return true;
}

void hint_at_layout(buffer *out, const array_plan *plan, const global_array *array) {
    const array_piece *misfit = array->misfit;
    int64_t axes[ARRAY_MAX_RANK];
    if (misfit->rank != array->rank || array->pieces->rank != array->rank ||
        array->sharded != NULL || array->is_attribute) {
        return;
    }
    if (hint_at_shards(out, plan, array, misfit, array->shape) ||
        hint_at_shards(out, plan, array, array->pieces, misfit->joined)) {
        return;
    }
    if (array->misfit_beside == NULL && find_order(array, misfit, axes)) {
        buffer_add_string(out, "If it is stored transposed, set \"transpose\": {");
        json_write_string(out, array->name);
        buffer_add_string(out, ": ");
        write_indices(out, axes, array->rank);
        add_view(out, plan, misfit);
    }
}
