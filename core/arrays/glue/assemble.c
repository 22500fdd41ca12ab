#include "core/arrays/glue/assemble.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/problem/prefer.h"
#include "core/value/dtype_exact.h"

#include <stdlib.h>

enum {
    SLICE_BYTES = 8 << 20
};

bool assembler_init(array_assembler *assembler, const array_plan *plan, const run *options,
                    const size_t *standing, shf_error *error) {
    *assembler = (array_assembler){.standing = standing};
    return reader_init(&assembler->reader, plan, options, 1, error);
}

void assembler_clear(array_assembler *assembler) {
    reader_clear(&assembler->reader);
    free(assembler->elements);
    free(assembler->filled);
    free(assembler->layers);
}

static bool is_copied(const array_piece *piece, shf_dtype dtype) {
    return piece->dtype == dtype && piece->expression == 0;
}

bool assembler_copies_only(const global_array *array, shf_dtype dtype) {
    for (size_t i = 0; i < array->piece_count; i++) {
        if (!is_copied(&array->pieces[i], dtype)) {
            return false;
        }
    }
    return true;
}

/* The usual widening, without GMP. False if it does not apply. */
static bool widen_natively(shf_dtype from, shf_dtype to, uint64_t *bits) {
    if (dtype_size(from) == sizeof(double) || (to != SHF_FLOAT32 && to != SHF_FLOAT64) ||
        element_classify(from, *bits) != ELEMENT_FINITE) {
        return false;
    }
    const double value = element_to_double(from, *bits);
    const float narrow = (float)value;
    if (to == SHF_FLOAT32 && narrow != value) {
        return false;
    }
    *bits = to == SHF_FLOAT32 ? element_load((const unsigned char *)&narrow, sizeof narrow)
                              : element_load((const unsigned char *)&value, sizeof value);
    return true;
}

static bool fail_misfit(array_assembler *assembler, size_t at, const char *complaint,
                        shf_error *error) {
    assembler->found_misfit = true;
    error_set_input(error, NOWHERE, "%s", complaint);
    return reader_locate_error(&assembler->reader, 0, at, error);
}

/* The bits to write for a place of the block that the fragment holds. */
static bool convert(array_assembler *assembler, size_t at, uint64_t *bits, shf_error *error) {
    slab_reader *reader = &assembler->reader;
    *bits = cpu_filter_element(&reader->filter, 0, at);
    if (reader->has_expression ||
        !widen_natively(reader->operands->dtype, assembler->dtype, bits)) {
        if (!reader_claims(reader, at, error)) {
            return false;
        }
        const array_claim *made = reader->claims;
        if (made->sort == ELEMENT_FINITE ? !element_of_number(assembler->dtype, &made->value, bits)
                                         : !element_of_class(assembler->dtype, made->sort, bits)) {
            return fail_misfit(assembler, at,
                               "no dtype holds both this value and the others exactly, and glue "
                               "never rounds",
                               error);
        }
    }
    if (assembler->has_nodata &&
        pattern_matches(pattern_of_value(assembler->dtype, assembler->nodata_bits), *bits)) {
        return fail_misfit(assembler, at, "once glued, its value would be read as \"nodata\"",
                           error);
    }
    return true;
}

/* Fills `count` places of the block, from `at` on, which follow each other in the slice too. */
static bool copy_run(array_assembler *assembler, size_t at, size_t count, bool copies,
                     shf_error *error) {
    const slab_reader *reader = &assembler->reader;
    const cpu_filter *filter = &reader->filter;
    const size_t size = dtype_size(assembler->dtype);
    int64_t index[ARRAY_MAX_RANK];
    slab_index(&reader->part, reader->first + at, index);
    const uint64_t place = slab_place(&assembler->slice, index);
    unsigned char *target = assembler->elements + place * assembler->width;
    bool *filled = assembler->filled + place;
    if (copies && !reader->is_complex && !filter->has_voids &&
        memchr(filled, true, count) == NULL) {
        memcpy(target, filter->elements[0] + at * size, count * size);
        memset(filled, true, count);
        assembler->unfilled -= count;
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (filled[i] || !cpu_filter_holds(filter, 0, at + i)) {
            continue;
        }
        uint64_t bits = cpu_filter_element(filter, 0, at + i);
        if (!copies && !convert(assembler, at + i, &bits, error)) {
            return false;
        }
        element_store(target + i * assembler->width, size, bits);
        if (reader->is_complex) {
            element_store(target + i * assembler->width + size, size,
                          cpu_filter_element(&reader->imaginary->filter, 0, at + i));
        }
        filled[i] = true;
        assembler->unfilled--;
    }
    return true;
}

/* How many places of `part` in a row are also next to each other in the slice. */
static uint64_t run_length(const slab *part, const slab *slice) {
    uint64_t length = 1;
    for (size_t axis = part->rank; axis-- > 0;) {
        length *= (uint64_t)part->extents[axis];
        if (part->extents[axis] != slice->extents[axis]) {
            break;
        }
    }
    return length;
}

static bool copy_fragment(array_assembler *assembler, const global_array *array, uint32_t id,
                          shf_error *error) {
    slab_reader *reader = &assembler->reader;
    const fragment *member = &reader->plan->fragments[id];
    if (!slab_intersect(&assembler->slice, member, &reader->part)) {
        return true;
    }
    const bool copies = is_copied(member->piece, assembler->dtype);
    const uint64_t row = run_length(&reader->part, &assembler->slice);
    const array_box box = fragment_box(reader->plan, array, &id);
    bool ok = reader_open(reader, &box, error);
    for (uint64_t first = 0; ok && first < reader->part.places; first += reader->count) {
        if (!reader_load(reader, first, error)) {
            return false;
        }
        cpu_filter_claims(&reader->filter, reader->count);
        for (size_t at = 0; ok && at < reader->count;) {
            size_t count = row - (first + at) % row;
            count = count < reader->count - at ? count : reader->count - at;
            ok = copy_run(assembler, at, count, copies, error);
            at += count;
        }
    }
    if (ok) {
        reader_drop_pages(reader);
    }
    return ok;
}

static bool copy_slice(array_assembler *assembler, const global_array *array, shf_error *error) {
    const size_t size = dtype_size(assembler->dtype);
    const size_t places = assembler->slice.places;
    if (!reserve(&assembler->elements, &assembler->elements_capacity, places * assembler->width, 1,
                 error) ||
        !reserve(&assembler->filled, &assembler->filled_capacity, places, sizeof(bool), error)) {
        return false;
    }
    memset(assembler->filled, false, places);
    assembler->unfilled = places;
    for (size_t layer = 0; layer < array->fragment_count && assembler->unfilled > 0; layer++) {
        if (!copy_fragment(assembler, array, (uint32_t)assembler->layers[layer], error)) {
            return false;
        }
    }
    if (assembler->unfilled > 0 && !assembler->has_nodata) {
        assembler->found_misfit = true;
        return fail_input(error, NOWHERE,
                          array->nodata->kind == NODATA_NONE
                              ? "\"%.*s\" has places with no value, which need a \"nodata\"; set "
                                "one in the problem"
                              : "no dtype holds both \"nodata\" and the values of \"%.*s\"",
                          TEXT_ARG(array->name));
    }
    for (size_t place = 0; assembler->unfilled > 0 && place < places; place++) {
        if (!assembler->filled[place]) {
            element_store(assembler->elements + place * size, size, assembler->nodata_bits);
        }
    }
    for (size_t place = 0; MACHINE_IS_BIG_ENDIAN && place < places * assembler->width / size;
         place++) {
        unsigned char *element = assembler->elements + place * size;
        element_store(element, size, element_swap(element_load(element, size), size));
    }
    return true;
}

/* A layer is its view's standing, and below that the number of its fragment. */
static bool stack_layers(array_assembler *assembler, const global_array *array, shf_error *error) {
    if (!reserve(&assembler->layers, &assembler->layer_capacity, array->fragment_count + 1,
                 sizeof *assembler->layers, error)) {
        return false;
    }
    for (size_t i = 0; i < array->fragment_count; i++) {
        const size_t id = array->first_fragment + i;
        const uint32_t view = assembler->reader.plan->fragments[id].piece->view;
        const size_t standing =
            assembler->standing == NULL ? NOT_PREFERRED : assembler->standing[view];
        assembler->layers[i] = smaller(standing, UINT32_MAX) << 32 | id;
    }
    qsort(assembler->layers, array->fragment_count, sizeof *assembler->layers, compare_uint64s);
    return true;
}

bool assembler_fill(array_assembler *assembler, const global_array *array, shf_dtype dtype,
                    output_file *file, shf_error *error) {
    assembler->width = element_width(dtype, array->pieces->form);
    const uint64_t most_places = SLICE_BYTES / assembler->width;
    assembler->found_misfit = false;
    assembler->dtype = dtype;
    assembler->has_nodata = nodata_bits(array->nodata, dtype, &assembler->nodata_bits);
    slab whole;
    slab_span(&whole, array->rank, NULL, array->shape);
    slab_grid grid;
    const uint64_t slices =
        whole.places == 0 ? 0 : slab_grid_plan(&grid, &whole, most_places, NULL);
    bool ok = stack_layers(assembler, array, error);
    for (uint64_t slice = 0; ok && slice < slices; slice++) {
        assembler->slice = whole;
        slab_narrow_to_slice(&assembler->slice, &grid, slice);
        ok = copy_slice(assembler, array, error);
        const text bytes = {(const char *)assembler->elements,
                            assembler->slice.places * assembler->width};
        ok = ok && (file == NULL || output_file_write(file, bytes, error));
    }
    return ok;
}
