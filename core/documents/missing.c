#include "core/documents/missing.h"

#include "core/documents/hints.h"
#include "core/formats/json_write.h"

enum {
    MOST_HOLDERS_SHOWN = 10,
    LONGEST_VALUE_SHOWN = 200
};

/* Steps through the parents that lack a child. Both chains are in the order of the views. */
typedef struct lacker_search {
    size_t parent;
    size_t holder;
} lacker_search;

static bool may_lack(const document_walk *walk, size_t holder) {
    const document_view *view = &walk->documents->views[walk->holders[holder].view];
    return allows(walk->opened->problem->waived | view->waived, ALLOW_MISSING_FIELDS);
}

/* There must be one left. */
static size_t next_lacker(const document_walk *walk, lacker_search *search, bool is_waived) {
    for (;;) {
        size_t parent = search->parent;
        search->parent = next_of_sort(walk, parent);
        if (search->holder != NO_HOLDER &&
            walk->holders[search->holder].view == walk->holders[parent].view) {
            search->holder = walk->holders[search->holder].next;
        } else if (may_lack(walk, parent) == is_waived) {
            return parent;
        }
    }
}

missing_counter missing_begin(const document_walk *walk) {
    missing_counter counter = {0};
    for (size_t i = walk->level->first; i != NO_HOLDER; i = next_of_sort(walk, i)) {
        counter.parents[may_lack(walk, i)]++;
    }
    return counter;
}

static void add_holder(document_walk *walk, entry *item, const document_holder *held) {
    const json_node *node = held->node;
    datum *source =
        walk_add_source(walk, item, held->view, node->is_member ? json_name(node) : node);
    if (!json_is_container(node) && json_text(node).length <= LONGEST_VALUE_SHOWN) {
        walk->scratch.length = 0;
        json_write_compact(&walk->scratch, node);
        datum_add_text(&item->pool, source, "text", buffer_text(&walk->scratch));
    }
}

static bool list_missing(document_walk *walk, text order, size_t parent, size_t first,
                         uint64_t holder_count, shf_error *error) {
    result *found = walk->found;
    size_t view = walk->holders[parent].view;
    entry item = finding_begin(found, OBSTRUCTION_MISSING_FIELD, order);
    walk_add_place(walk, &item);
    finding_add_view(found, &item, item.record, view);
    for (size_t i = first, shown = 0; i != NO_HOLDER && shown < MOST_HOLDERS_SHOWN;
         i = walk->holders[i].next, shown++) {
        add_holder(walk, &item, &walk->holders[i]);
    }
    text more = holder_count == 1
                    ? text_of(" has")
                    : arena_format(&item.pool, " and %zu more have", (size_t)holder_count - 1);
    datum_add_format(&item.pool, item.record, "message",
                     "\"%.*s\" lacks this %s, which \"%.*s\"%s.", TEXT_ARG(found->view_names[view]),
                     walk->level->rule == NULL ? "field" : "item",
                     TEXT_ARG(found->view_names[walk->holders[first].view]), more.bytes);
    hint_at_missing_field(walk, &item, parent, first);
    return finding_keep(found, &item, error);
}

static bool report_lackers(document_walk *walk, size_t first, uint64_t holder_count, uint64_t count,
                           shf_error *error) {
    lacker_search search = {walk->level->first, first};
    uint64_t turn = walk->found->by_kind[OBSTRUCTION_MISSING_FIELD];
    uint64_t end = walk->found->by_kind[OBSTRUCTION_MISSING_FIELD] += count;
    bool ok = true;
    for (; ok && turn < end; turn++) {
        text order = walk_order(walk, turn);
        if (!finding_wanted(walk->found, OBSTRUCTION_MISSING_FIELD, order)) {
            break;
        }
        ok = list_missing(walk, order, next_lacker(walk, &search, false), first, holder_count,
                          error);
    }
    return ok;
}

static bool waive_lackers(document_walk *walk, size_t first, uint64_t count, shf_error *error) {
    lacker_search search = {walk->level->first, first};
    text view = walk->found->view_names[walk->holders[next_lacker(walk, &search, true)].view];
    walk->scratch.length = 0;
    buffer_format(&walk->scratch, "\"%.*s\" in %.*s", TEXT_ARG(buffer_text(&walk->pointer)),
                  TEXT_ARG(view));
    return waiver_count(walk->found, ALLOW_MISSING_FIELDS, count, buffer_text(&walk->scratch),
                        error);
}

bool missing_report(document_walk *walk, missing_counter *counter, size_t first, shf_error *error) {
    uint64_t holders[2] = {0};
    for (size_t i = first; i != NO_HOLDER; i = walk->holders[i].next) {
        holders[may_lack(walk, i)]++;
    }
    uint64_t obstructions = counter->parents[0] - holders[0];
    uint64_t waived = counter->parents[1] - holders[1];
    if (obstructions > 0) {
        /* missing_end adds this child to every parent's count. */
        counter->incomplete++;
        for (size_t i = first; i != NO_HOLDER; i = walk->holders[i].next) {
            walk->missing_counts[walk->holders[i].view] -= !may_lack(walk, i);
        }
    }
    return (obstructions == 0 ||
            report_lackers(walk, first, holders[0] + holders[1], obstructions, error)) &&
           (waived == 0 || waive_lackers(walk, first, waived, error));
}

void missing_end(document_walk *walk, const missing_counter *counter) {
    for (size_t i = walk->level->first; counter->incomplete > 0 && i != NO_HOLDER;
         i = next_of_sort(walk, i)) {
        walk->missing_counts[walk->holders[i].view] += may_lack(walk, i) ? 0 : counter->incomplete;
    }
}
