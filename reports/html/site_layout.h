/*
 * A site in rows, one for each level. A restriction that skips rows gets a waypoint in each of
 * them, which takes room as an open does, so that no line passes behind a box.
 */
#ifndef REPORTS_HTML_SITE_LAYOUT_H
#define REPORTS_HTML_SITE_LAYOUT_H

#include "core/result/datum.h"

typedef struct diagram_node {
    int level;
    int width; /* in pixels; 0 for a waypoint */
    double x;  /* of its middle */
} diagram_node;

/* Between neighbouring rows. The links of one restriction follow one another, from the top. */
typedef struct diagram_link {
    size_t upper;
    size_t lower;
} diagram_link;

typedef struct diagram {
    diagram_node *nodes; /* the opens, then the waypoints */
    size_t open_count;
    size_t node_count;
    diagram_link *links;
    size_t link_count;
    int levels;
    int width; /* all lies between 0 and this */
} diagram;

/* `widths` has one for each open. False if the graph is damaged or too tangled, or the pool fails.
 */
bool diagram_lay_out(arena *pool, const datum *graph, const int *widths, diagram *drawn);

#endif
