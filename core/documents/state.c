#include "core/documents/state.h"

text walk_order(document_walk *walk, uint64_t turn) {
    walk->scratch.length = 0;
    order_add_count(&walk->scratch, turn);
    return buffer_text(&walk->scratch);
}

void walk_add_place(const document_walk *walk, entry *item) {
    datum *at = datum_add_record(&item->pool, item->record, "at");
    datum_add_text(&item->pool, at, "pointer", buffer_text(&walk->pointer));
}

datum *walk_add_source(const document_walk *walk, entry *item, size_t view, const json_node *node) {
    json_document *json = walk->opened->views[view].json;
    shf_error unused;
    item->pool.failed |= !json_index_positions(json, &unused);
    return finding_add_provenance(walk->found, item, view, json_position(json, node));
}
