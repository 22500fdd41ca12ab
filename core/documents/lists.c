#include "core/documents/lists.h"

#include "core/base/order.h"
#include "core/compare/json_sameness.h"
#include "core/formats/json_fields.h"
#include "core/formats/json_write.h"

#include <stdlib.h>

static const list_rule WHOLE = {.matching = LIST_WHOLE};
static const list_rule BY_INDEX = {.matching = LIST_BY_INDEX};

static const json_node *find_named(const json_node *object, text name) {
    const json_node *value = json_type_of(object) == JSON_OBJECT ? json_first(object) : NULL;
    while (value != NULL && !text_equal(json_text(json_name(value)), name)) {
        value = json_next(value);
    }
    return value;
}

/* `a.b` nests, unless a member has that very name. NULL if it is absent, a list or an object. */
static const json_node *find_key(const json_node *item, text name) {
    const json_node *found = find_named(item, name);
    if (found != NULL) {
        return json_is_container(found) ? NULL : found;
    }
    const char *dot = memchr(name.bytes, '.', name.length);
    text head = {name.bytes, dot == NULL ? 0 : (size_t)(dot - name.bytes)};
    found = dot == NULL ? NULL : find_named(item, head);
    return found == NULL ? NULL : find_key(found, text_after(name, head.length + 1));
}

static size_t first_list(const document_walk *walk, size_t holder) {
    while (holder != NO_HOLDER && json_type_of(walk->holders[holder].node) != JSON_LIST) {
        holder = walk->holders[holder].next;
    }
    return holder;
}

bool lists_have_key(const document_walk *walk, size_t first, const list_rule *rule) {
    for (size_t i = first_list(walk, first); rule->key_count > 0 && i != NO_HOLDER;
         i = first_list(walk, walk->holders[i].next)) {
        for (const json_node *item = json_first(walk->holders[i].node); item != NULL;
             item = json_next(item)) {
            for (size_t part = 0; part < rule->key_count; part++) {
                if (find_key(item, rule->keys[part]) == NULL) {
                    return false;
                }
            }
        }
    }
    return true;
}

const list_rule *list_rule_at(document_walk *walk, size_t first) {
    const document_set *documents = walk->documents;
    const list_rule *usual = walk->opened->problem->lists_by_order ? &BY_INDEX : &WHOLE;
    if (documents->list_globs.count == 0 || first_list(walk, first) == NO_HOLDER) {
        return usual;
    }
    const glob_set *globs = &documents->list_globs;
    text pointer = buffer_text(&walk->pointer);
    size_t glob = glob_set_find(globs, pointer);
    if (glob != NO_GLOB && !lists_have_key(walk, first, &documents->list_rules[glob])) {
        size_t unfit = glob;
        glob = text_equal(glob_set_text(globs, unfit), pointer) ? 0 : unfit + 1;
        while (glob < globs->count &&
               !(text_matches_glob(pointer, glob_set_text(globs, glob)) &&
                 lists_have_key(walk, first, &documents->list_rules[glob]))) {
            glob++;
        }
    }
    if (glob >= globs->count) {
        return usual;
    }
    walk->rule_uses[glob]++;
    return &documents->list_rules[glob];
}

bool list_write_key(buffer *out, const list_rule *rule, const json_document *json,
                    const json_node *item, shf_error *error) {
    for (size_t part = 0; part < rule->key_count; part++) {
        const json_node *key = find_key(item, rule->keys[part]);
        buffer_add_string(out, part > 0 ? "," : "");
        buffer_add(out, rule->keys[part]);
        buffer_add_char(out, '=');
        if (json_type_of(key) == JSON_STRING) {
            json_write_tag(out, key);
            buffer_add(out, json_text(key));
        } else if (!json_write_canonical(out, json, key, error)) {
            return false;
        }
    }
    return buffer_check(out, error);
}

bool list_key_lies_in(const document_walk *walk, size_t holder) {
    const container_level *level = walk->level;
    while (level != NULL && level->rule == NULL) {
        level = level->outer;
    }
    if (level == NULL || level == walk->level) {
        return false;
    }
    /* Every holder of an item has its key, so the first is the one to look at. */
    const document_holder *item = &walk->holders[first_holder_of(walk, level, level->child)];
    const json_node *start = walk->holders[holder].node;
    const json_node *last = start + (json_is_container(start) ? start->size : 0);
    for (size_t part = 0; item->view == walk->holders[holder].view && part < level->rule->key_count;
         part++) {
        const json_node *key = find_key(item->node, level->rule->keys[part]);
        if (start <= key && key <= last) {
            return true;
        }
    }
    return false;
}

bool list_write_as_set(buffer *out, const json_document *json, const json_node *list,
                       shf_error *error) {
    arena pool = {0};
    text *items = arena_allocate(&pool, json_count(list) + 1, sizeof *items);
    size_t start = out->length;
    size_t count = 0;
    bool ok = arena_check(&pool, error);
    for (const json_node *item = json_first(list); ok && item != NULL; item = json_next(item)) {
        ok = json_write_canonical(out, json, item, error) && buffer_check(out, error);
        items[count++] = arena_copy(&pool, text_after(buffer_text(out), ok ? start : 0));
        out->length = start;
    }
    if (ok) {
        qsort(items, count, sizeof *items, compare_texts);
        json_write_tag(out, list);
        buffer_add_char(out, '[');
        for (size_t i = 0; i < count; i++) {
            buffer_add(out, items[i]);
            buffer_add_char(out, ',');
        }
    }
    ok = ok && arena_check(&pool, error) && buffer_check(out, error);
    arena_clear(&pool);
    return ok;
}
