#include "core/arrays/check/claims.h"

#include "core/arrays/check/layout_hints.h"
#include "core/arrays/summary.h"
#include "core/value/dtype_exact.h"
#include "core/value/shortest.h"

#include <inttypes.h>

/* The claims that have one exact value. */
typedef struct value_group {
    const array_claim *first;
    bool only_floats;
    uint32_t brief; /* the number of its brief spelling */
    datum *record;
    uint32_t last_view;
} value_group;

/* Zero it first, and end it with grouping_clear. */
typedef struct grouping {
    name_table exact; /* numbers the groups, in the order of their first claims */
    name_table brief;
    uint32_t *group_of; /* for each claim */
    uint32_t *uses;     /* for each brief spelling, how many groups have it */
    value_group *groups;
    buffer spelling;
    arena pool;
} grouping;

static void grouping_clear(grouping *values) {
    name_table_clear(&values->exact);
    name_table_clear(&values->brief);
    buffer_clear(&values->spelling);
    arena_clear(&values->pool);
}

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
    out->length = 0;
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

static bool enter_spelling(grouping *values, name_table *table, uint32_t *id, shf_error *error) {
    return buffer_check(&values->spelling, error) &&
           name_table_add(table, buffer_text(&values->spelling), id, error);
}

static bool group_claims(grouping *values, const slab_reader *reader, shf_error *error) {
    values->group_of = arena_allocate(&values->pool, reader->claim_count, sizeof(uint32_t));
    values->uses = arena_allocate(&values->pool, reader->claim_count, sizeof(uint32_t));
    values->groups = arena_allocate(&values->pool, reader->claim_count, sizeof(value_group));
    if (!arena_check(&values->pool, error)) {
        return false;
    }
    for (size_t i = 0; i < reader->claim_count; i++) {
        const array_claim *made = &reader->claims[i];
        spell(&values->spelling, reader, made, false);
        if (!enter_spelling(values, &values->exact, &values->group_of[i], error)) {
            return false;
        }
        value_group *group = &values->groups[values->group_of[i]];
        if (group->first == NULL) {
            *group = (value_group){.first = made, .only_floats = true};
        }
        group->only_floats &= made->is_float;
    }
    for (size_t i = 0; i < values->exact.count; i++) {
        value_group *group = &values->groups[i];
        spell(&values->spelling, reader, group->first, group->only_floats);
        if (!enter_spelling(values, &values->brief, &group->brief, error)) {
            return false;
        }
        values->uses[group->brief]++;
    }
    return true;
}

/* The brief spelling, unless another value has it too. */
static text spelling_of(const grouping *values, uint32_t group) {
    const uint32_t brief = values->groups[group].brief;
    return values->uses[brief] == 1 ? values->brief.names[brief] : values->exact.names[group];
}

bool claims_spell(const slab_reader *reader, arena *pool, text **spellings, shf_error *error) {
    grouping values = {0};
    *spellings = arena_allocate(pool, reader->claim_count, sizeof **spellings);
    bool ok = arena_check(pool, error) && group_claims(&values, reader, error);
    for (size_t i = 0; ok && i < reader->claim_count; i++) {
        (*spellings)[i] = arena_copy(pool, spelling_of(&values, values.group_of[i]));
    }
    grouping_clear(&values);
    return ok && arena_check(pool, error);
}

bool claims_add_values(const slab_reader *reader, const result *found, bool pinned, entry *item,
                       shf_error *error) {
    grouping values = {0};
    bool ok = group_claims(&values, reader, error);
    for (size_t i = 0; ok && i < reader->claim_count; i++) {
        const uint32_t view = reader_view(reader, reader->claims[i].column);
        value_group *group = &values.groups[values.group_of[i]];
        const bool is_first = group->first == &reader->claims[i];
        if (is_first) {
            group->record = finding_add_value(item);
            datum_add_text(&item->pool, group->record, "value",
                           spelling_of(&values, values.group_of[i]));
        }
        if (is_first && pinned) {
            datum_add_text(&item->pool, group->record, FINDING_PIN,
                           values.exact.names[values.group_of[i]]);
        }
        /* A view that overlaps itself is named once for each value. */
        if (is_first || group->last_view != view) {
            finding_add_view(found, item, group->record, view);
        }
        group->last_view = view;
    }
    grouping_clear(&values);
    return ok;
}

static void add_provenance(const slab_reader *reader, size_t at, const result *found, entry *item) {
    for (size_t i = 0; i < reader->claim_count; i++) {
        const size_t column = reader->claims[i].column;
        int64_t index[ARRAY_MAX_RANK];
        reader_own_index(reader, column, at, index);
        datum *source = finding_add_provenance(
            found, item, reader_view(reader, column),
            (position){.file = piece_file(reader->plan->problem, reader_piece(reader, column))});
        datum_add_indices(&item->pool, source, "index", index, reader->part.rank);
    }
}

static void add_message(const slab_reader *reader, entry *item) {
    const size_t values = datum_count(datum_get(item->record, "values"));
    bool has_nodata = false;
    for (size_t i = 0; i < reader->claim_count; i++) {
        has_nodata |= reader->claims[i].is_nodata;
    }
    if (has_nodata) {
        datum_add_string(&item->pool, item->record, "message",
                         "A view has nodata here, and another has a value.");
        datum_add_string(&item->pool, item->record, "hint", waiver_hint(ALLOW_ONE_SIDED_NODATA));
    } else if (values > 1 && reader->array->is_attribute) {
        datum_add_format(&item->pool, item->record, "message",
                         "The views give this attribute %zu different values.", values);
        datum_add_string(&item->pool, item->record, "hint", ATTRIBUTE_HINT);
    } else if (values == 1) {
        datum_add_string(&item->pool, item->record, "message",
                         "The views hold NaN here, which under \"ieee\" agrees with nothing.");
    } else {
        datum_add_format(
            &item->pool, item->record, "message",
            "The views give this element %zu different values%s.", values,
            tolerance_is_zero(reader->allowed) ? "" : ", which are not all within the tolerance");
    }
}

/* Files of one view that differ, with no other view beside them, may be shards. */
static void add_hint_for_copies(const slab_reader *reader, entry *item) {
    const array_piece *first = reader_piece(reader, reader->claims->column);
    const array_piece *last = reader_piece(reader, reader->claims[reader->claim_count - 1].column);
    if (first == last || first->view != last->view || first->rank == 0 || first->is_shard ||
        datum_get(item->record, "hint") != NULL) {
        return;
    }
    buffer hint = {0};
    hint_at_unjoined(&hint, reader->plan, first);
    datum_add_text(&item->pool, item->record, "hint", buffer_text(&hint));
    item->pool.failed |= hint.failed;
    buffer_clear(&hint);
}

bool claims_describe_mismatch(const slab_reader *reader, size_t at, const number *gap,
                              const result *found, entry *item, shf_error *error) {
    datum_add_exact(&item->pool, item->record, "gap", gap);
    if (!claims_add_values(reader, found, true, item, error)) {
        return false;
    }
    add_provenance(reader, at, found, item);
    add_message(reader, item);
    add_hint_for_copies(reader, item);
    return true;
}
