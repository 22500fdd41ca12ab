#include "core/arrays/check/place_notes.h"

#include "core/arrays/check/layout_hints.h"
#include "core/result/finding.h"
#include "core/value/rational.h"

/* What a mismatch's message depends on, beside the number of its values. */
enum {
    HAS_NODATA = 1,
    IS_ATTRIBUTE = 2,
    HAS_TOLERANCE = 4
};

static entry noted_entry(const buffer *notes, entry_describer *describe) {
    return (entry){.notes = buffer_text(notes), .describe = describe, .pool.failed = notes->failed};
}

static void note_index(buffer *notes, const int64_t *index, size_t rank) {
    wire_put_integer(notes, rank);
    for (size_t axis = 0; axis < rank; axis++) {
        wire_put_integer(notes, (uint64_t)index[axis]);
    }
}

static void add_index(wire_reader *notes, arena *pool, datum *parent) {
    datum *index = datum_add_list(pool, parent, "index");
    for (size_t left = wire_get_count(notes); left > 0; left--) {
        datum_add_integer(pool, index, NULL, (int64_t)wire_get_integer(notes));
    }
}

static void note_place(buffer *notes, const slab_reader *reader, const int64_t *index) {
    notes->length = 0;
    wire_put_text(notes, reader->array->name);
    note_index(notes, index, reader->array->rank);
}

static datum *read_place(wire_reader *notes, arena *pool) {
    datum *at = datum_new_record(pool);
    datum_add_text(pool, at, "array", wire_get_text(notes));
    add_index(notes, pool, at);
    return at;
}

static text view_name(const slab_reader *reader, size_t claim) {
    return reader->model->view_names.names[reader_view(reader, reader->claims[claim].column)];
}

static void note_values(buffer *notes, const slab_reader *reader) {
    wire_put_integer(notes, reader->claim_count);
    for (size_t i = 0; i < reader->claim_count; i++) {
        note_value(notes, reader, &reader->claims[i]);
    }
    for (size_t i = 0; i < reader->claim_count; i++) {
        wire_put_text(notes, view_name(reader, i));
    }
}

/* Adds "values", and gives a reader of the claims' views. */
static wire_reader add_values(wire_reader *notes, bool pinned, arena *pool, datum *record) {
    arena scratch = {0};
    grouped_values values;
    const size_t count = wire_get_count(notes);
    datum **holders = arena_allocate(&scratch, count, sizeof(datum *));
    pool->failed |= !group_noted_values(&values, notes, count, &scratch);
    const wire_reader views = *notes;
    datum *list = datum_add_list(pool, record, "values");
    for (size_t i = 0; !pool->failed && i < values.group_count; i++) {
        datum *group = datum_add_record(pool, list, NULL);
        datum_add_text(pool, group, "value", values.groups[i].spelling);
        if (pinned) {
            datum_add_text(pool, group, FINDING_PIN, values.groups[i].exact);
        }
        holders[i] = datum_add_list(pool, group, "views");
    }
    for (size_t i = 0; !pool->failed && i < count; i++) {
        const text view = wire_get_text(notes);
        datum *own = holders[values.group_of[i]];
        /* A view that overlaps itself is named once for each value. */
        if (own->last == NULL || !text_equal(datum_text(own->last), view)) {
            datum_add_text(pool, own, NULL, view);
        }
    }
    arena_clear(&scratch);
    return views;
}

static void note_provenance(buffer *notes, const slab_reader *reader, size_t at) {
    wire_put_integer(notes, reader->claim_count);
    for (size_t i = 0; i < reader->claim_count; i++) {
        const size_t column = reader->claims[i].column;
        const char *file = piece_file(reader->plan->problem, reader_piece(reader, column));
        int64_t index[ARRAY_MAX_RANK];
        reader_own_index(reader, column, at, index);
        wire_put_text(notes, text_of(file != NULL ? file : ""));
        note_index(notes, index, reader->part.rank);
    }
}

static void add_provenance(wire_reader *notes, wire_reader views, arena *pool, datum *record) {
    datum *list = datum_add_list(pool, record, "provenance");
    for (size_t left = wire_get_count(notes); left > 0 && !pool->failed; left--) {
        datum *source = datum_add_record(pool, list, NULL);
        const text file = wire_get_text(notes);
        datum_add_text(pool, source, "view", wire_get_text(&views));
        if (file.length > 0) {
            datum_add_text(pool, source, "file", file);
        }
        add_index(notes, pool, source);
    }
}

/* Files of one view that differ, with no other view beside them, may be shards. */
static void note_hint_for_copies(buffer *notes, const slab_reader *reader) {
    const array_piece *first = reader_piece(reader, reader->claims->column);
    const array_piece *last = reader_piece(reader, reader->claims[reader->claim_count - 1].column);
    buffer hint = {0};
    if (first != last && first->view == last->view && first->rank > 0 && !first->is_shard) {
        hint_at_unjoined(&hint, reader->plan, first);
    }
    wire_put_text(notes, buffer_text(&hint));
    notes->failed |= hint.failed;
    buffer_clear(&hint);
}

static void note_message(buffer *notes, const slab_reader *reader) {
    unsigned facts = (reader->array->is_attribute ? IS_ATTRIBUTE : 0) |
                     (tolerance_is_zero(reader->allowed) ? 0 : HAS_TOLERANCE);
    for (size_t i = 0; i < reader->claim_count; i++) {
        facts |= reader->claims[i].is_nodata ? HAS_NODATA : 0;
    }
    wire_put_integer(notes, facts);
    note_hint_for_copies(notes, reader);
}

static void add_message(wire_reader *notes, arena *pool, datum *record) {
    const size_t values = datum_count(datum_get(record, "values"));
    const uint64_t facts = wire_get_integer(notes);
    text hint = wire_get_text(notes);
    if ((facts & HAS_NODATA) != 0) {
        datum_add_string(pool, record, "message",
                         "A view has nodata here, and another has a value.");
        hint = text_of(waiver_hint(ALLOW_ONE_SIDED_NODATA));
    } else if (values > 1 && (facts & IS_ATTRIBUTE) != 0) {
        datum_add_format(pool, record, "message",
                         "The views give this attribute %zu different values.", values);
        hint = text_of(ATTRIBUTE_HINT);
    } else if (values == 1) {
        datum_add_string(pool, record, "message",
                         "The views hold NaN here, which under \"ieee\" agrees with nothing.");
    } else {
        datum_add_format(
            pool, record, "message", "The views give this element %zu different values%s.", values,
            (facts & HAS_TOLERANCE) == 0 ? "" : ", which are not all within the tolerance");
    }
    if (hint.length > 0) {
        datum_add_text(pool, record, "hint", hint);
    }
}

static void note_limbs(buffer *notes, mpz_srcptr whole) {
    wire_put_text(notes,
                  (text){(const char *)mpz_limbs_read(whole), mpz_size(whole) * sizeof(mp_limb_t)});
}

static void read_limbs(wire_reader *notes, mpz_ptr whole) {
    const text limbs = wire_get_text(notes);
    mpz_import(whole, limbs.length / sizeof(mp_limb_t), -1, sizeof(mp_limb_t), 0, 0, limbs.bytes);
}

/* As a fraction, which is not negative. */
static void note_gap(buffer *notes, const number *gap) {
    wire_put_integer(notes, gap != NULL);
    if (gap != NULL) {
        rational_view storage;
        mpq_srcptr exact = rational_of(gap, &storage);
        note_limbs(notes, mpq_numref(exact));
        note_limbs(notes, mpq_denref(exact));
    }
}

static void add_gap(wire_reader *notes, arena *pool, datum *record) {
    const bool has_gap = wire_get_integer(notes) != 0;
    number gap = {0};
    if (has_gap) {
        mpq_t exact;
        mpq_init(exact);
        read_limbs(notes, mpq_numref(exact));
        read_limbs(notes, mpq_denref(exact));
        number_take_mpq(&gap, exact);
    }
    datum_add_exact(pool, record, "gap", has_gap ? &gap : NULL);
    number_clear(&gap);
}

static void describe_mismatch(wire_reader *notes, arena *pool, datum *record) {
    datum_add_string(pool, record, "kind", OBSTRUCTION_NAMES[OBSTRUCTION_MISMATCH]);
    datum_attach(record, "at", read_place(notes, pool));
    add_gap(notes, pool, record);
    const wire_reader views = add_values(notes, true, pool, record);
    add_provenance(notes, views, pool, record);
    add_message(notes, pool, record);
}

entry note_mismatch(buffer *notes, const slab_reader *reader, size_t at, const int64_t *index,
                    const number *gap) {
    note_place(notes, reader, index);
    note_gap(notes, gap);
    note_values(notes, reader);
    note_provenance(notes, reader, at);
    note_message(notes, reader);
    return noted_entry(notes, describe_mismatch);
}

static void describe_overridden(wire_reader *notes, arena *pool, datum *record) {
    datum_attach(record, "at", read_place(notes, pool));
    datum_add_text(pool, record, "view", wire_get_text(notes));
    add_values(notes, false, pool, record);
}

entry note_overridden(buffer *notes, const slab_reader *reader, const int64_t *index,
                      uint32_t winning_view) {
    note_place(notes, reader, index);
    wire_put_text(notes, reader->model->view_names.names[winning_view]);
    note_values(notes, reader);
    return noted_entry(notes, describe_overridden);
}

static void describe_witness(wire_reader *notes, arena *pool, datum *record) {
    arena scratch = {0};
    grouped_values values;
    datum *at = read_place(notes, pool);
    datum_add_text(pool, record, "view", wire_get_text(notes));
    datum_attach(record, "at", at);
    if (group_noted_values(&values, notes, 1, &scratch)) {
        datum_add_text(pool, record, "value", values.groups->spelling);
    }
    pool->failed |= scratch.failed;
    arena_clear(&scratch);
}

entry note_witness(buffer *notes, const slab_reader *reader, const int64_t *index, size_t claim,
                   const grouped_values *all) {
    note_place(notes, reader, index);
    wire_put_text(notes, view_name(reader, claim));
    if (all == NULL) {
        note_value(notes, reader, &reader->claims[claim]);
    } else {
        note_spelled_value(notes, all->groups[all->group_of[claim]].spelling);
    }
    return noted_entry(notes, describe_witness);
}
