#include "core/arrays/read/reader.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/value/dtype_exact.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_FETCHED_BYTES = 8 << 20
};

static double round_up(const number *value) {
    const double below = number_round_down(value);
    number exact = {0};
    number_set_double(&exact, below);
    bool is_exact = number_equal(&exact, value);
    number_clear(&exact);
    return is_exact ? below : nextafter(below, INFINITY);
}

static void use_tolerance(slab_reader *reader, const tolerance *allowed) {
    const float_rule floats = reader->model->floats;
    const filter_rule below = {.by_bits = floats == FLOATS_BY_BITS,
                               .absolute = number_round_down(&allowed->absolute),
                               .relative = number_round_down(&allowed->relative),
                               .has_ulp = allowed->has_ulp,
                               .ulp = allowed->ulp,
                               .nan_differs = floats == FLOATS_IEEE};
    filter_rule above = below;
    above.absolute = round_up(&allowed->absolute);
    above.relative = round_up(&allowed->relative);
    reader->allowed = allowed;
    reader->device_rule = below;
    reader->rule = cpu_filter_rule_between(below, above);
    reader->rule.has_ulp = below.has_ulp;
    reader->rule.ulp = below.ulp;
    reader->rule.nan_differs = below.nan_differs;
    reader->rule.nodata_differs = !allows(reader->plan->problem->waived, ALLOW_ONE_SIDED_NODATA);
}

bool reader_init(slab_reader *reader, const array_plan *plan, const run *options,
                 size_t most_members, shf_error *error) {
    const array_model *model = plan->model;
    *reader =
        (slab_reader){.plan = plan, .model = model, .options = options, .capacity = most_members};
    reader->runners = allocate(plan->map_count, sizeof *reader->runners, error);
    reader->columns = allocate(most_members, sizeof *reader->columns, error);
    reader->operands = allocate(most_members, sizeof *reader->operands, error);
    reader->claims = allocate(most_members, sizeof *reader->claims, error);
    return reader->runners != NULL && reader->columns != NULL && reader->operands != NULL &&
           reader->claims != NULL &&
           file_cache_init(&reader->files, plan, most_members, options->threads, error);
}

void reader_clear(slab_reader *reader) {
    for (size_t i = 0; reader->runners != NULL && i < reader->plan->map_count; i++) {
        interval_clear(&reader->runners[i].bounded);
        evaluator_destroy(reader->runners[i].exact);
    }
    for (size_t i = 0; reader->claims != NULL && i < reader->capacity; i++) {
        number_clear(&reader->claims[i].value);
    }
    for (size_t i = 0; reader->columns != NULL && i < reader->capacity; i++) {
        free(reader->columns[i].window.decoded);
    }
    if (reader->imaginary != NULL) {
        reader_clear(reader->imaginary);
    }
    free(reader->imaginary);
    free(reader->runners);
    free(reader->columns);
    free(reader->operands);
    free(reader->claims);
    free(reader->fetched.columns);
    number_clear(&reader->input);
    cpu_filter_clear(&reader->filter);
    file_cache_clear(&reader->files);
    *reader = (slab_reader){0};
}

static void show_received(const slab_reader *reader, size_t column, array_window *window) {
    int64_t stride = (int64_t)dtype_size(reader_piece(reader, column)->dtype);
    for (size_t step = reader->part.rank; step-- > 0;) {
        const size_t axis = slab_axis(&reader->part, step);
        window->strides[axis] = stride;
        stride *= reader->part.extents[axis];
    }
    window->data = reader->received[column];
}

static bool find_window(slab_reader *reader, size_t column, const int64_t *start,
                        const int64_t *extents, shf_error *error) {
    const array_piece *piece = reader_piece(reader, column);
    array_window *window = &reader->columns[column].window;
    if (piece->is_remote) {
        show_received(reader, column, window);
        return true;
    }
    return file_cache_window(&reader->files, piece, start, extents, window, error);
}

static bool find_imaginary_parts(slab_reader *reader, size_t column, const int64_t *start,
                                 const int64_t *extents, shf_error *error) {
    static const unsigned char ZERO[sizeof(uint64_t)];
    const array_piece *piece = reader_piece(reader, column);
    const array_window *real = &reader->real->columns[column].window;
    array_window *window = &reader->columns[column].window;
    if (piece->form != FORM_COMPLEX) {
        *window = (array_window){.data = ZERO};
        return true;
    }
    if (piece->is_remote) {
        show_received(reader->real, column, window);
        window->data += reader->part.places * dtype_size(piece->dtype);
        return true;
    }
    if (piece_is_decoded(piece)) {
        window->data = real->data;
        memcpy(window->strides, real->strides, sizeof real->strides);
    } else if (!file_cache_window(&reader->real->files, piece, start, extents, window, error)) {
        return false;
    }
    window->data += dtype_size(piece->dtype);
    return true;
}

static bool find_data(slab_reader *reader, size_t column, shf_error *error) {
    reader_column *own = &reader->columns[column];
    const array_piece *piece = own->member->piece;
    const slab *part = reader->filter.is_ragged ? &own->held : &reader->part;
    int64_t start[ARRAY_MAX_RANK];
    for (size_t axis = 0; axis < part->rank; axis++) {
        start[axis] = fragment_own_index(own->member, axis, part->low[axis]);
    }
    if (reader->is_crowded) {
        file_cache_release(reader->real != NULL ? &reader->real->files : &reader->files);
    }
    if (reader->real != NULL ? !find_imaginary_parts(reader, column, start, part->extents, error)
                             : !find_window(reader, column, start, part->extents, error)) {
        return false;
    }
    for (size_t step = 0; step < part->rank; step++) {
        own->strides[step] = own->window.strides[slab_axis(part, step)];
    }
    reader->operands[column] = (operand){
        .data = own->window.data,
        .strides = own->strides,
        .dtype = piece->dtype,
        .swapped = piece->swapped,
        .on_device = piece->on_device && (reader->real == NULL || piece->form == FORM_COMPLEX),
        .stream = piece->stream,
        .has_nodata = piece->has_nodata,
        .nodata_bits = piece->nodata_bits};
    return true;
}

static bool prepare_runner(slab_reader *reader, size_t expression, shf_error *error) {
    if (expression == 0 || reader->runners[expression - 1].exact != NULL) {
        return true;
    }
    expression_runner *runner = &reader->runners[expression - 1];
    const element_map *map = &reader->plan->maps[expression - 1];
    return interval_begin(&runner->bounded, map->code, error) &&
           evaluator_create(&runner->exact, map->code, reader->options->isa, error) &&
           prepare_runner(reader, map->then, error);
}

static bool open_column(slab_reader *reader, size_t index, const fragment *member,
                        shf_error *error) {
    reader_column *column = &reader->columns[index];
    const operand *source = &reader->operands[index];
    int64_t extents[ARRAY_MAX_RANK];
    batch own = reader->work;
    column->member = member;
    column->expression = reader->real == NULL ? member->piece->expression : 0;
    if (reader->filter.is_ragged) {
        /* A ragged box is too small to be sliced, so every member meets the slab. */
        const bool meets = slab_intersect(&reader->part, member, &column->held);
        assert(meets);
        (void)meets;
        own = slab_batch(&column->held, extents);
    }
    if (!find_data(reader, index, error)) {
        return false;
    }
    route_plan(&column->way, &own, source);
    reader->has_expression |= column->expression != 0;
    reader->on_device |= source->on_device;
    reader->has_only_numbers &= member->piece->form == FORM_NUMBER;
    reader->has_symbols |= piece_has_symbols(member->piece);
    reader->is_complex |= member->piece->form == FORM_COMPLEX && reader->real == NULL;
    reader->merges_nodata |= member->piece->other_nodata_count > 0;
    reader->is_in_place &=
        route_is_dense(&column->way) && !source->on_device && !reader->merges_nodata;
    cpu_filter_set_column(&reader->filter, index, source);
    return prepare_runner(reader, column->expression, error);
}

static bool open_imaginary(slab_reader *reader, const array_box *box, shf_error *error) {
    if (reader->imaginary == NULL) {
        reader->imaginary = allocate(1, sizeof *reader, error);
        if (reader->imaginary == NULL || !reader_init(reader->imaginary, reader->plan,
                                                      reader->options, reader->capacity, error)) {
            return false;
        }
    }
    reader->imaginary->real = reader;
    reader->imaginary->part = reader->part;
    return reader_open(reader->imaginary, box, error);
}

void reader_choose_array(slab_reader *reader, uint32_t array) {
    reader->array = &reader->plan->arrays[array];
    const bool has_own = reader->array->allowed != NULL && !reader->plan->is_exact;
    const tolerance *allowed = has_own ? reader->array->allowed : &reader->options->allowed;
    if (allowed != reader->allowed) {
        use_tolerance(reader, allowed);
    }
}

bool reader_open(slab_reader *reader, const array_box *box, shf_error *error) {
    const size_t count = box->member_count;
    reader_choose_array(reader, box->array);
    reader->work = slab_batch(&reader->part, reader->extents);
    reader->work.operand_count = count;
    reader->work.operands = reader->operands;
    reader->work.rule = reader->device_rule;
    reader->has_expression = false;
    reader->has_only_numbers = true;
    reader->has_symbols = false;
    reader->is_complex = false;
    reader->merges_nodata = false;
    reader->on_device = false;
    reader->fetched.count = 0;
    reader->is_crowded = count > reader->files.slot_count;
    reader->is_in_place = !reader->is_crowded && !box->is_ragged;
    file_cache_release(&reader->files);
    bool ok = cpu_filter_begin(&reader->filter, kernels_for(reader->options->isa), reader->rule,
                               count, error);
    reader->filter.is_ragged = box->is_ragged;
    for (size_t i = 0; ok && i < count; i++) {
        ok = open_column(reader, i, &reader->plan->fragments[box->members[i]], error);
    }
    if (ok && reader->on_device && (reader->options->device == NULL || reader->is_crowded)) {
        return fail_input(error, NOWHERE,
                          "views in device memory need a back end other than cpu, and cannot "
                          "overlap thousands of files");
    }
    return ok && (!reader->is_complex || open_imaginary(reader, box, error));
}

/* The bytes from its first element to its last, if they were read in one pass; else 0. */
static size_t find_spent_length(const reader_column *column) {
    const array_piece *piece = column->member->piece;
    const route *way = &column->way;
    const bool is_interleaved =
        piece->form == FORM_COMPLEX || (piece->stored != NULL && piece->stored->strides != NULL);
    int64_t length = (int64_t)way->size;
    if (!is_interleaved && (way->rank > 1 || way->strides[0] != length)) {
        return 0;
    }
    for (size_t axis = way->rank; axis-- > 0;) {
        if (way->strides[axis] < length) {
            return 0;
        }
        length += (way->extents[axis] - 1) * way->strides[axis];
    }
    return (size_t)length;
}

void reader_drop_pages(slab_reader *reader) {
    for (size_t i = 0;
         !reader->is_crowded && !reader->filter.is_ragged && i < reader->work.operand_count; i++) {
        const text bytes = {(const char *)reader->operands[i].data,
                            find_spent_length(&reader->columns[i])};
        file_cache_drop_pages(&reader->files, reader->options, reader_piece(reader, i), bytes);
    }
}

static void use_columns(slab_reader *reader, const unsigned char *columns, size_t column_bytes,
                        size_t row) {
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        const size_t size = reader->columns[column].way.size;
        const unsigned char *elements = columns + column * column_bytes + row * size;
        if (reader->count % GROUP_PLACES == 0) {
            reader->filter.elements[column] = elements;
        } else {
            memcpy(reader->filter.columns[column].room, elements, reader->count * size);
            cpu_filter_use_room(&reader->filter, column, reader->count);
        }
    }
}

void reader_take(slab_reader *reader, const filter_answer *answer, size_t row, size_t count,
                 const uint64_t *places) {
    reader->first = 0;
    reader->listed = places;
    reader->count = count;
    use_columns(reader, answer->elements, answer->column_bytes, row);
}

/* Each copy is larger than the last, so that a few blocks cost little, and many cost few waits. */
static bool load_from_device(slab_reader *reader, shf_error *error) {
    const backend *device = reader->options->device;
    const size_t columns = reader->work.operand_count;
    fetched_places *held = &reader->fetched;
    if (reader->first < held->first || reader->first + reader->count > held->first + held->count) {
        const size_t block = reader->filter.block_places;
        const size_t most = MOST_FETCHED_BYTES / sizeof(uint64_t) / columns / block * block;
        const size_t wanted = larger(block, smaller(8 * held->count, most));
        held->first = reader->first;
        held->count = smaller(wanted, reader->part.places - reader->first);
        if (!reserve(&held->columns, &held->capacity, held->count * columns, sizeof(uint64_t),
                     error) ||
            !device->fetch(device->state, &reader->work, held->first, held->count, held->columns,
                           held->count * sizeof(uint64_t), error)) {
            held->count = 0;
            return false;
        }
    }
    use_columns(reader, held->columns, held->count * sizeof(uint64_t), reader->first - held->first);
    return true;
}

/* Copies the rows that a member has of the block, and notes where they lie. */
static void gather_rows(slab_reader *reader, size_t column) {
    const reader_column *own = &reader->columns[column];
    cpu_filter_column *target = &reader->filter.columns[column];
    const slab *held = &own->held;
    const uint64_t row = (uint64_t)held->extents[slab_axis(held, held->rank - 1)];
    const uint64_t length = held->places == reader->part.places ? held->places : row;
    target->present = NO_PLACES;
    for (uint64_t source = 0; source < held->places; source += length) {
        int64_t index[ARRAY_MAX_RANK];
        slab_index(held, source, index);
        const uint64_t place = slab_place(&reader->part, index);
        const uint64_t from = larger(place, reader->first);
        const uint64_t to = smaller(place + length, reader->first + reader->count);
        if (from < to) {
            route_gather(&own->way, reader->operands[column].data, source + (from - place),
                         to - from, target->room + (from - reader->first) * own->way.size);
            place_set_add_run(&target->present, from - reader->first, to - reader->first);
        }
    }
}

/* Copies each column's block, so that its file can be closed before the next is opened. */
static bool load_copies(slab_reader *reader, shf_error *error) {
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        const route *way = &reader->columns[column].way;
        unsigned char *room = reader->filter.columns[column].room;
        if (reader->is_crowded && !piece_is_decoded(reader_piece(reader, column)) &&
            !find_data(reader, column, error)) {
            return false;
        }
        if (reader->filter.is_ragged) {
            memset(room, 0, reader->count * way->size);
            gather_rows(reader, column);
        } else {
            route_gather(way, reader->operands[column].data, reader->first, reader->count, room);
        }
        cpu_filter_use_room(&reader->filter, column, reader->count);
    }
    return true;
}

static bool load_block(slab_reader *reader, uint64_t first, shf_error *error) {
    const uint64_t rest = reader->part.places - first;
    reader->first = first;
    reader->listed = NULL;
    reader->count = smaller(rest, reader->filter.block_places);
    if (reader->on_device) {
        return load_from_device(reader, error);
    }
    if (reader->is_crowded || reader->filter.is_ragged) {
        return load_copies(reader, error);
    }
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        cpu_filter_load(&reader->filter, column, &reader->columns[column].way,
                        reader->operands[column].data, first, reader->count);
    }
    return true;
}

/* The filter knows one nodata for each column, so the block gets that in place of any other. */
static void merge_nodata(slab_reader *reader, size_t column) {
    const array_piece *piece = reader_piece(reader, column);
    const size_t size = dtype_size(piece->dtype);
    cpu_filter *filter = &reader->filter;
    unsigned char *room = filter->columns[column].room;
    for (size_t i = 0; i < piece->other_nodata_count; i++) {
        place_set found = NO_PLACES;
        if (!filter->kernel->match(
                filter->elements[column], size, (reader->count + GROUP_PLACES - 1) / GROUP_PLACES,
                pattern_of_value(piece->dtype, piece->other_nodata[i]), found.words)) {
            continue;
        }
        memmove(room, filter->elements[column], reader->count * size);
        for (size_t at = place_set_next(&found, 0, reader->count); at < reader->count;
             at = place_set_next(&found, at + 1, reader->count)) {
            element_store(room + at * size, size, piece->nodata_bits);
        }
        cpu_filter_use_room(filter, column, reader->count);
    }
}

bool reader_load(slab_reader *reader, uint64_t first, shf_error *error) {
    if (!load_block(reader, first, error)) {
        return false;
    }
    for (size_t i = 0; reader->merges_nodata && i < reader->work.operand_count; i++) {
        merge_nodata(reader, i);
    }
    return !reader->is_complex || load_block(reader->imaginary, first, error);
}

void reader_find_claims(slab_reader *reader) {
    cpu_filter_claims(&reader->filter, reader->count);
    if (reader->is_complex) {
        reader_find_claims(reader->imaginary);
    }
}

void reader_own_index(const slab_reader *reader, size_t column, size_t at, int64_t *index) {
    const fragment *member = reader->columns[column].member;
    slab_index(&reader->part, reader_place(reader, at), index);
    for (size_t axis = 0; axis < reader->part.rank; axis++) {
        index[axis] = fragment_own_index(member, axis, index[axis]);
    }
}

bool reader_locate_error(const slab_reader *reader, size_t column, size_t at, shf_error *error) {
    if (error->status != SHF_BAD_INPUT) {
        return false;
    }
    const uint32_t view = reader_view(reader, column);
    int64_t index[ARRAY_MAX_RANK];
    buffer element = {0};
    reader_own_index(reader, column, at, index);
    buffer_add(&element, reader->array->name);
    write_indices(&element, index, reader->part.rank);
    if (buffer_check(&element, error)) {
        error_set_input(error, piece_position(reader->plan->problem, reader_piece(reader, column)),
                        "element %.*s of the view \"%.*s\": %s", TEXT_ARG(buffer_text(&element)),
                        TEXT_ARG(reader->model->view_names.names[view]), error->message);
    }
    buffer_clear(&element);
    return false;
}

bool reader_claim(slab_reader *reader, size_t column, size_t at, array_claim *made,
                  shf_error *error) {
    const shf_dtype dtype = reader->operands[column].dtype;
    const size_t expression = reader->columns[column].expression;
    made->column = column;
    made->bits = cpu_filter_element(&reader->filter, column, at);
    made->is_nodata = cpu_filter_is_nodata(&reader->filter, column, at);
    made->is_symbol = reader->has_symbols && piece_has_symbols(reader_piece(reader, column));
    made->sort =
        made->is_nodata || made->is_symbol ? ELEMENT_NAN : element_classify(dtype, made->bits);
    made->is_float = dtype_is_float(dtype) && expression == 0 && !made->is_nodata;
    if (made->sort == ELEMENT_FINITE) {
        element_to_number(&made->value, dtype, made->bits);
    }
    for (size_t map = expression; made->sort == ELEMENT_FINITE && map != 0;
         map = reader->plan->maps[map - 1].then) {
        const number input = made->value;
        made->value = reader->input;
        reader->input = input;
        if (!evaluate_map(reader->runners[map - 1].exact, &reader->input, &made->value, NULL,
                          error)) {
            return reader_locate_error(reader, column, at, error);
        }
    }
    return !reader->is_complex ||
           reader_claim(reader->imaginary, column, at, reader_imaginary(reader, made), error);
}

bool reader_claims(slab_reader *reader, size_t at, shf_error *error) {
    reader->claim_count = 0;
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        if (cpu_filter_holds(&reader->filter, column, at) &&
            !reader_claim(reader, column, at, &reader->claims[reader->claim_count++], error)) {
            return false;
        }
    }
    if (reader->is_complex) {
        reader->imaginary->claim_count = reader->claim_count;
    }
    return true;
}
