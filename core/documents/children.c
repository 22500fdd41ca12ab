#include "core/documents/children.h"

#include "core/base/memory.h"
#include "core/documents/lists.h"

#include <inttypes.h>

bool children_add_holder(document_walk *walk, size_t chain, size_t view, const json_node *node,
                         shf_error *error) {
    if (!reserve(&walk->holders, &walk->holder_capacity, walk->holder_count + 1,
                 sizeof *walk->holders, error) ||
        !reserve(&walk->chains, &walk->chain_capacity, chain + 1, sizeof *walk->chains, error)) {
        return false;
    }
    size_t added = walk->holder_count++;
    walk->holders[added] = (document_holder){node, view, NO_HOLDER};
    if (chain == walk->chain_count) {
        walk->chains[walk->chain_count++].first = added;
    } else {
        walk->holders[walk->chains[chain].last].next = added;
    }
    walk->chains[chain].last = added;
    return true;
}

text children_name(const document_walk *walk, const container_level *level, size_t child) {
    if (level->rule != NULL) {
        return level->steps.names[child];
    }
    return json_text(json_name(walk->holders[first_holder_of(walk, level, child)].node));
}

/* `child` comes in as a guess. Names are hashed only when members come in another order. */
static bool find_member(const document_walk *walk, container_level *level, text name, size_t *child,
                        shf_error *error) {
    if (*child < level->child_count && text_equal(children_name(walk, level, *child), name)) {
        return true;
    }
    uint32_t id = 0;
    while (level->steps.count < level->child_count) {
        if (!name_table_add(&level->steps, children_name(walk, level, level->steps.count), &id,
                            error)) {
            return false;
        }
    }
    id = name_table_find(&level->steps, name);
    *child = id == NO_NAME ? level->child_count : id;
    return true;
}

static bool find_keyed_item(document_walk *walk, container_level *level, size_t view,
                            const json_node *item, size_t *child, shf_error *error) {
    const json_document *json = walk->opened->views[view].json;
    uint32_t id = 0;
    walk->scratch.length = 0;
    if (!list_write_key(&walk->scratch, level->rule, json, item, error) ||
        !name_table_add(&level->steps, buffer_text(&walk->scratch), &id, error)) {
        return false;
    }
    *child = id;
    if (id == level->child_count) {
        return true;
    }
    const document_holder *latest = &walk->holders[walk->chains[level->first_child + id].last];
    text pointer = buffer_text(&walk->pointer);
    return latest->view != view ||
           fail_input(error, json_position(json, item),
                      "two items of the list at \"%.*s\" have %.*s (the first on line %" PRIu64
                      "); add a member to the key that tells them apart, or set \"lists\": "
                      "{\"%.*s\": \"order\"}",
                      TEXT_ARG(pointer), TEXT_ARG(level->steps.names[id]),
                      json_position(json, latest->node).line, TEXT_ARG(pointer));
}

static bool match_container(document_walk *walk, container_level *level, document_holder parent,
                            shf_error *error) {
    bool all_are_new = level->child_count == 0;
    size_t child = 0;
    for (const json_node *node = json_first(parent.node); node != NULL;
         node = json_next(node), child++) {
        bool ok = true;
        if (level->rule == NULL) {
            ok = all_are_new || find_member(walk, level, json_text(json_name(node)), &child, error);
        } else if (level->rule->matching == LIST_BY_KEY) {
            ok = find_keyed_item(walk, level, parent.view, node, &child, error);
        }
        if (!ok ||
            !children_add_holder(walk, level->first_child + child, parent.view, node, error)) {
            return false;
        }
        level->child_count = walk->chain_count - level->first_child;
    }
    return true;
}

bool children_match(document_walk *walk, container_level *level, shf_error *error) {
    bool ok = true;
    for (size_t i = level->first; ok && i != NO_HOLDER; i = next_of_sort(walk, i)) {
        ok = match_container(walk, level, walk->holders[i], error);
    }
    return ok;
}

void children_add_step(document_walk *walk, const container_level *level) {
    buffer *pointer = &walk->pointer;
    buffer_add_char(pointer, '/');
    if (level->rule != NULL && level->rule->matching == LIST_BY_INDEX) {
        const number index = number_decimal((int64_t)level->child, 0);
        number_write(pointer, &index);
        return;
    }
    text name = children_name(walk, level, level->child);
    size_t plain = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (name.bytes[i] == '~' || name.bytes[i] == '/') {
            buffer_add_bytes(pointer, name.bytes + plain, i - plain);
            buffer_add_string(pointer, name.bytes[i] == '~' ? "~0" : "~1");
            plain = i + 1;
        }
    }
    buffer_add(pointer, text_after(name, plain));
}
