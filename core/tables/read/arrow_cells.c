/* Makes cells of an Arrow array's values. */
#include "core/tables/read/arrow_type.h"

#include "core/formats/csv.h"
#include "core/value/calendar.h"
#include "core/value/rational.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LONGEST_INLINE_VIEW = 12,
    MILLISECONDS_PER_DAY = SECONDS_PER_DAY * 1000
};

static bool fail_damaged(shf_error *error) {
    return fail_input(error, NOWHERE, "the Arrow data is damaged: an index lies out of range");
}

static bool bit_at(const void *bits, int64_t index) {
    return (((const uint8_t *)bits)[(uint64_t)index / 8] >> (uint64_t)index % 8 & 1) != 0;
}

/* NULL if no value is null. */
static const void *validity_of(const struct ArrowArray *array) {
    return array->null_count == 0 ? NULL : array->buffers[0];
}

static int64_t index_in_dictionary(const arrow_type *type, const void *indices, int64_t slot) {
    const int64_t index = arrow_integer(indices, type->width, slot);
    return type->has_unsigned_index
               ? (int64_t)((uint64_t)index & UINT64_MAX >> (64 - 8 * type->width))
               : index;
}

static int64_t run_at(arrow_value ends, int64_t slot) {
    int64_t low = 0;
    for (int64_t high = ends.array->length; low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (arrow_integer(ends.array->buffers[1], ends.type->width, ends.array->offset + middle) >
            slot) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static bool enter_union(arrow_value *value, int64_t slot, shf_error *error) {
    const arrow_type *type = value->type;
    const int64_t code = arrow_integer(value->array->buffers[0], 1, slot);
    if (code < 0 || type->child_of_code[code] == 0) {
        return fail_damaged(error);
    }
    if (type->kind == ARROW_DENSE_UNION) {
        slot = arrow_integer(value->array->buffers[1], type->width, slot);
    }
    *value = arrow_child(*value, type->child_of_code[code] - 1U, slot);
    return true;
}

bool arrow_resolve(arrow_value *value, shf_error *error) {
    for (;;) {
        const arrow_type *type = value->type;
        const struct ArrowArray *array = value->array;
        if (value->index < 0 || value->index >= array->length) {
            return fail_damaged(error);
        }
        const int64_t slot = array->offset + value->index;
        if (type->kind == ARROW_RUNS) {
            *value = arrow_child(*value, 1, run_at(arrow_child(*value, 0, 0), slot));
        } else if (type->kind >= ARROW_DENSE_UNION) {
            if (!enter_union(value, slot, error)) {
                return false;
            }
        } else if (type->kind == ARROW_NULL ||
                   (validity_of(array) != NULL && !bit_at(validity_of(array), slot))) {
            value->array = NULL;
            return true;
        } else if (type->kind == ARROW_DICTIONARY) {
            *value = (arrow_value){type->children, array->dictionary,
                                   index_in_dictionary(type, array->buffers[1], slot)};
        } else {
            return true;
        }
    }
}

static cell keep_draft(workspace *room, cell_form form) {
    const text spelling = workspace_keep(room);
    return (cell){spelling.bytes, (uint32_t)spelling.length, form};
}

static cell make_count(cell_form form, int64_t digits, int32_t scale, workspace *room) {
    char *bytes = arena_allocate(&room->pool, COUNT_CELL_ROOM, 1);
    return bytes == NULL ? BLANK_CELL : count_cell(bytes, form, digits, scale);
}

/* What has no inline form is spelled out in full. */
static cell read_wide_count(const arrow_type *type, const char *bytes, workspace *room) {
    mpq_t exact;
    mpq_init(exact);
    mpz_ptr digits = mpq_numref(exact);
    mpz_ptr unit = mpq_denref(exact);
    mpz_import(digits, type->width, -1, 1, 0, 0, bytes);
    if (type->kind == ARROW_SIGNED && (signed char)bytes[type->width - 1] < 0) {
        mpz_ui_pow_ui(unit, 2, 8 * type->width);
        mpz_sub(digits, digits, unit);
    }
    mpz_ui_pow_ui(unit, 10, (unsigned long)abs(type->scale));
    if (type->scale < 0) {
        mpz_mul(digits, digits, unit);
        mpz_set_ui(unit, 1);
    }
    mpq_canonicalize(exact);
    number amount = {0};
    number_take_mpq(&amount, exact);
    if (!amount.is_big) {
        return make_count(CELL_DECIMAL, amount.digits, amount.scale, room);
    }
    number_write(workspace_begin(room), &amount);
    number_clear(&amount);
    return keep_draft(room, CELL_LITERAL);
}

/* False if they do not fit. */
static inline bool load_digits(const char *bytes, size_t width, bool is_signed, int64_t *digits) {
    const size_t low_width = width < sizeof *digits ? width : sizeof *digits;
    *digits =
        is_signed ? arrow_integer(bytes, low_width, 0) : (int64_t)load_short(bytes, low_width);
    bool fits = is_signed || *digits >= 0;
    for (size_t next = low_width; next < width; next += sizeof *digits) {
        fits &= (int64_t)load_word(bytes + next) == *digits >> 63;
    }
    return fits;
}

static bool has_inline_scale(const arrow_type *type) {
    return type->scale >= 0 && type->scale <= NUMBER_MAX_SCALE;
}

static cell read_count(const arrow_type *type, const char *bytes, workspace *room) {
    int64_t digits = 0;
    if (load_digits(bytes, type->width, type->kind == ARROW_SIGNED, &digits) &&
        has_inline_scale(type)) {
        return make_count(type->form, digits, type->scale, room);
    }
    return read_wide_count(type, bytes, room);
}

/* As ISO 8601 has it, with all three parts, since a month has no fixed length and nor has a day. */
static cell read_interval(const arrow_type *type, const char *bytes, workspace *room) {
    const size_t part = sizeof(int32_t);
    const bool has_months = type->width != 2 * part;
    const int64_t months = has_months ? arrow_integer(bytes, part, 0) : 0;
    const int64_t days = type->width > part ? arrow_integer(bytes, part, has_months) : 0;
    const number seconds = number_decimal(
        type->width > part ? arrow_integer(bytes, type->width / 2, 1) : 0, type->scale);
    buffer *out = workspace_begin(room);
    buffer_format(out, "P%" PRId64 "M%" PRId64 "DT", months, days);
    number_write(out, &seconds);
    buffer_add_char(out, 'S');
    return keep_draft(room, CELL_WRITTEN);
}

static void write_hexadecimal(buffer *out, text bytes) {
    static const char DIGITS[] = "0123456789abcdef";
    char *next = buffer_extend(out, 2 * bytes.length);
    for (size_t i = 0; next != NULL && i < bytes.length; i++) {
        *next++ = DIGITS[(unsigned char)bytes.bytes[i] / 16];
        *next++ = DIGITS[(unsigned char)bytes.bytes[i] % 16];
    }
}

static cell read_uuid(const char *bytes, workspace *room) {
    static const size_t GROUPS[] = {4, 2, 2, 2, 6};
    buffer *out = workspace_begin(room);
    for (size_t i = 0; i < sizeof GROUPS / sizeof *GROUPS; bytes += GROUPS[i++]) {
        buffer_add_string(out, i == 0 ? "" : "-");
        write_hexadecimal(out, (text){bytes, GROUPS[i]});
    }
    return keep_draft(room, CELL_WRITTEN);
}

static inline text bytes_between(const struct ArrowArray *array, size_t width, int64_t slot,
                                 int64_t count) {
    const int64_t start = arrow_integer(array->buffers[1], width, slot);
    const int64_t end = arrow_integer(array->buffers[1], width, slot + count);
    return (text){end == start ? "" : (const char *)array->buffers[2] + start,
                  (size_t)(end - start)};
}

/* A view is a length, and then the bytes themselves or else a prefix, a buffer and an offset. */
static inline text bytes_of_view(const struct ArrowArray *array, const char *view) {
    const size_t length = load_half_word(view);
    if (length <= LONGEST_INLINE_VIEW) {
        return (text){view + 4, length};
    }
    const char *held = array->buffers[2 + load_half_word(view + 8)];
    return (text){held + load_half_word(view + 12), length};
}

static bool read_bytes(const arrow_type *type, text bytes, cell *out, workspace *room,
                       shf_error *error) {
    if (bytes.length > CSV_MAX_CELL) {
        return fail_input(error, NOWHERE, "a cell is longer than the limit of 16 MiB");
    }
    if (type->declared == COLUMN_BYTES) {
        buffer_add_string(workspace_begin(room), "0x");
        write_hexadecimal(&room->draft, bytes);
        *out = keep_draft(room, CELL_LITERAL);
        return true;
    }
    *out = (cell){bytes.bytes, (uint32_t)bytes.length, type->form};
    return text_utf8_prefix(bytes) == bytes.length ||
           fail_input(error, NOWHERE, "the text \"%.*s\" is not UTF-8", TEXT_ARG(bytes));
}

static cell truth_cell(bool truth) {
    return truth ? (cell){"true", 4, CELL_LITERAL} : (cell){"false", 5, CELL_LITERAL};
}

static cell read_millisecond_day(int64_t count, workspace *room) {
    return count % MILLISECONDS_PER_DAY == 0
               ? make_count(CELL_DAY, count / MILLISECONDS_PER_DAY, 0, room)
               : make_count(CELL_LOCAL_TIME, count, 3, room);
}

static bool read_time_of_day(number seconds, cell *out, workspace *room, shf_error *error) {
    if (seconds.digits < 0) {
        return fail_input(error, NOWHERE, "a time of day lies before midnight");
    }
    time_of_day_write(workspace_begin(room), seconds);
    *out = keep_draft(room, CELL_WRITTEN);
    return true;
}

bool arrow_read_scalar(arrow_value value, cell *out, workspace *room, shf_error *error) {
    const arrow_type *type = value.type;
    const int64_t slot = value.array->offset + value.index;
    const char *items = value.array->buffers[1];
    const char *bytes = type->width == 0 ? "" : items + (size_t)slot * type->width;
    switch (type->kind) {
    case ARROW_BIT:
    case ARROW_BYTE_FLAG:
        *out = truth_cell(type->kind == ARROW_BIT ? bit_at(items, slot) : *bytes != 0);
        return true;
    case ARROW_FLOAT:
        *out = (cell){bytes, (uint32_t)type->width, CELL_FLOAT};
        return true;
    case ARROW_MILLISECOND_DAY:
        *out = read_millisecond_day(arrow_integer(bytes, type->width, 0), room);
        return true;
    case ARROW_TIME_OF_DAY:
        return read_time_of_day(number_decimal(arrow_integer(bytes, type->width, 0), type->scale),
                                out, room, error);
    case ARROW_INTERVAL:
        *out = read_interval(type, bytes, room);
        return true;
    case ARROW_UUID:
        *out = read_uuid(bytes, room);
        return true;
    case ARROW_FIXED_BYTES:
        return read_bytes(type, (text){bytes, type->width}, out, room, error);
    case ARROW_BYTES:
        return read_bytes(type, bytes_between(value.array, type->width, slot, 1), out, room, error);
    case ARROW_BYTES_VIEW:
        return read_bytes(type, bytes_of_view(value.array, bytes), out, room, error);
    default:
        *out = read_count(type, bytes, room);
        return true;
    }
}

bool arrow_read_cell(arrow_value value, cell *out, workspace *room, shf_error *error) {
    *out = BLANK_CELL;
    if (!arrow_resolve(&value, error)) {
        return false;
    }
    if (value.array == NULL || value.type->kind < ARROW_LIST) {
        return value.array == NULL || arrow_read_scalar(value, out, room, error);
    }
    buffer json = {0};
    const bool ok = arrow_write_json(&json, value, room, error) && buffer_check(&json, error);
    const text kept = arena_copy(&room->pool, buffer_text(&json));
    *out = (cell){kept.bytes, (uint32_t)kept.length, CELL_NESTED};
    buffer_clear(&json);
    return ok;
}

/* The quick ways below read nulls as values, and give false where some value needs more care. */
static inline bool read_counts_of_width(arrow_value first, size_t width, size_t count, cell *out,
                                        char *room) {
    const char *bytes =
        (const char *)first.array->buffers[1] + (size_t)(first.array->offset + first.index) * width;
    const cell_form form = first.type->form;
    const int32_t scale = first.type->scale;
    bool fit = true;
    for (size_t i = 0; i < count; i++) {
        int64_t digits = 0;
        __builtin_prefetch(bytes + (i + count) * width);
        fit &= load_digits(bytes + i * width, width, true, &digits);
        out[i] = count_cell(room + i * COUNT_CELL_ROOM, form, digits, scale);
    }
    return fit;
}

__attribute__((flatten)) static bool read_counts(arrow_value first, size_t count, cell *out,
                                                 arena *pool) {
    char *room = arena_allocate(pool, count, COUNT_CELL_ROOM);
    if (room == NULL || !has_inline_scale(first.type)) {
        return false;
    }
    switch (first.type->width) {
    case 4:
        return read_counts_of_width(first, 4, count, out, room);
    case 8:
        return read_counts_of_width(first, 8, count, out, room);
    case 16:
        return read_counts_of_width(first, 16, count, out, room);
    default:
        return read_counts_of_width(first, first.type->width, count, out, room);
    }
}

/* Texts that lie end to end are UTF-8 if the whole is, and none starts within a character. */
__attribute__((always_inline)) static inline bool
read_texts_of_width(arrow_value first, size_t width, size_t count, cell *out, bool *all_plain) {
    const int64_t slot = first.array->offset + first.index;
    const text whole = bytes_between(first.array, width, slot, (int64_t)count);
    if (whole.length == 0 || whole.length > CSV_MAX_CELL ||
        text_utf8_prefix(whole) < whole.length) {
        return false;
    }
    const void *offsets = first.array->buffers[1];
    const char *bytes = first.array->buffers[2];
    const cell_form form = first.type->form;
    int64_t start = arrow_integer(offsets, width, slot);
    for (size_t i = 0; i < count; i++) {
        const int64_t end = arrow_integer(offsets, width, slot + (int64_t)i + 1);
        __builtin_prefetch((const char *)offsets + ((size_t)slot + i + count) * width);
        __builtin_prefetch(bytes + start + whole.length);
        out[i] = (cell){bytes + start, (uint32_t)(end - start), form};
        if (end == start || (signed char)bytes[start] <= ' ') {
            *all_plain = false;
            if (end > start && is_continuation_byte(bytes[start])) {
                return false;
            }
        }
        start = end;
    }
    return true;
}

/* Polars's text. A null's view may hold anything, so it is not followed. */
static bool read_text_views(arrow_value first, size_t count, cell *out, bool *all_plain) {
    const int64_t slot = first.array->offset + first.index;
    const char *views = (const char *)first.array->buffers[1] + (size_t)slot * first.type->width;
    const void *validity = validity_of(first.array);
    for (size_t i = 0; i < count; i++) {
        if (validity != NULL && !bit_at(validity, slot + (int64_t)i)) {
            continue;
        }
        const text bytes = bytes_of_view(first.array, views + i * first.type->width);
        if (bytes.length > CSV_MAX_CELL ||
            (!is_ascii(bytes) && text_utf8_prefix(bytes) < bytes.length)) {
            return false;
        }
        *all_plain &= bytes.length > 0 && (signed char)bytes.bytes[0] > ' ';
        out[i] = (cell){bytes.bytes, (uint32_t)bytes.length, first.type->form};
    }
    return true;
}

__attribute__((always_inline)) static inline bool
look_up_of_width(arrow_value first, size_t width, size_t count, cell *out, const cell *entries) {
    const void *indices = first.array->buffers[1];
    const int64_t slot = first.array->offset + first.index;
    const uint64_t entry_count = (uint64_t)first.array->dictionary->length;
    for (size_t i = 0; i < count; i++) {
        const uint64_t index = (uint64_t)arrow_integer(indices, width, slot + (int64_t)i);
        if (index >= entry_count) {
            return false;
        }
        out[i] = entries[index];
    }
    return true;
}

/* A dictionary that is no longer than the rows is read whole. */
static bool read_through_dictionary(arrow_value first, size_t count, cell *out, bool *all_plain,
                                    workspace *room) {
    const arrow_value dictionary = {first.type->children, first.array->dictionary, 0};
    size_t entry_count = (size_t)dictionary.array->length;
    cell *entries =
        entry_count <= count ? arena_allocate(&room->pool, entry_count, sizeof *entries) : NULL;
    shf_error unused;
    if (entries == NULL ||
        !arrow_read_cells(dictionary, &entry_count, entries, all_plain, room, &unused)) {
        return false;
    }
    return first.type->width == 4 ? look_up_of_width(first, 4, count, out, entries)
                                  : look_up_of_width(first, first.type->width, count, out, entries);
}

static void read_floats(arrow_value first, size_t count, cell *out) {
    const size_t width = first.type->width;
    const char *bytes =
        (const char *)first.array->buffers[1] + (size_t)(first.array->offset + first.index) * width;
    for (size_t i = 0; i < count; i++) {
        out[i] = (cell){bytes + i * width, (uint32_t)width, CELL_FLOAT};
    }
}

static bool read_quickly(arrow_value first, size_t count, cell *out, bool *all_plain,
                         workspace *room) {
    const arrow_type *type = first.type;
    if (type->kind == ARROW_SIGNED) {
        return read_counts(first, count, out, &room->pool);
    }
    if (type->kind == ARROW_FLOAT) {
        read_floats(first, count, out);
        return true;
    }
    if (type->kind == ARROW_DICTIONARY) {
        return read_through_dictionary(first, count, out, all_plain, room);
    }
    if (type->kind == ARROW_BYTES_VIEW && type->declared != COLUMN_BYTES) {
        return read_text_views(first, count, out, all_plain);
    }
    if (type->kind != ARROW_BYTES || type->declared == COLUMN_BYTES) {
        return false;
    }
    return type->width == 4 ? read_texts_of_width(first, 4, count, out, all_plain)
                            : read_texts_of_width(first, 8, count, out, all_plain);
}

bool arrow_read_cells(arrow_value first, size_t *count, cell *out, bool *all_plain, workspace *room,
                      shf_error *error) {
    if (*count > 0 && first.index + (int64_t)*count <= first.array->length &&
        read_quickly(first, *count, out, all_plain, room)) {
        const void *validity = validity_of(first.array);
        for (size_t i = 0; validity != NULL && i < *count; i++) {
            if (!bit_at(validity, first.array->offset + first.index + (int64_t)i)) {
                out[i] = BLANK_CELL;
            }
        }
        return true;
    }
    *all_plain = false;
    for (size_t i = 0; i < *count; i++, first.index++) {
        if (!arrow_read_cell(first, &out[i], room, error)) {
            *count = i;
            return false;
        }
    }
    return true;
}
