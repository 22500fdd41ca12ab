/* What the steps of reading YAML share. */
#ifndef CORE_FORMATS_YAML_TREE_H
#define CORE_FORMATS_YAML_TREE_H

#include "core/formats/json_build.h"

/* The tags that YAML itself defines start with this, for which "!!" is short. */
#define YAML_TAG_PREFIX "tag:yaml.org,2002:"

typedef struct yaml_item {
    json_piece piece;
    text written; /* a scalar's text, which is its name if it is a key */
    bool is_merge_key;
    const struct yaml_item *alias_of; /* if set, only the offset and `next` count */
    struct yaml_item *first;          /* of a list's items, or a mapping's keys and values */
    struct yaml_item *next;
} yaml_item;

/* Zeroed, it is empty. */
typedef struct yaml_tree {
    yaml_item documents; /* a list */
    size_t octal_offset; /* plus 1; 0 if no integer has a leading zero that matters */
    arena pool;
} yaml_tree;

/* Reads the source of `document`, which it uses only for positions. */
bool yaml_tree_parse(yaml_tree *tree, const json_document *document, shf_error *error);

/*
 * Sets a scalar's type and spelling from its text and tag, which may be NULL. A tag that only
 * states the type is dropped. The error has no position.
 */
bool yaml_resolve_scalar(json_piece *piece, text written, bool is_plain, arena *pool,
                         shf_error *error);
/* Whether YAML 1.1 reads this plain scalar as another number than 1.2 does. */
bool yaml_looks_octal(text written);

#endif
