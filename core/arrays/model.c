#include "core/arrays/model.h"

#include "core/base/memory.h"
#include "core/formats/safetensors.h"

#include <inttypes.h>
#include <stdlib.h>

const char *const BOUNDARY_NAMES[] = {"error", "wrap", "ignore", NULL};
const char *const FLOATS_NAMES[] = {"value", "bits", "ieee", NULL};

array_model *arrays_edit(shf_problem *problem) {
    array_model *model = problem->body;
    model->revision++;
    return model;
}

void arrays_clear(array_model *model) {
    for (size_t i = 0; i < model->expression_count; i++) {
        program_destroy(model->expressions[i]);
    }
    free((void *)model->expressions);
    free(model->pieces);
    free(model->local.pieces);
    name_table_clear(&model->local.view_names);
    free(model->views);
    free(model->files);
    name_table_clear(&model->view_names);
    rule_list_clear(&model->compare);
    rule_list_clear(&model->ignore);
    rule_list_clear(&model->sharded);
    rule_list_clear(&model->settings);
    for (view_rules *own = model->view_rules; own != NULL; own = own->next) {
        rule_list_clear(&own->sharded);
        rule_list_clear(&own->rename);
        rule_list_clear(&own->transpose);
    }
    number_clear(&model->nodata.value);
}

static bool check_indices(const int64_t *indices, size_t rank, int64_t least, const char *what,
                          shf_error *error) {
    if (rank > ARRAY_MAX_RANK) {
        return fail_input(error, NOWHERE, "the rank of %s passes the limit of %d", what,
                          ARRAY_MAX_RANK);
    }
    if (rank > 0 && indices == NULL) {
        return fail_input(error, NOWHERE, "%s must not be NULL", what);
    }
    for (size_t axis = 0; axis < rank; axis++) {
        if (indices[axis] < least || indices[axis] > ARRAY_MAX_INDEX) {
            return fail_input(error, NOWHERE,
                              "%s must hold integers from %s to the limit of 2^62, not %" PRId64,
                              what, least == 0 ? "0" : "-2^62", indices[axis]);
        }
    }
    return true;
}

bool arrays_set_shape(shf_problem *problem, const int64_t *shape, const shf_boundary *boundary,
                      size_t rank, shf_error *error) {
    array_model *model = arrays_edit(problem);
    if (!check_indices(shape, rank, 0, "the shape", error)) {
        return false;
    }
    for (size_t axis = 0; axis < rank; axis++) {
        model->shape[axis] = shape[axis];
        model->boundary[axis] = boundary == NULL ? SHF_BOUNDARY_ERROR : boundary[axis];
        if ((unsigned)model->boundary[axis] > SHF_BOUNDARY_IGNORE) {
            return fail_input(error, NOWHERE, "axis %zu has an unknown boundary", axis);
        }
    }
    model->rank = rank;
    model->has_shape = true;
    model->dimensions = NULL;
    return true;
}

bool arrays_set_nodata(shf_problem *problem, text spelling, shf_error *error) {
    array_model *model = arrays_edit(problem);
    return nodata_parse(&model->nodata, spelling, error);
}

name_rule *arrays_add_rule(shf_problem *problem, rule_list *list, text glob, shf_error *error) {
    const size_t count = list->globs.count;
    if (!reserve(&list->rules, &list->capacity, count + 1, sizeof *list->rules, error)) {
        return NULL;
    }
    list->rules[count] = (name_rule){.serial = arrays_edit(problem)->rule_count++};
    return glob_set_add(&list->globs, glob, error) ? &list->rules[count] : NULL;
}

bool arrays_add_view(shf_problem *problem, text name, array_view view, shf_error *error) {
    array_model *model = arrays_edit(problem);
    const size_t count = model->view_names.count;
    uint32_t id = 0;
    if (view.origin != NULL) {
        if (!check_indices(view.origin, view.origin_rank, -ARRAY_MAX_INDEX, "an origin", error)) {
            return false;
        }
        view.origin = copy_indices(&problem->pool, view.origin, view.origin_rank);
    }
    if (!arena_check(&problem->pool, error) ||
        !reserve(&model->views, &model->view_capacity, count + 1, sizeof view, error) ||
        !name_table_add(&model->view_names, name, &id, error)) {
        return false;
    }
    if (id < count) {
        return fail_input(error, NOWHERE, "two views are named \"%.*s\"; give each its own name",
                          TEXT_ARG(name));
    }
    model->views[id] = view;
    return true;
}

bool arrays_extend_view(shf_problem *problem, array_file file, shf_error *error) {
    array_model *model = arrays_edit(problem);
    if (!reserve(&model->files, &model->file_capacity, model->file_count + 1, sizeof file, error)) {
        return false;
    }
    file.view = (uint32_t)model->view_names.count - 1;
    model->files[model->file_count++] = file;
    return true;
}

bool arrays_add_file(shf_problem *problem, text name, array_view view, const input_list *files,
                     size_t which, shf_error *error) {
    const char *path = problem->inputs[files->items[which]].shown;
    if (name.bytes == NULL) {
        name = text_of(path);
    } else if (files->count > 1) {
        name = arena_format(&problem->pool, "%.*s:%s", TEXT_ARG(name), path);
    }
    return arrays_add_view(problem, name, view, error) &&
           arrays_extend_view(problem, (array_file){.input = files->items[which]}, error);
}

/* So that no byte offset within the array can overflow. */
static bool strides_are_in_range(const shf_array *array) {
    int64_t reach = 0;
    for (size_t axis = 0; array->strides != NULL && axis < array->rank; axis++) {
        int64_t stride = array->strides[axis];
        int64_t span = 0;
        if (stride < -ARRAY_MAX_INDEX ||
            __builtin_mul_overflow(imaxabs(stride), array->shape[axis], &span) ||
            __builtin_add_overflow(reach, span, &reach)) {
            return false;
        }
    }
    return reach <= ARRAY_MAX_INDEX;
}

static bool check_descriptor(const shf_array *array, shf_error *error) {
    uint64_t length = 0;
    if ((unsigned)array->dtype >= STATED_DTYPE_COUNT || (unsigned)array->location > SHF_DEVICE) {
        return fail_input(error, NOWHERE, "the array has an unknown dtype or location");
    }
    if (array->bits_type != NULL &&
        (array->dtype != SHF_UINT8 || safetensors_byte_type(array->bits_type) == NULL)) {
        return fail_input(error, NOWHERE, "the type %s cannot be compared", array->bits_type);
    }
    if (!check_indices(array->shape, array->rank, 0, "an array's shape", error) ||
        (array->origin != NULL &&
         !check_indices(array->origin, array->rank, -ARRAY_MAX_INDEX, "an origin", error))) {
        return false;
    }
    stored_array type = {0};
    stored_set_type(&type, array->dtype);
    if (!dense_length(element_width(type.dtype, type.form), array->rank, array->shape, &length) ||
        !strides_are_in_range(array)) {
        return fail_input(error, NOWHERE, "the array passes the limit of 2^62 bytes");
    }
    return array->data != NULL || length == 0 ||
           fail_input(error, NOWHERE, "the array's data must not be NULL");
}

static bool describe_memory(arena *pool, uint32_t view, const shf_array *array, array_piece *piece,
                            shf_error *error) {
    if (!check_descriptor(array, error)) {
        return false;
    }
    stored_array dense = {.rank = array->rank, .shape = array->shape};
    stored_set_type(&dense, array->dtype);
    *piece = (array_piece){
        .name = arena_copy(pool, text_of(array->name == NULL ? "" : array->name)),
        .view = view,
        .dtype = dense.dtype,
        .form = array->bits_type == NULL ? dense.form : FORM_BITS,
        .bits_type = array->bits_type == NULL ? NULL : safetensors_byte_type(array->bits_type),
        .rank = array->rank,
        .shape = copy_indices(pool, array->shape, array->rank),
        .strides = array->strides == NULL ? stored_strides(pool, &dense)
                                          : copy_indices(pool, array->strides, array->rank),
        .origin = array->origin == NULL ? NULL : copy_indices(pool, array->origin, array->rank),
        .origin_rank = array->rank,
        .memory = array->data,
        .on_device = array->location == SHF_DEVICE,
        .stream = array->stream};
    return arena_check(pool, error);
}

bool arrays_add_memory(shf_problem *problem, uint32_t view, const shf_array *array,
                       shf_error *error) {
    array_model *model = arrays_edit(problem);
    const bool ok =
        reserve(&model->pieces, &model->piece_capacity, model->piece_count + 1,
                sizeof *model->pieces, error) &&
        describe_memory(&problem->pool, view, array, &model->pieces[model->piece_count], error);
    model->piece_count += ok;
    return ok;
}

bool arrays_add_local_memory(shf_problem *problem, text view, const shf_array *array,
                             shf_error *error) {
    if (array->bits_type != NULL) {
        return fail_input(error, NOWHERE, "a local buffer has no `bits_type`; lend it as uint8");
    }
    local_buffers *own = &arrays_edit(problem)->local;
    uint32_t id = 0;
    const bool ok =
        name_table_add(&own->view_names, view, &id, error) &&
        reserve(&own->pieces, &own->capacity, own->count + 1, sizeof *own->pieces, error) &&
        describe_memory(&problem->pool, id, array, &own->pieces[own->count], error);
    own->count += ok;
    return ok;
}

const char *piece_type_name(const array_piece *piece) {
    if (piece_has_symbols(piece)) {
        return piece->form == FORM_TEXT ? "text" : piece->bits_type;
    }
    return DTYPE_NAMES[stated_dtype(piece->dtype, piece->form)];
}

bool pieces_share_type(const array_piece *a, const array_piece *b) {
    return a->dtype == b->dtype && a->form == b->form && a->bits_type == b->bits_type;
}

const char *piece_file(const shf_problem *problem, const array_piece *piece) {
    const array_model *model = problem->body;
    return piece->stored == NULL ? NULL : problem->inputs[model->files[piece->file].input].shown;
}

position piece_position(const shf_problem *problem, const array_piece *piece) {
    const array_model *model = problem->body;
    /* The views that only local buffers make come after the model's own. */
    if (piece->view < model->view_names.count && model->views[piece->view].node != NULL) {
        return json_position(&problem->source, model->views[piece->view].node);
    }
    return (position){.file = piece_file(problem, piece)};
}
