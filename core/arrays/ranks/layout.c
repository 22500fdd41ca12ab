#include "core/arrays/ranks/layout.h"

#include "core/base/memory.h"
#include "core/base/wire.h"

#include <stdlib.h>

static void put_indices(buffer *out, const int64_t *indices, size_t count) {
    for (size_t axis = 0; axis < count; axis++) {
        wire_put_integer(out, (uint64_t)indices[axis]);
    }
}

static const int64_t *take_indices(wire_reader *in, arena *pool, size_t count) {
    int64_t *indices = arena_allocate(pool, count, sizeof *indices);
    for (size_t axis = 0; indices != NULL && axis < count; axis++) {
        indices[axis] = (int64_t)wire_get_integer(in);
    }
    return indices;
}

static void describe_buffers(buffer *out, const local_buffers *own) {
    for (const array_piece *piece = own->pieces; piece != NULL && piece < own->pieces + own->count;
         piece++) {
        wire_put_text(out, own->view_names.names[piece->view]);
        wire_put_text(out, piece->name);
        wire_put_integer(out, stated_dtype(piece->dtype, piece->form));
        wire_put_integer(out, piece->origin != NULL);
        wire_put_integer(out, piece->rank);
        put_indices(out, piece->shape, piece->rank);
        put_indices(out, piece->strides, piece->rank);
        put_indices(out, piece->origin, piece->origin == NULL ? 0 : piece->rank);
    }
}

/* All but its view. */
static array_piece take_piece(wire_reader *in, arena *pool) {
    array_piece piece = {.name = arena_copy(pool, wire_get_text(in)), .is_remote = true};
    const uint64_t stated = wire_get_integer(in);
    stored_array type = {0};
    stored_set_type(&type, (shf_dtype)stated);
    piece.dtype = type.dtype;
    piece.form = type.form;
    const bool has_origin = wire_get_integer(in) != 0;
    piece.rank = wire_get_count(in);
    piece.origin_rank = piece.rank;
    piece.shape = take_indices(in, pool, piece.rank);
    piece.strides = take_indices(in, pool, piece.rank);
    piece.origin = has_origin ? take_indices(in, pool, piece.rank) : NULL;
    in->damaged |= stated >= STATED_DTYPE_COUNT || piece.rank > ARRAY_MAX_RANK;
    return piece;
}

/* A view that is there already stays as it is. */
static bool add_view(array_model *model, text name, array_view view, uint32_t *id,
                     shf_error *error) {
    const size_t count = model->view_names.count;
    if (!reserve(&model->views, &model->view_capacity, count + 1, sizeof view, error)) {
        return false;
    }
    model->views[count] = view;
    return name_table_add(&model->view_names, name, id, error);
}

static bool add_piece(array_model *model, array_piece piece, shf_error *error) {
    if (!reserve(&model->pieces, &model->piece_capacity, model->piece_count + 1, sizeof piece,
                 error)) {
        return false;
    }
    model->pieces[model->piece_count++] = piece;
    return true;
}

static bool copy_stated(array_model *model, const array_model *stated, shf_error *error) {
    *model = *stated;
    model->view_names = (name_table){0};
    model->views = NULL;
    model->view_capacity = 0;
    model->pieces = NULL;
    model->piece_count = 0;
    model->piece_capacity = 0;
    bool ok = true;
    for (size_t view = 0; ok && view < stated->view_names.count; view++) {
        uint32_t id = 0;
        ok = add_view(model, stated->view_names.names[view], stated->views[view], &id, error);
    }
    for (size_t i = 0; ok && i < stated->piece_count; i++) {
        ok = add_piece(model, stated->pieces[i], error);
    }
    return ok;
}

static bool add_buffers_of(rank_layout *layout, size_t holder, shf_bytes description,
                           shf_error *error) {
    array_model *model = &layout->model;
    wire_reader in = {.rest = {description.data, description.length}};
    for (size_t i = 0; in.rest.length > 0; i++) {
        const text view = wire_get_text(&in);
        array_piece piece = take_piece(&in, &layout->pool);
        const bool is_own = holder == layout->rank;
        if (!arena_check(&layout->pool, error)) {
            return false;
        }
        if (in.damaged || (is_own && i >= model->local.count)) {
            return fail_damaged_message(holder, error);
        }
        piece = is_own ? model->local.pieces[i] : piece;
        piece.is_local = true;
        piece.holder = holder;
        if (!add_view(model, view, (array_view){0}, &piece.view, error) ||
            !add_piece(model, piece, error)) {
            return false;
        }
    }
    return true;
}

static bool gather_buffers(rank_layout *layout, const array_model *stated, team *ranks,
                           text description, shf_error *error) {
    shf_bytes *heard = NULL;
    layout->rank = ranks->transport->rank;
    bool ok = team_tell_all(ranks, description, &heard, error) &&
              copy_stated(&layout->model, stated, error);
    for (size_t rank = 0; ok && rank < ranks->transport->rank_count; rank++) {
        ok = add_buffers_of(layout, rank, heard[rank], error);
    }
    team_forget(ranks, heard);
    return ok;
}

/*
 * Each rank tells the digest of its description, and that of the layout it has. `sum` gets the
 * digest of all descriptions, or stays "" if they are empty.
 */
static bool compare_layouts(team *ranks, text description, const char *held, digest *sum,
                            bool *all_hold_it, shf_error *error) {
    const size_t count = ranks->transport->rank_count;
    digest own = {0};
    buffer message = {0};
    buffer all = {0};
    shf_bytes *heard = NULL;
    bool ok = description.length == 0 || digest_with(DIGEST_XXH128, description, &own, error);
    wire_put_text(&message, text_of(own.hex));
    buffer_add_string(&message, held);
    ok = ok && buffer_check(&message, error) &&
         team_tell_all(ranks, buffer_text(&message), &heard, error);
    bool has_buffers = false;
    for (size_t rank = 0; ok && rank < count; rank++) {
        wire_reader in = {.rest = {heard[rank].data, heard[rank].length}};
        const text described = wire_get_text(&in);
        wire_put_text(&all, described);
        has_buffers |= described.length > 0;
    }
    ok = ok && buffer_check(&all, error) &&
         (!has_buffers || digest_with(DIGEST_XXH128, buffer_text(&all), sum, error));
    *all_hold_it = ok;
    for (size_t rank = 0; ok && rank < count; rank++) {
        wire_reader in = {.rest = {heard[rank].data, heard[rank].length}};
        wire_get_text(&in);
        *all_hold_it &= text_is(in.rest, sum->hex);
    }
    team_forget(ranks, heard);
    buffer_clear(&message);
    buffer_clear(&all);
    return ok;
}

bool layout_agree(rank_layout *layout, const array_model *stated, team *ranks, bool *is_kept,
                  shf_error *error) {
    const bool is_current =
        layout->model.revision == stated->revision && layout->rank == ranks->transport->rank;
    buffer description = {0};
    digest sum = {0};
    bool all_hold_it = false;
    describe_buffers(&description, &stated->local);
    bool ok = buffer_check(&description, error) &&
              compare_layouts(ranks, buffer_text(&description), is_current ? layout->sum.hex : "",
                              &sum, &all_hold_it, error);
    *is_kept = sum.hex[0] == '\0' ? layout_is_empty(layout) : all_hold_it;
    if (!*is_kept) {
        layout_clear(layout);
        ok = ok && (sum.hex[0] == '\0' ||
                    gather_buffers(layout, stated, ranks, buffer_text(&description), error));
        layout->sum = sum;
        if (!ok) {
            layout_clear(layout);
        }
    }
    buffer_clear(&description);
    return ok;
}

void layout_clear(rank_layout *layout) {
    name_table_clear(&layout->model.view_names);
    free(layout->model.views);
    free(layout->model.pieces);
    arena_clear(&layout->pool);
    *layout = (rank_layout){0};
}
