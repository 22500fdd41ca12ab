/* Which views disagree with which, counted over the listed mismatches. */
#include "core/base/order.h"
#include "reports/html/html.h"

#define MOST_VIEWS 16
#define LONGEST_LABEL 28
#define HEAT_LEVELS 4

typedef struct view_matrix {
    text views[MOST_VIEWS];
    size_t count;
    uint64_t differing[MOST_VIEWS][MOST_VIEWS];
    uint64_t greatest;
    uint64_t mismatches;
} view_matrix;

/* The first mismatch from `finding` on. */
static const datum *skip_to_mismatch(const datum *finding) {
    while (finding != NULL && !text_is(datum_text(datum_get(finding, "kind")), "mismatch")) {
        finding = finding->next;
    }
    return finding;
}

/* Adds one to the score of each view that takes part in the mismatch. */
static void score_views(const datum *finding, const name_table *names, uint64_t *scores) {
    for (const datum *group = datum_first(datum_get(finding, "values")); group != NULL;
         group = group->next) {
        /* A view that stands alone matters more than one of a crowd. */
        const datum *views = datum_get(group, "views");
        uint64_t weight = datum_count(views) == 1 ? 2 : 1;
        for (const datum *view = datum_first(views); view != NULL; view = view->next) {
            uint32_t id = name_table_find(names, datum_text(view));
            if (id != NO_NAME) {
                scores[id] += weight;
            }
        }
    }
}

/* The views with the highest scores, in the problem's order. It uses up the scores. */
static void keep_highest(const name_table *names, uint64_t *scores, const result *found,
                         view_matrix *matrix) {
    const uint64_t chosen = UINT64_MAX;
    for (size_t round = 0; round < MOST_VIEWS; round++) {
        uint64_t *best = NULL;
        for (size_t id = 0; id < names->count; id++) {
            if (scores[id] != chosen && scores[id] > (best != NULL ? *best : 0)) {
                best = &scores[id];
            }
        }
        if (best != NULL) {
            *best = chosen;
        }
    }
    for (size_t view = 0; view < found->view_count; view++) {
        uint32_t id = name_table_find(names, found->view_names[view]);
        if (id != NO_NAME && scores[id] == chosen) {
            scores[id] = 0;
            matrix->views[matrix->count++] = found->view_names[view];
        }
    }
}

static void choose_views(arena *pool, const result *found, const datum *first,
                         view_matrix *matrix) {
    if (found->view_count <= MOST_VIEWS) {
        matrix->count = found->view_count;
        memcpy(matrix->views, found->view_names, matrix->count * sizeof(text));
        return;
    }
    name_table names = {0};
    uint64_t *scores = arena_allocate(pool, found->view_count, sizeof *scores);
    bool ok = scores != NULL;
    for (size_t view = 0; ok && view < found->view_count; view++) {
        uint32_t id = 0;
        shf_error ignored;
        ok = name_table_add(&names, found->view_names[view], &id, &ignored);
    }
    if (ok) {
        for (const datum *finding = first; finding != NULL;
             finding = skip_to_mismatch(finding->next)) {
            score_views(finding, &names, scores);
        }
        keep_highest(&names, scores, found, matrix);
    }
    pool->failed = pool->failed || !ok;
    name_table_clear(&names);
}

/* A bit for each of the matrix's views that is in the group. */
static uint32_t members_of(const view_matrix *matrix, const datum *group) {
    uint32_t members = 0;
    for (const datum *view = datum_first(datum_get(group, "views")); view != NULL;
         view = view->next) {
        for (size_t i = 0; i < matrix->count; i++) {
            members |= text_equal(matrix->views[i], datum_text(view)) ? 1U << i : 0;
        }
    }
    return members;
}

static void count_mismatch(view_matrix *matrix, const datum *finding) {
    uint32_t opponents[MOST_VIEWS] = {0};
    uint32_t earlier = 0;
    for (const datum *group = datum_first(datum_get(finding, "values")); group != NULL;
         group = group->next) {
        uint32_t members = members_of(matrix, group);
        for (size_t i = 0; i < matrix->count; i++) {
            opponents[i] |= (members >> i & 1U) != 0 ? earlier : 0;
            opponents[i] |= (earlier >> i & 1U) != 0 ? members : 0;
        }
        earlier |= members;
    }
    for (size_t i = 0; i < matrix->count; i++) {
        for (size_t j = 0; j < matrix->count; j++) {
            uint64_t count = matrix->differing[i][j] += opponents[i] >> j & 1U;
            matrix->greatest = larger(count, matrix->greatest);
        }
    }
    matrix->mismatches++;
}

static void write_row(report_page *page, const view_matrix *matrix, size_t row) {
    text name = phrase_plain(&page->pool, matrix->views[row]);
    markup_add_between(page->out, "<tr><th title=\"", name, "\">");
    buffer_format(page->out, "%zu. ", row + 1);
    markup_add_between(page->out, "", html_short_label(&page->pool, name, LONGEST_LABEL), "</th>");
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

static text describe_matrix(arena *pool, const result *found, const view_matrix *matrix) {
    buffer out = {0};
    buffer_add_string(&out, "Mismatches at which the two views hold different values.");
    uint64_t total = found->by_kind[OBSTRUCTION_MISMATCH];
    if (matrix->mismatches < total) {
        buffer_format(&out, " Only the %s listed of %s are counted.",
                      phrase_count(pool, matrix->mismatches).bytes,
                      phrase_count(pool, total).bytes);
    }
    if (matrix->count < found->view_count) {
        buffer_format(&out, " Of %s views, these %zu take part most.",
                      phrase_count(pool, found->view_count).bytes, matrix->count);
    }
    return phrase_keep(pool, &out);
}

void html_draw_matrix(report_page *page, const report *done) {
    const datum *first = skip_to_mismatch(datum_first(datum_get(done->fields, "obstructions")));
    if (first == NULL) {
        return;
    }
    view_matrix matrix = {0};
    choose_views(&page->pool, &done->found, first, &matrix);
    for (const datum *finding = first; finding != NULL; finding = skip_to_mismatch(finding->next)) {
        count_mismatch(&matrix, finding);
    }
    html_open_figure(page->out, "matrix", text_of("Which views disagree"));
    buffer_add_string(page->out, "<table><thead><tr><th></th>");
    for (size_t column = 0; column < matrix.count; column++) {
        markup_add_between(page->out, "<th title=\"",
                           phrase_plain(&page->pool, matrix.views[column]), "\">");
        buffer_format(page->out, "%zu</th>", column + 1);
    }
    buffer_add_string(page->out, "</tr></thead>\n");
    for (size_t row = 0; row < matrix.count; row++) {
        write_row(page, &matrix, row);
    }
    buffer_add_string(page->out, "</table>\n");
    html_close_figure(page->out, describe_matrix(&page->pool, &done->found, &matrix));
}
