#include "core/tables/plan/plan.h"

#include "core/base/order.h"
#include "core/base/wire.h"
#include "core/tables/read/reader.h"
#include "core/tables/record.h"

static size_t source_count_of(const table_view *view) {
    return view->files.count == 0 ? 1 : view->files.count;
}

static bool lay_out_views(table_plan *plan, const table_problem *tables, shf_error *error) {
    if (tables->view_count == 0) {
        return fail_input(error, NOWHERE, "there are no views to check");
    }
    size_t source_count = 0;
    for (size_t i = 0; i < tables->view_count; i++) {
        source_count += source_count_of(&tables->views[i]);
    }
    if (source_count > MAX_SOURCES) {
        return fail_input(error, NOWHERE, "more files than the limit of %d", MAX_SOURCES);
    }
    plan->views = arena_allocate(&plan->pool, tables->view_count, sizeof *plan->views);
    plan->sources = arena_allocate(&plan->pool, source_count, sizeof *plan->sources);
    if (!arena_check(&plan->pool, error)) {
        return false;
    }
    plan->keys_only = tables->has_compare && tables->compare.count == 0;
    for (; plan->view_count < tables->view_count; plan->view_count++) {
        view_plan *view = &plan->views[plan->view_count];
        view->stated = &tables->views[plan->view_count];
        view->partial = view->stated->has_partial ? view->stated->partial : tables->partial;
        view->sources = plan->sources + plan->source_count;
        view->source_count = source_count_of(view->stated);
        plan->source_count += view->source_count;
        plan->whole_view_count += !view->partial;
    }
    return true;
}

static void describe_dialect(buffer *out, const dialect *style) {
    const char *date_format = style->format.date_format;
    wire_put_integer(out, style->format.marks.decimal);
    wire_put_text(out, style->format.marks.thousands);
    wire_put_text(out, text_of(date_format == NULL ? "" : date_format));
    wire_put_text(out, text_of(style->zone == NULL ? "" : time_zone_name(style->zone)));
    wire_put_integer(out, style->empty_is_text + 2U * style->tells_empty);
    wire_put_integer(out, style->blank_count);
    for (size_t i = 0; i < style->blank_count; i++) {
        wire_put_text(out, style->blanks[i]);
    }
}

static bool computes_cells(const table_plan *plan, const view_plan *view) {
    bool computes = false;
    for (size_t i = 0; view->key_terms != NULL && i < plan->key_count; i++) {
        computes |= view->key_terms[i] >= view->own_count;
    }
    for (size_t i = 0; i < view->slot_count; i++) {
        computes |= view->slots[i].term >= view->own_count;
    }
    return computes;
}

/* Where the cells lie in a row that is kept as it stands. */
static void describe_fields(buffer *out, const table_plan *plan, table_source *source) {
    const view_plan *view = &plan->views[source->view];
    wire_put_integer(out, (unsigned char)source->syntax.delimiter);
    for (size_t i = 0; view->key_terms != NULL && i < plan->key_count; i++) {
        size_t field = source->field_of[view->key_terms[i]];
        source->key_width = larger(source->key_width, smaller(field + 1, source->name_count));
        wire_put_integer(out, field);
    }
    for (size_t i = 0; i < view->slot_count; i++) {
        if (source->field_of[view->slots[i].term] != NO_COLUMN) {
            wire_put_integer(out, i);
            wire_put_integer(out, source->field_of[view->slots[i].term]);
        }
    }
}

/* Sources with the same description get the same class. */
static bool classify(const table_plan *plan, table_source *source, name_table *classes,
                     buffer *description, shf_error *error) {
    const view_plan *view = &plan->views[source->view];
    description->length = 0;
    describe_dialect(description, &source->style);
    if (!name_table_add(classes, buffer_text(description), &source->dialect_class, error)) {
        return false;
    }
    source->rolls_up = view->stated->rolls_up;
    source->packs = !source->keeps_rows || source->rolls_up || computes_cells(plan, view);
    wire_put_integer(description, view->column_class);
    wire_put_integer(description, view->stated->rolls_up ? source->view + 1 : 0);
    if (!source->packs) {
        describe_fields(description, plan, source);
    }
    return buffer_check(description, error) &&
           name_table_add(classes, buffer_text(description), &source->shape_class, error);
}

static bool classify_view(view_plan *view, name_table *classes, buffer *description,
                          shf_error *error) {
    description->length = 0;
    for (size_t i = 0; i < view->slot_count; i++) {
        wire_put_integer(description, view->slots[i].column);
    }
    return buffer_check(description, error) &&
           name_table_add(classes, buffer_text(description), &view->column_class, error);
}

/* Reading empty text as blank loses something only where two views could tell them apart. */
static bool hides_empty_text(const table_plan *plan) {
    size_t marking = 0;
    for (size_t i = 0; i < plan->view_count; i++) {
        bool marks = false;
        for (size_t k = 0; k < plan->views[i].source_count; k++) {
            marks |= plan->views[i].sources[k].marks_empty_text;
        }
        marking += marks;
    }
    return marking >= 2 && allows(plan->waived, ALLOW_EMPTY_AS_BLANK);
}

static void need_term(const view_plan *view, const table_source *source, uint32_t term,
                      bool *is_needed) {
    if (term < view->own_count && source->field_of[term] < source->name_count) {
        is_needed[source->field_of[term]] = true;
    }
}

/* Tells a source that can leave fields unread which ones it must read. */
static bool choose_fields(table_plan *plan, table_source *source, shf_error *error) {
    const view_plan *view = &plan->views[source->view];
    if (source->reader->choose_fields == NULL || source->is_empty) {
        return true;
    }
    bool *is_needed = arena_allocate(&plan->pool, source->name_count, sizeof *is_needed);
    if (is_needed == NULL) {
        return fail_memory(error);
    }
    for (size_t i = 0; view->key_terms != NULL && i < plan->key_count; i++) {
        need_term(view, source, view->key_terms[i], is_needed);
    }
    for (size_t i = 0; i < view->slot_count; i++) {
        need_term(view, source, view->slots[i].term, is_needed);
    }
    for (size_t term = view->own_count; term <= view->term_count; term++) {
        const program *code =
            term == view->term_count ? view->filter : view->formulas[term - view->own_count];
        size_t count = 0;
        const uint32_t *inputs = code == NULL ? NULL : program_inputs(code, &count);
        for (size_t i = 0; i < count; i++) {
            need_term(view, source, inputs[i], is_needed);
        }
    }
    return source->reader->choose_fields(source, is_needed, error);
}

static bool finish_sources(table_plan *plan, const run *options, result *found, shf_error *error) {
    name_table classes = {0};
    buffer description = {0};
    const bool hides_empty = hides_empty_text(plan);
    bool ok = true;
    for (size_t i = 0; ok && i < plan->view_count; i++) {
        ok = classify_view(&plan->views[i], &classes, &description, error) &&
             view_warn_of_sources(&plan->views[i], options, found, error);
    }
    for (size_t i = 0; ok && i < plan->source_count; i++) {
        table_source *source = &plan->sources[i];
        const view_plan *view = &plan->views[source->view];
        source->hides_empty_text = hides_empty && source->marks_empty_text;
        source->first_chunk = plan->chunk_count;
        plan->chunk_count += source->chunk_count;
        if (source->style.format.marks.decimal == DECIMAL_EITHER) {
            source->mark_count = MARK_KINDS * view->term_count;
            source->first_marks =
                arena_allocate(&plan->pool, source->mark_count, sizeof *source->first_marks);
        }
        ok = arena_check(&plan->pool, error) && choose_fields(plan, source, error) &&
             classify(plan, source, &classes, &description, error);
    }
    name_table_clear(&classes);
    buffer_clear(&description);
    return ok;
}

/* Of many tables that are compared by one command, not every one need have the key. */
static bool bind_without_key(table_plan *plan, shf_problem *problem, const run *options,
                             result *found, shf_error *error) {
    table_problem *tables = problem->body;
    if (!tables->names_are_optional || plan->keyless_source == NULL || tables->key.count == 0 ||
        !result_warn(found, error, "no_key",
                     "%s lacks a column of the key, so the rows were compared whole, with no key.",
                     plan->keyless_source)) {
        return false;
    }
    plan_clear(plan);
    *plan = (table_plan){.gluing = plan->gluing, .waived = plan->waived};
    tables->key.count = 0;
    return lay_out_views(plan, tables, error) && plan_bind_views(plan, problem, options, error);
}

bool plan_make(table_plan *plan, shf_problem *problem, const run *options, result *found,
               shf_error *error) {
    const table_problem *tables = problem->body;
    plan->waived = problem->waived;
    return lay_out_views(plan, tables, error) &&
           result_set_views(found, tables->view_names.names, tables->view_count, error) &&
           (plan_bind_views(plan, problem, options, error) ||
            bind_without_key(plan, problem, options, found, error)) &&
           plan_check_lines_above_headers(plan, problem, error) &&
           plan_warn_of_numbers_as_header(plan, found, error) &&
           plan_choose_columns(plan, problem, options, found, error) &&
           finish_sources(plan, options, found, error) &&
           plan_warn_of_shared_files(plan, options, found, error);
}

void plan_clear(table_plan *plan) {
    for (size_t i = 0; i < plan->source_count; i++) {
        source_close(&plan->sources[i]);
    }
    for (size_t i = 0; i < plan->view_count; i++) {
        view_plan *view = &plan->views[i];
        for (size_t term = view->own_count; term < view->term_count; term++) {
            program_destroy(view->formulas[term - view->own_count]);
        }
        program_destroy(view->filter);
        column_set_clear(&view->names);
    }
    arena_clear(&plan->pool);
}
