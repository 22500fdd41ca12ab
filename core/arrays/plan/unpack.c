/* CF's packed values: scale_factor and add_offset become an expression, and fill values nodata. */
#include "core/arrays/plan/plan.h"

#include "core/base/memory.h"
#include "core/value/dtype_exact.h"

#include <strings.h>

enum {
    MOST_FILL_VALUES = 64
};

typedef struct unpacker {
    array_plan *plan;
    array_piece *piece;
    shf_dtype stored_dtype;
    uint64_t fills[2 * MOST_FILL_VALUES + 1];
    size_t fill_count;
} unpacker;

/* It is found whether or not it is compared. */
static const stored_array *find_attribute(const unpacker *job, const char *name) {
    const stored_array *owner = job->piece->stored;
    const array_listing *listing = &job->plan->headers[job->piece->file].listing;
    for (const stored_array *next = owner + 1;
         next < listing->arrays + listing->count && next->is_attribute; next++) {
        if (text_equal((text){next->name.bytes, next->owner_length}, owner->name) &&
            text_is(text_after(next->name, next->owner_length + 1), name)) {
            return next;
        }
    }
    return NULL;
}

static bool fail_attribute(const unpacker *job, const stored_array *attribute, const char *wanted,
                           shf_error *error) {
    return fail_input(error, (position){.file = piece_file(job->plan->problem, job->piece)},
                      "\"unpack\" needs \"%.*s\" to be %s; correct the file, or to leave the array "
                      "unchecked, set \"ignore\": [\"%.*s\"]",
                      TEXT_ARG(attribute->name), wanted, TEXT_ARG(job->piece->name));
}

/* 0 unless it holds real numbers. */
static uint64_t count_numbers(const stored_array *attribute) {
    uint64_t count = 0;
    if (attribute->unreadable == NULL && attribute->form == FORM_NUMBER) {
        dense_length(1, attribute->rank, attribute->shape, &count);
    }
    return count;
}

static uint64_t bits_at(const stored_array *attribute, uint64_t place) {
    const size_t size = dtype_size(attribute->dtype);
    const uint64_t bits = element_load(attribute->memory + place * size, size);
    return attribute->big_endian == MACHINE_IS_BIG_ENDIAN ? bits : element_swap(bits, size);
}

/* Leaves `value` as it is if there is no such attribute. */
static bool read_factor(const unpacker *job, const char *name, number *value, shf_error *error) {
    const stored_array *attribute = find_attribute(job, name);
    if (attribute == NULL) {
        return true;
    }
    if (count_numbers(attribute) != 1 ||
        element_classify(attribute->dtype, bits_at(attribute, 0)) != ELEMENT_FINITE) {
        return fail_attribute(job, attribute, "one finite number", error);
    }
    element_to_number(value, attribute->dtype, bits_at(attribute, 0));
    return true;
}

/* Pieces that are packed alike share a map. `source` is spoiled. */
static bool use_map(array_plan *plan, array_piece *piece, buffer *source, shf_error *error) {
    static const char *const NAMES[] = {"x", NULL};
    const expr_scope scope = {.use = PROGRAM_MAP, .resolve = resolve_listed, .state = NAMES};
    const size_t length = source->length;
    uint32_t id = 0;
    buffer_format(source, ";%zu", piece->expression);
    if (!buffer_check(source, error) ||
        !name_table_add(&plan->map_keys, buffer_text(source), &id, error) ||
        !reserve(&plan->maps, &plan->map_capacity, plan->map_count + 1, sizeof *plan->maps,
                 error)) {
        return false;
    }
    if (plan->borrowed_maps + id == plan->map_count) {
        element_map *map = &plan->maps[plan->map_count++];
        *map = (element_map){NULL, piece->expression};
        if (!program_compile(&map->code, &(text){source->bytes, length}, 1, &scope, NULL, error)) {
            return false;
        }
    }
    piece->expression = plan->borrowed_maps + id + 1;
    return true;
}

static bool apply_factors(const unpacker *job, shf_error *error) {
    const number one = number_decimal(1, 0);
    number scale = one;
    number offset = {0};
    buffer source = {0};
    bool ok = read_factor(job, "scale_factor", &scale, error) &&
              read_factor(job, "add_offset", &offset, error);
    if (ok && (!number_equal(&scale, &one) || number_sign(&offset) != 0)) {
        buffer_add_string(&source, "x * (");
        number_write(&source, &scale);
        buffer_add_string(&source, ") + (");
        number_write(&source, &offset);
        buffer_add_char(&source, ')');
        ok = use_map(job->plan, job->piece, &source, error);
    }
    buffer_clear(&source);
    number_clear(&scale);
    number_clear(&offset);
    return ok;
}

static void add_fill(unpacker *job, uint64_t bits) {
    for (size_t i = 0; i < job->fill_count; i++) {
        if (job->fills[i] == bits) {
            return;
        }
    }
    job->fills[job->fill_count++] = bits;
}

/* Each is rounded to the array's type, as the problem's nodata is. */
static bool read_fills(unpacker *job, const char *name, shf_error *error) {
    const stored_array *attribute = find_attribute(job, name);
    const uint64_t count = attribute == NULL ? 0 : count_numbers(attribute);
    if (attribute != NULL && (count == 0 || count > MOST_FILL_VALUES)) {
        return fail_attribute(job, attribute, "from 1 to 64 numbers", error);
    }
    number value = {0};
    for (uint64_t i = 0; i < count; i++) {
        uint64_t bits = bits_at(attribute, i);
        const element_class sort = element_classify(attribute->dtype, bits);
        if (sort == ELEMENT_FINITE) {
            element_to_number(&value, attribute->dtype, bits);
        }
        if (sort == ELEMENT_FINITE ? element_round(job->stored_dtype, &value, &bits) ||
                                         element_round(job->piece->dtype, &value, &bits)
                                   : element_of_class(job->stored_dtype, sort, &bits)) {
            add_fill(job, bits);
        }
    }
    number_clear(&value);
    return true;
}

/* Classic NetCDF has no unsigned types, and marks them with an attribute. */
static void apply_unsigned(const unpacker *job, const nodata_value *nodata) {
    const stored_array *mark = find_attribute(job, "_Unsigned");
    array_piece *piece = job->piece;
    if (mark != NULL && mark->texts != NULL && mark->rank == 0 &&
        mark->texts->length == strlen("true") &&
        strncasecmp(mark->texts->bytes, "true", mark->texts->length) == 0 &&
        piece->dtype >= SHF_INT8 && piece->dtype <= SHF_INT64) {
        piece->dtype += SHF_UINT8 - SHF_INT8;
        piece->has_nodata = nodata_bits(nodata, piece->dtype, &piece->nodata_bits);
    }
}

bool plan_unpack(array_plan *plan, const global_array *array, array_piece *piece,
                 shf_error *error) {
    unpacker job = {.plan = plan, .piece = piece, .stored_dtype = piece->dtype};
    if (piece->stored == NULL || piece->form == FORM_TEXT) {
        return true;
    }
    apply_unsigned(&job, array->nodata);
    if (piece->has_nodata) {
        add_fill(&job, piece->nodata_bits);
    }
    if (!apply_factors(&job, error) ||
        (array->has_only_numbers &&
         !(read_fills(&job, "_FillValue", error) && read_fills(&job, "missing_value", error)))) {
        return false;
    }
    if (job.fill_count > 0) {
        piece->has_nodata = true;
        piece->nodata_bits = job.fills[0];
        piece->other_nodata_count = job.fill_count - 1;
        piece->other_nodata = (const uint64_t *)copy_indices(
            &plan->pool, (const int64_t *)job.fills + 1, piece->other_nodata_count);
    }
    return arena_check(&plan->pool, error);
}
