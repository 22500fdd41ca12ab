/* From libyaml's events to a tree. It recurses once for each level, up to the limit. */
#include "core/formats/yaml/tree.h"

#include "core/base/memory.h"
#include "core/base/names.h"

#include <stdlib.h>
#include <yaml.h>

typedef struct yaml_reader {
    yaml_tree *tree;
    const json_document *document;
    yaml_parser_t parser;
    yaml_event_t event; /* the one in hand */

    /* libyaml counts lines and characters. Its marks only move on, and this follows them. */
    size_t start; /* past a byte-order mark */
    size_t offset;
    yaml_mark_t mark;

    name_table anchor_names;
    struct yaml_anchor *anchors;
    size_t anchor_capacity;
} yaml_reader;

typedef struct yaml_anchor {
    const yaml_item *item;
    bool is_complete;
} yaml_anchor;

typedef struct yaml_slip {
    const char *start;
    const char *cause;
} yaml_slip;

/* libyaml follows YAML 1.1 in taking the first three for line ends, and would misread them. */
static const yaml_slip REFUSED_CHARACTERS[] = {
    {"\xc2\x85", "U+0085 ends a line for some readers of YAML; write it as \\N in double quotes"},
    {"\xe2\x80\xa8",
     "U+2028 ends a line for some readers of YAML; write it as \\L in double quotes"},
    {"\xe2\x80\xa9",
     "U+2029 ends a line for some readers of YAML; write it as \\P in double quotes"},
    {BYTE_ORDER_MARK, "a second byte-order mark stands here; remove it"},
};

/* What a line with a syntax error may start with. */
static const yaml_slip LINE_SLIPS[] = {
    {"\t", "YAML is indented with spaces, not tabs"},
    {"\xc2\xa0", "this line is indented with a no-break space; replace it with plain ones"},
    {"{{", "this is a template; render it first"},
    {"{%", "this is a template; render it first"},
    {"```", "this is a Markdown fence; remove it, and the closing one"},
    {"//", "a comment in YAML starts with #"},
};

static size_t offset_of(yaml_reader *reader, yaml_mark_t mark) {
    text source = reader->document->source;
    yaml_mark_t *at = &reader->mark;
    while (reader->offset < source.length &&
           (at->line < mark.line || (at->line == mark.line && at->column < mark.column))) {
        char byte = source.bytes[reader->offset++];
        while (reader->offset < source.length &&
               is_continuation_byte(source.bytes[reader->offset])) {
            reader->offset++;
        }
        bool ends_line =
            byte == '\n' ||
            (byte == '\r' && !text_starts_with(text_after(source, reader->offset), "\n"));
        at->line += ends_line;
        at->column = ends_line ? 0 : at->column + 1;
    }
    return reader->offset;
}

static bool refuse_at(const yaml_reader *reader, size_t offset, const char *cause,
                      shf_error *error) {
    return fail_input(error, json_position_at(reader->document, offset), "%s", cause);
}

static bool holds(text source, const char *part) {
    return memmem(source.bytes, source.length, part, strlen(part)) != NULL;
}

/* NULL unless a common slip explains the error at that offset. */
static const char *find_slip(text source, size_t offset) {
    if (holds(source, "\n<<<<<<< ") || text_starts_with(source, "<<<<<<< ")) {
        return "the file holds a merge conflict marker; resolve the conflict";
    }
    if (holds((text){source.bytes, offset}, ":\xc2\xa0")) {
        return "a no-break space follows a colon, here or above; replace it with a plain space";
    }
    while (offset > 0 && source.bytes[offset - 1] != '\n') {
        offset--;
    }
    while (offset < source.length && source.bytes[offset] == ' ') {
        offset++;
    }
    for (size_t i = 0; i < sizeof LINE_SLIPS / sizeof *LINE_SLIPS; i++) {
        if (text_starts_with(text_after(source, offset), LINE_SLIPS[i].start)) {
            return LINE_SLIPS[i].cause;
        }
    }
    return NULL;
}

static bool fail_syntax(yaml_reader *reader, shf_error *error) {
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR || parser->problem == NULL) {
        return fail_memory(error);
    }
    if (parser->error == YAML_READER_ERROR) {
        return refuse_at(reader, reader->start + parser->problem_offset,
                         "a control character needs an escape in double quotes, such as \\x1b",
                         error);
    }
    size_t offset = offset_of(reader, parser->problem_mark);
    position at = json_position_at(reader->document, offset);
    const char *slip = find_slip(reader->document->source, offset);
    if (slip != NULL) {
        return fail_input(error, at, "%s", slip);
    }
    if (strstr(parser->problem, "alphabetic or numeric") != NULL && parser->context != NULL &&
        strstr(parser->context, "scanning an a") != NULL) {
        return fail_input(
            error, at,
            "the name of an anchor or alias may hold only ASCII letters, digits, - and _; "
            "rename it, or if this is text that starts with & or *, put it in quotes");
    }
    const char *remedy = offset == reader->document->source.length
                             ? "is a quote or bracket left open, or the file cut short?"
                             : "check the indentation, and put quotes around text that holds \": "
                               "\" or starts with a sign";
    if (parser->context == NULL) {
        return fail_input(error, at, "YAML: %s; %s", parser->problem, remedy);
    }
    return fail_input(error, at, "YAML: %s %s from line %zu; %s", parser->problem, parser->context,
                      parser->context_mark.line + 1, remedy);
}

static bool next_event(yaml_reader *reader, shf_error *error) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_syntax(reader, error);
}

/* As it is usually written, whatever handle the file used for it. */
static const char *keep_tag(arena *pool, const yaml_char_t *given) {
    const char *tag = (const char *)given;
    if (tag == NULL) {
        return NULL;
    }
    if (text_starts_with(text_of(tag), YAML_TAG_PREFIX)) {
        return arena_format(pool, "!!%s", tag + strlen(YAML_TAG_PREFIX)).bytes;
    }
    return arena_format(pool, *tag == '!' ? "%s" : "!<%s>", tag).bytes;
}

/* A later anchor of the same name replaces this one. */
static bool set_anchor(yaml_reader *reader, const yaml_char_t *name, const yaml_item *item,
                       uint32_t *id, shf_error *error) {
    if (name == NULL) {
        return true;
    }
    if (!name_table_add(&reader->anchor_names, text_of((const char *)name), id, error) ||
        !reserve(&reader->anchors, &reader->anchor_capacity, reader->anchor_names.count,
                 sizeof *reader->anchors, error)) {
        return false;
    }
    reader->anchors[*id] = (yaml_anchor){item, reader->event.type == YAML_SCALAR_EVENT};
    return true;
}

static bool read_alias(yaml_reader *reader, yaml_item *item, shf_error *error) {
    text name = text_of((const char *)reader->event.data.alias.anchor);
    uint32_t id = name_table_find(&reader->anchor_names, name);
    if (id == NO_NAME) {
        return fail_input(
            error, json_position_at(reader->document, item->piece.offset),
            "no anchor &%.*s stands before this alias in its document; if it is text, "
            "put it in quotes",
            TEXT_ARG(name));
    }
    item->alias_of = reader->anchors[id].item;
    return reader->anchors[id].is_complete ||
           refuse_at(reader, item->piece.offset,
                     "this alias lies inside its own anchor, so the value would have no end",
                     error);
}

static bool read_scalar(yaml_reader *reader, yaml_item *item, bool is_key, shf_error *error) {
    yaml_tree *tree = reader->tree;
    const yaml_event_t *event = &reader->event;
    bool is_plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    item->written = arena_copy(
        &tree->pool, (text){(const char *)event->data.scalar.value, event->data.scalar.length});
    const char *tag = item->piece.tag = keep_tag(&tree->pool, event->data.scalar.tag);
    item->is_merge_key =
        text_is(item->written, "<<") && (tag == NULL ? is_plain : strcmp(tag, "!!merge") == 0);
    uint32_t id = 0;
    if (!arena_check(&tree->pool, error) ||
        !set_anchor(reader, event->data.scalar.anchor, item, &id, error)) {
        return false;
    }
    /* A key is a name, unless an alias makes a value of it. */
    bool may_be_typed = is_plain && (!is_key || event->data.scalar.anchor != NULL);
    if (!yaml_resolve_scalar(&item->piece, item->written, may_be_typed, &tree->pool, error)) {
        error_locate(error, json_position_at(reader->document, item->piece.offset));
        return false;
    }
    if (tree->octal_offset == 0 && item->piece.type == JSON_NUMBER &&
        yaml_looks_octal(item->written)) {
        tree->octal_offset = item->piece.offset + 1;
    }
    return true;
}

static bool read_item(yaml_reader *reader, yaml_item **place, bool is_key, size_t depth,
                      shf_error *error);

static bool read_collection(yaml_reader *reader, yaml_item *item, size_t depth, shf_error *error) {
    if (depth == JSON_MAX_DEPTH) {
        return refuse_at(reader, item->piece.offset,
                         "the YAML is nested deeper than the limit of 200", error);
    }
    const yaml_event_t *event = &reader->event;
    bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    const char *tag = keep_tag(&reader->tree->pool, is_mapping ? event->data.mapping_start.tag
                                                               : event->data.sequence_start.tag);
    bool is_custom =
        tag != NULL && strcmp(tag, "!") != 0 && strcmp(tag, is_mapping ? "!!map" : "!!seq") != 0;
    item->piece.type = is_mapping ? JSON_OBJECT : JSON_LIST;
    item->piece.tag = is_custom ? tag : NULL;
    const yaml_char_t *anchor =
        is_mapping ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
    uint32_t id = NO_NAME;
    bool ok = set_anchor(reader, anchor, item, &id, error) && next_event(reader, error);
    yaml_event_type_t end = is_mapping ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT;
    yaml_item **place = &item->first;
    for (size_t count = 0; ok && event->type != end; count++) {
        ok = read_item(reader, place, is_mapping && count % 2 == 0, depth + 1, error) &&
             next_event(reader, error);
        place = ok ? &(*place)->next : NULL;
    }
    if (ok && id != NO_NAME) {
        reader->anchors[id].is_complete = true;
    }
    return ok;
}

/* Reads the value that the event in hand starts, and stops at its last event. */
static bool read_item(yaml_reader *reader, yaml_item **place, bool is_key, size_t depth,
                      shf_error *error) {
    yaml_item *item = *place = arena_allocate(&reader->tree->pool, 1, sizeof *item);
    if (item == NULL) {
        return fail_memory(error);
    }
    item->piece.offset = offset_of(reader, reader->event.start_mark);
    switch (reader->event.type) {
    case YAML_ALIAS_EVENT:
        return read_alias(reader, item, error);
    case YAML_SCALAR_EVENT:
        return read_scalar(reader, item, is_key, error);
    default:
        return read_collection(reader, item, depth, error);
    }
}

/* Generated files often have a `---` with only comments after it. */
static bool is_empty_document(const yaml_event_t *event) {
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0 &&
           event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && event->data.scalar.tag == NULL;
}

static bool read_documents(yaml_reader *reader, shf_error *error) {
    yaml_item **place = &reader->tree->documents.first;
    while (next_event(reader, error)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) {
            return arena_check(&reader->tree->pool, error);
        }
        if (reader->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        name_table_clear(&reader->anchor_names);
        if (!next_event(reader, error)) {
            return false;
        }
        if (!is_empty_document(&reader->event)) {
            if (!read_item(reader, place, false, 0, error)) {
                return false;
            }
            place = &(*place)->next;
        }
    }
    return false;
}

static bool check_characters(const yaml_reader *reader, text body, shf_error *error) {
    size_t valid = text_utf8_prefix(body);
    const char *cause = "this is not valid UTF-8; save the file as UTF-8";
    for (size_t i = 0; i < sizeof REFUSED_CHARACTERS / sizeof *REFUSED_CHARACTERS; i++) {
        const yaml_slip *slip = &REFUSED_CHARACTERS[i];
        const char *found = memmem(body.bytes, valid, slip->start, strlen(slip->start));
        if (found != NULL) {
            valid = (size_t)(found - body.bytes);
            cause = slip->cause;
        }
    }
    return valid == body.length || refuse_at(reader, reader->start + valid, cause, error);
}

bool yaml_tree_parse(yaml_tree *tree, const json_document *document, shf_error *error) {
    size_t start =
        text_starts_with(document->source, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    text body = text_after(document->source, start);
    yaml_reader reader = {.tree = tree, .document = document, .start = start, .offset = start};
    tree->documents.piece = (json_piece){.type = JSON_LIST, .offset = start};
    if (!check_characters(&reader, body, error)) {
        return false;
    }
    if (!yaml_parser_initialize(&reader.parser)) {
        return fail_memory(error);
    }
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)body.bytes, body.length);
    bool ok = read_documents(&reader, error);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    name_table_clear(&reader.anchor_names);
    free(reader.anchors);
    return ok;
}
