#include "core/arrays/check/noted_values.h"

#include "core/base/machine.h"
#include "core/value/dtype_exact.h"
#include "core/value/shortest.h"

#include <inttypes.h>

/* What follows in the notes. */
typedef enum value_form {
    VALUE_SPELLED,       /* its exact spelling */
    VALUE_SPELLED_FLOAT, /* its exact spelling, and its brief one */
    VALUE_DOUBLE         /* the bits of a double */
} value_form;

typedef struct noted_value {
    value_form form;
    text exact;
    text brief;
    double real;
} noted_value;

static void spell_part(buffer *out, const slab_reader *reader, const array_claim *made,
                       bool briefly) {
    const shf_dtype dtype = reader->operands[made->column].dtype;
    const bool shows_bits = reader->model->floats == FLOATS_BY_BITS && made->is_float;
    if (made->is_nodata) {
        buffer_add_string(out, "nodata");
    } else if (made->sort == ELEMENT_NAN && shows_bits && !briefly) {
        buffer_format(out, "nan(0x%" PRIx64 ")", made->bits);
    } else if (made->sort == ELEMENT_NAN) {
        buffer_add_string(out, "nan");
    } else if (made->sort != ELEMENT_FINITE) {
        buffer_add_string(out, made->sort == ELEMENT_PLUS_INFINITY ? "inf" : "-inf");
    } else if (shows_bits && made->bits == dtype_sign_bit(dtype)) {
        buffer_add_string(out, "-0");
    } else if (briefly) {
        write_shortest_decimal(out, element_to_double(dtype, made->bits));
    } else {
        number_write(out, &made->value);
    }
}

/* Text is quoted beside anything else, so that it cannot pass for that. */
static void spell_symbol(buffer *out, const slab_reader *reader, const array_claim *made) {
    const array_piece *piece = reader_piece(reader, made->column);
    bool is_alone = true;
    for (size_t i = 0; i < reader->claim_count; i++) {
        is_alone &= pieces_share_type(piece, reader_piece(reader, reader->claims[i].column));
    }
    if (piece->form == FORM_BITS) {
        buffer_format(out, "0x%02" PRIx64 "%s%s", made->bits, is_alone ? "" : " of ",
                      is_alone ? "" : piece_type_name(piece));
        return;
    }
    const text value = reader->plan->texts.names[made->bits];
    /* A report is UTF-8, and HDF5's text need not be. */
    const bool is_plain = is_alone && text_utf8_prefix(value) == value.length &&
                          memchr(value.bytes, '\0', value.length) == NULL &&
                          !text_starts_with(value, "\"");
    if (is_plain) {
        buffer_add(out, value);
        return;
    }
    buffer_add_char(out, '"');
    for (size_t i = 0; i < value.length; i++) {
        const unsigned char byte = (unsigned char)value.bytes[i];
        buffer_format(out, byte >= ' ' && byte <= '~' && byte != '\\' ? "%c" : "\\x%02x", byte);
    }
    buffer_add_char(out, '"');
}

/* A complex number is spelled as in Python: 1.5-2j. */
static void spell(buffer *out, const slab_reader *reader, const array_claim *made, bool briefly) {
    if (made->is_symbol) {
        spell_symbol(out, reader, made);
        return;
    }
    spell_part(out, reader, made, briefly);
    if (reader->is_complex) {
        const size_t sign = out->length;
        buffer_add_char(out, '+');
        spell_part(out, reader->imaginary, reader_imaginary(reader, made), briefly);
        if (!out->failed && out->bytes[sign + 1] == '-') {
            memmove(out->bytes + sign, out->bytes + sign + 1, --out->length - sign);
        }
        buffer_add_char(out, 'j');
    }
}

static bool is_plain_float(const slab_reader *reader, const array_claim *made) {
    return made->is_float && made->sort == ELEMENT_FINITE && !reader->is_complex &&
           (reader->model->floats != FLOATS_BY_BITS ||
            made->bits != dtype_sign_bit(reader->operands[made->column].dtype));
}

static void note_spelling(buffer *notes, const slab_reader *reader, const array_claim *made,
                          bool briefly) {
    buffer spelling = {0};
    spell(&spelling, reader, made, briefly);
    wire_put_text(notes, buffer_text(&spelling));
    notes->failed |= spelling.failed;
    buffer_clear(&spelling);
}

void note_value(buffer *notes, const slab_reader *reader, const array_claim *made) {
    if (is_plain_float(reader, made)) {
        const double real = element_to_double(reader->operands[made->column].dtype, made->bits);
        wire_put_integer(notes, VALUE_DOUBLE);
        wire_put_text(notes, (text){(const char *)&real, sizeof real});
        return;
    }
    wire_put_integer(notes, made->is_float ? VALUE_SPELLED_FLOAT : VALUE_SPELLED);
    note_spelling(notes, reader, made, false);
    if (made->is_float) {
        note_spelling(notes, reader, made, true);
    }
}

void note_spelled_value(buffer *notes, text spelling) {
    wire_put_integer(notes, VALUE_SPELLED);
    wire_put_text(notes, spelling);
}

bool claims_are_spelled_alone(const slab_reader *reader) {
    bool all_plain = true;
    bool any_float = false;
    for (size_t i = 0; i < reader->claim_count; i++) {
        all_plain &= is_plain_float(reader, &reader->claims[i]);
        any_float |= reader->claims[i].is_float;
    }
    return all_plain || !any_float;
}

static noted_value read_value(wire_reader *notes) {
    noted_value value = {.form = (value_form)wire_get_integer(notes)};
    value.exact = wire_get_text(notes);
    if (value.form == VALUE_DOUBLE) {
        memcpy(&value.real, value.exact.bytes, sizeof value.real);
    } else if (value.form == VALUE_SPELLED_FLOAT) {
        value.brief = wire_get_text(notes);
    }
    return value;
}

/* It may lie in `room`. */
static text spelling_of(const noted_value *value, bool briefly, buffer *room) {
    if (value->form != VALUE_DOUBLE) {
        return briefly ? value->brief : value->exact;
    }
    room->length = 0;
    if (briefly) {
        write_shortest_decimal(room, value->real);
    } else {
        number exact = {0};
        number_set_double(&exact, value->real);
        number_write(room, &exact);
        number_clear(&exact);
    }
    return buffer_text(room);
}

typedef struct group_draft {
    noted_value first;
    bool has_other_than_floats;
    uint32_t brief; /* the number of its brief spelling */
    uint32_t uses;  /* how many groups have the brief spelling of this number */
} group_draft;

typedef struct grouping {
    name_table exact; /* numbers the groups */
    name_table brief;
    group_draft *drafts;
    buffer room;
} grouping;

static bool find_groups(grouping *job, wire_reader *notes, size_t count, uint32_t *group_of,
                        shf_error *error) {
    noted_value value = {0};
    for (size_t i = 0; i < count; i++) {
        const noted_value last = value;
        value = read_value(notes);
        if (value.form == VALUE_DOUBLE && last.form == VALUE_DOUBLE && value.real == last.real) {
            group_of[i] = group_of[i - 1];
            continue;
        }
        const size_t known = job->exact.count;
        if (!name_table_add(&job->exact, spelling_of(&value, false, &job->room), &group_of[i],
                            error)) {
            return false;
        }
        group_draft *group = &job->drafts[group_of[i]];
        if (group_of[i] == known) {
            group->first = value;
        }
        group->has_other_than_floats |= value.form == VALUE_SPELLED;
    }
    for (size_t i = 0; i < job->exact.count; i++) {
        group_draft *group = &job->drafts[i];
        const text brief = group->has_other_than_floats
                               ? job->exact.names[i]
                               : spelling_of(&group->first, true, &job->room);
        if (!name_table_add(&job->brief, brief, &group->brief, error)) {
            return false;
        }
        job->drafts[group->brief].uses++;
    }
    return buffer_check(&job->room, error);
}

bool group_noted_values(grouped_values *values, wire_reader *notes, size_t count, arena *pool) {
    shf_error ignored;
    grouping job = {.drafts = arena_allocate(pool, count, sizeof(group_draft))};
    values->group_of = arena_allocate(pool, count, sizeof *values->group_of);
    values->groups = arena_allocate(pool, count, sizeof *values->groups);
    /* The result may be read long after the check, and by any thread. */
    const fenv_t callers = use_default_floating_point();
    pool->failed = pool->failed || !find_groups(&job, notes, count, values->group_of, &ignored);
    fesetenv(&callers);
    values->group_count = job.exact.count;
    for (size_t i = 0; !pool->failed && i < values->group_count; i++) {
        value_group *group = &values->groups[i];
        const uint32_t brief = job.drafts[i].brief;
        group->exact = arena_copy(pool, job.exact.names[i]);
        group->spelling =
            job.drafts[brief].uses == 1 ? arena_copy(pool, job.brief.names[brief]) : group->exact;
    }
    name_table_clear(&job.exact);
    name_table_clear(&job.brief);
    buffer_clear(&job.room);
    return !pool->failed;
}
