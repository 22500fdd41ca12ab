#include "core/tables/summary.h"

#include "core/base/memory.h"
#include "core/base/plural.h"
#include "core/formats/json_write.h"
#include "core/result/finding.h"
#include "core/tables/join/hint.h"
#include "core/tables/join/patterns.h"
#include "core/tables/twins.h"

#include <inttypes.h>
#include <stdlib.h>

/* The merged result, with the names of its columns at hand. */
typedef struct figures {
    result *found;
    text *columns;
    size_t column_count;
    size_t key_count;
} figures;

bool tally_add_example(tally_set *set, tally_key key, uint64_t count, const buffer *example,
                       shf_error *error) {
    tally *figure = buffer_check(example, error) ? tally_at(set, key, error) : NULL;
    if (figure == NULL) {
        return false;
    }
    figure->count += count;
    return tally_offer_example(figure, buffer_text(example), error);
}

bool table_summary_start(result *found, const table_plan *plan, shf_error *error) {
    arena *pool = &found->pool;
    datum *columns = datum_add_list(pool, found->facts, "columns");
    for (size_t i = 0; i < plan->column_count; i++) {
        datum_add_text(pool, columns, NULL, plan->columns[i].name);
    }
    datum_add_count(pool, found->facts, "key_count", plan->key_count);
    if (plan->keys_only) {
        datum_add_string(pool, found->non_claims, NULL, "Only keys were checked, and no values.");
    }
    if (plan->key_count == 0) {
        datum_add_string(pool, found->non_claims, NULL, "The order of rows was not checked.");
    }
    if (plan->whole_view_count < plan->view_count) {
        datum_add_string(pool, found->non_claims, NULL,
                         "A partial view may lack any number of rows.");
    }
    return arena_check(pool, error);
}

static uint64_t count_of(const result *found, table_topic topic, size_t subject) {
    return tally_count(&found->tallies, (tally_key){topic, subject, 0});
}

static void summarise_columns(const figures *all, datum *summary) {
    result *found = all->found;
    arena *pool = &found->pool;
    datum *list = datum_add_list(pool, summary, "columns");
    for (size_t i = all->key_count; i < all->column_count; i++) {
        const tally *overlaps = tally_find(&found->tallies, (tally_key){TALLY_OVERLAPS, i, 0});
        datum *record = datum_add_record(pool, list, NULL);
        datum_add_text(pool, record, "column", all->columns[i]);
        datum_add_count(pool, record, "checked_overlaps", overlaps == NULL ? 0 : overlaps->count);
        datum_add_count(pool, record, "mismatches", count_of(found, TALLY_MISMATCHES, i));
        datum_add_exact(pool, record, "max_gap",
                        overlaps != NULL && overlaps->has_gap ? &overlaps->gap : NULL);
        if (!found->from_version_1) {
            patterns_summarise(found, i, count_of(found, TALLY_MISMATCHES, i), record);
        }
        mismatch_add_worst(found, i, record);
    }
}

static void summarise_key(const figures *all, datum *summary) {
    arena *pool = &all->found->pool;
    datum *list = datum_add_list(pool, summary, "key");
    for (size_t i = 0; i < all->key_count && i < all->column_count; i++) {
        datum_add_text(pool, list, NULL, all->columns[i]);
    }
}

/* The first column that had neither a blank nor a repeat among the rows that were sampled. */
static bool suggest_key(const figures *all, datum *summary, shf_error *error) {
    result *found = all->found;
    size_t column = 0;
    while (column < all->column_count && (count_of(found, TALLY_SAMPLED_CELLS, column) == 0 ||
                                          count_of(found, TALLY_SAMPLED_REPEATS, column) > 0)) {
        column++;
    }
    if (column == all->column_count) {
        return true;
    }
    uint64_t rows = 0;
    for (size_t view = 0; view < found->view_count; view++) {
        rows += count_of(found, TALLY_ROWS, view);
    }
    datum_add_text(&found->pool, summary, "suggested_key", all->columns[column]);
    buffer name = {0};
    json_write_string(&name, all->columns[column]);
    bool ok = buffer_check(&name, error) &&
              (found->by_kind[OBSTRUCTION_UNMATCHED_ROW] == 0 || all->column_count == 1 ||
               result_warn(found, error, "suggested_key",
                           "No value of %s repeats in %s. To match rows by it and see which cells "
                           "differ, set \"key\": [%s].",
                           buffer_string(&name),
                           count_of(found, TALLY_SAMPLED_CELLS, column) == rows
                               ? "any view"
                               : "the first rows of any view",
                           buffer_string(&name)));
    buffer_clear(&name);
    return ok;
}

static bool is_dissent(const figures *all, const tally *figure) {
    return figure->key.topic == TALLY_DISSENTS && figure->key.subject < all->column_count &&
           figure->key.detail < all->found->view_count;
}

static void summarise_views(const figures *all, datum *summary) {
    result *found = all->found;
    arena *pool = &found->pool;
    uint64_t *dissents = arena_allocate(pool, found->view_count, sizeof *dissents);
    if (dissents == NULL) {
        return;
    }
    for (size_t i = 0; i < found->tallies.count; i++) {
        const tally *figure = &found->tallies.tallies[i];
        if (is_dissent(all, figure)) {
            dissents[figure->key.detail] += figure->count;
        }
    }
    datum *list = datum_add_list(pool, summary, "views");
    for (size_t view = 0; view < found->view_count; view++) {
        datum *record = datum_add_record(pool, list, NULL);
        datum_add_text(pool, record, "view", found->view_names[view]);
        datum_add_count(pool, record, "rows", count_of(found, TALLY_ROWS, view));
        datum_add_count(pool, record, "mismatches", dissents[view]);
        datum_add_count(pool, record, "missing_rows", count_of(found, TALLY_MISSING_ROWS, view));
        datum_add_count(pool, record, "duplicate_keys",
                        count_of(found, TALLY_DUPLICATE_KEYS, view));
    }
}

/* Between two views there is no majority, and this would repeat the list of columns. */
static void summarise_dissents(const figures *all, datum *summary) {
    result *found = all->found;
    arena *pool = &found->pool;
    datum *list = datum_add_list(pool, summary, "columns_by_view");
    for (size_t i = 0; found->view_count > 2 && i < found->tallies.count; i++) {
        const tally *figure = &found->tallies.tallies[i];
        if (is_dissent(all, figure)) {
            datum *record = datum_add_record(pool, list, NULL);
            datum_add_text(pool, record, "column", all->columns[figure->key.subject]);
            datum_add_text(pool, record, "view", found->view_names[figure->key.detail]);
            datum_add_count(pool, record, "mismatches", figure->count);
        }
    }
}

static bool warn_of_near_keys(const figures *all, const tally *figure, shf_error *error) {
    if (figure->key.subject >= all->column_count || figure->key.detail >= REMEDY_COUNT) {
        return true;
    }
    buffer advice = {0};
    text example = buffer_text(&figure->example);
    remedy_write(&advice, (size_t)figure->key.detail, all->columns[figure->key.subject], (text){0});
    bool ok = buffer_check(&advice, error) &&
              result_warn(all->found, error, "unmatched_keys",
                          "%" PRIu64 " pair%s of keys did not match, such as %.*s. %s.",
                          figure->count, plural_ending(figure->count), (int)example.length,
                          example.bytes, buffer_string(&advice));
    buffer_clear(&advice);
    return ok;
}

static bool warn_of_rows(result *found, const tally *figure, shf_error *error) {
    if (figure->count == 0 || figure->key.subject >= found->view_count) {
        return true;
    }
    text view = found->view_names[figure->key.subject];
    const char *plural = plural_ending(figure->count);
    text example = buffer_text(&figure->example);
    if (figure->key.topic == TALLY_DROPPED_ROWS) {
        return result_warn(found, error, "filtered_rows",
                           "\"where\" dropped %" PRIu64 " row%s of \"%.*s\".", figure->count,
                           plural, TEXT_ARG(view));
    }
    if (figure->key.topic == TALLY_COMMENT_LINES) {
        return result_warn(found, error, "skipped_lines",
                           "Skipped %" PRIu64 " comment line%s of \"%.*s\".", figure->count, plural,
                           TEXT_ARG(view));
    }
    if (figure->key.topic == TALLY_DELIMITER_LINES) {
        return result_warn(
            found, error, "empty_rows",
            "Skipped %" PRIu64 " line%s of only delimiters in \"%.*s\". If such a "
            "line is a row of nulls, set \"quoted_empty\": \"text\" on view \"%.*s\".",
            figure->count, plural, TEXT_ARG(view), TEXT_ARG(view));
    }
    if (figure->key.topic == TALLY_EMPTY_KEYS) {
        return result_warn(found, error, "empty_keys",
                           "To match rows, %" PRIu64 " cell%s of empty text in \"%.*s\" counted as "
                           "blank, since another view cannot tell the two apart.",
                           figure->count, plural, TEXT_ARG(view));
    }
    return figure->key.topic != TALLY_SHORT_ROWS || example.length < sizeof(uint64_t) ||
           result_warn(found, error, "short_rows",
                       "Padded %" PRIu64 " short row%s of \"%.*s\" with blanks; the first is %.*s.",
                       figure->count, plural, TEXT_ARG(view),
                       TEXT_ARG(text_after(example, sizeof(uint64_t))));
}

bool table_summary_finish(result *found, shf_error *error) {
    const datum *names = datum_get(found->facts, "columns");
    figures all = {.found = found,
                   .columns = allocate(datum_count(names), sizeof(text), error),
                   .key_count = (size_t)datum_integer(datum_get(found->facts, "key_count"))};
    if (all.columns == NULL) {
        return false;
    }
    for (const datum *name = datum_first(names); name != NULL; name = name->next) {
        if (all.column_count < all.key_count || all.key_count == 0) {
            csv_sink_add_key(found->csv.sink, datum_text(name));
        }
        all.columns[all.column_count++] = datum_text(name);
    }
    tally_set_sort(&found->tallies);
    datum *summary = datum_add_record(&found->pool, found->sections, "summary");
    summarise_key(&all, summary);
    summarise_columns(&all, summary);
    summarise_views(&all, summary);
    summarise_dissents(&all, summary);
    bool ok = suggest_key(&all, summary, error) && twins_describe(found, error);
    for (size_t i = 0; ok && i < found->tallies.count; i++) {
        const tally *figure = &found->tallies.tallies[i];
        ok = figure->key.topic == TALLY_NEAR_KEYS ? warn_of_near_keys(&all, figure, error)
                                                  : warn_of_rows(found, figure, error);
    }
    free(all.columns);
    return ok && arena_check(&found->pool, error);
}
