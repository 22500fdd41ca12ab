#include "core/formats/json.h"

#include "core/base/memory.h"

#include <stdlib.h>

enum {
    BYTES_BETWEEN_MARKS = 1024,
    COUNTING_BLOCK = 64
};

void json_drop_nodes(json_document *document) {
    free(document->nodes);
    free(document->names);
    arena_clear(&document->strings);
    *document = (json_document){.file = document->file,
                                .source = document->source,
                                .lines_before = document->lines_before,
                                .marks = document->marks};
}

void json_document_clear(json_document *document) {
    json_drop_nodes(document);
    free(document->marks);
    *document = (json_document){0};
}

size_t json_count(const json_node *container) {
    if (container->count < JSON_MANY_ITEMS) {
        return container->count;
    }
    size_t count = 0;
    for (const json_node *item = json_first(container); item != NULL; item = json_next(item)) {
        count++;
    }
    return count;
}

const json_node *json_get(const json_node *object, const char *name) {
    if (json_type_of(object) != JSON_OBJECT) {
        return NULL;
    }
    text wanted = text_of(name);
    for (const json_node *value = json_first(object); value != NULL; value = json_next(value)) {
        if (text_equal(json_text(json_name(value)), wanted)) {
            return value;
        }
    }
    return NULL;
}

size_t json_offset(const json_document *document, const json_node *node) {
    const char *start = node->bytes;
    if (node->is_decoded) {
        memcpy(&start, node->bytes - offsetof(json_decoded, bytes), sizeof start);
    } else if (json_type_of(node) == JSON_STRING) {
        start--;
    }
    return (size_t)(start - document->source.bytes);
}

/* Written without branches over a fixed length, so that the compiler vectorises it. */
static bool is_plain_block(const char *bytes) {
    unsigned char special = 0;
    for (size_t i = 0; i < COUNTING_BLOCK; i++) {
        special |= (signed char)bytes[i] <= '\r';
    }
    return special == 0;
}

static position advance_bytewise(position at, text source, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        char byte = source.bytes[i];
        bool ends_line = byte == '\n';
        if (byte == '\r') {
            ends_line = i + 1 == source.length || source.bytes[i + 1] != '\n';
        }
        at.line += ends_line;
        at.column = ends_line ? 1 : at.column + !is_continuation_byte(byte);
    }
    return at;
}

static position advance(position at, text source, size_t from, size_t to) {
    for (; from + COUNTING_BLOCK <= to; from += COUNTING_BLOCK) {
        if (is_plain_block(source.bytes + from)) {
            at.column += COUNTING_BLOCK;
        } else {
            at = advance_bytewise(at, source, from, from + COUNTING_BLOCK);
        }
    }
    return advance_bytewise(at, source, from, to);
}

/* A byte-order mark is counted as a character, so the first line then starts one column early. */
static position first_position(const json_document *document) {
    bool marked = text_starts_with(document->source, BYTE_ORDER_MARK);
    return (position){document->file, document->lines_before + 1, marked ? 0 : 1};
}

bool json_index_positions(json_document *document, shf_error *error) {
    if (document->marks != NULL) {
        return true;
    }
    size_t count = document->source.length / BYTES_BETWEEN_MARKS + 1;
    position *marks = allocate(count, sizeof *marks, error);
    if (marks == NULL) {
        return false;
    }
    marks[0] = first_position(document);
    for (size_t i = 1; i < count; i++) {
        marks[i] = advance(marks[i - 1], document->source, (i - 1) * BYTES_BETWEEN_MARKS,
                           i * BYTES_BETWEEN_MARKS);
    }
    document->marks = marks;
    return true;
}

position json_position_at(const json_document *document, size_t offset) {
    if (document->marks == NULL) {
        return advance(first_position(document), document->source, 0, offset);
    }
    size_t mark = offset / BYTES_BETWEEN_MARKS;
    return advance(document->marks[mark], document->source, mark * BYTES_BETWEEN_MARKS, offset);
}

position json_position(const json_document *document, const json_node *node) {
    return json_position_at(document, json_offset(document, node));
}
