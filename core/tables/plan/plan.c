#include "core/tables/plan/plan.h"

#include "core/base/plural.h"
#include "core/base/wire.h"
#include "core/tables/read/reader.h"
#include "core/tables/record.h"

#include <inttypes.h>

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
    plan->key_count = tables->key.count;
    plan->keys_tell_empty = true;
    plan->keys_only = tables->has_compare && tables->compare.count == 0;
    for (; plan->view_count < tables->view_count; plan->view_count++) {
        view_plan *view = &plan->views[plan->view_count];
        view->stated = &tables->views[plan->view_count];
        view->partial = view->stated->has_partial ? view->stated->partial : tables->partial;
        view->sources = plan->sources + plan->source_count;
        view->source_count = source_count_of(view->stated);
        plan->source_count += view->source_count;
        plan->whole_view_count += !view->partial;
        plan->keys_tell_empty &= view->stated->style.empty_is_text;
    }
    return true;
}

static void describe_dialect(buffer *out, const dialect *style) {
    const char *date_format = style->format.date_format;
    wire_put_integer(out, style->format.marks.decimal);
    wire_put_text(out, style->format.marks.thousands);
    wire_put_text(out, text_of(date_format == NULL ? "" : date_format));
    wire_put_text(out, text_of(style->zone == NULL ? "" : time_zone_name(style->zone)));
    wire_put_integer(out, style->empty_is_text);
    wire_put_integer(out, style->blank_count);
    for (size_t i = 0; i < style->blank_count; i++) {
        wire_put_text(out, style->blanks[i]);
    }
}

static void describe_term(buffer *out, const view_plan *view, table_source *source, uint32_t term) {
    source->packs |= term >= view->own_count;
    wire_put_integer(out, term < view->own_count ? source->field_of[term] : 0);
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
    source->packs = !source->keeps_rows || source->rolls_up;
    for (size_t i = 0; view->key_terms != NULL && i < plan->key_count; i++) {
        uint32_t term = view->key_terms[i];
        size_t width = term < view->own_count ? (size_t)source->field_of[term] + 1 : 0;
        source->key_width = width > source->key_width ? width : source->key_width;
        describe_term(description, view, source, term);
    }
    for (size_t i = 0; i < view->slot_count; i++) {
        wire_put_integer(description, view->slots[i].column);
        describe_term(description, view, source, view->slots[i].term);
    }
    wire_put_integer(description, source->packs ? 0 : (unsigned char)source->syntax.delimiter);
    wire_put_integer(description, view->stated->rolls_up ? source->view + 1 : 0);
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

static bool warn_of_source(const view_plan *view, const table_source *source, result *found,
                           shf_error *error) {
    uint64_t skipped = source->lines_above_header;
    bool ok = skipped == 0 || result_warn(found, error, "skipped_lines",
                                          "Skipped %" PRIu64 " line%s above the header of %s.",
                                          skipped, plural_ending(skipped), source->shown);
    for (size_t field = 0; ok && field < source->name_count; field++) {
        ok = is_column_name(view, source->names[field]) ||
             result_warn(found, error, "uncompared_columns",
                         "Column %zu of %s has no name, and is not compared.", field + 1,
                         source->shown);
    }
    for (uint32_t own = 0; ok && source->reader->has_fixed_fields && own < view->own_count; own++) {
        ok = source->field_of[own] != NO_COLUMN ||
             result_warn(
                 found, error, "absent_columns",
                 "%s lacks the column \"%.*s\" of its view's other files; it is blank there.",
                 source->shown, TEXT_ARG(column_set_name(&view->names, own)));
    }
    return ok;
}

static bool finish_sources(table_plan *plan, result *found, shf_error *error) {
    name_table classes = {0};
    buffer description = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->source_count; i++) {
        table_source *source = &plan->sources[i];
        const view_plan *view = &plan->views[source->view];
        source->first_chunk = plan->chunk_count;
        plan->chunk_count += source->chunk_count;
        if (source->style.format.marks.decimal == DECIMAL_EITHER) {
            source->mark_count = MARK_KINDS * view->term_count;
            source->first_marks =
                arena_allocate(&plan->pool, source->mark_count, sizeof *source->first_marks);
        }
        ok = arena_check(&plan->pool, error) &&
             classify(plan, source, &classes, &description, error) &&
             warn_of_source(view, source, found, error);
    }
    for (size_t i = 0; ok && i < plan->view_count; i++) {
        ok = classify_view(&plan->views[i], &classes, &description, error);
    }
    name_table_clear(&classes);
    buffer_clear(&description);
    return ok;
}

bool plan_make(table_plan *plan, shf_problem *problem, const run *options, result *found,
               shf_error *error) {
    const table_problem *tables = problem->body;
    plan->waived = problem->waived;
    bool ok = lay_out_views(plan, tables, error) &&
              result_set_views(found, tables->view_names.names, tables->view_count, error);
    for (size_t i = 0; ok && i < plan->view_count; i++) {
        ok = plan_open_view(plan, i, problem, options, error);
    }
    return ok && plan_choose_columns(plan, problem, options, found, error) &&
           finish_sources(plan, found, error) &&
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
