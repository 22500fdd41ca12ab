/*
 * Strict JSON with exact literals and positions. A document is one flat list of nodes in document
 * order: a container is followed by its items, and an object's items are name, value, name, ...
 */
#ifndef CORE_FORMATS_JSON_H
#define CORE_FORMATS_JSON_H

#include "core/base/arena.h"
#include "core/value/number.h"

#define JSON_MAX_DEPTH 200

typedef enum json_type {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_LIST,
    JSON_OBJECT
} json_type;

/* A container with this many items or more is counted by walking it. */
#define JSON_MANY_ITEMS ((1U << 26) - 1)

/* Read it through the functions below. */
typedef struct json_node {
    const char *bytes; /* in the source, unless `is_decoded` */
    uint32_t size;     /* the bytes of a text, or the nodes inside a container */
    unsigned type : 3;
    unsigned is_last : 1;
    unsigned is_member : 1;
    unsigned is_decoded : 1;
    unsigned count : 26;
} json_node;

/* Where the bytes of a node that `is_decoded` lie. */
typedef struct json_decoded {
    const char *source;
    const char *tag; /* a YAML tag that is part of the value, or NULL */
    char bytes[];
} json_decoded;

/* Zero it before the first parse. Parsing again reuses its memory, as for JSON Lines. */
typedef struct json_document {
    const char *file;      /* borrowed */
    text source;           /* borrowed */
    uint64_t lines_before; /* set it before parsing a text that starts lower in its file */
    json_node *nodes;      /* the first is the root */
    size_t node_count;
    size_t node_capacity;
    arena strings;   /* those that had escapes */
    uint32_t *names; /* working space for finding repeated names */
    size_t name_capacity;
    position *marks; /* from json_index_positions */

    /*
     * For a text of millions of records. Each object at `take_depth` (the root is at 1) is shown to
     * `take` as soon as it is whole. If that sets `taken`, the document keeps it as {}.
     */
    size_t take_depth;
    bool (*take)(void *user, const json_node *object, bool *taken, shf_error *error);
    void *user;
} json_document;

/* Skips a byte-order mark. Refuses invalid UTF-8, repeated names and text after the end. */
bool json_parse(json_document *document, const char *file, text source, shf_error *error);
void json_document_clear(json_document *document);

static inline json_type json_type_of(const json_node *node) {
    return (json_type)node->type;
}

static inline bool json_is_container(const json_node *node) {
    return json_type_of(node) == JSON_LIST || json_type_of(node) == JSON_OBJECT;
}

/* A string without its escapes, or the literal of a number, true, false or null. */
static inline text json_text(const json_node *node) {
    return (text){node->bytes, json_is_container(node) ? 0 : node->size};
}

/* "" unless the node was built with a tag, such as "!Ref". */
static inline const char *json_tag(const json_node *node) {
    const char *tag = NULL;
    if (node->is_decoded) {
        memcpy(&tag, node->bytes - sizeof(json_decoded) + offsetof(json_decoded, tag), sizeof tag);
    }
    return tag == NULL ? "" : tag;
}

static inline bool json_same_tag(const json_node *a, const json_node *b) {
    return (!a->is_decoded && !b->is_decoded) || strcmp(json_tag(a), json_tag(b)) == 0;
}

/* These two walk a list's items or an object's values; NULL at the end. */
static inline const json_node *json_first(const json_node *container) {
    if (container->count == 0) {
        return NULL;
    }
    return container + (json_type_of(container) == JSON_OBJECT ? 2 : 1);
}

static inline const json_node *json_next(const json_node *item) {
    if (item->is_last) {
        return NULL;
    }
    return item + 1 + (json_is_container(item) ? item->size : 0) + item->is_member;
}

/* The string node that names a value of an object. */
static inline const json_node *json_name(const json_node *value) {
    return value - 1;
}

/* The number of items in a list or members in an object. */
size_t json_count(const json_node *container);
/* NULL if the object has no such member. Linear in its size. */
const json_node *json_get(const json_node *object, const char *name);

/* The offset in the source at which a node starts. */
size_t json_offset(const json_document *document, const json_node *node);
/* These read all the source before the place, unless json_index_positions was called. */
position json_position(const json_document *document, const json_node *node);
position json_position_at(const json_document *document, size_t offset);
/* Makes later look-ups take constant time. A second call does nothing. */
bool json_index_positions(json_document *document, shf_error *error);
/* Frees the nodes, but keeps what json_position_at needs. */
void json_drop_nodes(json_document *document);

#endif
