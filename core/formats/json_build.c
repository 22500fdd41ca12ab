#include "core/formats/json_build.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/formats/json_scan.h"

#include <assert.h>

static const char *exceeded_limit(const json_builder *builder, json_piece piece) {
    if (builder->depth == JSON_MAX_DEPTH &&
        (piece.type == JSON_LIST || piece.type == JSON_OBJECT)) {
        return "the document is nested deeper than the limit of 200";
    }
    if (builder->document->node_count > UINT32_MAX / 2) {
        return "the document holds more than the limit of 2^31 values";
    }
    return piece.spelling.length > UINT32_MAX ? "this text is longer than the limit of 4 GiB"
                                              : NULL;
}

static const char *keep_spelling(json_document *document, json_piece piece) {
    json_decoded *kept =
        arena_allocate(&document->strings, 1, sizeof *kept + piece.spelling.length);
    if (kept == NULL) {
        return NULL;
    }
    kept->source = document->source.bytes + piece.offset;
    if (piece.tag != NULL && *piece.tag != '\0') {
        kept->tag = arena_copy(&document->strings, text_of(piece.tag)).bytes;
    }
    if (piece.spelling.length > 0) {
        memcpy(kept->bytes, piece.spelling.bytes, piece.spelling.length);
    }
    return kept->bytes;
}

bool json_build_add(json_builder *builder, json_piece piece, shf_error *error) {
    json_document *document = builder->document;
    const char *limit = exceeded_limit(builder, piece);
    if (limit != NULL) {
        return fail_input(error, json_position_at(document, piece.offset), "%s", limit);
    }
    json_node node = {.bytes = keep_spelling(document, piece),
                      .size = (uint32_t)piece.spelling.length,
                      .type = piece.type & 7U,
                      .is_last = builder->depth == 0,
                      .is_decoded = true};
    if (!arena_check(&document->strings, error) ||
        !reserve(&document->nodes, &document->node_capacity, document->node_count + 1, sizeof node,
                 error)) {
        return false;
    }
    uint32_t index = (uint32_t)document->node_count++;
    if (builder->depth > 0) {
        size_t parent = builder->depth - 1;
        bool in_object = json_type_of(&document->nodes[builder->open[parent].node]) == JSON_OBJECT;
        node.is_member = in_object && builder->open[parent].child_count % 2 == 1;
        builder->open[parent].latest_child = index;
        builder->open[parent].child_count++;
    }
    document->nodes[index] = node;
    if (json_is_container(&node)) {
        builder->open[builder->depth].node = index;
        builder->open[builder->depth++].child_count = 0;
    }
    return true;
}

static bool check_names(json_document *document, const json_node *object, shf_error *error) {
    json_scanner scanner = {.document = document, .error = error};
    if (!reserve(&document->names, &document->name_capacity, json_count(object) + 1,
                 sizeof *document->names, error)) {
        return false;
    }
    for (const json_node *value = json_first(object); value != NULL; value = json_next(value)) {
        document->names[scanner.name_count++] = (uint32_t)(json_name(value) - document->nodes);
    }
    return json_check_names(&scanner, 0);
}

bool json_build_close(json_builder *builder, shf_error *error) {
    assert(builder->depth > 0);
    json_document *document = builder->document;
    size_t level = --builder->depth;
    json_node *container = &document->nodes[builder->open[level].node];
    bool is_object = json_type_of(container) == JSON_OBJECT;
    uint32_t count = builder->open[level].child_count / (is_object ? 2 : 1);
    container->size = (uint32_t)(document->node_count - builder->open[level].node - 1);
    container->count = smaller(count, JSON_MANY_ITEMS) & JSON_MANY_ITEMS;
    if (count > 0) {
        document->nodes[builder->open[level].latest_child].is_last = true;
    }
    return !is_object || check_names(document, container, error);
}

bool json_build_copy(json_builder *builder, const json_node *value, shf_error *error) {
    bool ok = json_build_add(builder, json_piece_of(value), error);
    if (!ok || !json_is_container(value)) {
        return ok;
    }
    for (const json_node *item = json_first(value); ok && item != NULL; item = json_next(item)) {
        ok = (json_type_of(value) == JSON_LIST ||
              json_build_copy(builder, json_name(item), error)) &&
             json_build_copy(builder, item, error);
    }
    return ok && json_build_close(builder, error);
}
