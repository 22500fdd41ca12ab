/* An array from above: its tiles and the boxes that hold its mismatches, and a close-up if needed.
 */
#include "reports/html/html.h"
#include "reports/html/tiling.h"
#include "reports/prose/new_pairs.h"
#include "reports/prose/selection.h"

#include <math.h>

/* In pixels. A character is that of the style sheet's 10-pixel font for maps. */
enum {
    LONG_SIDE = 360,
    UNTILED_LONG_SIDE = 240,
    SHORTEST_SIDE = 60,
    SMALLEST_BOX = 5,
    CHARACTER_WIDTH = 6,
    AXIS_MARGIN = 34,
    MARGIN = 18,
    TICK_SPACING = 70,
    SHORTEST_LABEL = 7,
    MOST_LABELS = 100,
    /* A map without tiles says less, and must not push the findings far down. */
    MOST_UNTILED = 2
};

/* A part of the array, and the size at which it is drawn. */
typedef struct map_window {
    map_region shown;
    int pixels[2];
} map_window;

typedef struct pixel_box {
    int start[2];
    int length[2];
} pixel_box;

static map_window window_on(map_region shown, int long_side) {
    map_window window = {.shown = shown};
    double longer = fmax(region_extent(shown, 0), region_extent(shown, 1));
    for (size_t axis = 0; axis < 2; axis++) {
        window.pixels[axis] =
            (int)fmax(SHORTEST_SIDE, region_extent(shown, axis) / longer * long_side);
    }
    return window;
}

static int pixel_of(const map_window *window, size_t axis, double index) {
    double share = (index - window->shown.low[axis]) / region_extent(window->shown, axis);
    return (int)lround(fmin(fmax(share, 0), 1) * window->pixels[axis]);
}

/* Widened about its middle to `least` pixels. */
static pixel_box box_of(const map_window *window, map_region at, int least) {
    pixel_box box;
    for (size_t axis = 0; axis < 2; axis++) {
        int start = pixel_of(window, axis, at.low[axis]);
        int length = pixel_of(window, axis, at.high[axis]) - start;
        box.start[axis] = length < least ? start - (least - length) / 2 : start;
        box.length[axis] = length < least ? least : length;
    }
    return box;
}

static bool is_in(const map_window *window, map_region at) {
    return !region_is_empty(region_shared(window->shown, at));
}

static void draw_rectangle(buffer *out, const char *style, pixel_box box, text title) {
    buffer_format(out, "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">", style,
                  box.start[1], box.start[0], box.length[1], box.length[0]);
    markup_add_between(out, "<title>", title, "</title></rect>\n");
}

/* Ticks stand at 1, 2 or 5 times a power of ten. */
static void draw_axis(buffer *out, const map_window *window, size_t axis) {
    double least =
        fmax(1, region_extent(window->shown, axis) * TICK_SPACING / window->pixels[axis]);
    double power = pow(10, floor(log10(least)));
    double step = power * (least <= power ? 1 : 2);
    step = step >= least ? step : power * (least <= 5 * power ? 5 : 10);
    double first = ceil(window->shown.low[axis] / step) * step;
    for (int tick = 0;
         tick <= LONG_SIDE / TICK_SPACING && first + tick * step < window->shown.high[axis];
         tick++) {
        double index = first + tick * step;
        int at = pixel_of(window, axis, index + 0.5);
        buffer_format(out,
                      "<path class=\"tick\" d=\"M%d 0v-4\"/><text x=\"%d\" y=\"-7\">%.0f</text>\n",
                      axis == 0 ? -at : at, axis == 0 ? -at : at, index);
    }
}

/* The axis of the rows is the other one, turned. */
static void draw_axes(buffer *out, const map_window *window, bool is_one_row) {
    buffer_add_string(out, "<g class=\"axis\">");
    draw_axis(out, window, 1);
    buffer_format(out, "<text x=\"%d\" y=\"-22\">%s</text></g>\n", window->pixels[1] / 2,
                  is_one_row ? "index" : "column (axis 1)");
    if (!is_one_row) {
        buffer_add_string(out, "<g class=\"axis\" transform=\"rotate(-90)\">");
        draw_axis(out, window, 0);
        buffer_format(out, "<text x=\"%d\" y=\"-22\">row (axis 0)</text></g>\n",
                      -window->pixels[0] / 2);
    }
}

static size_t count_shown(const map_window *window, const tiling *tiles) {
    size_t count = 0;
    for (size_t i = 0; i < tiles->piece_count; i++) {
        count += is_in(window, tiles->pieces[i].at);
    }
    return count;
}

/* Many tiles are one path, which keeps the page light. */
static void draw_tiles(report_page *page, const result *found, const map_window *window,
                       const tiling *tiles) {
    bool are_many = count_shown(window, tiles) > MOST_LABELS;
    buffer_add_string(page->out, are_many ? "<path class=\"tiles\" d=\"" : "");
    for (size_t i = 0; i < tiles->piece_count; i++) {
        const tile_piece *piece = &tiles->pieces[i];
        pixel_box box = box_of(window, piece->at, 1);
        if (are_many && is_in(window, piece->at)) {
            buffer_format(page->out, "M%d %dv%dh%d", box.start[1], box.start[0], box.length[0],
                          box.length[1]);
        } else if (is_in(window, piece->at)) {
            draw_rectangle(page->out, "tile", box,
                           phrase_plain(&page->pool, found->view_names[piece->view]));
        }
    }
    buffer_add_string(page->out, are_many ? "\"/>\n" : "");
}

/* In characters. It keeps clear of the halo, and a tile that is mostly cut off has none. */
static int room_for_label(const map_window *window, map_region tile) {
    map_region shown = region_shared(window->shown, tile);
    pixel_box box = box_of(window, tile, 0);
    if (2 * region_extent(shown, 0) < region_extent(tile, 0) ||
        2 * region_extent(shown, 1) < region_extent(tile, 1) ||
        box.length[0] < 3 * CHARACTER_WIDTH) {
        return 0;
    }
    return box.length[1] * 3 / 4 / CHARACTER_WIDTH;
}

/* Gives whether the suspect got one. */
static bool draw_labels(report_page *page, const result *found, const map_window *window,
                        const tiling *tiles) {
    text names[MOST_LABELS] = {0};
    pixel_box boxes[MOST_LABELS];
    size_t count = 0;
    int room = LONG_SIDE;
    bool has_suspect = false;
    for (size_t i = 0; i < tiles->piece_count && count < MOST_LABELS; i++) {
        const tile_piece *piece = &tiles->pieces[i];
        int own_room = room_for_label(window, piece->at);
        if (tiles->main_piece[piece->view] == i && own_room >= SHORTEST_LABEL) {
            names[count] = phrase_plain(&page->pool, found->view_names[piece->view]);
            boxes[count++] = box_of(window, piece->at, 0);
            room = own_room < room ? own_room : room;
            has_suspect |= piece->view == tiles->suspects[0];
        }
    }
    const text *labels = html_short_labels(&page->pool, names, count, (size_t)room);
    for (size_t i = 0; labels != NULL && i < count; i++) {
        buffer_format(page->out, "<text class=\"label\" x=\"%d\" y=\"%d\">",
                      boxes[i].start[1] + boxes[i].length[1] / 2,
                      boxes[i].start[0] + boxes[i].length[0] / 2 + CHARACTER_WIDTH / 2);
        markup_add_between(page->out, "", labels[i], "</text>\n");
    }
    return has_suspect;
}

static void draw_mismatches(report_page *page, const result *found, const map_window *window,
                            const tiling *tiles) {
    arena *pool = &page->pool;
    for (size_t i = 0; i < tiles->piece_count; i++) {
        const tile_piece *piece = &tiles->pieces[i];
        if ((piece->view == tiles->suspects[0] || piece->view == tiles->suspects[1]) &&
            is_in(window, piece->at)) {
            bool is_main = tiles->main_piece[piece->view] == i;
            draw_rectangle(page->out, "suspect",
                           box_of(window, piece->at, is_main ? 3 * SMALLEST_BOX : 1),
                           phrase_plain(pool, found->view_names[piece->view]));
        }
    }
    for (size_t i = 0; i < tiles->box_count; i++) {
        map_region at = tiles->boxes[i].at;
        if (is_in(window, at)) {
            draw_rectangle(
                page->out, "box", box_of(window, at, SMALLEST_BOX),
                arena_format(
                    pool, "%s from [%.0f, %.0f] to [%.0f, %.0f]",
                    headline_count(pool, OBSTRUCTION_MISMATCH, tiles->boxes[i].count).bytes,
                    at.low[0], at.low[1], at.high[0] - 1, at.high[1] - 1));
        }
    }
}

/* Gives whether the suspect is large enough to have its name on it. */
static bool draw_window(report_page *page, const result *found, const tiling *tiles,
                        map_region shown, const char *title) {
    map_window window = window_on(shown, tiles->piece_count > 0 ? LONG_SIDE : UNTILED_LONG_SIDE);
    int width = window.pixels[1] + AXIS_MARGIN + MARGIN;
    int height = window.pixels[0] + AXIS_MARGIN + MARGIN;
    buffer_format(
        page->out,
        "<svg class=\"shrinks\" role=\"img\" aria-label=\"%s\" width=\"%d\" height=\"%d\" "
        "viewBox=\"%d %d %d %d\">\n<rect class=\"frame\" width=\"%d\" height=\"%d\"/>\n",
        title, width, height, -AXIS_MARGIN, -AXIS_MARGIN, width, height, window.pixels[1],
        window.pixels[0]);
    draw_axes(page->out, &window, region_extent(tiles->whole, 0) == 1);
    draw_tiles(page, found, &window, tiles);
    draw_mismatches(page, found, &window, tiles);
    bool is_named = draw_labels(page, found, &window, tiles);
    buffer_add_string(page->out, "</svg>\n");
    return is_named;
}

/* The suspect, and as much again on each side. */
static map_region surroundings(const tiling *tiles) {
    map_region tile = tiles->pieces[tiles->main_piece[tiles->suspects[0]]].at;
    map_region around = tile;
    for (size_t axis = 0; axis < 2; axis++) {
        around.low[axis] -= floor(region_extent(tile, axis) * 0.9);
        around.high[axis] += floor(region_extent(tile, axis) * 0.9);
    }
    return region_shared(around, tiles->whole);
}

static text describe_map(arena *pool, const report *done, const tiling *tiles, bool has_close_up) {
    buffer out = {0};
    buffer_format(&out, "%s down by %s across.",
                  phrase_count(pool, (uint64_t)tiles->whole.high[0]).bytes,
                  phrase_count(pool, (uint64_t)tiles->whole.high[1]).bytes);
    if (tiles->tile_count > 0) {
        buffer_format(&out, " Its %s %s blue.",
                      phrase_counted(pool, tiles->tile_count, "tile").bytes,
                      tiles->tile_count == 1 ? "is" : "are");
    }
    if (tiles->box_count > 0) {
        buffer_format(&out, " Red boxes hold the %smismatches.", done->has_baseline ? "new " : "");
    }
    buffer_add_string(&out,
                      has_close_up ? " The second picture is a close-up of the suspect." : "");
    return phrase_keep(pool, &out);
}

/* Gives whether it drew one with mismatches. */
static bool draw_map(report_page *page, const report *done, const tally_set *pairs,
                     const datum *map) {
    arena *pool = &page->pool;
    tiling tiles;
    if (!tiling_read(pool, done, map, &tiles) || tiles.piece_count + tiles.box_count == 0) {
        return false;
    }
    tiling_find_suspect(pool, done, pairs, &tiles);
    text name = phrase_plain(pool, datum_text(datum_get(map, "array")));
    html_open_figure(page->out, tiles.piece_count > 0 ? "map tiled" : "map",
                     arena_format(pool, "Map of %s", name.length > 0 ? name.bytes : "the array"));
    html_add_if_any(page->out, "<p>", tiles.verdict, "</p>\n");
    buffer_add_string(page->out, "<div class=\"panels\">\n");
    bool is_named = draw_window(page, &done->found, &tiles, tiles.whole, "Tiles and mismatches");
    bool has_close_up =
        !is_named && tiles.suspects[0] != NO_TILE && !region_is_empty(surroundings(&tiles));
    if (has_close_up) {
        draw_window(page, &done->found, &tiles, surroundings(&tiles), "Around the suspect tile");
    }
    buffer_add_string(page->out, "</div>\n");
    html_close_figure(page->out, describe_map(pool, done, &tiles, has_close_up));
    return tiles.box_count > 0;
}

void html_draw_maps(report_page *page, const report *done) {
    arena *pool = &page->pool;
    const datum *first = datum_first(datum_get(done->found.figure, "maps"));
    if (first == NULL) {
        return;
    }
    const tally_set pairs = new_pairs_of(pool, done);
    size_t drawn = 0;
    for (const datum *map = first; map != NULL; map = map->next) {
        if (drawn < MOST_UNTILED || datum_get(map, "tiles") != NULL) {
            drawn += draw_map(page, done, &pairs, map);
        }
    }
    ranked_subject *ranked = NULL;
    size_t wanted = selection_rank_subjects(pool, done, &ranked);
    if (drawn > 0 && drawn < wanted) {
        html_write_note(page->out,
                        arena_format(pool, "Maps show %zu of the %s arrays with mismatches.", drawn,
                                     phrase_count(pool, wanted).bytes));
    }
}
