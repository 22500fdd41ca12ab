/* A section for each kind of finding, which says what that kind means. */
#include "reports/html/html.h"
#include "reports/prose/selection.h"

static const char *const MEANINGS[OBSTRUCTION_KIND_COUNT] = {
    [OBSTRUCTION_INVALID_COVER] =
        "A cover has no members, repeats one, or has one outside its target.",
    [OBSTRUCTION_INVALID_OVERLAP] = "A listed intersection does not fit the restrictions.",
    [OBSTRUCTION_SHAPE_MISMATCH] =
        "The views give an array different shapes, so it was not compared.",
    [OBSTRUCTION_UNCOVERED] = "No view holds some elements of the array.",
    [OBSTRUCTION_NO_GLUING] =
        "The views agree wherever they overlap, yet no one whole fits them all.",
    [OBSTRUCTION_MISMATCH] = "The views hold different values at the same place.",
    [OBSTRUCTION_PATH_DEPENDENT] =
        "One view's value reaches an open by two routes, with different results.",
    [OBSTRUCTION_UNDEFINED_VALUE] =
        "A map cannot be applied to a view's value, as in a division by zero.",
    [OBSTRUCTION_MISSING_SECTION] = "A member of a cover has no value.",
    [OBSTRUCTION_MISSING_OVERLAP] = "The intersection of two members of a cover is not listed.",
    [OBSTRUCTION_MISSING_ARRAY] = "A view lacks an array that another has.",
    [OBSTRUCTION_NOTHING_COMPARED] =
        "A view shares nothing with any other, so nothing in it was checked.",
    [OBSTRUCTION_DUPLICATE_KEY] = "A view has several rows under a key that should name one.",
    [OBSTRUCTION_MISSING_ROW] = "A view lacks a row that another has.",
    [OBSTRUCTION_MISSING_COLUMN] = "A view lacks a column that it should have.",
    [OBSTRUCTION_MISSING_FIELD] = "A view lacks a field, or an item of a list, that another has.",
    [OBSTRUCTION_UNCOMPARED_ARRAY] =
        "No element of the array is in two views, so none was checked.",
    [OBSTRUCTION_DTYPE_MISMATCH] = "The views store the same thing in different types.",
    [OBSTRUCTION_UNMATCHED_ROW] =
        "The views hold different numbers of copies of a row; each view's number is shown.",
    [OBSTRUCTION_MISSING_FILE] = "A folder lacks a file that another has.",
};

static void write_kind(const html_article *article, obstruction_kind kind, const datum *findings,
                       uint64_t total, bool is_accepted) {
    const report *done = article->done;
    arena *pool = &article->page->pool;
    buffer *out = article->page->out;
    const char *prefix = is_accepted ? "Accepted: " : "New: ";
    buffer_format(out, "<h3>%s%s</h3>\n<p class=\"note\">%s", done->has_baseline ? prefix : "",
                  headline_count(pool, kind, total).bytes, MEANINGS[kind]);
    if (kind == OBSTRUCTION_MISMATCH && number_sign(&done->found.max_gap) != 0) {
        buffer_add_string(out, " The gap is the greatest number there less the least.");
    }
    bool is_ranked = kind == OBSTRUCTION_MISMATCH && !is_accepted && article->listed.worst_first;
    if (is_ranked && total > 1) {
        const datum *subjects = summary_subjects(datum_get(done->fields, "summary"));
        const datum *subject = place_subject(datum_first(subjects));
        bool has_several = datum_count(subjects) > 1 && subject != NULL;
        buffer_format(out, " The worst%s%s come first.", has_several ? " of each " : "",
                      has_several ? subject->name : "");
    }
    if (selection_count(findings) < total) {
        buffer_format(out, " Listed here: %s.",
                      phrase_count(pool, selection_count(findings)).bytes);
    }
    buffer_add_string(out, "</p>\n");
    if (kind == OBSTRUCTION_NO_GLUING) {
        html_write_equation(article->page, done);
    }
    if (findings != NULL) {
        html_write_findings_table(article, kind, findings);
    }
}

void html_write_findings(const html_article *article) {
    const report *done = article->done;
    buffer *out = article->page->out;
    for (obstruction_kind kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        if (report_new_count(done, kind) > 0) {
            buffer_format(out, "<section class=\"bad\" id=\"problem-%zu-%s\">\n", article->number,
                          OBSTRUCTION_NAMES[kind]);
            write_kind(article, kind, article->listed.fresh[kind], report_new_count(done, kind),
                       false);
            buffer_add_string(out, "</section>\n");
        }
    }
    if (done->accepted == 0) {
        return;
    }
    buffer_format(out,
                  "<details class=\"accepted\" id=\"problem-%zu-accepted\"><summary>Known from the "
                  "baseline, and accepted: %s</summary>\n",
                  article->number,
                  phrase_counted(&article->page->pool, done->accepted, "finding").bytes);
    for (obstruction_kind kind = 0; kind < OBSTRUCTION_KIND_COUNT; kind++) {
        if (done->accepted_by_kind[kind] > 0) {
            write_kind(article, kind, article->listed.accepted[kind], done->accepted_by_kind[kind],
                       true);
        }
    }
    buffer_add_string(out, "</details>\n");
}
