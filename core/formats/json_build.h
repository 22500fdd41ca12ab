/*
 * Makes a document from calls in place of JSON text: for another format's parser, or for a merge.
 * In an object, strings that serve as names alternate with their values.
 */
#ifndef CORE_FORMATS_JSON_BUILD_H
#define CORE_FORMATS_JSON_BUILD_H

#include "core/formats/json.h"

typedef struct json_piece {
    json_type type;
    text spelling;   /* as json_text gives it; a number's follows JSON's grammar */
    const char *tag; /* NULL or "" for none */
    size_t offset;   /* where it stands in the document's source */
} json_piece;

/* Zero it but for `document`, which is itself zeroed but for its `file` and `source`. */
typedef struct json_builder {
    json_document *document;
    size_t depth;
    struct {
        uint32_t node;
        uint32_t latest_child;
        uint32_t child_count; /* names too */
    } open[JSON_MAX_DEPTH];
} json_builder;

/* Copies the piece. A list or object takes all that follows, until json_build_close. */
bool json_build_add(json_builder *builder, json_piece piece, shf_error *error);
/* Refuses an object with a repeated name. */
bool json_build_close(json_builder *builder, shf_error *error);
/* Adds a value of another document, with all that it holds, at offset 0. */
bool json_build_copy(json_builder *builder, const json_node *value, shf_error *error);

static inline json_piece json_piece_of(const json_node *node) {
    return (json_piece){json_type_of(node), json_text(node), json_tag(node), 0};
}

#endif
