#include "core/tables/cell_json.h"

#include "core/formats/json_write.h"
#include "core/value/scan.h"

#include <stdlib.h>

static int compare_members(const void *a, const void *b) {
    return text_compare(json_text(json_name(*(const json_node *const *)a)),
                        json_text(json_name(*(const json_node *const *)b)));
}

/* A list's items share its path. Paths are kept only if the column ignores some. */
static text path_of(const column_rule *rule, text parent, const json_node *item, arena *pool) {
    if (rule->ignored_members == NULL || !item->is_member) {
        return parent;
    }
    text name = json_text(json_name(item));
    return arena_format(pool, "%s%s%.*s", parent.bytes, parent.length > 0 ? "." : "",
                        (int)name.length, name.bytes);
}

static bool is_ignored(const column_rule *rule, text path) {
    const ignored_member *member = rule->ignored_members;
    while (member != NULL && !text_matches_glob(path, member->glob)) {
        member = member->next;
    }
    return member != NULL;
}

static bool write_canonical(buffer *out, const column_rule *rule, const json_node *value, text path,
                            arena *pool, shf_error *error) {
    if (json_type_of(value) == JSON_NUMBER) {
        number amount = {0};
        bool ok = number_parse(&amount, json_text(value), error);
        number_write(out, &amount);
        number_clear(&amount);
        return ok;
    }
    if (!json_is_container(value)) {
        json_write_compact(out, value);
        return true;
    }
    const json_node **items = arena_allocate(pool, json_count(value), sizeof(const json_node *));
    if (items == NULL) {
        return fail_memory(error);
    }
    size_t count = 0;
    for (const json_node *item = json_first(value); item != NULL; item = json_next(item)) {
        if (!item->is_member || !is_ignored(rule, path_of(rule, path, item, pool))) {
            items[count++] = item;
        }
    }
    bool is_object = json_type_of(value) == JSON_OBJECT;
    if (is_object) {
        qsort(items, count, sizeof(const json_node *), compare_members);
    }
    bool ok = true;
    buffer_add_char(out, is_object ? '{' : '[');
    for (size_t i = 0; ok && i < count; i++) {
        buffer_add_string(out, i == 0 ? "" : ",");
        if (is_object) {
            json_write_string(out, json_text(json_name(items[i])));
            buffer_add_char(out, ':');
        }
        ok = write_canonical(out, rule, items[i], path_of(rule, path, items[i], pool), pool, error);
    }
    buffer_add_char(out, is_object ? '}' : ']');
    return ok;
}

bool cell_read_json(const column_rule *rule, text spelling, cell_value *out, workspace *room,
                    shf_error *error) {
    if (!json_parse(&room->parsed, NULL, spelling, error)) {
        room->pool.failed |= error->status != SHF_BAD_INPUT;
        return error->status == SHF_BAD_INPUT &&
               fail_input(error, NOWHERE, "\"%.*s\" is not JSON (%s)", TEXT_ARG(spelling),
                          error->message);
    }
    const json_node *root = room->parsed.nodes;
    if (json_type_of(root) == JSON_NUMBER) {
        out->type = VALUE_NUMBER;
        return number_parse(&out->amount, json_text(root), error);
    }
    if (!write_canonical(workspace_begin(room), rule, root, text_of(""), &room->pool, error)) {
        return false;
    }
    out->type = VALUE_TEXT;
    out->words = workspace_keep(room);
    json_write_compact(workspace_begin(room), root);
    out->json = workspace_keep(room);
    return true;
}

static bool starts_number(text rest) {
    return rest.length > 0 && (is_digit(rest.bytes[0]) || rest.bytes[0] == '-');
}

/* All up to the next number that is not within a string. */
static text take_structure(text *rest) {
    text taken = {rest->bytes, 0};
    bool quoted = false;
    while (taken.length < rest->length &&
           (quoted || !starts_number(text_after(*rest, taken.length)))) {
        char byte = rest->bytes[taken.length++];
        quoted ^= byte == '"';
        taken.length += byte == '\\' && taken.length < rest->length;
    }
    *rest = text_after(*rest, taken.length);
    return taken;
}

static bool take_number(text *rest, number *out) {
    text spelling = *rest;
    take_char(rest, '-');
    take_digits(rest);
    take_char(rest, '.');
    take_digits(rest);
    spelling.length -= rest->length;
    shf_error unused;
    return number_parse(out, spelling, &unused);
}

bool json_texts_agree(text a, text b, const tolerance *allowed) {
    number amounts[2] = {0};
    number gap = {0};
    bool agree = text_equal(take_structure(&a), take_structure(&b));
    while (agree && (a.length > 0 || b.length > 0)) {
        spread both = {0};
        agree = take_number(&a, &amounts[0]) && take_number(&b, &amounts[1]);
        spread_add(&both, &amounts[0]);
        spread_add(&both, &amounts[1]);
        agree = agree && judge_spread(&both, allowed, &gap) &&
                text_equal(take_structure(&a), take_structure(&b));
    }
    number_clear(&amounts[0]);
    number_clear(&amounts[1]);
    number_clear(&gap);
    return agree;
}
