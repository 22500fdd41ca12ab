/* The builders of an arrays problem. */
#include "api/handles.h"
#include "core/arrays/kind.h"
#include "core/arrays/model.h"
#include "core/base/suggest.h"

#include <stdlib.h>

shf_status shf_arrays_set_shape(shf_problem *arrays, const int64_t *shape,
                                const shf_boundary *boundary, size_t rank, shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) &&
              arrays_set_shape(arrays, shape, boundary, rank, &seen);
    ok = ok && api_record(arrays,
                          (builder_call){
                              __func__, .bytes = {bytes_of_list(shape, rank, sizeof *shape),
                                                  bytes_of_list(boundary, rank, sizeof *boundary)}},
                          &seen);
    return api_built(arrays, ok, &seen, error);
}

shf_status shf_arrays_set_partial(shf_problem *arrays, bool partial, shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen);
    if (ok) {
        arrays_edit(arrays)->partial = partial;
    }
    ok = ok && api_record(arrays, (builder_call){__func__, .numbers = {partial}}, &seen);
    return api_built(arrays, ok, &seen, error);
}

shf_status shf_arrays_set_nodata(shf_problem *arrays, const char *nodata, shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) && api_expect(nodata, "nodata", &seen) &&
              arrays_set_nodata(arrays, text_of(nodata), &seen);
    ok = ok && api_record(arrays, (builder_call){__func__, .strings = {nodata}}, &seen);
    return api_built(arrays, ok, &seen, error);
}

shf_status shf_arrays_set_floats(shf_problem *arrays, const char *meaning, shf_error *error) {
    shf_error seen;
    size_t choice = 0;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) &&
              api_expect(meaning, "meaning", &seen) &&
              choose_word(text_of(meaning), FLOATS_NAMES, "floats", NOWHERE, &choice, &seen);
    if (ok) {
        arrays_edit(arrays)->floats = (float_rule)choice;
    }
    ok = ok && api_record(arrays, (builder_call){__func__, .strings = {meaning}}, &seen);
    return api_built(arrays, ok, &seen, error);
}

shf_status shf_arrays_compare(shf_problem *arrays, const char *tensor, shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) && api_expect(tensor, "tensor", &seen);
    if (ok) {
        array_model *model = arrays_edit(arrays);
        model->has_compare = true;
        ok = arrays_add_rule(arrays, &model->compare, text_of(tensor), &seen) != NULL;
    }
    ok = ok && api_record(arrays, (builder_call){__func__, .strings = {tensor}}, &seen);
    return api_built(arrays, ok, &seen, error);
}

shf_status shf_arrays_ignore(shf_problem *arrays, const char *glob, shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) && api_expect(glob, "glob", &seen) &&
              arrays_add_rule(arrays, &arrays_edit(arrays)->ignore, text_of(glob), &seen) != NULL;
    ok = ok && api_record(arrays, (builder_call){__func__, .strings = {glob}}, &seen);
    return api_built(arrays, ok, &seen, error);
}

shf_status shf_arrays_add_sharded(shf_problem *arrays, const char *glob, size_t axis,
                                  shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) && api_expect(glob, "glob", &seen);
    name_rule *rule =
        ok ? arrays_add_rule(arrays, &arrays_edit(arrays)->sharded, text_of(glob), &seen) : NULL;
    if (rule != NULL) {
        rule->axis = axis;
    }
    ok = rule != NULL &&
         api_record(arrays, (builder_call){__func__, .strings = {glob}, .numbers = {axis}}, &seen);
    return api_built(arrays, ok, &seen, error);
}

shf_status shf_arrays_add_file(shf_problem *arrays, const char *name, const char *path,
                               const int64_t *origin, size_t rank, shf_error *error) {
    shf_error seen;
    const array_view view = {.origin = origin, .origin_rank = origin == NULL ? 0 : rank};
    input_list found = {0};
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) && api_expect(path, "path", &seen) &&
              problem_add_inputs(arrays, text_of(path), NOWHERE, &found, &seen);
    for (size_t i = 0; ok && i < found.count; i++) {
        ok = arrays_add_file(arrays, name == NULL ? (text){0} : text_of(name), view, &found, i,
                             &seen);
    }
    free(found.items);
    ok = ok && api_record(arrays,
                          (builder_call){__func__, .strings = {name, path},
                                         .bytes = {bytes_of_list(origin, rank, sizeof *origin)}},
                          &seen);
    return api_built(arrays, ok, &seen, error);
}

static bool read_array(shf_array *array, const shf_array *given, shf_error *error) {
    return api_read_sized(array, sizeof *array, given, SIZE_THROUGH(shf_array, name), "shf_array",
                          error);
}

static bool add_buffer(shf_problem *arrays, text name, const shf_array *given, shf_error *error) {
    const array_model *model = arrays->body;
    shf_array array;
    if (!read_array(&array, given, error)) {
        return false;
    }
    uint32_t view = name_table_find(&model->view_names, name);
    if (view == NO_NAME) {
        view = (uint32_t)model->view_names.count;
        if (!arrays_add_view(arrays, name, (array_view){0}, error)) {
            return false;
        }
    }
    return arrays_add_memory(arrays, view, &array, error) &&
           history_add_array(&arrays->history, name.bytes, &array, error);
}

shf_status shf_arrays_add_buffer(shf_problem *arrays, const char *view, const shf_array *array,
                                 shf_error *error) {
    shf_error seen;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) && api_expect(view, "view", &seen) &&
              api_expect(array, "array", &seen) && add_buffer(arrays, text_of(view), array, &seen);
    return api_built(arrays, ok, &seen, error);
}

/* It is not recorded, since each rank makes other calls. Ranks join what these lend at a check. */
shf_status shf_arrays_add_local_buffer(shf_problem *arrays, const char *view,
                                       const shf_array *array, shf_error *error) {
    shf_error seen;
    shf_array own;
    bool ok = api_expect_kind(arrays, &ARRAYS_KIND, &seen) && api_expect(view, "view", &seen) &&
              api_expect(array, "array", &seen) && read_array(&own, array, &seen) &&
              arrays_add_local_memory(arrays, text_of(view), &own, &seen);
    if (ok) {
        arrays->has_local_data = true;
    }
    return api_built(arrays, ok, &seen, error);
}
