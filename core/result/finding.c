#include "core/result/finding.h"

#include "core/result/csv_record.h"

#include <endian.h>

/* Findings sort by kind, then by the order that their kind gives. */
static text full_order(result *found, obstruction_kind kind, text order) {
    found->scratch.length = 0;
    buffer_add_char(&found->scratch, (char)kind);
    buffer_add(&found->scratch, order);
    return buffer_text(&found->scratch);
}

obstruction_kind finding_kind(text order) {
    unsigned char kind = order.length > 0 ? (unsigned char)order.bytes[0] : 0;
    /* The order may come from a damaged part. */
    return (obstruction_kind)(kind % OBSTRUCTION_KIND_COUNT);
}

bool finding_drop_pins(datum *record) {
    bool had_any = datum_remove(record, FINDING_PIN);
    for (datum *group = datum_first(datum_get(record, "values")); group != NULL;
         group = group->next) {
        had_any |= datum_remove(group, FINDING_PIN);
    }
    return had_any;
}

datum *finding_unpack(const packed_entry *packed, arena *pool) {
    datum *record = packed_record(packed, pool);
    finding_drop_pins(record);
    return record;
}

void listing_unpack(const listing *list, size_t limit, arena *pool, datum *out) {
    for (size_t i = 0; i < list->count && i < limit; i++) {
        datum_attach(out, NULL, finding_unpack(&list->entries[i], pool));
    }
}

bool finding_wanted(result *found, obstruction_kind kind, text order) {
    text full = full_order(found, kind, order);
    return csv_wants_record(&found->csv, kind) || listing_wants(&found->findings, full) ||
           listing_wants(&found->samples[kind], full);
}

size_t finding_limit(const result *found) {
    return found->csv.sink != NULL ? SHF_ALL : found->findings.limit;
}

static entry begin(text order) {
    entry item = {0};
    item.order = arena_copy(&item.pool, order);
    item.record = datum_new_record(&item.pool);
    return item;
}

entry finding_begin(result *found, obstruction_kind kind, text order) {
    entry item = begin(full_order(found, kind, order));
    datum_add_string(&item.pool, item.record, "kind", OBSTRUCTION_NAMES[kind]);
    item.pool.failed |= found->scratch.failed;
    return item;
}

bool finding_keep(result *found, entry *item, shf_error *error) {
    const obstruction_kind kind = finding_kind(item->order);
    bool ok = arena_check(&item->pool, error) &&
              listing_offer(&found->samples[kind], item, error) &&
              (!csv_wants_record(&found->csv, kind) ||
               csv_add_record(&found->csv, kind, text_after(item->order, 1), item, error));
    if (!ok) {
        arena_clear(&item->pool);
        return false;
    }
    return listing_take(&found->findings, item, error);
}

bool finding_keep_noted(result *found, obstruction_kind kind, text order, entry *item,
                        shf_error *error) {
    item->order = full_order(found, kind, order);
    item->pool.failed |= found->scratch.failed;
    return finding_keep(found, item, error);
}

bool mismatch_wanted(result *found, const mismatch_rank *rank) {
    return worst_wants(&found->worst, rank) ||
           finding_wanted(found, OBSTRUCTION_MISMATCH, rank->order);
}

bool mismatch_keep(result *found, const mismatch_rank *rank, entry *item, shf_error *error) {
    /* The kind may have used its buffer again since it began the entry. */
    mismatch_rank kept = *rank;
    kept.order = text_after(item->order, item->pool.failed ? 0 : 1);
    if (!worst_offer(&found->worst, &kept, item, error)) {
        arena_clear(&item->pool);
        return false;
    }
    return finding_keep(found, item, error);
}

void worst_unpack(const worst_set *set, size_t subject, arena *pool, datum *list) {
    for (size_t i = 0; subject < set->count && i < set->subjects[subject].count; i++) {
        datum_attach(list, NULL, finding_unpack(&set->subjects[subject].items[i].finding, pool));
    }
}

void mismatch_add_worst(result *found, size_t subject, datum *record) {
    if (!found->from_version_1) {
        datum *list = datum_add_list(&found->pool, record, "worst");
        worst_unpack(&found->worst, subject, &found->pool, list);
    }
}

bool spells_non_finite(text value) {
    static const char *const WORDS[] = {"nan", "inf", "infinity"};
    value = text_after(value, text_starts_with(value, "-") || text_starts_with(value, "+"));
    bool found = false;
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        found |= value.length == strlen(WORDS[i]) &&
                 strncasecmp(value.bytes, WORDS[i], value.length) == 0;
    }
    return found;
}

mismatch_rank mismatch_rank_of(const datum *record, number *gap) {
    shf_error ignored;
    text spelling = datum_text(datum_get(record, "gap"));
    mismatch_rank rank = {
        .gap = spelling.length > 0 && number_parse(gap, spelling, &ignored) ? gap : NULL};
    for (const datum *group = datum_first(datum_get(record, "values")); group != NULL;
         group = group->next) {
        rank.non_finite |= spells_non_finite(datum_text(datum_get(group, "value")));
    }
    return rank;
}

static datum *list_in(entry *item, datum *record, const char *name) {
    datum *list = datum_get(record, name);
    return list != NULL ? list : datum_add_list(&item->pool, record, name);
}

void finding_add_view(const result *found, entry *item, datum *record, size_t view) {
    datum_add_text(&item->pool, list_in(item, record, "views"), NULL, found->view_names[view]);
}

datum *finding_add_value(entry *item) {
    return datum_add_record(&item->pool, list_in(item, item->record, "values"), NULL);
}

datum *finding_add_provenance(const result *found, entry *item, size_t view, position at) {
    datum *source = datum_add_record(&item->pool, list_in(item, item->record, "provenance"), NULL);
    datum_add_text(&item->pool, source, "view", found->view_names[view]);
    if (at.file != NULL) {
        datum_add_string(&item->pool, source, "file", at.file);
    }
    if (at.line > 0) {
        datum_add_count(&item->pool, source, "line", at.line);
    }
    if (at.column > 0) {
        datum_add_count(&item->pool, source, "column", at.column);
    }
    return source;
}

entry witness_begin(const result *found, size_t view, text order) {
    entry item = begin(order);
    datum_add_text(&item.pool, item.record, "view", found->view_names[view]);
    return item;
}

entry overridden_begin(text order) {
    return begin(order);
}

bool overridden_begin_next(result *found, entry *item) {
    uint64_t highest_first = htobe64(found->overridden_count);
    if (found->overridden_count++ >= found->overridden.limit) {
        return false;
    }
    *item = begin((text){(const char *)&highest_first, sizeof highest_first});
    return true;
}
