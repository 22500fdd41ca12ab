/*
 * A semicolon file may use either decimal mark, unless its view says which. This notes the marks of
 * each column, and refuses one that has both, or whose marks could all be grouping thousands.
 */
#include "core/tables/scan/scan.h"

#include <inttypes.h>

static const column_rule AS_NUMBER = {.type = COLUMN_NUMBER};

void scanner_note_mark(scanner *self, uint32_t term, size_t row, cell item,
                       const column_rule *rule) {
    _Atomic uint64_t *marks = self->source->first_marks + MARK_KINDS * (size_t)term;
    const numeral_marks *either = &self->source->style.format.marks;
    numeral_style style = numeral_style_of(rule);
    if (item.form != CELL_WRITTEN || (rule->type != COLUMN_AUTO && !is_number_type(rule->type))) {
        return;
    }
    number amount = {0};
    numeral_details details = {0};
    numeral_reading reading =
        marks[MARK_CLEAR] != 0
            ? numeral_read(&amount, cell_text(item), style, either)
            : numeral_read_any(&amount, cell_text(item), style, either, &details);
    number_clear(&amount);
    if (reading > NUMERAL_WHOLE) {
        uint64_t origin = origin_at(self->rows.cursor.segment, self->rows.cursor.lines[row]);
        size_t doubt = rule->type == COLUMN_MONEY ? MARK_DOUBTFUL_MONEY : MARK_DOUBTFUL;
        note_first(&marks[reading == NUMERAL_WITH_COMMA ? MARK_COMMA : MARK_POINT], origin);
        note_first(&marks[details.may_be_grouped ? doubt : MARK_CLEAR], origin);
    }
}

static void note_marks_of_term(scanner *self, uint32_t term, const column_rule *rule) {
    batch_of_rows *rows = &self->rows;
    if (term >= rows->view->own_count || rule->type == COLUMN_TEXT) {
        return;
    }
    cell items[BATCH_ROWS];
    batch_read_column(rows, term, rule, items);
    for (size_t i = 0; i < rows->kept_count; i++) {
        scanner_note_mark(self, term, rows->kept[i], items[i], rule);
    }
}

static void note_marks_of_inputs(scanner *self, const program *code) {
    size_t count = 0;
    const uint32_t *inputs = code == NULL ? NULL : program_inputs(code, &count);
    for (size_t i = 0; i < count; i++) {
        note_marks_of_term(self, inputs[i], &AS_NUMBER);
    }
}

/* Rows that `where` drops count too: it may have dropped them for a misread number. */
void scanner_note_marks(scanner *self) {
    const table_plan *plan = &self->shared->job->plan;
    const view_plan *view = self->rows.view;
    if (self->source->mark_count == 0) {
        return;
    }
    batch_keep_all(&self->rows);
    for (size_t i = 0; i < plan->key_count; i++) {
        note_marks_of_term(self, view->key_terms[i], &plan->columns[i]);
    }
    for (size_t i = 0; i < view->slot_count; i++) {
        note_marks_of_term(self, view->slots[i].term, &view->slots[i].reading);
    }
    for (size_t term = view->own_count; term < view->term_count; term++) {
        note_marks_of_inputs(self, view->formulas[term - view->own_count]);
    }
    note_marks_of_inputs(self, view->filter);
}

static text name_of_term(const view_plan *view, size_t term) {
    return term < view->own_count ? column_set_name(&view->names, (uint32_t)term)
                                  : view->stated->definitions[term - view->own_count].name;
}

bool marks_refuse_both(const table_job *job, uint64_t limit, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; i < job->plan.source_count; i++) {
        const table_source *source = &job->plan.sources[i];
        for (size_t first = 0; first < source->mark_count; first += MARK_KINDS) {
            uint64_t point = source->first_marks[first + MARK_POINT] - 1;
            uint64_t comma = source->first_marks[first + MARK_COMMA] - 1;
            uint64_t later = point > comma ? point : comma;
            if (later < limit) {
                text name = name_of_term(&job->plan.views[source->view], first / MARK_KINDS);
                limit = later;
                ok =
                    fail_input(error, position_at(job, later),
                               "the column \"%.*s\" has a decimal point on line %" PRIu64
                               " and a decimal comma on line %" PRIu64 "; set the view's "
                               "\"decimal\", and its \"thousands\" if the other mark groups digits",
                               TEXT_ARG(name), line_in_segment(point), line_in_segment(comma));
            }
        }
    }
    return ok;
}

static bool is_doubtful(const _Atomic uint64_t *marks) {
    return marks[MARK_CLEAR] == 0 && (marks[MARK_DOUBTFUL] | marks[MARK_DOUBTFUL_MONEY]) != 0;
}

static bool report_doubt(const table_job *job, const table_source *source, size_t term,
                         shf_error *error) {
    const _Atomic uint64_t *marks = source->first_marks + MARK_KINDS * term;
    text name = name_of_term(&job->plan.views[source->view], term);
    char mark = marks[MARK_POINT] != 0 ? '.' : ',';
    char other = mark == '.' ? ',' : '.';
    if (marks[MARK_DOUBTFUL_MONEY] != 0) {
        return fail_input(error, position_at(job, marks[MARK_DOUBTFUL_MONEY] - 1),
                          "every amount with a mark in the column \"%.*s\" is like 1%c500, which "
                          "may be 1500 or 1.5; for 1500 set \"decimal\": \"%c\" on the view, and "
                          "for 1.5 set \"decimal\": \"%c\" on the view",
                          TEXT_ARG(name), mark, other, mark);
    }
    return result_warn(job->found, error, "ambiguous_numbers",
                       "Every number with a mark in the column \"%.*s\" of %s is like 1.500, which "
                       "was read as 1.5. If it means 1500, set \"decimal\": \",\" and "
                       "\"thousands\": \".\" on the view.",
                       TEXT_ARG(name), source->shown);
}

bool marks_report_doubts(const table_job *job, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; i < job->plan.source_count; i++) {
        const table_source *source = &job->plan.sources[i];
        for (size_t first = 0; ok && first < source->mark_count; first += MARK_KINDS) {
            ok = !is_doubtful(source->first_marks + first) ||
                 report_doubt(job, source, first / MARK_KINDS, error);
        }
    }
    return ok;
}

bool marks_are_settled(const table_plan *plan) {
    bool settled = true;
    for (size_t i = 0; i < plan->source_count; i++) {
        for (size_t first = 0; first < plan->sources[i].mark_count; first += MARK_KINDS) {
            const _Atomic uint64_t *marks = plan->sources[i].first_marks + first;
            settled &= !is_doubtful(marks) && (marks[MARK_POINT] == 0 || marks[MARK_COMMA] == 0);
        }
    }
    return settled;
}
