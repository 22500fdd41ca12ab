/* Which views disagree with which, over the whole run and beyond the tolerance. */
#include "core/base/order.h"
#include "reports/html/html.h"
#include "reports/prose/new_pairs.h"

#define MOST_VIEWS 12
#define LONGEST_LABEL 22
#define HEAT_LEVELS 4

typedef struct view_matrix {
    text names[MOST_VIEWS];
    size_t count;
    uint64_t differing[MOST_VIEWS][MOST_VIEWS];
    uint64_t greatest;
} view_matrix;

/* Gives each view its row plus 1, or 0. Of many, those that differ most have rows. */
static size_t *choose_views(arena *pool, const result *found, const tally_set *pairs,
                            view_matrix *matrix) {
    uint64_t *sums = arena_allocate(pool, found->view_count, sizeof *sums);
    size_t *rows = arena_allocate(pool, found->view_count, sizeof *rows);
    if (sums == NULL || rows == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < pairs->count; i++) {
        sums[pairs->tallies[i].key.subject] += pairs->tallies[i].count;
        sums[pairs->tallies[i].key.detail] += pairs->tallies[i].count;
    }
    for (size_t round = 0; round < smaller(MOST_VIEWS, found->view_count); round++) {
        size_t best = SIZE_MAX;
        for (size_t view = 0; view < found->view_count; view++) {
            best = rows[view] == 0 && (best == SIZE_MAX || sums[view] > sums[best]) ? view : best;
        }
        rows[best] = found->view_count <= MOST_VIEWS || sums[best] > 0;
    }
    for (size_t view = 0; view < found->view_count; view++) {
        if (rows[view] > 0) {
            matrix->names[matrix->count++] = phrase_plain(pool, found->view_names[view]);
            rows[view] = matrix->count;
        }
    }
    return rows;
}

static void write_row(report_page *page, const view_matrix *matrix, size_t row, text label) {
    markup_add_between(page->out, "<tr><th title=\"", matrix->names[row], "\">");
    buffer_format(page->out, "%zu. ", row + 1);
    html_add(page->out, "", label, "</th>");
    for (size_t column = 0; column < matrix->count; column++) {
        uint64_t count = matrix->differing[row][column];
        if (count == 0) {
            buffer_add_string(page->out, row == column ? "<td class=\"self\"></td>" : "<td></td>");
            continue;
        }
        uint64_t heat = (count * HEAT_LEVELS + matrix->greatest - 1) / matrix->greatest;
        buffer_format(page->out, "<td class=\"heat%d\">%s</td>", (int)heat,
                      phrase_count(&page->pool, count).bytes);
    }
    buffer_add_string(page->out, "</tr>\n");
}

static text describe_matrix(arena *pool, const report *done, const view_matrix *matrix) {
    buffer out = {0};
    buffer_format(&out, "%s at which the two views differ beyond the tolerance.",
                  done->has_baseline ? "New mismatches" : "Mismatches");
    if (matrix->count < done->found.view_count) {
        buffer_format(&out, " Of %s views, these %zu differ most.",
                      phrase_count(pool, done->found.view_count).bytes, matrix->count);
    }
    return phrase_keep(pool, &out);
}

void html_draw_matrix(report_page *page, const report *done) {
    arena *pool = &page->pool;
    /* Between two views it would only repeat the count. */
    const tally_set pairs = done->found.view_count > 2 ? new_pairs_of(pool, done) : (tally_set){0};
    view_matrix matrix = {0};
    const size_t *rows =
        pairs.count == 0 ? NULL : choose_views(pool, &done->found, &pairs, &matrix);
    const text *labels = html_short_labels(pool, matrix.names, matrix.count, LONGEST_LABEL);
    if (rows == NULL || labels == NULL) {
        return;
    }
    for (size_t i = 0; i < pairs.count; i++) {
        const tally *pair = &pairs.tallies[i];
        size_t a = rows[pair->key.subject];
        size_t b = rows[pair->key.detail];
        if (a > 0 && b > 0) {
            matrix.differing[a - 1][b - 1] = matrix.differing[b - 1][a - 1] = pair->count;
            matrix.greatest = larger(matrix.greatest, pair->count);
        }
    }
    html_open_figure(page->out, "matrix", text_of("Which views disagree"));
    buffer_add_string(page->out, "<table><thead><tr><th></th>");
    for (size_t column = 0; column < matrix.count; column++) {
        markup_add_between(page->out, "<th title=\"", matrix.names[column], "\">");
        buffer_format(page->out, "%zu</th>", column + 1);
    }
    buffer_add_string(page->out, "</tr></thead>\n");
    for (size_t row = 0; row < matrix.count; row++) {
        write_row(page, &matrix, row, labels[row]);
    }
    buffer_add_string(page->out, "</table>\n");
    html_close_figure(page->out, describe_matrix(pool, done, &matrix));
}
