/* A site as a Hasse diagram: a row for each level, with larger opens above smaller ones. */
#include "reports/html/html.h"

#include <stdlib.h>

/* In pixels. A character is that of the style sheet's 12-pixel fixed-width font. */
enum {
    CHARACTER_WIDTH = 8,
    NODE_HEIGHT = 26,
    PADDING = 14,
    SPACING = 10,
    ROW_HEIGHT = 72,
    MARGIN = 8,
    LONGEST_LABEL = 20
};

typedef struct diagram_node {
    const datum *fields;
    text label;
    int level;
    int width;
    int x; /* of its middle */
} diagram_node;

typedef struct diagram {
    diagram_node *nodes;
    size_t count;
    const datum *edges;
    int levels;
    int width;
} diagram;

typedef struct seat {
    diagram_node *taken_by;
    int wanted_x;
} seat;

static int top_of(const diagram_node *open) {
    return MARGIN + open->level * ROW_HEIGHT;
}

static const diagram_node *upper_end(const diagram *drawn, const datum *edge) {
    return &drawn->nodes[datum_integer(datum_first(edge))];
}

static const diagram_node *lower_end(const diagram *drawn, const datum *edge) {
    return &drawn->nodes[datum_integer(datum_next(datum_first(edge)))];
}

static int row_width(const diagram *drawn, int level) {
    int width = 0;
    for (size_t i = 0; i < drawn->count; i++) {
        width += drawn->nodes[i].level == level ? drawn->nodes[i].width + SPACING : 0;
    }
    return width;
}

/* An open under the middle of those above it keeps edges short and crossings few. */
static int wanted_x(const diagram *drawn, const diagram_node *open) {
    long sum = 0;
    long count = 0;
    for (const datum *edge = datum_first(drawn->edges); edge != NULL; edge = edge->next) {
        if (lower_end(drawn, edge) == open) {
            sum += upper_end(drawn, edge)->x;
            count++;
        }
    }
    return count > 0 ? (int)(sum / count) : 0;
}

static int compare_seats(const void *left, const void *right) {
    const seat *a = left;
    const seat *b = right;
    if (a->wanted_x != b->wanted_x) {
        return a->wanted_x < b->wanted_x ? -1 : 1;
    }
    return (a->taken_by > b->taken_by) - (a->taken_by < b->taken_by);
}

static void place_row(diagram *drawn, int level, seat *seats) {
    size_t count = 0;
    for (size_t i = 0; i < drawn->count; i++) {
        if (drawn->nodes[i].level == level) {
            seats[count++] = (seat){&drawn->nodes[i], wanted_x(drawn, &drawn->nodes[i])};
        }
    }
    qsort(seats, count, sizeof *seats, compare_seats);
    int slack = drawn->width - row_width(drawn, level);
    int used = 0;
    for (size_t i = 0; i < count; i++) {
        diagram_node *open = seats[i].taken_by;
        int share = slack * (int)(2 * i + 1) / (int)(2 * count);
        open->x = MARGIN + used + share + (open->width + SPACING) / 2;
        used += open->width + SPACING;
    }
}

static bool is_below(const datum *index, size_t count) {
    return (uint64_t)datum_integer(index) < count;
}

/* The graph may come from a part file, so its numbers are checked before they index anything. */
static bool is_drawable(const datum *graph) {
    const datum *nodes = datum_get(graph, "nodes");
    size_t count = datum_count(nodes);
    bool drawable = true;
    for (const datum *fields = datum_first(nodes); fields != NULL; fields = fields->next) {
        drawable &= is_below(datum_get(fields, "level"), count);
    }
    for (const datum *edge = datum_first(datum_get(graph, "edges")); edge != NULL;
         edge = edge->next) {
        const datum *upper = datum_first(edge);
        drawable &= is_below(upper, count) && is_below(datum_next(upper), count);
    }
    return drawable;
}

static bool lay_out(arena *pool, const datum *graph, diagram *drawn) {
    const datum *nodes = datum_get(graph, "nodes");
    *drawn = (diagram){.count = datum_count(nodes), .edges = datum_get(graph, "edges")};
    drawn->nodes = arena_allocate(pool, drawn->count, sizeof *drawn->nodes);
    seat *seats = arena_allocate(pool, drawn->count, sizeof *seats);
    if (drawn->nodes == NULL || seats == NULL || !is_drawable(graph)) {
        return false;
    }
    diagram_node *open = drawn->nodes;
    for (const datum *fields = datum_first(nodes); fields != NULL; fields = fields->next, open++) {
        open->fields = fields;
        open->label =
            html_short_label(pool, phrase_value(pool, datum_get(fields, "name")), LONGEST_LABEL);
        open->level = (int)datum_integer(datum_get(fields, "level"));
        open->width = (int)phrase_width(open->label) * CHARACTER_WIDTH + PADDING;
        drawn->levels = open->level >= drawn->levels ? open->level + 1 : drawn->levels;
    }
    for (int level = 0; level < drawn->levels; level++) {
        int width = row_width(drawn, level);
        drawn->width = width > drawn->width ? width : drawn->width;
    }
    for (int level = 0; level < drawn->levels; level++) {
        place_row(drawn, level, seats);
    }
    return true;
}

static void draw_edge(buffer *out, const diagram_node *upper, const diagram_node *lower) {
    int start = top_of(upper) + NODE_HEIGHT;
    int end = top_of(lower);
    /* An edge that skips a row bows out, so that it does not hide behind the others. */
    int bow = lower->level - upper->level > 1 ? ROW_HEIGHT : 0;
    buffer_format(out, "<path class=\"edge\" d=\"M%d %dQ%d %d %d %d\"/>\n", upper->x, start,
                  (upper->x + lower->x) / 2 + bow, (start + end) / 2, lower->x, end);
}

static void draw_node(report_page *page, const diagram_node *open) {
    bool has_section = datum_integer(datum_get(open->fields, "has_section")) != 0;
    bool obstructed = datum_integer(datum_get(open->fields, "obstructed")) != 0;
    markup_add_between(page->out, "<g><title>",
                       phrase_value(&page->pool, datum_get(open->fields, "name")),
                       obstructed ? ": obstructed</title>" : "</title>");
    buffer_format(page->out,
                  "<rect class=\"open%s%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"6\"/>"
                  "<text x=\"%d\" y=\"%d\">",
                  has_section ? " section" : "", obstructed ? " obstructed" : "",
                  open->x - open->width / 2, top_of(open), open->width, NODE_HEIGHT, open->x,
                  top_of(open) + NODE_HEIGHT * 2 / 3);
    markup_add_between(page->out, "", open->label, "</text></g>\n");
}

void html_draw_site(report_page *page, const report *done) {
    const datum *graph = datum_get(done->found.figure, "graph");
    if (graph == NULL && done->traits.has_restrictions && done->command->is_check) {
        html_write_note(page->out, text_of("The site has too many opens to be drawn."));
    }
    diagram drawn;
    if (datum_first(datum_get(graph, "nodes")) == NULL || !lay_out(&page->pool, graph, &drawn)) {
        return;
    }
    html_open_figure(page->out, "site", text_of("The site"));
    buffer_format(page->out,
                  "<svg role=\"img\" aria-label=\"Opens and restrictions\" width=\"%d\" "
                  "height=\"%d\">\n",
                  drawn.width + 2 * MARGIN,
                  (drawn.levels - 1) * ROW_HEIGHT + NODE_HEIGHT + 2 * MARGIN);
    for (const datum *edge = datum_first(drawn.edges); edge != NULL; edge = edge->next) {
        draw_edge(page->out, upper_end(&drawn, edge), lower_end(&drawn, edge));
    }
    for (size_t i = 0; i < drawn.count; i++) {
        draw_node(page, &drawn.nodes[i]);
    }
    buffer_add_string(page->out, "</svg>\n");
    html_close_figure(page->out, text_of("Restrictions run downwards. A blue open has a section; "
                                         "a red one with a heavy border is obstructed."));
}
