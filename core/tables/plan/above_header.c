/*
 * Lines above a header are skipped as titles. Where they may as well be rows, that is safe only if
 * every view has the same ones. Otherwise the view has to state its header.
 */
#include "core/base/memory.h"
#include "core/problem/kind.h"
#include "core/tables/plan/plan.h"
#include "core/value/scan.h"

#include <inttypes.h>
#include <stdlib.h>

/* The lines above one header that may be rows. */
typedef struct possible_rows {
    buffer lines;
    uint64_t first_line;
} possible_rows;

/* How many views have one text of possible rows. */
typedef struct row_holders {
    size_t count;
    size_t last_view; /* plus 1 */
    const table_source *source;
    uint64_t first_line;
    bool may_be_labels; /* as in `Account,1234`, which one view may have and another not */
} row_holders;

typedef struct header_review {
    name_table sure_names; /* of sources that guessed at no line */
    name_table texts;
    row_holders *holders; /* for each text */
    size_t views_with_any;
    size_t last_view_with_any; /* plus 1 */
    csv_index index;
    csv_index first_row; /* below the header that is under review */
} header_review;

static bool skips_by_guess(const table_plan *plan, const table_source *source) {
    return source->lines_above_header > 0 && plan->views[source->view].stated->header_line == 0;
}

static bool list_sure_names(header_review *review, const table_plan *plan, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < plan->source_count; i++) {
        const table_source *source = &plan->sources[i];
        for (size_t k = 0; ok && !skips_by_guess(plan, source) && k < source->name_count; k++) {
            uint32_t id = 0;
            ok = name_table_add(&review->sure_names, source->names[k], &id, error);
        }
    }
    return ok;
}

typedef enum cell_shape {
    SHAPE_BLANK,
    SHAPE_NUMBER,
    SHAPE_TEXT
} cell_shape;

static cell_shape shape_of(text spelling) {
    spelling = text_trim(spelling);
    take_sign(&spelling);
    cell_shape shape = spelling.length == 0 ? SHAPE_BLANK : SHAPE_NUMBER;
    for (size_t i = 0; i < spelling.length; i++) {
        shape = is_among(spelling.bytes[i], "0123456789.,") ? shape : SHAPE_TEXT;
    }
    return shape;
}

static cell_shape shape_at(const csv_index *index, const table_source *source, size_t field) {
    return index->row_count == 0 || field >= csv_field_count(index, 0)
               ? SHAPE_BLANK
               : shape_of(csv_within_quotes(&source->syntax, csv_field(index, 0, field)));
}

static bool has_shape_of_first_row(const header_review *review, const table_source *source) {
    bool alike = true;
    for (size_t i = 0; alike && i < source->name_count; i++) {
        const cell_shape own = shape_at(&review->index, source, i);
        const cell_shape below = shape_at(&review->first_row, source, i);
        alike = own == below || own == SHAPE_BLANK || below == SHAPE_BLANK;
    }
    return alike;
}

static bool is_words_above_numbers(const header_review *review, const table_source *source) {
    bool has_number_below = false;
    for (size_t i = 0; i < source->name_count; i++) {
        if (shape_of(source->written_names[i]) == SHAPE_NUMBER) {
            return false;
        }
        has_number_below |= shape_at(&review->first_row, source, i) == SHAPE_NUMBER;
    }
    return has_number_below;
}

/* A header that was chosen by its width alone may be a row, unless something bears it out. */
static bool may_be_a_row(const header_review *review, const table_plan *plan,
                         const table_source *source) {
    bool is_known =
        !plan->views[source->view].takes_any_header || is_words_above_numbers(review, source);
    for (size_t i = 0; !is_known && i < source->name_count; i++) {
        is_known = source->written_names[i].length > 0 &&
                   name_table_find(&review->sure_names, source->names[i]) != NO_NAME;
    }
    return !is_known;
}

static text take_line(text *rest) {
    text line = {rest->bytes, csv_next_line(*rest, 0)};
    *rest = text_after(*rest, line.length);
    while (line.length > 0 &&
           (line.bytes[line.length - 1] == '\n' || line.bytes[line.length - 1] == '\r')) {
        line.length--;
    }
    return line;
}

/*
 * Under a header that may be a row, all but a title may be rows too. Under any other, those
 * that look like the first row and have no empty line below them, as when a file was sorted whole.
 */
static bool find_possible_rows(header_review *review, const table_source *source, bool is_unsure,
                               possible_rows *found, shf_error *error) {
    text rest = source->first_lines;
    rest = text_after(rest, text_starts_with(rest, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    bool may_be_title = review->first_row.row_count > 0;
    for (uint64_t at = 1; at < source->header_line; at++) {
        const text line = take_line(&rest);
        csv_index *index = &review->index;
        if (csv_starts_comment(&source->syntax, line, 0)) {
            continue;
        }
        if (line.length > 0 &&
            !csv_split(source->kernels, index, &source->syntax, line, 1, error)) {
            return false;
        }
        const bool is_sound = line.length > 0 && index->row_count > 0;
        const size_t width = is_sound ? csv_filled_width(index, &source->syntax, 0) : 0;
        if (line.length == 0 || (is_sound && width == 0)) {
            found->lines.length = is_unsure ? found->lines.length : 0;
            continue;
        }
        const bool is_as_wide = is_sound && width > 1 && 2 * width > source->least_width &&
                                csv_field_count(index, 0) >= source->least_width &&
                                width <= source->name_count;
        if ((is_as_wide && has_shape_of_first_row(review, source)) ||
            (is_unsure && !may_be_title)) {
            found->first_line = found->lines.length == 0 ? at : found->first_line;
            buffer_add(&found->lines, line);
            buffer_add_char(&found->lines, '\n');
        }
        may_be_title = false;
    }
    return buffer_check(&found->lines, error);
}

static bool note_source(header_review *review, const table_plan *plan, const table_source *source,
                        shf_error *error) {
    const text body = text_after(source->first_lines, source->body);
    review->first_row.row_count = 0;
    if (body.length > 0 &&
        !csv_split(source->kernels, &review->first_row, &source->syntax, body, 1, error)) {
        return false;
    }
    const bool is_unsure = may_be_a_row(review, plan, source);
    possible_rows found = {0};
    uint32_t id = 0;
    bool ok = find_possible_rows(review, source, is_unsure, &found, error);
    const bool has_any = ok && found.lines.length > 0;
    ok = ok && (!has_any || name_table_add(&review->texts, buffer_text(&found.lines), &id, error));
    buffer_clear(&found.lines);
    if (!ok || !has_any) {
        return ok;
    }
    row_holders *held = &review->holders[id];
    if (held->count == 0) {
        *held = (row_holders){.source = source,
                              .first_line = found.first_line,
                              .may_be_labels = !is_unsure && source->least_width == 2};
    }
    held->count += held->last_view != source->view + 1;
    review->views_with_any += review->last_view_with_any != source->view + 1;
    held->last_view = review->last_view_with_any = source->view + 1;
    return true;
}

static bool refuse(const table_plan *plan, const row_holders *held, shf_error *error) {
    const table_source *source = held->source;
    error_set_input(error, NOWHERE,
                    "this line may be a row, yet it lies above what seems to be the header, and "
                    "not every view has it; to leave all above line %" PRIu64 " unchecked, set "
                    "\"header\": %" PRIu64 " on the view, or else give \"header\" the true "
                    "header's line, or false",
                    source->header_line, source->header_line);
    return fail_in_view(&plan->views[source->view], (position){source->shown, held->first_line, 0},
                        error);
}

bool plan_check_lines_above_headers(const table_plan *plan, const shf_problem *problem,
                                    shf_error *error) {
    bool any_guess = false;
    for (size_t i = 0; i < plan->source_count; i++) {
        any_guess |= skips_by_guess(plan, &plan->sources[i]);
    }
    /* Version 1 skips them with a warning, and so does what it was migrated to. */
    const waiver_set lenient = problem->kind->waivers & VERSION_1_WAIVERS;
    if (!any_guess || (plan->waived & lenient) == lenient) {
        return true;
    }
    header_review review = {.holders = allocate(plan->source_count, sizeof(row_holders), error)};
    bool ok = review.holders != NULL && list_sure_names(&review, plan, error);
    for (size_t i = 0; ok && i < plan->source_count; i++) {
        ok = !skips_by_guess(plan, &plan->sources[i]) ||
             note_source(&review, plan, &plan->sources[i], error);
    }
    for (size_t i = 0; ok && i < review.texts.count; i++) {
        const row_holders *held = &review.holders[i];
        ok = held->count == (held->may_be_labels ? review.views_with_any : plan->view_count) ||
             refuse(plan, held, error);
    }
    free(review.holders);
    name_table_clear(&review.sure_names);
    name_table_clear(&review.texts);
    csv_index_clear(&review.index);
    csv_index_clear(&review.first_row);
    return ok;
}

static bool has_only_numbers_for_names(const table_source *source) {
    bool only = source->header_line > 0 && source->name_count > 0 && source->written_names != NULL;
    for (size_t i = 0; only && i < source->name_count; i++) {
        only = shape_of(source->written_names[i]) == SHAPE_NUMBER;
    }
    return only;
}

bool plan_warn_of_numbers_as_header(const table_plan *plan, result *found, shf_error *error) {
    for (size_t i = 0; i < plan->source_count; i++) {
        const table_source *source = &plan->sources[i];
        const view_plan *view = &plan->views[source->view];
        if (view->takes_any_header && view->stated->header_line == 0 &&
            has_only_numbers_for_names(source)) {
            return result_warn(found, error, "numeric_header",
                               "The header of %s holds only numbers. If that line is a row, set "
                               "\"header\": false on view \"%.*s\", and on any like it.",
                               source->shown, TEXT_ARG(found->view_names[source->view]));
        }
    }
    return true;
}
