/* A site as a diagram, with larger opens above smaller ones. */
#include "core/result/finding.h"
#include "reports/html/html.h"
#include "reports/html/site_layout.h"

/* In pixels. A character is that of the style sheet's 12-pixel fixed-width font. */
enum {
    CHARACTER_WIDTH = 8,
    NODE_HEIGHT = 26,
    PADDING = 14,
    ROW_HEIGHT = 70,
    ARROW_LENGTH = 7,
    MARGIN = 8,
    /* A narrower picture shrinks to fit a phone; a wider one would then be illegible, and scrolls.
     */
    WIDEST_SHRUNK = 480,
    LONGEST_LABEL = 20,
    MOST_OPENS = 200
};

typedef struct site_picture {
    diagram drawn;
    const datum *opens[MOST_OPENS];
    text names[MOST_OPENS];
    const text *labels;
    tone marks[MOST_OPENS];
    size_t count;
} site_picture;

static int top_of(const diagram_node *node) {
    return MARGIN + node->level * ROW_HEIGHT;
}

static int middle_of(const diagram_node *node) {
    return MARGIN + (int)node->x;
}

static bool has_flag(const datum *open, const char *flag) {
    return datum_integer(datum_get(open, flag)) != 0;
}

/* The figure marks the opens of the check's findings, but knows no baseline, and no no_gluing. */
static void mark_opens(arena *pool, const report *done, site_picture *picture) {
    for (size_t i = 0; i < picture->count; i++) {
        if (has_flag(picture->opens[i], "obstructed")) {
            picture->marks[i] = done->accepted > 0 ? TONE_ACCEPTED : TONE_BAD;
        }
    }
    const listing *findings = &done->found.findings;
    for (size_t item = 0; item < findings->count - done->accepted; item++) {
        const packed_entry *packed = &findings->entries[item];
        if (done->accepted == 0 && finding_kind(packed_order(packed)) != OBSTRUCTION_NO_GLUING) {
            continue;
        }
        const datum *name = datum_get(datum_get(packed_record(packed, pool), "at"), "open");
        for (size_t i = 0; i < picture->count; i++) {
            if (datum_equal(datum_get(picture->opens[i], "name"), name)) {
                picture->marks[i] = TONE_BAD;
            }
        }
    }
}

/* A line bends only between rows, and crosses a row straight down through its waypoint. */
static void draw_edges(buffer *out, const diagram *drawn) {
    for (size_t i = 0; i < drawn->link_count; i++) {
        const diagram_link *link = &drawn->links[i];
        const diagram_node *upper = &drawn->nodes[link->upper];
        const diagram_node *lower = &drawn->nodes[link->lower];
        int start = top_of(upper) + NODE_HEIGHT;
        int end = top_of(lower) - ARROW_LENGTH;
        if (link->upper < drawn->open_count) {
            buffer_format(out, "<path class=\"edge\" d=\"M%d %d", middle_of(upper), start);
        }
        buffer_format(out, "C%d %d %d %d %d %d", middle_of(upper), (start + end) / 2,
                      middle_of(lower), (start + end) / 2, middle_of(lower), end);
        if (link->lower < drawn->open_count) {
            buffer_format(out, "v%dm-4 -6l4 6l4 -6\"/>\n", ARROW_LENGTH - 1);
        } else {
            buffer_format(out, "V%d", top_of(lower) + NODE_HEIGHT);
        }
    }
}

static void draw_open(buffer *out, const site_picture *picture, size_t index) {
    static const char *const MARKS[] = {
        [TONE_PLAIN] = "", [TONE_ACCEPTED] = " known", [TONE_BAD] = " obstructed"};
    const diagram_node *node = &picture->drawn.nodes[index];
    const datum *open = picture->opens[index];
    markup_add_between(out, "<g><title>", picture->names[index], "</title>");
    buffer_format(
        out,
        "<rect class=\"open%s%s%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"6\"/>"
        "<text x=\"%d\" y=\"%d\">",
        has_flag(open, "has_section") ? " section" : "",
        has_flag(open, "left_out") ? " left-out" : "", MARKS[picture->marks[index]],
        middle_of(node) - node->width / 2, top_of(node), node->width, NODE_HEIGHT, middle_of(node),
        top_of(node) + NODE_HEIGHT * 2 / 3);
    markup_add_between(out, "", picture->labels[index], "</text></g>\n");
}

static text describe_picture(arena *pool, const report *done, const site_picture *picture) {
    bool has_mark[TONE_BAD + 1] = {0};
    bool has_section = false;
    bool has_left_out = false;
    for (size_t i = 0; i < picture->count; i++) {
        has_mark[picture->marks[i]] = true;
        has_section |= has_flag(picture->opens[i], "has_section");
        has_left_out |= has_flag(picture->opens[i], "left_out");
    }
    const char *fault = done->found.by_kind[OBSTRUCTION_NO_GLUING] > 0
                            ? " The red one is the whole, for which no value fits the views."
                            : " A red one with a heavy border has a finding.";
    return arena_format(
        pool, "Each arrow is a restriction: a value above gives a value below.%s%s%s%s",
        has_section ? " A blue open has a value of its own." : "", has_mark[TONE_BAD] ? fault : "",
        has_mark[TONE_ACCEPTED] ? " A yellow one has only accepted findings." : "",
        has_left_out ? " Those with a dashed border were left out by --cover." : "");
}

static bool prepare_picture(arena *pool, const datum *graph, site_picture *picture) {
    const datum *open = datum_first(datum_get(graph, "nodes"));
    for (; open != NULL && picture->count < MOST_OPENS; open = open->next) {
        picture->opens[picture->count] = open;
        picture->names[picture->count++] = phrase_plain(pool, datum_text(datum_get(open, "name")));
    }
    picture->labels = html_short_labels(pool, picture->names, picture->count, LONGEST_LABEL);
    if (open != NULL || picture->count == 0 || picture->labels == NULL) {
        return false;
    }
    int widths[MOST_OPENS] = {0};
    for (size_t i = 0; i < picture->count; i++) {
        widths[i] = (int)phrase_width(picture->labels[i]) * CHARACTER_WIDTH + PADDING;
    }
    return diagram_lay_out(pool, graph, widths, &picture->drawn);
}

void html_draw_site(report_page *page, const report *done) {
    site_picture picture = {0};
    if (!prepare_picture(&page->pool, datum_get(done->found.figure, "graph"), &picture)) {
        if (done->traits.has_restrictions && done->command->is_check) {
            html_write_note(page->out, text_of("The site is too large to be drawn."));
        }
        return;
    }
    mark_opens(&page->pool, done, &picture);
    int width = picture.drawn.width + 2 * MARGIN;
    int height = (picture.drawn.levels - 1) * ROW_HEIGHT + NODE_HEIGHT + 2 * MARGIN;
    html_open_figure(page->out, "site", text_of("The site"));
    buffer_format(page->out,
                  "<svg%s role=\"img\" aria-label=\"Opens and restrictions\" width=\"%d\" "
                  "height=\"%d\" viewBox=\"0 0 %d %d\">\n",
                  width <= WIDEST_SHRUNK ? " class=\"shrinks\"" : "", width, height, width, height);
    draw_edges(page->out, &picture.drawn);
    for (size_t i = 0; i < picture.count; i++) {
        draw_open(page->out, &picture, i);
    }
    buffer_add_string(page->out, "</svg>\n");
    html_close_figure(page->out, describe_picture(&page->pool, done, &picture));
}
