/* Reads a tables problem from JSON. */
#include "core/base/uri.h"
#include "core/formats/json_fields.h"
#include "core/tables/model.h"
#include "core/value/fold.h"

#include <ctype.h>

/* The first four say where the rows are; a builder takes those as arguments. */
static const char *const VIEW_FIELDS[] = {
    "name",        "file",      "database", "rows",         "partial",  "allow",        "format",
    "pointer",     "delimiter", "comment",  "column_names", "encoding", "decimal",      "thousands",
    "date_format", "timezone",  "header",   "quote",        "escape",   "quoted_empty", "blanks",
    "define",      "where",     "rollup",   "sheet",        "table",    "query",        NULL};

const char *const *const VIEW_OPTION_NAMES = VIEW_FIELDS + 4;

/* One JSON object that is being read. */
typedef struct object_reader {
    const json_document *document;
    const json_node *object;
    arena *pool;
    shf_error *error;
} object_reader;

static bool copy_text(const object_reader *in, const json_node *node, const char *what, text *out) {
    if (node == NULL) {
        return true;
    }
    if (!json_read_text(in->document, node, what, out, in->error)) {
        return false;
    }
    *out = arena_copy(in->pool, *out);
    return arena_check(in->pool, in->error);
}

static bool copy_field(const object_reader *in, const char *name, text *out) {
    return copy_text(in, json_get(in->object, name), name, out);
}

static bool copy_stated(const object_reader *in, const json_node *node, const char *what,
                        stated_name *out) {
    if (node != NULL) {
        out->at = json_position(in->document, node);
    }
    return copy_text(in, node, what, &out->name);
}

static position place_of(const object_reader *in, const char *name) {
    return json_position(in->document, json_get(in->object, name));
}

/* Room for each item of a container. NULL on failure. */
static void *room_for(const object_reader *in, const json_node *node, json_type type,
                      const char *what, size_t item_size) {
    if (!json_expect(in->document, node, type, what, in->error)) {
        return NULL;
    }
    void *items = arena_allocate(in->pool, json_count(node), item_size);
    return arena_check(in->pool, in->error) ? items : NULL;
}

static bool copy_list(const object_reader *in, const char *name, text **out, size_t *count) {
    const json_node *list = json_get(in->object, name);
    if (list == NULL) {
        return true;
    }
    *out = room_for(in, list, JSON_LIST, name, sizeof **out);
    if (*out == NULL) {
        return false;
    }
    for (const json_node *item = json_first(list); item != NULL; item = json_next(item)) {
        if (!copy_text(in, item, name, &(*out)[(*count)++])) {
            return false;
        }
    }
    return true;
}

static bool read_syntax(const object_reader *in, table_view *view) {
    text delimiter = {0};
    if (!copy_field(in, "delimiter", &delimiter) ||
        !copy_field(in, "comment", &view->syntax.comment) ||
        !copy_list(in, "column_names", &view->column_names, &view->column_name_count)) {
        return false;
    }
    if (text_is(delimiter, "whitespace")) {
        view->syntax.delimiter = ' ';
        view->syntax.is_aligned = true;
    } else if (delimiter.bytes != NULL) {
        if (delimiter.length != 1 || strchr("\"\r\n", delimiter.bytes[0]) != NULL) {
            return fail_input(in->error, place_of(in, "delimiter"),
                              "\"delimiter\" must be one ASCII character, such as \";\" or "
                              "\"\\t\", and no quote or line end; or \"whitespace\"");
        }
        view->syntax.delimiter = delimiter.bytes[0];
    }
    text comment = view->syntax.comment;
    if (comment.bytes != NULL && (comment.length == 0 || strpbrk(comment.bytes, "\r\n") != NULL)) {
        return fail_input(in->error, place_of(in, "comment"),
                          "\"comment\" must be what a comment line starts with, such as \"#\"");
    }
    return true;
}

static bool read_special_character(const object_reader *in, const table_view *view,
                                   const char *name, char *out) {
    text written = {0};
    if (!copy_field(in, name, &written)) {
        return false;
    }
    if (written.bytes == NULL) {
        return true;
    }
    *out = written.bytes[0];
    return (written.length == 1 && ispunct((unsigned char)*out) &&
            *out != view->syntax.delimiter) ||
           fail_input(in->error, place_of(in, name),
                      "\"%s\" must be one punctuation mark, and not the delimiter", name);
}

static bool read_quoting(const object_reader *in, table_view *view) {
    static const char *const MEANINGS[] = {"blank", "text", NULL};
    csv_syntax *syntax = &view->syntax;
    const json_node *stated = json_get(in->object, "quote");
    char quote = '"';
    char escape = '\0';
    size_t meaning = 0;
    syntax->has_no_quote = stated != NULL && json_type_of(stated) == JSON_NULL;
    bool ok = (syntax->has_no_quote || read_special_character(in, view, "quote", &quote)) &&
              read_special_character(in, view, "escape", &escape) &&
              json_read_choice(in->document, json_get(in->object, "quoted_empty"), "quoted_empty",
                               MEANINGS, &meaning, in->error);
    /* A quote that escapes itself is what RFC 4180 has anyway. */
    syntax->escape = (char)(escape == quote ? '\0' : escape);
    syntax->quote = (char)(quote == '"' ? '\0' : quote);
    view->quoted_empty_is_text = meaning != 0;
    return ok;
}

/* `column_names` is for a file with no header, unless it is to replace one that is stated. */
static bool read_header(const object_reader *in, table_view *view) {
    const json_node *header = json_get(in->object, "header");
    int64_t line = 0;
    if (header == NULL || json_type_of(header) == JSON_FALSE) {
        view->has_no_header = header != NULL || view->column_names != NULL;
        return true;
    }
    if (json_type_of(header) != JSON_NUMBER && json_type_of(header) != JSON_STRING) {
        return fail_input(in->error, place_of(in, "header"),
                          "\"header\" must be the header's line number, or false if there is none");
    }
    bool ok = json_read_integer(in->document, header, "header", 1, UINT32_MAX, &line, in->error);
    view->header_line = (uint64_t)line;
    return ok;
}

static bool read_marks(const object_reader *in, table_view *view) {
    static const char *const DECIMALS[] = {".", ",", NULL};
    numeral_marks *marks = &view->style.format.marks;
    const json_node *decimal = json_get(in->object, "decimal");
    size_t mark = DECIMAL_POINT;
    if (!json_read_choice(in->document, decimal, "decimal", DECIMALS, &mark, in->error) ||
        !copy_field(in, "thousands", &marks->thousands)) {
        return false;
    }
    text thousands = marks->thousands;
    /* A point or comma that groups leaves the other as the decimal mark. */
    view->has_decimal = decimal != NULL || text_is(thousands, ".") || text_is(thousands, ",");
    if (decimal == NULL && text_is(thousands, ".")) {
        mark = DECIMAL_COMMA;
    }
    marks->decimal = (decimal_mark)mark;
    if (thousands.length > 0 &&
        (text_is(thousands, DECIMALS[mark]) || strpbrk(thousands.bytes, "0123456789+-") != NULL)) {
        return fail_input(in->error, place_of(in, "thousands"),
                          "\"thousands\" must differ from \"decimal\", and hold no digit or sign");
    }
    return true;
}

/* Python's names for two common encodings are the ones that many people know. */
static const char *iconv_name(const char *encoding) {
    if (strcasecmp(encoding, "latin-1") == 0) {
        return "latin1";
    }
    return strcasecmp(encoding, "utf-8-sig") == 0 ? "utf-8" : encoding;
}

static bool read_spellings(const object_reader *in, table_view *view) {
    text date_format = {0};
    text encoding = {0};
    text *blanks = NULL;
    size_t count = 0;
    if (!copy_field(in, "date_format", &date_format) || !copy_field(in, "encoding", &encoding) ||
        !copy_list(in, "blanks", &blanks, &count)) {
        return false;
    }
    /* iconv takes "" for the locale's encoding, and "//IGNORE" as leave to drop bytes. */
    if (encoding.bytes != NULL && (*encoding.bytes == 0 || strchr(encoding.bytes, '/') != NULL)) {
        return fail_input(in->error, place_of(in, "encoding"),
                          "\"encoding\" must be a name such as \"windows-1252\"");
    }
    view->encoding = encoding.bytes == NULL ? NULL : iconv_name(encoding.bytes);
    view->style.format.date_format = date_format.bytes;
    view->style.empty_is_text = blanks != NULL;
    view->style.blanks = blanks;
    for (size_t i = 0; i < count; i++) {
        if (blanks[i].length == 0) {
            view->style.empty_is_text = false;
        } else {
            blanks[view->style.blank_count++] = blanks[i];
        }
    }
    return true;
}

static bool read_time_zone(const object_reader *in, table_view *view) {
    const json_node *node = json_get(in->object, "timezone");
    text name = {0};
    return node == NULL || (json_read_text(in->document, node, "timezone", &name, in->error) &&
                            (time_zone_load(&view->style.zone, name, in->pool, in->error) ||
                             json_locate_error(in->document, node, in->error)));
}

/* Which part of a workbook or a database. Their libraries would stop reading at a NUL. */
static bool read_part(const object_reader *in, table_view *view) {
    const json_node *sheet = json_get(in->object, "sheet");
    view->sheet_is_number = sheet != NULL && json_type_of(sheet) == JSON_NUMBER;
    view->sheet = view->sheet_is_number ? arena_copy(in->pool, json_text(sheet)) : (text){0};
    if (!(view->sheet_is_number || copy_field(in, "sheet", &view->sheet)) ||
        !copy_field(in, "table", &view->table) || !copy_field(in, "query", &view->query)) {
        return false;
    }
    const text parts[] = {view->sheet, view->table, view->query};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (parts[i].bytes != NULL && strlen(parts[i].bytes) < parts[i].length) {
            return fail_input(in->error, json_position(in->document, in->object),
                              "\"sheet\", \"table\" and \"query\" must not hold a NUL");
        }
    }
    return arena_check(in->pool, in->error) &&
           (view->table.bytes == NULL || view->query.bytes == NULL ||
            fail_input(in->error, place_of(in, "query"),
                       "a view takes \"table\" or \"query\", not both"));
}

static bool read_definitions(const object_reader *in, table_view *view) {
    const json_node *define = json_get(in->object, "define");
    if (define == NULL) {
        return true;
    }
    view->definitions = room_for(in, define, JSON_OBJECT, "define", sizeof *view->definitions);
    bool ok = view->definitions != NULL;
    for (const json_node *item = ok ? json_first(define) : NULL; ok && item != NULL;
         item = json_next(item)) {
        definition *made = &view->definitions[view->definition_count++];
        ok = copy_text(in, json_name(item), "define", &made->name) &&
             copy_stated(in, item, "a definition", &made->formula);
    }
    return ok;
}

static bool read_rollup_word(const object_reader *in, const json_node *node, rollup_word *out) {
    size_t word = ROLLUP_NONE;
    bool ok = json_read_choice(in->document, node, "rollup", ROLLUP_NAMES, &word, in->error);
    *out = (rollup_word)word;
    return ok;
}

static bool read_rollup(const object_reader *in, table_view *view) {
    const json_node *rollup = json_get(in->object, "rollup");
    view->rolls_up = rollup != NULL;
    if (rollup == NULL || json_type_of(rollup) != JSON_OBJECT) {
        return read_rollup_word(in, rollup, &view->rollup);
    }
    view->rollup_entries = room_for(in, rollup, JSON_OBJECT, "rollup", sizeof(rollup_entry));
    bool ok = view->rollup_entries != NULL;
    for (const json_node *item = json_first(rollup); ok && item != NULL; item = json_next(item)) {
        rollup_entry *made = &view->rollup_entries[view->rollup_entry_count++];
        ok = copy_stated(in, json_name(item), "rollup", &made->column) &&
             read_rollup_word(in, item, &made->word);
    }
    return ok;
}

bool tables_read_view(shf_problem *problem, const json_document *document, const json_node *node,
                      table_view *view, shf_error *error) {
    const object_reader in = {document, node, &problem->pool, error};
    const json_node *partial = json_get(node, "partial");
    size_t format = view->format;
    bool ok = json_read_bool(document, partial, "partial", &view->partial, error) &&
              waivers_read_for_view(document, json_get(node, "allow"), &view->waived, error) &&
              json_read_choice(document, json_get(node, "format"), "format", TABLE_FORMAT_NAMES,
                               &format, error) &&
              copy_field(&in, "pointer", &view->pointer) && read_part(&in, view) &&
              read_syntax(&in, view) && read_quoting(&in, view) && read_header(&in, view) &&
              read_marks(&in, view) && read_spellings(&in, view) && read_time_zone(&in, view) &&
              read_definitions(&in, view) &&
              copy_stated(&in, json_get(node, "where"), "where", &view->where) &&
              read_rollup(&in, view);
    view->has_partial = partial != NULL;
    view->format = (table_format)format;
    return ok;
}

static bool read_fold(const json_document *document, const json_node *node, unsigned *fold,
                      shf_error *error) {
    if (node == NULL) {
        return true;
    }
    bool is_list = json_type_of(node) == JSON_LIST;
    for (const json_node *word = is_list ? json_first(node) : node; word != NULL;
         word = is_list ? json_next(word) : NULL) {
        size_t flag = 0;
        if (!json_read_choice(document, word, "fold", FOLD_NAMES, &flag, error)) {
            return false;
        }
        *fold |= 1U << flag;
    }
    return true;
}

static bool read_blank(const json_document *document, const json_node *object, bool *is_unknown,
                       shf_error *error) {
    size_t meaning = 0;
    bool ok = json_read_choice(document, json_get(object, "blank"), "blank", BLANK_MEANINGS,
                               &meaning, error);
    *is_unknown = meaning != 0;
    return ok;
}

bool tables_read_column(const json_document *document, const json_node *node,
                        column_options *column, shf_error *error) {
    static const char *const FIELDS[] = {"type", "tolerance", "blank", "fold", NULL};
    if (!json_expect_fields(document, node, FIELDS, "a column", error)) {
        return false;
    }
    column_rule *rule = &column->rule;
    size_t type = COLUMN_AUTO;
    bool ok =
        json_read_choice(document, json_get(node, "type"), "type", COLUMN_TYPE_NAMES, &type,
                         error) &&
        problem_read_tolerance(document, json_get(node, "tolerance"), &rule->allowed, error) &&
        read_blank(document, node, &rule->blank_is_unknown, error) &&
        read_fold(document, json_get(node, "fold"), &rule->fold, error);
    rule->type = (column_type)type;
    column->has_type = json_get(node, "type") != NULL;
    column->has_blank = json_get(node, "blank") != NULL;
    column->has_tolerance = json_get(node, "tolerance") != NULL;
    return ok;
}

static bool load_names(shf_problem *problem, const json_node *root, const char *field,
                       stated_list *list, shf_error *error) {
    const json_document *document = &problem->source;
    const json_node *node = json_get(root, field);
    if (node == NULL) {
        return true;
    }
    if (!json_expect(document, node, JSON_LIST, field, error)) {
        return false;
    }
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        stated_name name = {.at = json_position(document, item)};
        if (!json_read_text(document, item, field, &name.name, error) ||
            !tables_add_name(problem, list, name, error)) {
            return false;
        }
    }
    return true;
}

static bool load_columns(shf_problem *problem, const json_node *node, shf_error *error) {
    const json_document *document = &problem->source;
    if (node == NULL) {
        return true;
    }
    if (!json_expect(document, node, JSON_OBJECT, "columns", error)) {
        return false;
    }
    for (const json_node *item = json_first(node); item != NULL; item = json_next(item)) {
        stated_name name = {json_text(json_name(item)), json_position(document, json_name(item))};
        column_options *column = tables_add_column(problem, name, error);
        if (column == NULL || !tables_read_column(document, item, column, error)) {
            return false;
        }
    }
    return true;
}

/* As `diff` takes it: SOURCE, or SOURCE#PART. */
static text default_name(arena *pool, const json_node *view, text source) {
    const json_node *part = json_get(view, json_get(view, "table") != NULL ? "table" : "sheet");
    if (part == NULL || json_is_container(part)) {
        return source;
    }
    return arena_format(pool, "%s#%.*s", uri_for_showing(pool, source).bytes,
                        (int)json_text(part).length, json_text(part).bytes);
}

static bool load_view(shf_problem *problem, const json_node *node, shf_error *error) {
    const json_document *document = &problem->source;
    if (!json_expect_fields(document, node, VIEW_FIELDS, "a view", error)) {
        return false;
    }
    const json_node *database = json_get(node, "database");
    const char *field = database != NULL ? "database" : "file";
    const json_node *file = json_get(node, field);
    const json_node *rows = json_get(node, "rows");
    stated_name name = {.at = json_position(document, node)};
    if ((file == NULL) == (rows == NULL) || (database != NULL && json_get(node, "file") != NULL)) {
        return fail_input(error, name.at,
                          "a view needs either \"file\" or \"rows\" or \"database\"");
    }
    if (file == NULL && json_get(node, "name") == NULL) {
        return fail_input(error, name.at, "a view with \"rows\" needs a \"name\"");
    }
    text pattern = {0};
    if (!json_read_text(document, file, field, &pattern, error)) {
        return false;
    }
    name.name = file == NULL ? pattern : default_name(&problem->pool, node, pattern);
    if (!json_read_text(document, json_get(node, "name"), "name", &name.name, error)) {
        return false;
    }
    table_view *view = tables_add_view(problem, name, error);
    if (view == NULL || !tables_read_view(problem, document, node, view, error)) {
        return false;
    }
    view->rows = rows;
    if (database != NULL && view->format == TABLE_BY_EXTENSION) {
        view->format = TABLE_SQLITE; /* unless it is a URI */
    }
    if (rows != NULL) {
        return json_expect(document, rows, JSON_LIST, "rows", error);
    }
    return tables_add_files(problem, view, pattern, json_position(document, file), error);
}

bool tables_load(shf_problem *problem, const json_node *root, shf_error *error) {
    table_problem *tables = problem->body;
    json_document *document = &problem->source;
    const json_node *key = json_get(root, "key");
    const json_node *views = NULL;
    tables->has_compare = json_get(root, "compare") != NULL;
    bool ok =
        json_index_positions(document, error) &&
        load_names(problem, root, "key", &tables->key, error) &&
        load_names(problem, root, "compare", &tables->compare, error) &&
        load_names(problem, root, "ignore", &tables->ignore, error) &&
        read_blank(document, root, &tables->blank_is_unknown, error) &&
        json_read_bool(document, json_get(root, "partial"), "partial", &tables->partial, error) &&
        load_columns(problem, json_get(root, "columns"), error) &&
        problem_require_views(problem, &views, error) &&
        (views == NULL || json_expect(document, views, JSON_LIST, "views", error));
    if (ok && key != NULL && tables->key.count == 0) {
        return fail_input(error, json_position(document, key),
                          "\"key\" must name a column; leave it out to match whole rows, or for "
                          "grand totals define a constant one");
    }
    if (views == NULL) {
        return ok;
    }
    if (ok && json_count(views) == 0) {
        return fail_input(error, json_position(document, views), "\"views\" must list a view");
    }
    for (const json_node *view = ok ? json_first(views) : NULL; ok && view != NULL;
         view = json_next(view)) {
        ok = load_view(problem, view, error);
    }
    return ok;
}
