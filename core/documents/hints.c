#include "core/documents/hints.h"

#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "core/compare/json_sameness.h"
#include "core/documents/children.h"
#include "core/documents/lists.h"
#include "core/formats/json_write.h"

#include <stdlib.h>
#include <strings.h>

enum {
    MOST_ITEMS_SHOWN = 5,
    /* In a larger object, looking for a misspelt name would cost too much for each finding. */
    MOST_NAMES_TRIED = 500
};

#define LITERAL(string)                                                                            \
    { string, sizeof(string) - 1 }

static const text NAME[] = {LITERAL("name")};
static const text ID[] = {LITERAL("id")};
static const text KEY[] = {LITERAL("key")};
static const text KIND_AND_NAME[] = {LITERAL("kind"), LITERAL("metadata.name")};

static const list_rule USUAL_KEYS[] = {{LIST_BY_KEY, NAME, 1},
                                       {LIST_BY_KEY, ID, 1},
                                       {LIST_BY_KEY, KEY, 1},
                                       {LIST_BY_KEY, KIND_AND_NAME, 2}};

/* Where a key was last seen. */
typedef struct key_place {
    size_t holder;
    size_t index;
} key_place;

static const json_document *json_of(const document_walk *walk, size_t holder) {
    return walk->opened->views[walk->holders[holder].view].json;
}

/* Whether no list repeats the key, and it matches items that their indices do not. */
static bool key_helps(document_walk *walk, size_t first, const list_rule *rule, bool *helps,
                      shf_error *error) {
    name_table keys = {0};
    key_place *places = NULL;
    size_t capacity = 0;
    bool is_unique = true;
    bool ok = true;
    for (size_t i = first; ok && i != NO_HOLDER; i = next_of_sort(walk, i)) {
        size_t index = 0;
        for (const json_node *item = json_first(walk->holders[i].node); ok && item != NULL;
             item = json_next(item), index++) {
            size_t known = keys.count;
            uint32_t id = 0;
            walk->scratch.length = 0;
            ok = list_write_key(&walk->scratch, rule, json_of(walk, i), item, error) &&
                 name_table_add(&keys, buffer_text(&walk->scratch), &id, error) &&
                 reserve(&places, &capacity, keys.count, sizeof *places, error);
            if (ok) {
                is_unique &= id >= known || places[id].holder != i;
                *helps |= id < known && places[id].index != index;
                places[id] = (key_place){i, index};
            }
        }
    }
    *helps &= is_unique;
    free(places);
    name_table_clear(&keys);
    return ok;
}

/* Whether the lists from `first` on differ, but only in their order. */
static bool is_reordered(document_walk *walk, size_t first, bool *reordered, shf_error *error) {
    name_table sets = {0};
    name_table lists = {0};
    bool ok = true;
    for (size_t i = first; ok && i != NO_HOLDER && sets.count < 2; i = next_of_sort(walk, i)) {
        const json_node *list = walk->holders[i].node;
        uint32_t id = 0;
        walk->scratch.length = 0;
        ok = list_write_as_set(&walk->scratch, json_of(walk, i), list, error) &&
             name_table_add(&sets, buffer_text(&walk->scratch), &id, error);
        walk->scratch.length = 0;
        ok = ok && json_write_canonical(&walk->scratch, json_of(walk, i), list, error) &&
             name_table_add(&lists, buffer_text(&walk->scratch), &id, error);
    }
    *reordered = sets.count == 1 && lists.count > 1;
    name_table_clear(&sets);
    name_table_clear(&lists);
    return ok;
}

static void advise_key(buffer *out, text glob, const list_rule *rule) {
    buffer_add_string(out, "The list's items have moved. To match them by ");
    for (size_t i = 0; i < rule->key_count; i++) {
        buffer_format(out, "%s%s", i > 0 ? " and " : "", rule->keys[i].bytes);
    }
    buffer_add_string(out, ", set \"lists\": {");
    json_write_string(out, glob);
    buffer_add_string(out, rule->key_count > 1 ? ": {\"key\": [" : ": {\"key\": ");
    for (size_t i = 0; i < rule->key_count; i++) {
        buffer_format(out, "%s\"%s\"", i > 0 ? ", " : "", rule->keys[i].bytes);
    }
    buffer_format(out, "%s}}; their order would then go unchecked.",
                  rule->key_count > 1 ? "]" : "");
}

/* Writes nothing if no other rule would suit the lists at `pointer` better. */
static void advise_rule(document_walk *walk, size_t first, text pointer, buffer *out) {
    shf_error unused;
    bool helps = false;
    for (size_t i = 0; i < sizeof USUAL_KEYS / sizeof *USUAL_KEYS; i++) {
        const list_rule *rule = &USUAL_KEYS[i];
        out->failed |= lists_have_key(walk, first, rule) &&
                       !key_helps(walk, first, rule, &helps, &unused) &&
                       unused.status != SHF_BAD_INPUT;
        if (helps) {
            advise_key(out, walk->documents->list_globs.count == 0 ? text_of("*") : pointer, rule);
            return;
        }
    }
    out->failed |= !is_reordered(walk, first, &helps, &unused) && unused.status != SHF_BAD_INPUT;
    if (helps) {
        buffer_add_string(out, "The lists have the same items. If their order does not matter, set "
                               "\"lists\": {");
        json_write_string(out, pointer);
        buffer_add_string(out, ": \"set\"}; it would then go unchecked.");
    }
}

/* The advice for the outermost list around the place that has any; each list is studied once. */
static const buffer *advice_of(document_walk *walk, container_level *level) {
    const buffer *outer = level == NULL ? NULL : advice_of(walk, level->outer);
    if (outer != NULL || level == NULL || level->rule == NULL ||
        level->rule->matching != LIST_BY_INDEX) {
        return outer;
    }
    if (!level->has_advice) {
        level->has_advice = true;
        text pointer = {buffer_text(&walk->pointer).bytes, level->pointer_length};
        advise_rule(walk, level->first, pointer, &level->advice);
    }
    return level->advice.length > 0 || level->advice.failed ? &level->advice : NULL;
}

static bool add_hint(entry *item, const buffer *hint) {
    item->pool.failed |= hint != NULL && hint->failed;
    if (hint == NULL || hint->length == 0) {
        return false;
    }
    datum_add_text(&item->pool, item->record, "hint", buffer_text(hint));
    return true;
}

/* Lists the first items of one holder's list that the other's has fewer copies of. */
static void write_extra_items(document_walk *walk, size_t holder, size_t other, buffer *out) {
    const size_t sides[2] = {other, holder};
    name_table values = {0};
    shf_error unused;
    size_t most = json_count(walk->holders[holder].node) + json_count(walk->holders[other].node);
    int64_t *copies = allocate(most, sizeof *copies, &unused);
    size_t extra = 0;
    bool ok = copies != NULL;
    for (size_t side = 0; side < 2; side++) {
        for (const json_node *item = json_first(walk->holders[sides[side]].node);
             ok && item != NULL; item = json_next(item)) {
            uint32_t id = 0;
            walk->scratch.length = 0;
            ok = json_write_canonical(&walk->scratch, json_of(walk, sides[side]), item, &unused) &&
                 name_table_add(&values, buffer_text(&walk->scratch), &id, &unused);
            copies[id] += side == 0 ? 1 : -1;
            if (!ok || copies[id] >= 0 || extra++ >= MOST_ITEMS_SHOWN) {
                continue;
            }
            if (extra == 1) {
                buffer_format(out, "%sExtra in \"%.*s\":", out->length > 0 ? " " : "",
                              TEXT_ARG(walk->found->view_names[walk->holders[holder].view]));
            }
            walk->scratch.length = 0;
            json_write_compact(&walk->scratch, item);
            buffer_format(out, "%s %.*s", extra > 1 ? "," : "",
                          TEXT_ARG(buffer_text(&walk->scratch)));
        }
    }
    if (extra > MOST_ITEMS_SHOWN) {
        buffer_format(out, " and %zu more", extra - MOST_ITEMS_SHOWN);
    }
    buffer_add_string(out, extra > 0 ? "." : "");
    out->failed |= !ok;
    free(copies);
    name_table_clear(&values);
}

static bool is_old_boolean(text value) {
    static const char *const WORDS[] = {"yes", "no", "on", "off"};
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        if (value.length == strlen(WORDS[i]) &&
            strncasecmp(value.bytes, WORDS[i], value.length) == 0) {
            return true;
        }
    }
    return false;
}

/* NULL unless a string stands against a number or a truth value. */
static const char *explain_types(const document_walk *walk, size_t first) {
    bool has[JSON_OBJECT + 1] = {0};
    bool has_old_boolean = false;
    for (size_t i = first; i != NO_HOLDER; i = walk->holders[i].next) {
        const json_node *node = walk->holders[i].node;
        has[json_type_of(node)] |= *json_tag(node) == '\0';
        has_old_boolean |= is_old_boolean(json_text(node));
    }
    if (has[JSON_NUMBER] && has[JSON_STRING]) {
        return "A number never equals a string, even one that spells it.";
    }
    return has_old_boolean && (has[JSON_TRUE] || has[JSON_FALSE])
               ? "Only true and false are truth values; in YAML 1.2, yes, no, on and off are text."
               : NULL;
}

void hint_at_mismatch(document_walk *walk, entry *item, size_t first, size_t other,
                      const list_rule *rule) {
    const json_node *node = walk->holders[first].node;
    const char *types = explain_types(walk, first);
    buffer hint = {0};
    if (json_type_of(node) == JSON_LIST && is_same_sort(node, walk->holders[other].node)) {
        if (rule->matching == LIST_AS_SET) {
            write_extra_items(walk, first, other, &hint);
            write_extra_items(walk, other, first, &hint);
        } else if (rule->matching == LIST_WHOLE) {
            advise_rule(walk, first, buffer_text(&walk->pointer), &hint);
        }
    }
    if (!add_hint(item, &hint) && !add_hint(item, advice_of(walk, walk->level)) && types != NULL) {
        datum_add_string(&item->pool, item->record, "hint", types);
    }
    buffer_clear(&hint);
}

static bool is_held_by(const document_walk *walk, size_t holder, size_t view) {
    while (holder != NO_HOLDER && walk->holders[holder].view < view) {
        holder = walk->holders[holder].next;
    }
    return holder != NO_HOLDER && walk->holders[holder].view == view;
}

/* The nearest name that `parent` has and the view of `first` lacks; its bytes are NULL if none. */
static text find_other_spelling(const document_walk *walk, size_t parent, size_t first) {
    const container_level *level = walk->level;
    if (level->rule != NULL || level->child_count > MOST_NAMES_TRIED) {
        return (text){0};
    }
    suggestion search = suggestion_for(children_name(walk, level, level->child));
    for (size_t child = 0; child < level->child_count; child++) {
        size_t holder = first_holder_of(walk, level, child);
        if (is_held_by(walk, holder, walk->holders[parent].view) &&
            !is_held_by(walk, holder, walk->holders[first].view)) {
            suggestion_offer(&search, children_name(walk, level, child));
        }
    }
    return search.nearest;
}

void hint_at_missing_field(document_walk *walk, entry *item, size_t parent, size_t first) {
    if (add_hint(item, advice_of(walk, walk->level))) {
        return;
    }
    text near = find_other_spelling(walk, parent, first);
    if (near.bytes != NULL) {
        datum_add_format(&item->pool, item->record, "hint", "It has \"%.*s\"; is one misspelt?",
                         TEXT_ARG(near));
    } else {
        datum_add_string(&item->pool, item->record, "hint", waiver_hint(ALLOW_MISSING_FIELDS));
    }
}
