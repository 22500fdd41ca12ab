/* An array from above: its tiles, and the boxes that hold its mismatches. */
#include "reports/html/html.h"

/* In pixels. */
#define LONG_SIDE 420
#define SHORTEST_SIDE 60
#define SMALLEST_BOX 7
#define MARGIN 5

typedef struct axis {
    int64_t extent;
    int pixels;
} axis;

typedef struct span {
    int start;
    int length;
} span;

static int pixel_of(axis along, double index) {
    double within = index < 0 ? 0 : index;
    within = within > (double)along.extent ? (double)along.extent : within;
    return (int)(within * along.pixels / (double)along.extent + 0.5);
}

/* From index `from` to index `to` inclusive, widened about its middle to `least` pixels. */
static span span_of(axis along, const datum *from, const datum *to, int least) {
    int start = pixel_of(along, (double)datum_integer(from));
    int length = pixel_of(along, (double)datum_integer(to) + 1) - start;
    if (length < least) {
        return (span){start - (least - length) / 2, least};
    }
    return (span){start, length};
}

static void open_rectangle(buffer *out, const char *style, const axis *axes, const datum *corners,
                           int least) {
    const datum *from = datum_first(datum_get(corners, "from"));
    const datum *to = datum_first(datum_get(corners, "to"));
    span rows = span_of(axes[0], from, to, least);
    span columns = span_of(axes[1], datum_next(from), datum_next(to), least);
    buffer_format(out, "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"><title>",
                  style, columns.start, rows.start, columns.length, rows.length);
}

static void draw_contents(report_page *page, const datum *map, const axis *axes) {
    arena *pool = &page->pool;
    for (const datum *tile = datum_first(datum_get(map, "tiles")); tile != NULL;
         tile = tile->next) {
        open_rectangle(page->out, "tile", axes, tile, 1);
        markup_add_between(page->out, "", phrase_value(pool, datum_get(tile, "view")),
                           "</title></rect>\n");
    }
    for (const datum *box = datum_first(datum_get(map, "boxes")); box != NULL; box = box->next) {
        open_rectangle(page->out, "box", axes, box, SMALLEST_BOX);
        buffer_format(page->out, "mismatches: %s, from %s to %s</title></rect>\n",
                      phrase_value(pool, datum_get(box, "mismatches")).bytes,
                      phrase_value(pool, datum_get(box, "from")).bytes,
                      phrase_value(pool, datum_get(box, "to")).bytes);
    }
}

static void draw_map(report_page *page, const datum *map) {
    arena *pool = &page->pool;
    const datum *shape = datum_first(datum_get(map, "shape"));
    axis axes[2] = {{datum_integer(shape), 0}, {datum_integer(datum_next(shape)), 0}};
    if (axes[0].extent <= 0 || axes[1].extent <= 0) {
        return;
    }
    int64_t longer = axes[0].extent > axes[1].extent ? axes[0].extent : axes[1].extent;
    for (size_t i = 0; i < 2; i++) {
        int pixels = (int)((double)axes[i].extent / (double)longer * LONG_SIDE);
        axes[i].pixels = pixels < SHORTEST_SIDE ? SHORTEST_SIDE : pixels;
    }
    const datum *name = datum_get(map, "array");
    text shown = datum_text(name).length > 0 ? phrase_value(pool, name) : text_of("the array");
    html_open_figure(page->out, "map", arena_format(pool, "Map of %s", shown.bytes));
    int width = axes[1].pixels + 2 * MARGIN;
    int height = axes[0].pixels + 2 * MARGIN;
    buffer_format(page->out,
                  "<svg role=\"img\" aria-label=\"Tiles and mismatches\" width=\"%d\" "
                  "height=\"%d\" viewBox=\"%d %d %d %d\">\n"
                  "<rect class=\"frame\" width=\"%d\" height=\"%d\"/>\n",
                  width, height, -MARGIN, -MARGIN, width, height, axes[1].pixels, axes[0].pixels);
    draw_contents(page, map, axes);
    buffer_add_string(page->out, "</svg>\n");
    html_close_figure(page->out,
                      arena_format(pool,
                                   "%s down by %s across. Tiles are blue, deeper where they "
                                   "overlap; red boxes hold the mismatches.",
                                   phrase_count(pool, (uint64_t)axes[0].extent).bytes,
                                   phrase_count(pool, (uint64_t)axes[1].extent).bytes));
}

static size_t count_arrays_with_mismatches(const report *done) {
    const datum *arrays = datum_get(datum_get(done->fields, "summary"), "arrays");
    size_t count = 0;
    for (const datum *array = datum_first(arrays); array != NULL; array = array->next) {
        count += datum_integer(datum_get(array, "mismatches")) > 0;
    }
    return count;
}

void html_draw_maps(report_page *page, const report *done) {
    const datum *maps = datum_get(done->found.figure, "maps");
    for (const datum *map = datum_first(maps); map != NULL; map = map->next) {
        draw_map(page, map);
    }
    size_t drawn = datum_count(maps);
    size_t wanted = count_arrays_with_mismatches(done);
    if (drawn > 0 && drawn < wanted) {
        html_write_note(page->out,
                        arena_format(&page->pool, "Maps show %zu of the %s arrays with mismatches.",
                                     drawn, phrase_count(&page->pool, wanted).bytes));
    }
}
