/* Writes out a tree's aliases and merge keys. The builder limits the depth of the recursion. */
#include "core/formats/yaml/yaml.h"

#include "core/base/names.h"
#include "core/base/order.h"
#include "core/formats/yaml/tree.h"

enum {
    /* Aliases may add this many times the file's size, or the floor if that is more. */
    EXPANSION_FACTOR = 100,
    EXPANSION_FLOOR = 64 << 20,
    /* What a value counts as besides its text: about the memory that it takes. */
    VALUE_BYTES = 32
};

typedef struct yaml_expansion {
    json_builder builder;
    const yaml_item *alias; /* the outermost that is being written out, or NULL */
    uint64_t bytes_left;
    size_t merge_depth;
} yaml_expansion;

static bool expand(yaml_expansion *state, const yaml_item *item, shf_error *error);

static bool refuse_item(const yaml_expansion *state, const yaml_item *item, const char *cause,
                        shf_error *error) {
    return fail_input(error, json_position_at(state->builder.document, item->piece.offset), "%s",
                      cause);
}

/* What an item stands for. The caller restores `state->alias` when it has done with that. */
static const yaml_item *follow(yaml_expansion *state, const yaml_item *item) {
    if (item->alias_of == NULL) {
        return item;
    }
    state->alias = state->alias != NULL ? state->alias : item;
    return item->alias_of;
}

static bool charge(yaml_expansion *state, const yaml_item *item, shf_error *error) {
    if (state->alias == NULL) {
        return true;
    }
    uint64_t bytes = VALUE_BYTES + item->written.length +
                     (item->piece.tag == NULL ? 0 : strlen(item->piece.tag));
    if (bytes > state->bytes_left) {
        return refuse_item(state, state->alias,
                           "aliases expand this file past the limit of 100 times its size, or 64 "
                           "MiB if that is more",
                           error);
    }
    state->bytes_left -= bytes;
    return true;
}

static bool read_name(yaml_expansion *state, const yaml_item *key, json_piece *name,
                      shf_error *error) {
    const yaml_item *outer = state->alias;
    const yaml_item *named = follow(state, key);
    bool ok = charge(state, named, error);
    state->alias = outer;
    *name = (json_piece){JSON_STRING, named->written, NULL, key->piece.offset};
    if (named->piece.type == JSON_LIST || named->piece.type == JSON_OBJECT) {
        return refuse_item(state, key,
                           "a list or mapping cannot be a key; if this is a template's {{ }}, "
                           "render it first or put it in quotes",
                           error);
    }
    return ok && (named->piece.tag == NULL ||
                  refuse_item(state, key, "a key cannot have a custom tag; remove it", error));
}

static bool find_merge_key(const yaml_expansion *state, const yaml_item *mapping,
                           const yaml_item **merge_key, shf_error *error) {
    for (const yaml_item *key = mapping->first; key != NULL; key = key->next->next) {
        if (key->is_merge_key && *merge_key != NULL) {
            return refuse_item(state, key,
                               "a mapping has one merge key; write <<: [*first, *second], where "
                               "the first wins",
                               error);
        }
        *merge_key = key->is_merge_key ? key : *merge_key;
    }
    return true;
}

static bool add_members(yaml_expansion *state, const yaml_item *mapping, name_table *taken,
                        shf_error *error);

/* A merge key's value is a mapping, or a list of them. */
static bool merge(yaml_expansion *state, const yaml_item *value, bool may_be_list,
                  name_table *taken, shf_error *error) {
    if (state->merge_depth == JSON_MAX_DEPTH) {
        return refuse_item(state, value, "merge keys are nested deeper than the limit of 200",
                           error);
    }
    const yaml_item *outer = state->alias;
    const yaml_item *source = follow(state, value);
    bool ok = charge(state, source, error);
    state->merge_depth++;
    if (source->piece.tag == NULL && source->piece.type == JSON_OBJECT) {
        ok = ok && add_members(state, source, taken, error);
    } else if (source->piece.tag == NULL && source->piece.type == JSON_LIST && may_be_list) {
        for (const yaml_item *item = source->first; ok && item != NULL; item = item->next) {
            ok = merge(state, item, false, taken, error);
        }
    } else {
        ok = refuse_item(state, value,
                         "a merge key takes a mapping with no tag, or a list of them, as in <<: "
                         "*defaults",
                         error);
    }
    state->merge_depth--;
    state->alias = outer;
    return ok;
}

/*
 * A mapping's own members come before those that it merges, and the first of a name wins. `taken`
 * has the names so far, and stays empty where nothing is merged. The builder refuses a name that
 * one mapping repeats.
 */
static bool add_members(yaml_expansion *state, const yaml_item *mapping, name_table *taken,
                        shf_error *error) {
    const yaml_item *merge_key = NULL;
    size_t earlier = taken->count;
    bool ok = find_merge_key(state, mapping, &merge_key, error);
    bool tracks_names = merge_key != NULL || state->merge_depth > 0;
    for (const yaml_item *key = mapping->first; ok && key != NULL; key = key->next->next) {
        if (key == merge_key) {
            continue;
        }
        json_piece name;
        uint32_t id = NO_NAME;
        ok = read_name(state, key, &name, error) &&
             (!tracks_names || name_table_add(taken, name.spelling, &id, error));
        if (ok && id >= earlier) {
            ok = json_build_add(&state->builder, name, error) && expand(state, key->next, error);
        }
    }
    return ok && (merge_key == NULL || merge(state, merge_key->next, true, taken, error));
}

static bool expand(yaml_expansion *state, const yaml_item *item, shf_error *error) {
    const yaml_item *outer = state->alias;
    item = follow(state, item);
    bool ok = charge(state, item, error) && json_build_add(&state->builder, item->piece, error);
    if (ok && item->piece.type == JSON_OBJECT) {
        name_table taken = {0};
        ok = add_members(state, item, &taken, error) && json_build_close(&state->builder, error);
        name_table_clear(&taken);
    } else if (ok && item->piece.type == JSON_LIST) {
        for (const yaml_item *inner = item->first; ok && inner != NULL; inner = inner->next) {
            ok = expand(state, inner, error);
        }
        ok = ok && json_build_close(&state->builder, error);
    }
    state->alias = outer;
    return ok;
}

bool yaml_read(json_document *document, const char *file, text source, position *octal,
               shf_error *error) {
    document->file = file;
    document->source = source.length == 0 ? text_of("") : source;
    yaml_tree tree = {0};
    yaml_expansion state = {
        .builder.document = document,
        .bytes_left = larger(EXPANSION_FLOOR, EXPANSION_FACTOR * (uint64_t)source.length)};
    bool ok = yaml_tree_parse(&tree, document, error);
    const yaml_item *first = tree.documents.first;
    if (ok && first == NULL) {
        ok = fail_input(error, ((position){file, 1, 1}),
                        "the file is empty, comments aside; it should hold YAML, such as {}");
    }
    ok = ok && expand(&state, first->next == NULL ? first : &tree.documents, error);
    *octal = tree.octal_offset == 0 ? NOWHERE : json_position_at(document, tree.octal_offset - 1);
    arena_clear(&tree.pool);
    return ok;
}
