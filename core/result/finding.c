#include "core/result/finding.h"

#include <endian.h>

/* Findings sort by kind, then by the order that their kind gives. */
static text full_order(result *found, obstruction_kind kind, text order) {
    found->scratch.length = 0;
    buffer_add_char(&found->scratch, (char)kind);
    buffer_add(&found->scratch, order);
    return buffer_text(&found->scratch);
}

bool finding_wanted(result *found, obstruction_kind kind, text order) {
    return listing_wants(&found->findings, full_order(found, kind, order));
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
    return listing_take(&found->findings, item, error);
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
