#include "core/result/result_wire.h"

#include "core/base/memory.h"

#include <stdlib.h>

enum {
    HEXADECIMAL = 16,
    KINDS_IN_VERSION_1 = OBSTRUCTION_MISSING_ROW + 1
};

/* As a fraction in hexadecimal: a gap may be larger than any number that number_parse accepts. */
static void put_number(buffer *out, const number *value) {
    mpq_t exact;
    mpq_init(exact);
    number_get_mpq(exact, value);
    size_t length = (size_t)gmp_snprintf(NULL, 0, "%Qx", exact);
    wire_put_integer(out, length + 1);
    char *spelling = buffer_extend(out, length + 1);
    if (spelling != NULL) {
        gmp_snprintf(spelling, length + 1, "%Qx", exact);
    }
    mpq_clear(exact);
}

static void take_number(wire_reader *in, number *value) {
    text spelling = wire_get_text(in);
    mpq_t exact;
    mpq_init(exact);
    if (spelling.length == 0 || spelling.bytes[spelling.length - 1] != '\0' ||
        mpq_set_str(exact, spelling.bytes, HEXADECIMAL) != 0 || mpz_sgn(mpq_denref(exact)) <= 0) {
        in->damaged = true;
    } else {
        mpq_canonicalize(exact);
        number_set_mpq(value, exact);
    }
    mpq_clear(exact);
}

static void put_figures(buffer *out, const result *found) {
    wire_put_integer(out, found->checked_overlaps);
    wire_put_integer(out, found->restriction_witnesses);
    wire_put_integer(out, OBSTRUCTION_KIND_COUNT);
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        wire_put_integer(out, found->by_kind[kind]);
    }
    wire_put_integer(out, found->without_gaps);
    put_number(out, &found->max_gap);
    wire_put_integer(out, found->has_radius);
    put_number(out, &found->radius);
}

static void take_figures(wire_reader *in, unsigned version, result *found) {
    found->checked_overlaps = wire_get_integer(in);
    found->restriction_witnesses = wire_get_integer(in);
    uint64_t kinds = version == 1 ? KINDS_IN_VERSION_1 : wire_get_integer(in);
    in->damaged |= kinds > OBSTRUCTION_KIND_COUNT;
    for (size_t kind = 0; kind < kinds && !in->damaged; kind++) {
        found->by_kind[kind] = wire_get_integer(in);
    }
    found->without_gaps = wire_get_integer(in) != 0;
    take_number(in, &found->max_gap);
    found->has_radius = wire_get_integer(in) != 0;
    take_number(in, &found->radius);
}

static void put_views(buffer *out, const result *found) {
    wire_put_integer(out, found->view_count);
    for (size_t view = 0; view < found->view_count; view++) {
        wire_put_text(out, found->view_names[view]);
    }
    for (size_t view = 0; view < found->view_count; view++) {
        wire_put_integer(out, found->coverage[view].claims);
        wire_put_integer(out, found->coverage[view].compared);
        wire_put_integer(out, found->coverage[view].met);
        wire_put_integer(out, found->coverage[view].group);
    }
}

static bool take_views(wire_reader *in, result *found, shf_error *error) {
    size_t count = wire_get_count(in);
    text *names = allocate(count, sizeof *names, error);
    if (names == NULL) {
        return false;
    }
    for (size_t view = 0; view < count; view++) {
        names[view] = wire_get_text(in);
    }
    bool ok = result_set_views(found, names, count, error);
    free(names);
    for (size_t view = 0; ok && view < count; view++) {
        found->coverage[view].claims = wire_get_integer(in);
        found->coverage[view].compared = wire_get_integer(in);
        found->coverage[view].met = wire_get_integer(in) != 0;
        uint64_t group = wire_get_integer(in);
        in->damaged |= group > view;
        result_link_views(found, view, in->damaged ? view : group);
    }
    return ok;
}

static void put_entry(buffer *out, const packed_entry *item) {
    wire_put_text(out, packed_order(item));
    packed_put_record(out, item);
}

static void put_listing(buffer *out, const listing *list) {
    wire_put_integer(out, list->limit);
    wire_put_integer(out, list->count);
    for (size_t i = 0; i < list->count; i++) {
        put_entry(out, &list->entries[i]);
    }
}

static bool take_listing(wire_reader *in, listing *list, shf_error *error) {
    list->limit = wire_get_integer(in);
    for (size_t left = wire_get_count(in); left > 0 && !in->damaged; left--) {
        entry item = {0};
        item.order = arena_copy(&item.pool, wire_get_text(in));
        item.record = datum_take(in, &item.pool, SHF_FIELD_RECORD);
        if (in->damaged) {
            arena_clear(&item.pool);
        } else if (!listing_take(list, &item, error)) {
            return false;
        }
    }
    return true;
}

static void put_warnings(buffer *out, const name_table *warnings) {
    wire_put_integer(out, warnings->count);
    for (size_t i = 0; i < warnings->count; i++) {
        wire_put_text(out, warnings->names[i]);
    }
}

static bool take_warnings(wire_reader *in, name_table *warnings, shf_error *error) {
    for (size_t left = wire_get_count(in); left > 0 && !in->damaged; left--) {
        text warning = wire_get_text(in);
        in->damaged |= memchr(warning.bytes, '\0', warning.length) == NULL;
        uint32_t id = 0;
        if (!name_table_add(warnings, warning, &id, error)) {
            return false;
        }
    }
    return true;
}

static void put_tally(buffer *out, const tally *figure) {
    wire_put_integer(out, figure->key.topic);
    wire_put_integer(out, figure->key.subject);
    wire_put_integer(out, figure->key.detail);
    wire_put_integer(out, figure->count);
    wire_put_integer(out, figure->has_gap);
    if (figure->has_gap) {
        put_number(out, &figure->gap);
    }
    wire_put_text(out, buffer_text(&figure->example));
    wire_put_integer(out, figure->box != NULL);
    if (figure->box != NULL) {
        wire_put_integer(out, figure->rank);
        for (size_t i = 0; i < 2 * figure->rank; i++) {
            wire_put_integer(out, (uint64_t)figure->box[i]);
        }
    }
}

static bool take_box(wire_reader *in, tally *figure, shf_error *error) {
    figure->rank = wire_get_count(in);
    figure->box = allocate(2 * figure->rank, sizeof *figure->box, error);
    for (size_t i = 0; figure->box != NULL && i < 2 * figure->rank; i++) {
        figure->box[i] = (int64_t)wire_get_integer(in);
    }
    return figure->box != NULL;
}

static bool take_tally(wire_reader *in, tally_set *set, shf_error *error) {
    tally_key key = {0};
    key.topic = (uint32_t)wire_get_integer(in);
    key.subject = wire_get_integer(in);
    key.detail = wire_get_integer(in);
    in->damaged |= tally_find(set, key) != NULL;
    tally *figure = tally_at(set, key, error);
    if (figure == NULL) {
        return false;
    }
    figure->count = wire_get_integer(in);
    figure->has_gap = wire_get_integer(in) != 0;
    if (figure->has_gap) {
        take_number(in, &figure->gap);
    }
    return tally_offer_example(figure, wire_get_text(in), error) &&
           (wire_get_integer(in) == 0 || take_box(in, figure, error));
}

static void put_tallies(buffer *out, const tally_set *set) {
    wire_put_integer(out, set->count);
    for (size_t i = 0; i < set->count; i++) {
        put_tally(out, &set->tallies[i]);
    }
}

static bool take_tallies(wire_reader *in, tally_set *set, shf_error *error) {
    for (size_t left = wire_get_count(in); left > 0 && !in->damaged; left--) {
        if (!take_tally(in, set, error)) {
            return false;
        }
    }
    return true;
}

static void put_worst(buffer *out, const worst_list *list) {
    wire_put_integer(out, list->count);
    for (size_t i = 0; i < list->count; i++) {
        wire_put_integer(out, list->items[i].non_finite);
        wire_put_integer(out, list->items[i].has_gap);
        put_number(out, &list->items[i].gap);
        put_entry(out, &list->items[i].finding);
    }
}

static bool take_worst(wire_reader *in, worst_set *set, size_t subject, shf_error *error) {
    bool ok = true;
    for (size_t left = wire_get_count(in); ok && left > 0 && !in->damaged; left--) {
        number gap = {0};
        arena pool = {0};
        mismatch_rank rank = {.subject = subject, .non_finite = wire_get_integer(in) != 0};
        rank.gap = wire_get_integer(in) != 0 ? &gap : NULL;
        take_number(in, &gap);
        rank.order = wire_get_text(in);
        const entry item = {.record = datum_take(in, &pool, SHF_FIELD_RECORD)};
        ok = arena_check(&pool, error) && (in->damaged || worst_offer(set, &rank, &item, error));
        number_clear(&gap);
        arena_clear(&pool);
    }
    return ok;
}

/* What version 1 lacks. */
static void put_summaries(buffer *out, const result *found) {
    wire_put_integer(out, found->reference == NO_REFERENCE ? 0 : found->reference + 1);
    put_tallies(out, &found->pairs);
    wire_put_integer(out, found->worst.count);
    for (size_t subject = 0; subject < found->worst.count; subject++) {
        put_worst(out, &found->worst.subjects[subject]);
    }
    wire_put_integer(out, OBSTRUCTION_KIND_COUNT);
    for (size_t kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        put_listing(out, &found->samples[kind]);
    }
}

static bool take_summaries(wire_reader *in, result *found, shf_error *error) {
    uint64_t reference = wire_get_integer(in);
    in->damaged |= reference > found->view_count;
    found->reference = reference == 0 ? NO_REFERENCE : reference - 1;
    bool ok = take_tallies(in, &found->pairs, error);
    for (size_t i = 0; i < found->pairs.count; i++) {
        tally_key views = found->pairs.tallies[i].key;
        in->damaged |= views.subject > views.detail || views.detail >= found->view_count;
    }
    size_t subjects = wire_get_count(in);
    for (size_t subject = 0; ok && subject < subjects; subject++) {
        ok = take_worst(in, &found->worst, subject, error);
    }
    size_t kinds = wire_get_count(in);
    in->damaged |= kinds > OBSTRUCTION_KIND_COUNT;
    for (size_t kind = 0; ok && kind < kinds && !in->damaged; kind++) {
        ok = take_listing(in, &found->samples[kind], error);
    }
    return ok;
}

void result_put(buffer *out, const result *found) {
    put_figures(out, found);
    put_views(out, found);
    put_listing(out, &found->findings);
    put_listing(out, &found->witnesses);
    put_warnings(out, &found->warnings);
    put_tallies(out, &found->tallies);
    datum_put(out, found->facts);
    datum_put(out, found->sections);
    datum_put(out, found->evidence);
    datum_put(out, found->non_claims);
    datum_put(out, found->figure);
    put_summaries(out, found);
}

bool result_take(wire_reader *in, unsigned version, result *found, shf_error *error) {
    take_figures(in, version, found);
    if (!take_views(in, found, error) || !take_listing(in, &found->findings, error) ||
        !take_listing(in, &found->witnesses, error) ||
        !take_warnings(in, &found->warnings, error) || !take_tallies(in, &found->tallies, error)) {
        return false;
    }
    found->facts = datum_take(in, &found->pool, SHF_FIELD_RECORD);
    found->sections = datum_take(in, &found->pool, SHF_FIELD_RECORD);
    found->evidence = datum_take(in, &found->pool, SHF_FIELD_LIST);
    found->non_claims = datum_take(in, &found->pool, SHF_FIELD_LIST);
    found->figure = datum_take(in, &found->pool, SHF_FIELD_RECORD);
    found->from_version_1 = version == 1;
    return arena_check(&found->pool, error) && (version == 1 || take_summaries(in, found, error));
}
