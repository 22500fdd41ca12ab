/* The arrays' gaps by decade, which tells rounding noise from a fault. */
#include "core/base/order.h"
#include "reports/html/html.h"

/* Gaps beyond these decades count with the outermost. */
enum {
    LEAST_DECADE = -50,
    DECADE_COUNT = 101
};

static void write_bar(report_page *page, text label, uint64_t count, uint64_t greatest) {
    buffer_format(
        page->out,
        "<tr><th>%s</th><td class=\"track\"><div class=\"bar\" style=\"width:%d%%\"></div>"
        "</td><td class=\"number\">%s</td></tr>\n",
        label.bytes, (int)(100.0 * (double)count / (double)greatest),
        phrase_count(&page->pool, count).bytes);
}

static text name_decade(arena *pool, int slot) {
    if (slot == 0 || slot == DECADE_COUNT - 1) {
        return arena_format(pool, "%s 1e%d", slot == 0 ? "below" : "from",
                            LEAST_DECADE + slot + (slot == 0));
    }
    return arena_format(pool, "1e%d to 1e%d", LEAST_DECADE + slot, LEAST_DECADE + slot + 1);
}

void html_draw_histogram(report_page *page, const report *done) {
    uint64_t counts[DECADE_COUNT] = {0};
    uint64_t non_finite = 0;
    const datum *array = datum_first(datum_get(datum_get(done->fields, "summary"), "arrays"));
    for (; array != NULL; array = array->next) {
        non_finite += (uint64_t)datum_integer(datum_get(array, "non_finite"));
        for (const datum *bin = datum_first(datum_get(array, "histogram")); bin != NULL;
             bin = bin->next) {
            int64_t decade = datum_integer(datum_get(bin, "decade"));
            uint64_t slot = decade < LEAST_DECADE ? 0 : (uint64_t)decade - (uint64_t)LEAST_DECADE;
            counts[smaller(slot, DECADE_COUNT - 1)] +=
                (uint64_t)datum_integer(datum_get(bin, "mismatches"));
        }
    }
    uint64_t greatest = non_finite;
    size_t bars = non_finite > 0;
    for (size_t slot = 0; slot < DECADE_COUNT; slot++) {
        greatest = larger(greatest, counts[slot]);
        bars += counts[slot] > 0;
    }
    /* The summary does not tell new mismatches from accepted ones. */
    if (bars < 2 || done->accepted_by_kind[OBSTRUCTION_MISMATCH] > 0) {
        return;
    }
    html_open_figure(page->out, "bars gaps", text_of("How large the gaps are"));
    buffer_add_string(page->out, "<table>\n");
    if (non_finite > 0) {
        write_bar(page, text_of("NaN or inf"), non_finite, greatest);
    }
    for (int slot = DECADE_COUNT - 1; slot >= 0; slot--) {
        if (counts[slot] > 0) {
            write_bar(page, name_decade(&page->pool, slot), counts[slot], greatest);
        }
    }
    buffer_add_string(page->out, "</table>\n");
    html_close_figure(page->out, text_of("Mismatches in all arrays, by the size of their gap."));
}
