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

/* Read it through the functions below. */
typedef struct json_node json_node;

/* Zero it before the first parse. Parsing again reuses its memory, as for JSON Lines. */
typedef struct json_document {
    const char *file; /* borrowed */
    text source;      /* borrowed */
    json_node *nodes; /* the first is the root */
    size_t node_count;
    size_t node_capacity;
    arena strings; /* those that had escapes */
} json_document;

/* Skips a byte-order mark. Refuses invalid UTF-8, repeated names and text after the end. */
bool json_parse(json_document *document, const char *file, text source, shf_error *error);
void json_document_clear(json_document *document);

json_type json_type_of(const json_node *node);
/* A string without its escapes, or a number's literal. */
text json_text(const json_node *node);
/* The number of items in a list or members in an object. */
size_t json_count(const json_node *container);
/* Walk a list's items or an object's values; NULL at the end. */
const json_node *json_first(const json_node *container);
const json_node *json_next(const json_node *item);
/* The string node that names a value of an object. */
const json_node *json_name(const json_node *value);
/* NULL if the object has no such member. Linear in its size. */
const json_node *json_get(const json_node *object, const char *name);
/* Linear in the size of the source: ask only for an error or a listed finding. */
position json_position(const json_document *document, const json_node *node);

#endif
