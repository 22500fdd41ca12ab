/* Accounts for the columns that are not compared in every view: missing_column, and warnings. */
#include "core/base/plural.h"
#include "core/base/suggest.h"
#include "core/formats/json_write.h"
#include "core/result/finding.h"
#include "core/tables/plan/match.h"

enum {
    QUOTED_WAIVERS = 10,
    MOST_RENAMES_TRIED = 64
};

typedef struct column_account {
    matching *match;
    const shf_problem *problem;
    result *found;
    size_t expected_count;
    size_t *held_by; /* for each candidate: the last view that was seen to have it, plus 1 */
    size_t quoted;
    size_t strict_views;    /* those that may not lack columns */
    size_t *strict_holders; /* for each candidate */
    buffer draft;
} column_account;

/* Whether the view's `define` or `where` reads the column, and does not redefine it. */
static bool is_ingredient(const view_plan *view, uint32_t name) {
    return view->is_read[name] && !(name < view->own_count && view->own[name].is_redefined);
}

static void expect_columns_of(column_account *self, size_t index) {
    matching *match = self->match;
    const view_plan *view = &match->plan->views[index];
    bool is_strict = must_have_columns(match->plan, view);
    self->strict_views += is_strict;
    for (uint32_t name = 0; name < column_set_count(&view->names); name++) {
        const offer *given = &match->offers[index][name];
        if (given->withheld) {
            continue;
        }
        column_candidate *column = &match->candidates[given->candidate];
        self->strict_holders[given->candidate] += is_strict;
        bool is_expected = match->tables->has_compare
                               ? column->fate == FATE_COMPARED || column->fate == FATE_PATCHY
                               : column->fate != FATE_KEY && column->fate != FATE_LEFT_OUT &&
                                     !is_ingredient(view, name);
        if (is_expected && column->expected_by == NULL) {
            column->expected_by = view;
            self->expected_count++;
        }
    }
}

/* Of the columns that this view alone has: the only one, or one with nearly that name. */
static text likely_new_name(const matching *match, size_t index, text lost) {
    const view_plan *view = &match->plan->views[index];
    suggestion search = suggestion_for(lost);
    text last = {0};
    size_t count = 0;
    for (uint32_t name = 0; name < column_set_count(&view->names) && count < MOST_RENAMES_TRIED;
         name++) {
        const offer *given = &match->offers[index][name];
        if (!given->withheld && match->candidates[given->candidate].fate == FATE_ALONE &&
            match->candidates[given->candidate].expected_by != NULL) {
            last = column_set_name(&view->names, name);
            suggestion_offer(&search, last);
            count++;
        }
    }
    return count == 1 ? last : search.nearest;
}

static void write_hint(column_account *self, size_t index, text lost) {
    buffer *hint = &self->draft;
    text renamed = likely_new_name(self->match, index, lost);
    hint->length = 0;
    if (renamed.bytes != NULL) {
        buffer_format(hint, "If it is \"%.*s\" there, set \"define\": {", TEXT_ARG(renamed));
        json_write_string(hint, lost);
        buffer_add_string(hint, ": ");
        json_write_string(hint, renamed);
        buffer_add_string(hint, "} on view ");
        json_write_string(hint, self->found->view_names[index]);
        buffer_add_string(hint, ". ");
    }
    buffer_add_string(hint, "To leave this column unchecked, set \"ignore\": [");
    json_write_string(hint, lost);
    buffer_add_string(hint, "].");
    if (renamed.bytes == NULL) {
        buffer_format(hint, " %s", waiver_hint(ALLOW_MISSING_COLUMNS));
    }
}

static bool list_missing_column(column_account *self, size_t index, const column_candidate *column,
                                text order, shf_error *error) {
    result *found = self->found;
    const table_source *source = column->expected_by->sources;
    entry item = finding_begin(found, OBSTRUCTION_MISSING_COLUMN, order);
    datum_add_text(&item.pool, datum_add_record(&item.pool, item.record, "at"), "column",
                   column->rule.name);
    finding_add_view(found, &item, item.record, index);
    finding_add_provenance(found, &item, source->view,
                           (position){source->shown, source->header_line, 0});
    datum_add_format(&item.pool, item.record, "message",
                     "\"%.*s\" lacks this column, which \"%.*s\" has.",
                     TEXT_ARG(found->view_names[index]), TEXT_ARG(found->view_names[source->view]));
    write_hint(self, index, column->rule.name);
    datum_add_text(&item.pool, item.record, "hint", buffer_text(&self->draft));
    item.pool.failed |= self->draft.failed;
    return finding_keep(found, &item, error);
}

static bool lacks(const column_account *self, size_t index, size_t candidate) {
    return self->match->candidates[candidate].expected_by != NULL &&
           self->held_by[candidate] != index + 1;
}

/* They are ordered by column, then by view. */
static bool list_missing_columns(column_account *self, size_t index, shf_error *error) {
    buffer order = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < self->match->count; i++) {
        order.length = 0;
        order_add_count(&order, (uint64_t)i << 32 | index);
        ok = buffer_check(&order, error);
        if (!ok || !finding_wanted(self->found, OBSTRUCTION_MISSING_COLUMN, buffer_text(&order))) {
            break;
        }
        ok = !lacks(self, index, i) || list_missing_column(self, index, &self->match->candidates[i],
                                                           buffer_text(&order), error);
    }
    buffer_clear(&order);
    return ok;
}

static bool waive_missing_columns(column_account *self, size_t index, uint64_t count,
                                  shf_error *error) {
    buffer *example = &self->draft;
    for (size_t i = 0; count > 0 && self->quoted < QUOTED_WAIVERS; i++) {
        if (!lacks(self, index, i)) {
            continue;
        }
        example->length = 0;
        buffer_format(example, "\"%.*s\" in %.*s", TEXT_ARG(self->match->candidates[i].rule.name),
                      TEXT_ARG(self->found->view_names[index]));
        if (!buffer_check(example, error) ||
            !waiver_count(self->found, ALLOW_MISSING_COLUMNS, 1, buffer_text(example), error)) {
            return false;
        }
        self->quoted++;
        count--;
    }
    return waiver_count(self->found, ALLOW_MISSING_COLUMNS, count, text_of(""), error);
}

/* It counts by subtraction, so that many views with many columns do not cost their product. */
static bool check_columns_of(column_account *self, size_t index, shf_error *error) {
    const view_plan *view = &self->match->plan->views[index];
    uint64_t missing = self->expected_count;
    for (size_t name = 0; name < column_set_count(&view->names); name++) {
        const offer *given = &self->match->offers[index][name];
        if (!given->withheld && lacks(self, index, given->candidate)) {
            self->held_by[given->candidate] = index + 1;
            missing--;
        }
    }
    if (missing == 0 || !knows_columns(view)) {
        return true;
    }
    if (!must_have_columns(self->match->plan, view)) {
        return waive_missing_columns(self, index, missing, error);
    }
    self->found->by_kind[OBSTRUCTION_MISSING_COLUMN] += missing;
    return list_missing_columns(self, index, error);
}

static bool is_obstruction(const column_account *self, size_t candidate) {
    return self->match->candidates[candidate].expected_by != NULL &&
           self->strict_holders[candidate] < self->strict_views;
}

/* Two views could differ in such a column, and nothing would say so. */
static bool refuse_patchy_columns(const column_account *self, shf_error *error) {
    for (size_t i = 0; i < self->match->count; i++) {
        const column_candidate *column = &self->match->candidates[i];
        if (column->fate == FATE_PATCHY && !is_obstruction(self, i)) {
            return fail_input(error, NOWHERE,
                              "with no key, a column must be in every view to be compared, and "
                              "\"%.*s\" is only in %zu; give a key, or to leave it unchecked set "
                              "\"ignore\": [\"%.*s\"]",
                              TEXT_ARG(column->rule.name), column->holders,
                              TEXT_ARG(column->rule.name));
        }
    }
    return true;
}

/* Adds the view's columns of that fate, less those that are renamed or are an obstruction. */
static bool collect_names(const column_account *self, size_t index, column_fate fate,
                          name_table *names, shf_error *error) {
    const view_plan *view = &self->match->plan->views[index];
    bool ok = true;
    for (uint32_t name = 0; ok && name < column_set_count(&view->names); name++) {
        const offer *given = &self->match->offers[index][name];
        const column_candidate *column =
            given->withheld ? NULL : &self->match->candidates[given->candidate];
        bool is_missed = column != NULL && is_obstruction(self, given->candidate);
        bool is_renamed =
            name < view->own_count && (view->renamed[name] || !view->own[name].is_offered);
        uint32_t id = 0;
        if ((column == NULL ? FATE_LEFT_OUT : column->fate) == fate && !is_missed && !is_renamed) {
            text shown = column == NULL || fate == FATE_ALONE ? column_set_name(&view->names, name)
                                                              : column->rule.name;
            ok = name_table_add(names, shown, &id, error);
        }
    }
    return ok;
}

/* Sets the draft to `The columns "a", "b"`. */
static bool draft_names(column_account *self, const name_table *names, shf_error *error) {
    self->draft.length = 0;
    buffer_format(&self->draft, "The column%s ", plural_ending(names->count));
    write_name_list(&self->draft, names->names, names->count);
    return buffer_check(&self->draft, error);
}

static bool warn_of_lone_columns(column_account *self, size_t index, shf_error *error) {
    name_table names = {0};
    bool ok = collect_names(self, index, FATE_ALONE, &names, error) &&
              draft_names(self, &names, error) &&
              (names.count == 0 ||
               result_warn(self->found, error, "uncompared_columns",
                           "%s of \"%.*s\" %s not compared, for no other view has such a column.",
                           buffer_string(&self->draft), TEXT_ARG(self->found->view_names[index]),
                           names.count == 1 ? "was" : "were"));
    name_table_clear(&names);
    return ok;
}

static bool warn_of_left_out_columns(column_account *self, shf_error *error) {
    name_table names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < self->match->plan->view_count; i++) {
        ok = collect_names(self, i, FATE_LEFT_OUT, &names, error);
    }
    ok = ok && draft_names(self, &names, error) &&
         (names.count == 0 ||
          result_warn(self->found, error, "ignored_columns", "%s %s not compared, as asked.",
                      buffer_string(&self->draft), names.count == 1 ? "was" : "were"));
    name_table_clear(&names);
    return ok;
}

static bool warn_of_bare_key(const table_plan *plan, result *found, shf_error *error) {
    return plan->column_count > plan->key_count || plan->key_count == 0 || plan->keys_only ||
           plan->view_count < 2 ||
           result_warn(found, error, "only_keys",
                       "No column outside the key is compared. To check only that the views hold "
                       "the same keys, set \"compare\": [].");
}

bool matching_report_uncompared(matching *match, const shf_problem *problem, const run *options,
                                result *found, shf_error *error) {
    column_account self = {.match = match,
                           .problem = problem,
                           .found = found,
                           .held_by = arena_allocate(&match->pool, match->count, sizeof(size_t)),
                           .strict_holders =
                               arena_allocate(&match->pool, match->count, sizeof(size_t))};
    const size_t view_count = match->plan->view_count;
    bool ok = arena_check(&match->pool, error);
    for (size_t i = 0; ok && i < view_count; i++) {
        expect_columns_of(&self, i);
    }
    ok = ok && refuse_patchy_columns(&self, error);
    for (size_t i = 0; ok && i < view_count; i++) {
        ok = (options->part > 0 || check_columns_of(&self, i, error)) &&
             warn_of_lone_columns(&self, i, error);
    }
    ok =
        ok && warn_of_left_out_columns(&self, error) && warn_of_bare_key(match->plan, found, error);
    buffer_clear(&self.draft);
    return ok;
}
