/* A planned problem, stated as a problem file would state it. */
#include "api/request/request.h"

void statement_remove(datum *parent, const char *name) {
    datum *before = NULL;
    for (datum *member = datum_first(parent); member != NULL; member = member->next) {
        if (member->name != NULL && strcmp(member->name, name) == 0) {
            *(before == NULL ? &parent->first : &before->next) = member->next;
            parent->last = member->next == NULL ? before : parent->last;
            return;
        }
        before = member;
    }
}

datum *statement_record(arena *pool, datum *parent, const char *name) {
    datum *member = datum_get(parent, name);
    if (member != NULL && member->type == SHF_FIELD_RECORD) {
        return member;
    }
    statement_remove(parent, name);
    return datum_add_record(pool, parent, name);
}

text with_typed_tab(text value) {
    return text_is(value, "\\t") ? text_of("\t") : value;
}

/* Where an option's value goes. */
typedef struct field_slot {
    datum *parent;
    const char *name;
} field_slot;

static field_slot find_slot(arena *pool, datum *root, const char *path, text own_name) {
    field_slot slot = {root, NULL};
    do {
        text step = {path, strcspn(path, "/")};
        path += path[step.length] == '/' ? step.length + 1 : step.length;
        if (slot.name != NULL) {
            slot.parent = statement_record(pool, slot.parent, slot.name);
        }
        slot.name = arena_copy(pool, text_is(step, NAME_STEP) ? own_name : step).bytes;
    } while (*path != '\0');
    return slot;
}

static void add_to_list(arena *pool, field_slot slot, const option_row *option, text value,
                        bool splits) {
    datum *list = datum_get(slot.parent, slot.name);
    if (list == NULL) {
        list = datum_add_list(pool, slot.parent, slot.name);
        if (option->form == FORM_BLANKS) {
            datum_add_string(pool, list, NULL, "");
        }
    }
    if (splits) {
        add_split_list(pool, list, value);
    } else {
        datum_add_text(pool, list, NULL, value);
    }
}

static bool state_value(arena *pool, datum *root, const char *path, const option_row *option,
                        text value, shf_error *error) {
    text own_name = {0};
    const bool is_pair = strstr(path, NAME_STEP) != NULL;
    if (is_pair) {
        /* A name may hold '=', and a value does not. */
        own_name = (text){value.bytes, (size_t)(strrchr(value.bytes, '=') - value.bytes)};
        value = text_after(value, own_name.length + 1);
    }
    const field_slot slot = find_slot(pool, root, path, own_name);
    if (option->form == FORM_LIST || option->form == FORM_BLANKS) {
        add_to_list(pool, slot, option, value, is_pair);
        return true;
    }
    size_t count = 0;
    statement_remove(slot.parent, slot.name);
    if (option->form == FORM_CONSTANT) {
        datum_add_literal(pool, slot.parent, slot.name, text_of(option->constant));
    } else if (option->form == FORM_LIST_RULE && text_starts_with(value, KEY_RULE)) {
        datum *rule = datum_add_record(pool, slot.parent, slot.name);
        add_split_list(pool, datum_add_list(pool, rule, "key"),
                       text_after(value, strlen(KEY_RULE)));
    } else if (option->form != FORM_COUNT) {
        datum_add_text(pool, slot.parent, slot.name, with_typed_tab(value));
    } else if (read_whole_number(value, &count)) {
        datum_add_count(pool, slot.parent, slot.name, count);
    } else {
        return request_refuse_value(option->shown.name,
                                    is_pair ? "an axis from 0 after the '='" : "a whole number",
                                    value, error);
    }
    return true;
}

/* States either the problem's options or a view's. */
static bool state_options(shf_request *request, file_content content, bool of_view, datum *root,
                          shf_error *error) {
    bool ok = true;
    for (const option_row *option = OPTION_ROWS; option < OPTION_ROWS + OPTION_COUNT; option++) {
        const char *path = option_field(option, content);
        if (path == NULL || text_starts_with(text_of(path), VIEWS_STEP) != of_view) {
            continue;
        }
        path += of_view ? strlen(VIEWS_STEP) : 0;
        for (const datum *value = request_values(request, option->shown.name); ok && value != NULL;
             value = value->next) {
            ok = state_value(&request->pool, root, path, option, datum_text(value), error);
        }
    }
    return ok;
}

const char *source_field(const view_source *source, file_content content) {
    if (content == FILE_ARRAYS &&
        (source->form == SOURCE_FOLDER || source->form == SOURCE_PATTERN)) {
        return "files";
    }
    return source->format->source_field != NULL && source->format->content == content
               ? source->format->source_field
               : "file";
}

/* The format that a source's first bytes tell, where its name tells none; NULL for the default. */
static const char *format_by_start(const shf_request *request, const view_source *source,
                                   file_content content) {
    const file_format *format = file_format_of_start(source->start);
    if (content == FILE_TABLE && format->may_be_table) {
        bool is_one_value = source->start.bytes[strcspn(source->start.bytes, "[{")] == '[' ||
                            request_has(request, "pointer");
        return is_one_value ? format->name : "jsonl";
    }
    return content == format->content && content != FILE_ARRAYS ? format->name : NULL;
}

static void state_source(arena *pool, const view_source *source, file_content content,
                         datum *view) {
    /* A pattern may give several views, which the loader names. */
    const bool has_parts = source->part != NULL || (source->format->content == FILE_TABLE &&
                                                    source->format->part_field != NULL);
    if (source->form == SOURCE_MEMORY || source->form == SOURCE_PIPE || has_parts ||
        (strcmp(source->name, source->written) != 0 && strcmp(source->name, source->path) != 0)) {
        datum_add_string(pool, view, "name", source->name);
    }
    if (source->form != SOURCE_MEMORY) {
        datum_add_string(pool, view, source_field(source, content), source->written);
    } else if ((source->contents >> FILE_DOCUMENT & 1U) != 0) {
        datum_add_literal(pool, view, content == FILE_TABLE ? "rows" : "data", source->bytes);
    } else if (content == FILE_TABLE) {
        datum_add_list(pool, view, "rows");
    }
}

/* Those for every view come first, so that one for this view wins. */
static bool state_view_options(shf_request *request, size_t ordinal, datum *view,
                               shf_error *error) {
    const size_t addressees[] = {0, ordinal};
    bool ok = true;
    for (size_t i = 0; i < sizeof addressees / sizeof *addressees; i++) {
        for (const datum *typed = request_values(request, "view"); ok && typed != NULL;
             typed = typed->next) {
            view_option option;
            ok = view_option_read(datum_text(typed), &option, error) &&
                 (option.number != addressees[i] ||
                  view_option_apply(&option, &request->pool, view, error));
        }
    }
    return ok;
}

static bool state_view(shf_request *request, const planned_problem *planned, size_t index,
                       datum *view, shf_error *error) {
    const view_source *source = &planned->sources[index];
    if (source->form == SOURCE_MEMORY && (source->contents >> planned->content & 1U) == 0) {
        return fail_input(error, NOWHERE, "the view \"%s\" cannot be read as %s", source->name,
                          COMMAND_ROWS[COMMAND_FOR_CONTENT[planned->content]].shown.name);
    }
    state_source(&request->pool, source, planned->content, view);
    const char *format = format_by_start(request, source, planned->content);
    if (format != NULL) {
        datum_add_string(&request->pool, view, "format", format);
    }
    if (!state_options(request, planned->content, true, view, error)) {
        return false;
    }
    if (source->part != NULL) {
        statement_remove(view, source->format->part_field);
        datum_add_string(&request->pool, view, source->format->part_field, source->part);
    }
    /* Among many files, a view's options are meant for the tables. */
    return (request_has(request, "recursive") && planned->content != FILE_TABLE) ||
           state_view_options(request, index + 1, view, error);
}

/* Beside a view of several files, the pieces are those files, and not the views. */
static void move_sharding_to_views(arena *pool, datum *root, datum *views) {
    const datum *sharded = datum_get(root, "sharded");
    for (datum *view = datum_first(views); sharded != NULL && view != NULL; view = view->next) {
        if (datum_get(view, "files") != NULL) {
            statement_remove(root, "sharded");
            if (datum_get(view, "sharded") == NULL) {
                datum_add_copy(pool, view, "sharded", sharded);
            }
        }
    }
}

bool request_state_problem(shf_request *request, const planned_problem *planned, datum **statement,
                           shf_error *error) {
    arena *pool = &request->pool;
    const char *kind = COMMAND_ROWS[COMMAND_FOR_CONTENT[planned->content]].shown.name;
    datum *root = datum_new_record(pool);
    datum_add_integer(pool, root, "sheafcheck", request_command(request)->version);
    datum_add_string(pool, root, "kind", kind);
    datum_add_string(pool, root, "name", planned->name != NULL ? planned->name : kind);
    bool ok = state_options(request, planned->content, false, root, error);
    statement_merge_columns(pool, root);
    if (request_has(request, "recursive")) {
        add_to_list(pool, (field_slot){root, "allow"}, option_named("allow"), text_of("empty"),
                    false);
    }
    datum *views = datum_add_list(pool, root, "views");
    for (size_t i = 0; ok && i < request->source_count; i++) {
        if (source_is_present(&planned->sources[i])) {
            ok = state_view(request, planned, i, datum_add_record(pool, views, NULL), error);
        }
    }
    move_sharding_to_views(pool, root, views);
    *statement = root;
    return ok && arena_check(pool, error);
}
