/* Gives a column with no stated type the one that its typed sources declare. */
#include "core/formats/json_write.h"
#include "core/result/finding.h"
#include "core/tables/plan/match.h"

/* One bit for each column_type that the view's sources declare for one of its names. */
static unsigned types_in_view(const view_plan *view, size_t name, rollup_word word,
                              column_rule *rule) {
    const uint32_t term = view->term_of[name];
    unsigned types = 0;
    for (size_t i = 0; term < view->own_count && i < view->source_count; i++) {
        const table_source *source = &view->sources[i];
        if (!source->is_typed || source->field_of[term] >= source->name_count) {
            continue;
        }
        const column_type type = source->declared[source->field_of[term]];
        const bool is_total = word == ROLLUP_COUNT || (word != ROLLUP_NONE && !is_time_type(type));
        rule->has_typed_cells = true;
        if (rule->items == ITEMS_UNKNOWN) {
            rule->items = source->items[source->field_of[term]];
        }
        types |= type == COLUMN_AUTO ? 0 : 1U << (is_total ? COLUMN_NUMBER : type);
    }
    return types;
}

static bool types_each_cell(const view_plan *view, size_t name) {
    bool all = view->term_of[name] < view->own_count;
    for (size_t i = 0; all && i < view->source_count; i++) {
        all = view->sources[i].is_typed;
    }
    return all;
}

/* A key is not rolled up. */
static rollup_word word_of(const matching *match, const offer *given) {
    return match->candidates[given->candidate].fate == FATE_KEY ? ROLLUP_NONE : given->word;
}

static bool is_disputed(unsigned types) {
    return (types & (types - 1)) != 0 && types != (1U << COLUMN_TEXT | 1U << COLUMN_JSON);
}

static void settle_type(column_candidate *column) {
    column_rule *rule = &column->rule;
    if (column->options != NULL && column->options->has_type) {
        column->declared_types = 0;
        rule->has_typed_cells = false;
    } else if (is_disputed(column->declared_types)) {
        rule->type = COLUMN_AUTO;
    } else if (column->declared_types != 0) {
        /* Of text and json, that is json. */
        rule->type = (column_type)(31 - __builtin_clz(column->declared_types));
        rule->is_declared = true;
    }
    rule->types_each_cell &= rule->has_typed_cells && column->declared_types == 0;
    /* The problem's tolerance is not meant for times. */
    if (rule->is_declared && is_time_type(rule->type)) {
        rule->allowed = (tolerance){0};
        if (column->options != NULL) {
            rule->allowed.absolute = column->options->rule.allowed.absolute;
        }
    }
}

void matching_declare_types(matching *match) {
    for (size_t i = 0; i < match->count; i++) {
        match->candidates[i].rule.types_each_cell = true;
    }
    for (size_t i = 0; i < match->plan->view_count; i++) {
        const view_plan *view = &match->plan->views[i];
        for (size_t name = 0; name < column_set_count(&view->names); name++) {
            const offer *given = &match->offers[i][name];
            if (!given->withheld) {
                column_candidate *column = &match->candidates[given->candidate];
                column->declared_types |=
                    types_in_view(view, name, word_of(match, given), &column->rule);
                column->rule.types_each_cell &= types_each_cell(view, name);
            }
        }
    }
    for (size_t i = 0; i < match->count; i++) {
        settle_type(&match->candidates[i]);
    }
}

static unsigned types_offered(const matching *match, size_t view, size_t candidate) {
    const view_plan *holder = &match->plan->views[view];
    column_rule unused = {0};
    for (size_t name = 0; name < column_set_count(&holder->names); name++) {
        const offer *given = &match->offers[view][name];
        if (!given->withheld && given->candidate == candidate) {
            return types_in_view(holder, name, word_of(match, given), &unused);
        }
    }
    return 0;
}

static void describe_types(const matching *match, size_t candidate, result *found, entry *item,
                           buffer *message) {
    for (size_t view = 0; view < match->plan->view_count; view++) {
        if (types_offered(match, view, candidate) != 0) {
            finding_add_view(found, item, item->record, view);
        }
    }
    unsigned told = 0;
    for (size_t first = 0; first < match->plan->view_count; first++) {
        const unsigned own = types_offered(match, first, candidate);
        for (unsigned types = own & ~told; types != 0; types &= types - 1) {
            const int type = __builtin_ctz(types);
            datum *group = finding_add_value(item);
            datum_add_string(&item->pool, group, "value", COLUMN_TYPE_NAMES[type]);
            for (size_t view = first; view < match->plan->view_count; view++) {
                if ((types_offered(match, view, candidate) >> type & 1) != 0) {
                    finding_add_view(found, item, group, view);
                }
            }
            buffer_format(message, "%s\"%.*s\" declares %s%s", told == 0 ? "" : ", but ",
                          TEXT_ARG(found->view_names[first]), COLUMN_TYPE_NAMES[type],
                          (own & (own - 1)) == 0 ? "" : " in some files");
            told |= 1U << type;
        }
    }
    buffer_add_char(message, '.');
}

/* A type that refuses no cell of these, and hides no difference. */
static column_type widest_type(unsigned types) {
    return types == (1U << COLUMN_DATE | 1U << COLUMN_TIMESTAMP) ? COLUMN_TIMESTAMP : COLUMN_TEXT;
}

static bool list_dtype_mismatch(const matching *match, size_t candidate, text order, result *found,
                                shf_error *error) {
    const text name = match->candidates[candidate].rule.name;
    entry item = finding_begin(found, OBSTRUCTION_DTYPE_MISMATCH, order);
    buffer words = {0};
    datum_add_text(&item.pool, datum_add_record(&item.pool, item.record, "at"), "column", name);
    describe_types(match, candidate, found, &item, &words);
    datum_add_text(&item.pool, item.record, "message", buffer_text(&words));
    words.length = 0;
    buffer_add_string(&words, "To read all views one way, set \"columns\": {");
    json_write_string(&words, name);
    buffer_format(&words, ": {\"type\": \"%s\"}}. %s",
                  COLUMN_TYPE_NAMES[widest_type(match->candidates[candidate].declared_types)],
                  waiver_hint(ALLOW_DTYPE_CHANGES));
    datum_add_text(&item.pool, item.record, "hint", buffer_text(&words));
    item.pool.failed |= words.failed;
    buffer_clear(&words);
    return finding_keep(found, &item, error);
}

bool matching_report_types(const matching *match, result *found, shf_error *error) {
    buffer order = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < match->count; i++) {
        const column_candidate *column = &match->candidates[i];
        if (column->fate > FATE_COMPARED || !is_disputed(column->declared_types)) {
            continue;
        }
        if (allows(match->plan->waived, ALLOW_DTYPE_CHANGES)) {
            ok = waiver_count(found, ALLOW_DTYPE_CHANGES, 1, column->rule.name, error);
            continue;
        }
        found->by_kind[OBSTRUCTION_DTYPE_MISMATCH]++;
        order.length = 0;
        order_add_count(&order, i);
        ok = buffer_check(&order, error) &&
             (!finding_wanted(found, OBSTRUCTION_DTYPE_MISMATCH, buffer_text(&order)) ||
              list_dtype_mismatch(match, i, buffer_text(&order), found, error));
    }
    buffer_clear(&order);
    return ok;
}
