#include "core/documents/overlap.h"

#include "core/base/memory.h"
#include "core/compare/json_sameness.h"
#include "core/documents/hints.h"
#include "core/documents/lists.h"
#include "core/documents/summary.h"
#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"
#include "core/problem/prefer.h"

#include <stdlib.h>

/* The claims at a place, read for their values where their spellings differ. */
typedef struct document_place {
    document_walk *walk;
    size_t first;
    const list_rule *rule;
    size_t claim_count;
    view_claim *claims;
    number *numbers;
    bool *is_number;
    spread bounds; /* of the bare numbers */
    number gap;
    name_table values; /* the distinct canonical texts */
} document_place;

/* What the walk goes into claims only that it is an object, or a list. */
static void write_sort(buffer *out, const json_node *node) {
    json_write_tag(out, node);
    buffer_add_string(out, json_type_of(node) == JSON_OBJECT ? "{}" : "[]");
}

static void add_value(const document_place *place, entry *item, datum *record,
                      const json_node *node) {
    buffer *spelling = &place->walk->scratch;
    spelling->length = 0;
    if (is_walked(node, place->rule)) {
        write_sort(spelling, node);
    } else {
        json_write_compact(spelling, node);
    }
    datum_add_text(&item->pool, record, "value", buffer_text(spelling));
}

static bool count_claims(document_place *place, shf_error *error) {
    document_walk *walk = place->walk;
    result *found = walk->found;
    found->checked_overlaps++;
    for (size_t i = place->first; i != NO_HOLDER; i = walk->holders[i].next) {
        place->claim_count++;
        const document_holder *held = &walk->holders[i];
        view_coverage *coverage = &found->coverage[held->view];
        coverage->claims++;
        coverage->compared++;
        coverage->met = true;
        result_link_views(found, held->view, walk->holders[place->first].view);
        uint64_t turn = found->restriction_witnesses++;
        if (turn < found->witnesses.limit) {
            entry item = witness_begin(found, held->view, walk_order(walk, turn));
            walk_add_place(walk, &item);
            add_value(place, &item, item.record, held->node);
            if (!listing_take(&found->witnesses, &item, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool all_written_alike(const document_walk *walk, size_t first) {
    for (size_t i = walk->holders[first].next; i != NO_HOLDER; i = walk->holders[i].next) {
        if (!json_written_alike(walk->holders[first].node, walk->holders[i].node)) {
            return false;
        }
    }
    return true;
}

static bool write_canonical(const document_place *place, const document_holder *held, buffer *out,
                            shf_error *error) {
    const json_document *json = place->walk->opened->views[held->view].json;
    if (is_walked(held->node, place->rule)) {
        write_sort(out, held->node);
        return true;
    }
    if (json_type_of(held->node) == JSON_LIST && place->rule->matching == LIST_AS_SET) {
        return list_write_as_set(out, json, held->node, error);
    }
    return json_write_canonical(out, json, held->node, error);
}

static bool read_claim(document_place *place, const document_holder *held, size_t index,
                       shf_error *error) {
    document_walk *walk = place->walk;
    place->claims[index].view = (uint32_t)held->view;
    place->is_number[index] = json_type_of(held->node) == JSON_NUMBER;
    if (place->is_number[index]) {
        if (!json_read_number(walk->opened->views[held->view].json, held->node, "a number",
                              &place->numbers[index], error)) {
            return false;
        }
        spread_add(&place->bounds, &place->numbers[index]);
    }
    walk->scratch.length = 0;
    return write_canonical(place, held, &walk->scratch, error) &&
           buffer_check(&walk->scratch, error) &&
           name_table_add(&place->values, buffer_text(&walk->scratch), &place->claims[index].value,
                          error);
}

static bool read_claims(document_place *place, shf_error *error) {
    const document_holder *holders = place->walk->holders;
    place->claims = allocate(place->claim_count, sizeof *place->claims, error);
    place->numbers = allocate(place->claim_count, sizeof *place->numbers, error);
    place->is_number = allocate(place->claim_count, sizeof *place->is_number, error);
    bool ok = place->claims != NULL && place->numbers != NULL && place->is_number != NULL;
    for (size_t i = place->first, index = 0; ok && i != NO_HOLDER; i = holders[i].next) {
        ok = read_claim(place, &holders[i], index++, error);
    }
    return ok;
}

static void place_clear(document_place *place) {
    for (size_t i = 0; place->numbers != NULL && i < place->claim_count; i++) {
        number_clear(&place->numbers[i]);
    }
    free(place->claims);
    free(place->numbers);
    free(place->is_number);
    number_clear(&place->gap);
    name_table_clear(&place->values);
}

static void add_values(const document_place *place, entry *item) {
    const document_walk *walk = place->walk;
    datum **groups = arena_allocate(&item->pool, place->values.count, sizeof(datum *));
    size_t index = 0;
    for (size_t i = place->first; groups != NULL && i != NO_HOLDER; i = walk->holders[i].next) {
        datum **group = &groups[place->claims[index++].value];
        if (*group == NULL) {
            *group = finding_add_value(item);
            add_value(place, item, *group, walk->holders[i].node);
        }
        finding_add_view(walk->found, item, *group, walk->holders[i].view);
    }
}

static bool numbers_agree(const void *user, size_t claim, size_t other) {
    const document_place *place = user;
    if (!place->is_number[claim] || !place->is_number[other]) {
        return false;
    }
    spread both = {0};
    number gap = {0};
    spread_add(&both, &place->numbers[claim]);
    spread_add(&both, &place->numbers[other]);
    bool agrees = judge_spread(&both, place->walk->allowed, &gap);
    number_clear(&gap);
    return agrees;
}

static bool is_non_finite(const json_node *node) {
    return strcmp(json_tag(node), "!!float") == 0;
}

static void describe_mismatch(const document_place *place, const number *gap, entry *item) {
    document_walk *walk = place->walk;
    walk_add_place(walk, item);
    datum_add_exact(&item->pool, item->record, "gap", gap);
    add_values(place, item);
    size_t other = NO_HOLDER;
    for (size_t i = place->first, index = 0; i != NO_HOLDER; i = walk->holders[i].next, index++) {
        walk_add_source(walk, item, walk->holders[i].view, walk->holders[i].node);
        other = other == NO_HOLDER && place->claims[index].value > 0 ? i : other;
    }
    text pointer = buffer_text(&walk->pointer);
    datum_add_format(&item->pool, item->record, "message",
                     "%zu views give %zu different values at %s%.*s.", place->claim_count,
                     place->values.count, pointer.length == 0 ? "the root" : "", TEXT_ARG(pointer));
    hint_at_mismatch(walk, item, place->first, other, place->rule);
}

static bool report_mismatch_at(const document_place *place, shf_error *error) {
    document_walk *walk = place->walk;
    result *found = walk->found;
    const place_claims claims = {place->claims, place->claim_count, numbers_agree, place};
    if (!document_summary_count(found, &claims, error)) {
        return false;
    }
    mismatch_rank rank = {.gap = place->bounds.count < 2 ? NULL : &place->gap,
                          .order = walk_order(walk, found->by_kind[OBSTRUCTION_MISMATCH]++)};
    for (size_t i = place->first; i != NO_HOLDER; i = walk->holders[i].next) {
        rank.non_finite |= is_non_finite(walk->holders[i].node);
    }
    if (!mismatch_wanted(found, &rank)) {
        return true;
    }
    entry item = finding_begin(found, OBSTRUCTION_MISMATCH, rank.order);
    describe_mismatch(place, rank.gap, &item);
    return mismatch_keep(found, &rank, &item, error);
}

static size_t find_preferred(const document_walk *walk, size_t first) {
    size_t preferred = NO_HOLDER;
    size_t best = NOT_PREFERRED;
    for (size_t i = first; walk->preference != NULL && i != NO_HOLDER; i = walk->holders[i].next) {
        if (walk->preference[walk->holders[i].view] < best) {
            best = walk->preference[walk->holders[i].view];
            preferred = i;
        }
    }
    return preferred;
}

static bool settle_or_report(const document_place *place, size_t *chosen, shf_error *error) {
    document_walk *walk = place->walk;
    size_t preferred = find_preferred(walk, place->first);
    if (preferred == NO_HOLDER) {
        return report_mismatch_at(place, error);
    }
    *chosen = preferred;
    entry item;
    if (!overridden_begin_next(walk->found, &item)) {
        return true;
    }
    walk_add_place(walk, &item);
    datum_add_text(&item.pool, item.record, "view",
                   walk->found->view_names[walk->holders[preferred].view]);
    add_values(place, &item);
    return listing_take(&walk->found->overridden, &item, error);
}

bool judge_overlap(document_walk *walk, size_t first, const list_rule *rule, size_t *chosen,
                   shf_error *error) {
    document_place place = {.walk = walk, .first = first, .rule = rule};
    *chosen = first;
    if (!count_claims(&place, error)) {
        return false;
    }
    if (all_written_alike(walk, first)) {
        return true;
    }
    bool ok = read_claims(&place, error);
    if (ok) {
        bool is_within = judge_spread(&place.bounds, walk->allowed, &place.gap);
        bool agrees = place.bounds.count == place.claim_count ? is_within : place.values.count == 1;
        result_raise_gap(walk->found, &place.gap);
        ok = agrees || settle_or_report(&place, chosen, error);
    }
    place_clear(&place);
    return ok;
}
