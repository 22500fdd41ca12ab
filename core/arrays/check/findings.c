/* Notes the few places that a report lists. They are ordered by array and then by index. */
#include "core/arrays/check/worker.h"

#include "core/arrays/check/place_notes.h"

/* A kind of listed place. `keep` is called with the place's claims read and its order set. */
typedef struct lister {
    bool (*wants)(array_worker *worker, text order);
    bool (*keep)(array_worker *worker, size_t at, const int64_t *index, shf_error *error);
} lister;

static text order_of(array_worker *worker, const int64_t *index) {
    worker->order.length = 0;
    order_add_count(&worker->order, worker->array);
    for (size_t axis = 0; axis < worker->reader.part.rank; axis++) {
        order_add_integer(&worker->order, index[axis]);
    }
    return buffer_text(&worker->order);
}

/* Unless the slab is reversed, its places ascend, and the first refusal is final. */
static bool wants_any(array_worker *worker, const lister *kind, bool *open, uint64_t first,
                      uint64_t last) {
    const slab *part = &worker->reader.part;
    int64_t index[ARRAY_MAX_RANK];
    if (!*open) {
        return false;
    }
    slab_least_index(part, first, last, index);
    bool wanted = kind->wants(worker, order_of(worker, index));
    *open = wanted || part->reversed;
    return wanted;
}

static bool list_places(array_worker *worker, const lister *kind, bool *open,
                        const place_set *places, shf_error *error) {
    slab_reader *reader = &worker->reader;
    const size_t count = reader->count;
    if (!wants_any(worker, kind, open, reader_place(reader, 0), reader_place(reader, count - 1))) {
        return true;
    }
    for (size_t at = place_set_next(places, 0, count); at < count && *open;
         at = place_set_next(places, at + 1, count)) {
        int64_t index[ARRAY_MAX_RANK];
        slab_index(&reader->part, reader_place(reader, at), index);
        if (!kind->wants(worker, order_of(worker, index))) {
            *open = reader->part.reversed;
        } else if (!reader_claims(reader, at, error) || !kind->keep(worker, at, index, error)) {
            return false;
        }
    }
    return true;
}

static bool wants_witness(array_worker *worker, text order) {
    return listing_wants(&worker->found.witnesses, order);
}

static bool group_claims(array_worker *worker, grouped_values *values, arena *pool,
                         shf_error *error) {
    const slab_reader *reader = &worker->reader;
    worker->notes.length = 0;
    for (size_t i = 0; i < reader->claim_count; i++) {
        note_value(&worker->notes, reader, &reader->claims[i]);
    }
    wire_reader notes = {.rest = buffer_text(&worker->notes)};
    return buffer_check(&worker->notes, error) &&
           (group_noted_values(values, &notes, reader->claim_count, pool) || fail_memory(error));
}

static bool keep_witnesses(array_worker *worker, size_t at, const int64_t *index,
                           shf_error *error) {
    const slab_reader *reader = &worker->reader;
    const size_t place_length = worker->order.length;
    const bool are_alone = claims_are_spelled_alone(reader);
    arena pool = {0};
    grouped_values all;
    (void)at;
    bool ok = are_alone || group_claims(worker, &all, &pool, error);
    for (size_t i = 0; ok && i < reader->claim_count; i++) {
        worker->order.length = place_length;
        order_add_count(&worker->order, i);
        if (!wants_witness(worker, buffer_text(&worker->order))) {
            break;
        }
        entry item = note_witness(&worker->notes, reader, index, i, are_alone ? NULL : &all);
        item.order = buffer_text(&worker->order);
        ok = listing_take(&worker->found.witnesses, &item, error);
    }
    arena_clear(&pool);
    return ok;
}

static const lister WITNESSES = {wants_witness, keep_witnesses};

bool worker_array_may_witness(array_worker *worker) {
    worker->order.length = 0;
    order_add_count(&worker->order, worker->array);
    return wants_witness(worker, buffer_text(&worker->order));
}

bool worker_wants_witnesses(array_worker *worker, uint64_t first, uint64_t last) {
    return wants_any(worker, &WITNESSES, &worker->lists_witnesses, first, last);
}

bool worker_list_witnesses(array_worker *worker, shf_error *error) {
    return list_places(worker, &WITNESSES, &worker->lists_witnesses, &worker->reader.filter.overlap,
                       error);
}

static bool wants_mismatch(array_worker *worker, text order) {
    return finding_wanted(&worker->found, OBSTRUCTION_MISMATCH, order);
}

/* Of the claims that the reader holds. */
static mismatch_rank rank_mismatch(array_worker *worker) {
    const slab_reader *reader = &worker->reader;
    const slab_reader *part = claims_wider_part(reader, &worker->gap);
    const bool are_finite = claims_are_finite(reader);
    const bool has_gap = (are_finite ? reader->claim_count : claims_spread(part, NULL).count) > 1;
    return (mismatch_rank){worker->array, !are_finite, has_gap ? &worker->gap : NULL,
                           buffer_text(&worker->order)};
}

/* Whether the place is among the slab's worst so far. If so, the caller is to offer it. */
static bool take_if_picked(worst_places *worst, uint64_t place) {
    for (size_t i = 0; i < worst->count; i++) {
        if (worst->items[i].place == place) {
            worst->items[i].is_offered = true;
            return true;
        }
    }
    return false;
}

static bool keep_mismatch(array_worker *worker, size_t at, const int64_t *index, shf_error *error) {
    const mismatch_rank rank = rank_mismatch(worker);
    entry item = note_mismatch(&worker->notes, &worker->reader, at, index, rank.gap);
    if (take_if_picked(&worker->worst, reader_place(&worker->reader, at)) &&
        !worst_offer(&worker->found.worst, &rank, &item, error)) {
        return false;
    }
    return finding_keep_noted(&worker->found, OBSTRUCTION_MISMATCH, rank.order, &item, error);
}

bool worker_offer_worst(array_worker *worker, size_t at, shf_error *error) {
    int64_t index[ARRAY_MAX_RANK];
    slab_index(&worker->reader.part, reader_place(&worker->reader, at), index);
    order_of(worker, index);
    const mismatch_rank rank = rank_mismatch(worker);
    if (!worst_wants(&worker->found.worst, &rank)) {
        return true;
    }
    const entry item = note_mismatch(&worker->notes, &worker->reader, at, index, rank.gap);
    return worst_offer(&worker->found.worst, &rank, &item, error);
}

static bool may_be_worst(array_worker *worker, const worst_place *picked) {
    int64_t index[ARRAY_MAX_RANK];
    slab_index(&worker->reader.part, picked->place, index);
    split_gap_to_number(&worker->gap, picked->gap);
    const mismatch_rank rank = {worker->array, picked->severity != SEVERITY_FINITE,
                                picked->severity == SEVERITY_NON_FINITE ? NULL : &worker->gap,
                                order_of(worker, index)};
    return worst_wants(&worker->found.worst, &rank);
}

bool worker_list_worst(array_worker *worker, shf_error *error) {
    slab_reader *reader = &worker->reader;
    const bool is_loaded = reader->listed != NULL;
    const size_t count = worker->worst.count;
    worker->worst.count = 0;
    for (size_t i = 0; i < count; i++) {
        const worst_place *picked = &worker->worst.items[i];
        if (picked->is_offered || !may_be_worst(worker, picked)) {
            continue;
        }
        if (!is_loaded) {
            if (!reader_load(reader, picked->place - picked->at, error)) {
                return false;
            }
            reader_find_claims(reader);
        }
        if (!reader_claims(reader, picked->at, error) ||
            !worker_offer_worst(worker, picked->at, error)) {
            return false;
        }
    }
    return true;
}

bool worker_list_mismatches(array_worker *worker, const place_set *mismatches, shf_error *error) {
    static const lister MISMATCHES = {wants_mismatch, keep_mismatch};
    return list_places(worker, &MISMATCHES, &worker->lists_mismatches, mismatches, error);
}

/* The most preferred column with a value at a place, and whether its view claims it again. */
static bool find_winner(const array_worker *worker, size_t at, size_t *winner, bool *twice) {
    const slab_reader *reader = &worker->reader;
    size_t best = NOT_PREFERRED;
    for (size_t column = 0; column < reader->work.operand_count; column++) {
        const size_t standing = worker->standing[reader_view(reader, column)];
        if (standing != NOT_PREFERRED && standing <= best &&
            cpu_filter_holds(&reader->filter, column, at) &&
            !cpu_filter_is_nodata(&reader->filter, column, at)) {
            *twice = standing == best;
            *winner = column;
            best = standing;
        }
    }
    return best != NOT_PREFERRED;
}

static bool agrees_with_itself(const slab_reader *reader, uint32_t view) {
    const array_claim *first = NULL;
    for (size_t i = 0; i < reader->claim_count; i++) {
        const array_claim *made = &reader->claims[i];
        if (reader_view(reader, made->column) != view) {
            continue;
        }
        first = first == NULL ? made : first;
        if (!claims_equal(reader, first, made)) {
            return false;
        }
    }
    return true;
}

static bool wants_overridden(array_worker *worker, text order) {
    return listing_wants(&worker->found.overridden, order);
}

static bool keep_overridden(array_worker *worker, size_t at, const int64_t *index,
                            shf_error *error) {
    const slab_reader *reader = &worker->reader;
    size_t winner = 0;
    bool twice = false;
    find_winner(worker, at, &winner, &twice);
    entry item = note_overridden(&worker->notes, reader, index, reader_view(reader, winner));
    item.order = buffer_text(&worker->order);
    return listing_take(&worker->found.overridden, &item, error);
}

bool worker_settle(array_worker *worker, place_set *mismatches, shf_error *error) {
    static const lister OVERRIDDEN = {wants_overridden, keep_overridden};
    slab_reader *reader = &worker->reader;
    place_set settled = {0};
    for (size_t at = place_set_next(mismatches, 0, reader->count); at < reader->count;
         at = place_set_next(mismatches, at + 1, reader->count)) {
        size_t winner = 0;
        bool twice = false;
        if (!find_winner(worker, at, &winner, &twice)) {
            continue;
        }
        if (twice && !reader_claims(reader, at, error)) {
            return false;
        }
        if (!twice || agrees_with_itself(reader, reader_view(reader, winner))) {
            place_set_add(&settled, at);
        }
    }
    for (size_t group = 0; group < reader->filter.groups; group++) {
        mismatches->words[group] &= ~settled.words[group];
    }
    worker->found.overridden_count += cpu_filter_count(&reader->filter, &settled);
    return list_places(worker, &OVERRIDDEN, &worker->lists_overridden, &settled, error);
}
