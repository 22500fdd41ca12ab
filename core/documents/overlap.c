#include "core/documents/overlap.h"

#include "core/base/memory.h"
#include "core/compare/json_sameness.h"
#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"
#include "core/result/finding.h"

#include <stdlib.h>

/* What a closer look at a place finds. */
typedef struct closer_look {
    size_t claim_count;
    number *numbers;
    spread bounds; /* of the bare numbers */
    number gap;
    name_table values;  /* the distinct canonical texts */
    uint32_t *value_of; /* for each claim */
} closer_look;

/* An object claims only that it is one. */
static void write_claim(buffer *out, const json_node *node) {
    if (json_type_of(node) == JSON_OBJECT) {
        buffer_add_string(out, "{}");
    } else {
        json_write_compact(out, node);
    }
}

static void add_value(document_walk *walk, entry *item, datum *record, const json_node *node) {
    walk->scratch.length = 0;
    write_claim(&walk->scratch, node);
    datum_add_text(&item->pool, record, "value", buffer_text(&walk->scratch));
}

static void add_place(const document_walk *walk, entry *item) {
    datum *at = datum_add_record(&item->pool, item->record, "at");
    datum_add_text(&item->pool, at, "pointer", buffer_text(&walk->pointer));
}

/* Findings and witnesses keep the order in which the walk meets them. */
static text order_of(document_walk *walk, uint64_t turn) {
    walk->scratch.length = 0;
    order_add_count(&walk->scratch, turn);
    return buffer_text(&walk->scratch);
}

static bool count_claims(document_walk *walk, size_t first, size_t *count, shf_error *error) {
    result *found = walk->found;
    found->checked_overlaps++;
    for (size_t i = first; i != NO_HOLDER; i = walk->holders[i].next, ++*count) {
        const document_holder *held = &walk->holders[i];
        view_coverage *coverage = &found->coverage[held->view];
        coverage->claims++;
        coverage->compared++;
        coverage->met = true;
        result_link_views(found, held->view, walk->holders[first].view);
        uint64_t turn = found->restriction_witnesses++;
        if (turn < found->witnesses.limit) {
            entry item = witness_begin(found, held->view, order_of(walk, turn));
            add_place(walk, &item);
            add_value(walk, &item, item.record, held->node);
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

static bool look_at_claim(document_walk *walk, const document_holder *held, closer_look *look,
                          size_t index, shf_error *error) {
    const json_document *json = walk->opened->views[held->view].json;
    if (json_type_of(held->node) == JSON_NUMBER) {
        if (!json_read_number(json, held->node, "a number", &look->numbers[index], error)) {
            return false;
        }
        spread_add(&look->bounds, &look->numbers[index]);
    }
    walk->scratch.length = 0;
    if (json_type_of(held->node) != JSON_OBJECT &&
        !json_write_canonical(&walk->scratch, json, held->node, error)) {
        return false;
    }
    return buffer_check(&walk->scratch, error) &&
           name_table_add(&look->values, buffer_text(&walk->scratch), &look->value_of[index],
                          error);
}

static bool look_closer(document_walk *walk, size_t first, closer_look *look, shf_error *error) {
    look->numbers = allocate(look->claim_count, sizeof *look->numbers, error);
    look->value_of = allocate(look->claim_count, sizeof *look->value_of, error);
    bool ok = look->numbers != NULL && look->value_of != NULL;
    for (size_t i = first, index = 0; ok && i != NO_HOLDER; i = walk->holders[i].next) {
        ok = look_at_claim(walk, &walk->holders[i], look, index++, error);
    }
    return ok;
}

static void closer_look_clear(closer_look *look) {
    for (size_t i = 0; look->numbers != NULL && i < look->claim_count; i++) {
        number_clear(&look->numbers[i]);
    }
    free(look->numbers);
    free(look->value_of);
    number_clear(&look->gap);
    name_table_clear(&look->values);
}

static void add_values(document_walk *walk, size_t first, const closer_look *look, entry *item) {
    datum **groups = arena_allocate(&item->pool, look->values.count, sizeof(datum *));
    size_t index = 0;
    for (size_t i = first; groups != NULL && i != NO_HOLDER; i = walk->holders[i].next) {
        datum **group = &groups[look->value_of[index++]];
        if (*group == NULL) {
            *group = finding_add_value(item);
            add_value(walk, item, *group, walk->holders[i].node);
        }
        finding_add_view(walk->found, item, *group, walk->holders[i].view);
    }
}

static bool has_string(const document_walk *walk, size_t first) {
    for (size_t i = first; i != NO_HOLDER; i = walk->holders[i].next) {
        if (json_type_of(walk->holders[i].node) == JSON_STRING) {
            return true;
        }
    }
    return false;
}

static bool report_mismatch_at(document_walk *walk, size_t first, const closer_look *look,
                               shf_error *error) {
    result *found = walk->found;
    text order = order_of(walk, found->by_kind[OBSTRUCTION_MISMATCH]++);
    if (!finding_wanted(found, OBSTRUCTION_MISMATCH, order)) {
        return true;
    }
    entry item = finding_begin(found, OBSTRUCTION_MISMATCH, order);
    add_place(walk, &item);
    datum_add_exact(&item.pool, item.record, "gap", look->bounds.count < 2 ? NULL : &look->gap);
    add_values(walk, first, look, &item);
    for (size_t i = first; i != NO_HOLDER; i = walk->holders[i].next) {
        const document_holder *held = &walk->holders[i];
        json_document *json = walk->opened->views[held->view].json;
        item.pool.failed |= !json_index_positions(json, error);
        finding_add_provenance(found, &item, held->view, json_position(json, held->node));
    }
    text pointer = buffer_text(&walk->pointer);
    datum_add_format(&item.pool, item.record, "message",
                     "%zu views give %zu different values at %s%.*s.", look->claim_count,
                     look->values.count, pointer.length == 0 ? "the root" : "", TEXT_ARG(pointer));
    if (look->bounds.count > 0 && has_string(walk, first)) {
        datum_add_string(&item.pool, item.record, "hint",
                         "A number never equals a string, even one that spells it.");
    }
    return finding_keep(found, &item, error);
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

static bool settle_or_report(document_walk *walk, size_t first, const closer_look *look,
                             size_t *chosen, shf_error *error) {
    size_t preferred = find_preferred(walk, first);
    if (preferred == NO_HOLDER) {
        return report_mismatch_at(walk, first, look, error);
    }
    *chosen = preferred;
    entry item;
    if (!overridden_begin_next(walk->found, &item)) {
        return true;
    }
    add_place(walk, &item);
    datum_add_text(&item.pool, item.record, "view",
                   walk->found->view_names[walk->holders[preferred].view]);
    add_values(walk, first, look, &item);
    return listing_take(&walk->found->overridden, &item, error);
}

bool judge_overlap(document_walk *walk, size_t first, size_t *chosen, shf_error *error) {
    closer_look look = {0};
    *chosen = first;
    if (!count_claims(walk, first, &look.claim_count, error)) {
        return false;
    }
    if (all_written_alike(walk, first)) {
        return true;
    }
    bool ok = look_closer(walk, first, &look, error);
    if (ok) {
        bool numbers_agree = judge_spread(&look.bounds, walk->allowed, &look.gap);
        bool agrees =
            look.bounds.count == look.claim_count ? numbers_agree : look.values.count == 1;
        result_raise_gap(walk->found, &look.gap);
        ok = agrees || settle_or_report(walk, first, &look, chosen, error);
    }
    closer_look_clear(&look);
    return ok;
}
