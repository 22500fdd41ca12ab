#include "core/site/check/figure.h"

bool site_draw(const finite_site *site, const bool *obstructed, const bool *kept, result *found,
               shf_error *error) {
    if (site->open_count > FIGURE_MAX_OPENS) {
        return true;
    }
    arena *pool = &found->pool;
    const site_edges *down = &site->graph.down;
    datum *graph = datum_add_record(pool, found->figure, "graph");
    datum *nodes = datum_add_list(pool, graph, "nodes");
    datum *edges = datum_add_list(pool, graph, "edges");
    for (uint32_t open = 0; open < site->open_count; open++) {
        face_name room;
        datum *node = datum_add_record(pool, nodes, NULL);
        datum_add_text(pool, node, "name", site_open_name(site, open, &room));
        datum_add_count(pool, node, "level", site->graph.level[open]);
        datum_add_bool(pool, node, "has_section", site_section_of(site, open) != NULL);
        datum_add_bool(pool, node, "obstructed", obstructed != NULL && obstructed[open]);
        datum_add_bool(pool, node, "left_out", kept != NULL && !kept[open]);
        bool drawn[FIGURE_MAX_OPENS] = {0};
        for (uint32_t i = down->start[open]; i < down->start[open + 1]; i++) {
            uint32_t inner = down->edges[i].open;
            if (!drawn[inner]) {
                drawn[inner] = true;
                datum *edge = datum_add_list(pool, edges, NULL);
                datum_add_count(pool, edge, NULL, open);
                datum_add_count(pool, edge, NULL, inner);
            }
        }
    }
    return arena_check(pool, error);
}
