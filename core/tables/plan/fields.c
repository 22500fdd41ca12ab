/* Makes a view's own columns of its sources' fields, and warns of what those lack or skip. */
#include "core/base/plural.h"
#include "core/tables/plan/plan.h"
#include "core/tables/read/reader.h"

#include <inttypes.h>

enum {
    MOST_FILES_NAMED = 5,
    MOST_COLUMNS_NAMED = 12
};

static bool is_unnamed(const table_source *source, size_t field) {
    return text_trim(source->written_names[field]).length == 0 &&
           text_trim(source->names[field]).length > 0;
}

static size_t field_count_of(const table_source *source) {
    return source->name_count == 0 ? 0 : source->name_count + source->added_count;
}

static bool merge_fields(view_plan *view, const table_source *source, uint32_t **columns,
                         arena *pool, shf_error *error) {
    *columns = arena_allocate(pool, field_count_of(source), sizeof **columns);
    bool ok = arena_check(pool, error) &&
              column_set_merge(&view->names, source->names, source->name_count, *columns, error);
    for (size_t i = source->name_count; ok && i < field_count_of(source); i++) {
        ok = column_set_merge(&view->names, &source->added[i - source->name_count].name, 1,
                              *columns + i, error);
    }
    return ok;
}

/* The member in which a path such as a.b starts. */
static uint32_t parent_of(const view_plan *view, text path) {
    for (size_t length = 0; length < path.length; length++) {
        uint32_t column = path.bytes[length] == '.'
                              ? name_table_find(&view->names.exact, (text){path.bytes, length})
                              : NO_COLUMN;
        if (column != NO_COLUMN) {
            return column;
        }
    }
    return NO_COLUMN;
}

static void describe_field(view_plan *view, const table_source *source, size_t field,
                           own_column *column, bool drops_unnamed) {
    if (field >= source->name_count) {
        column->is_offered |= !source->added[field - source->name_count].is_row_number;
        return;
    }
    bool is_path = field >= source->name_count - source->path_count;
    bool is_nameless = is_unnamed(source, field);
    column->is_offered |= !is_path && !(is_nameless && drops_unnamed);
    column->may_be_absent |= is_nameless || is_path;
    column->is_nested |= source->declared != NULL && source->declared[field] == COLUMN_JSON;
    if (is_path) {
        column->parent = parent_of(view, source->names[field]);
    } else if (!is_nameless && !text_equal(source->names[field], source->written_names[field])) {
        column->repeats = source->written_names[field];
    }
}

/* A file's own field wins over a folder of the same name. */
static bool map_fields(view_plan *view, table_source *source, const uint32_t *columns,
                       bool drops_unnamed, arena *pool, shf_error *error) {
    size_t count = view->own_count;
    source->field_of = arena_allocate(pool, count, sizeof *source->field_of);
    if (!arena_check(pool, error)) {
        return false;
    }
    memset(source->field_of, 0xff, count * sizeof *source->field_of);
    for (size_t field = field_count_of(source); field-- > 0;) {
        source->field_of[columns[field]] = (uint32_t)field;
    }
    for (size_t field = 0; field < field_count_of(source); field++) {
        describe_field(view, source, field, &view->own[columns[field]], drops_unnamed);
    }
    return true;
}

bool plan_list_unnamed(const table_plan *plan, name_table *unnamed, shf_error *error) {
    bool ok = true;
    for (size_t i = 0; i < plan->source_count; i++) {
        const table_source *source = &plan->sources[i];
        for (size_t field = 0; ok && source->names != NULL && field < source->name_count; field++) {
            uint32_t id = 0;
            ok = !is_unnamed(source, field) ||
                 name_table_add(unnamed, source->names[field], &id, error);
        }
    }
    return ok;
}

bool view_bind_fields(view_plan *view, const name_table *unnamed, bool drops_unnamed, arena *pool,
                      shf_error *error) {
    uint32_t **columns = arena_allocate(pool, view->source_count, sizeof *columns);
    uint32_t *padding = arena_allocate(pool, unnamed->count, sizeof *padding);
    bool ok = arena_check(pool, error);
    for (size_t i = 0; ok && i < view->source_count; i++) {
        ok = merge_fields(view, &view->sources[i], &columns[i], pool, error);
    }
    const size_t held = column_set_count(&view->names);
    if (!ok || (held > 0 && !drops_unnamed &&
                !column_set_merge(&view->names, unnamed->names, unnamed->count, padding, error))) {
        return false;
    }
    view->own_count = column_set_count(&view->names);
    view->own = arena_allocate(pool, view->own_count, sizeof *view->own);
    ok = arena_check(pool, error);
    for (size_t i = 0; ok && i < view->own_count; i++) {
        view->own[i] =
            (own_column){.parent = NO_COLUMN, .is_offered = i >= held, .may_be_absent = i >= held};
    }
    for (size_t i = 0; ok && i < view->source_count; i++) {
        ok = map_fields(view, &view->sources[i], columns[i], drops_unnamed, pool, error);
    }
    return ok;
}

/* A warning's words about files, of which only the first few are named. */
typedef struct file_count {
    size_t count;
    buffer names;
} file_count;

static bool warn_of_empty_files(const view_plan *view, result *found, shf_error *error) {
    file_count empty = {0};
    for (size_t i = 0; view->source_count > 1 && i < view->source_count; i++) {
        if (view->sources[i].is_empty && empty.count++ < MOST_FILES_NAMED) {
            buffer_format(&empty.names, "%s%s", empty.count > 1 ? ", " : "",
                          view->sources[i].shown);
        }
    }
    buffer_add_string(&empty.names, empty.count > MOST_FILES_NAMED ? " and others" : "");
    bool ok = empty.count == 0 ||
              (buffer_check(&empty.names, error) &&
               result_warn(found, error, "empty_files", "Skipped %zu empty file%s of \"%.*s\": %s.",
                           empty.count, plural_ending(empty.count), TEXT_ARG(view->stated->name),
                           buffer_string(&empty.names)));
    buffer_clear(&empty.names);
    return ok;
}

/* Gives the first few, and counts them all. */
static size_t list_absent(const view_plan *view, const table_source *source, text *names) {
    size_t count = 0;
    bool is_fixed = source->reader->has_fixed_fields && !source->is_empty;
    for (uint32_t own = 0; is_fixed && own < view->own_count; own++) {
        if (source->field_of[own] == NO_COLUMN && !view->own[own].may_be_absent &&
            count++ < MOST_COLUMNS_NAMED) {
            names[count - 1] = column_set_name(&view->names, own);
        }
    }
    return count;
}

static bool warn_of_absent_columns(const view_plan *view, result *found, shf_error *error) {
    file_count lacking = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < view->source_count; i++) {
        text names[MOST_COLUMNS_NAMED];
        size_t count = list_absent(view, &view->sources[i], names);
        if (count > 0 && lacking.count++ < MOST_FILES_NAMED) {
            lacking.names.length = 0;
            write_name_list(&lacking.names, names, count);
            ok = buffer_check(&lacking.names, error) &&
                 result_warn(found, error, "absent_columns",
                             "%s lacks the column%s %s of its view's other files; %s blank there.",
                             view->sources[i].shown, plural_ending(count),
                             buffer_string(&lacking.names), count == 1 ? "it is" : "they are");
        }
    }
    buffer_clear(&lacking.names);
    return ok && (lacking.count <= MOST_FILES_NAMED ||
                  result_warn(found, error, "absent_columns",
                              "In all, %zu files of \"%.*s\" lack columns that its others have.",
                              lacking.count, TEXT_ARG(view->stated->name)));
}

static bool count_dropped_columns(const view_plan *view, const table_source *source, result *found,
                                  shf_error *error) {
    buffer example = {0};
    bool ok = true;
    for (size_t field = 0; ok && field < source->name_count; field++) {
        uint32_t own = name_table_find(&view->names.exact, source->names[field]);
        if (is_unnamed(source, field) && own != NO_COLUMN && !view->own[own].is_offered &&
            !view->is_read[own]) {
            example.length = 0;
            buffer_format(&example, "column %zu of %s", field + 1, source->shown);
            ok = buffer_check(&example, error) &&
                 waiver_count(found, ALLOW_UNNAMED_COLUMNS, 1, buffer_text(&example), error);
        }
    }
    buffer_clear(&example);
    return ok;
}

bool view_warn_of_sources(const view_plan *view, const run *options, result *found,
                          shf_error *error) {
    bool ok = warn_of_empty_files(view, found, error);
    for (size_t i = 0; ok && i < view->source_count; i++) {
        const table_source *source = &view->sources[i];
        uint64_t skipped = source->lines_above_header;
        ok = (skipped == 0 || result_warn(found, error, "skipped_lines",
                                          "Skipped %" PRIu64 " line%s above the header of %s.",
                                          skipped, plural_ending(skipped), source->shown)) &&
             (options->part > 0 || count_dropped_columns(view, source, found, error));
    }
    return ok && warn_of_absent_columns(view, found, error);
}
