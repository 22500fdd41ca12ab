#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/formats/json_scan.h"
#include "core/value/scan.h"

#include <stdlib.h>

enum {
    MOST_EXPONENT_DIGITS = 3,
    /* Up to this many names, comparing each pair is quicker than hashing. */
    FEW_NAMES = 12,
    /* The slots of this many are fetched from memory together. */
    NAMES_AT_ONCE = 32
};

static const char *scan_container(json_scanner *scanner, const char *at, size_t depth);

static inline bool is_at(const json_scanner *scanner, const char *at, char wanted) {
    return at < scanner->end && *at == wanted;
}

static inline const char *skip_spaces(const char *at, const char *end) {
    while (at < end && *at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')) {
        at++;
    }
    return at;
}

static inline const char *skip_digits(const char *at, const char *end) {
    while (at < end && is_digit(*at)) {
        at++;
    }
    return at;
}

static bool grow_nodes(json_scanner *scanner, const char *at) {
    json_document *document = scanner->document;
    if (document->node_count > UINT32_MAX / 2) {
        json_refuse(scanner, at, "the JSON holds more than the limit of 2^31 values");
        return false;
    }
    return reserve(&document->nodes, &document->node_capacity, document->node_count + 1,
                   sizeof *document->nodes, scanner->error);
}

static inline json_node *add_node(json_scanner *scanner, const char *at) {
    json_document *document = scanner->document;
    if (document->node_count == document->node_capacity && !grow_nodes(scanner, at)) {
        return NULL;
    }
    return &document->nodes[document->node_count++];
}

static const char *scan_exponent(json_scanner *scanner, const char *start, const char *at) {
    at += is_at(scanner, at, '+') || is_at(scanner, at, '-');
    const char *after = skip_digits(at, scanner->end);
    if (after == at) {
        return json_refuse_unexpected(scanner, at, "the digits of an exponent");
    }
    if (after - at > MOST_EXPONENT_DIGITS) {
        return json_refuse(scanner, start, "this exponent is past the limit of three digits");
    }
    return after;
}

static inline const char *scan_number(json_scanner *scanner, const char *start, json_node *node) {
    const char *digits = start + is_at(scanner, start, '-');
    const char *at = skip_digits(digits, scanner->end);
    if (at == digits) {
        return json_refuse_unexpected(scanner, start, "a JSON value");
    }
    if (*digits == '0' && at - digits > 1) {
        return json_refuse(scanner, start,
                           "a JSON number has no leading zero; remove it, or add quotes");
    }
    if (is_at(scanner, at, '.')) {
        digits = at + 1;
        at = skip_digits(digits, scanner->end);
        if (at == digits) {
            return json_refuse_unexpected(scanner, at, "a digit after the decimal point");
        }
    }
    if (is_at(scanner, at, 'e') || is_at(scanner, at, 'E')) {
        at = scan_exponent(scanner, start, at + 1);
        if (at == NULL) {
            return NULL;
        }
    }
    if ((size_t)(at - start) > UINT32_MAX) {
        return json_refuse(scanner, start, "this number is past the limit of 2^20 bits");
    }
    *node = (json_node){.bytes = start, .size = (uint32_t)(at - start), .type = JSON_NUMBER};
    return at;
}

static const char *scan_word(json_scanner *scanner, const char *at, const char *word,
                             json_type type, json_node *node) {
    if (!text_starts_with((text){at, (size_t)(scanner->end - at)}, word)) {
        return json_refuse_unexpected(scanner, at, "a JSON value");
    }
    *node = (json_node){.bytes = at, .size = (uint32_t)strlen(word), .type = type & 7U};
    return at + node->size;
}

static inline const char *scan_value(json_scanner *scanner, const char *at, size_t depth) {
    json_node *node = add_node(scanner, at);
    if (node == NULL) {
        return NULL;
    }
    switch (at < scanner->end ? *at : '\0') {
    case '"':
        return json_scan_string(scanner, at, node);
    case '[':
    case '{':
        return scan_container(scanner, at, depth + 1);
    case 't':
        return scan_word(scanner, at, "true", JSON_TRUE, node);
    case 'f':
        return scan_word(scanner, at, "false", JSON_FALSE, node);
    case 'n':
        return scan_word(scanner, at, "null", JSON_NULL, node);
    default:
        return scan_number(scanner, at, node);
    }
}

/* Reads `"name":` and the spaces after it. */
static const char *scan_name(json_scanner *scanner, const char *at) {
    json_document *document = scanner->document;
    if (!is_at(scanner, at, '"')) {
        return json_refuse_unexpected(scanner, at, "a name in double quotes");
    }
    json_node *node = add_node(scanner, at);
    at = node == NULL ? NULL : json_scan_string(scanner, at, node);
    if (at == NULL) {
        return NULL;
    }
    if (scanner->name_count == document->name_capacity &&
        !reserve(&document->names, &document->name_capacity, scanner->name_count + 1,
                 sizeof *document->names, scanner->error)) {
        return NULL;
    }
    document->names[scanner->name_count++] = (uint32_t)(document->node_count - 1);
    at = skip_spaces(at, scanner->end);
    if (!is_at(scanner, at, ':')) {
        return json_refuse_unexpected(scanner, at, "':' after the name");
    }
    return skip_spaces(at + 1, scanner->end);
}

static bool check_distinct(json_scanner *scanner, uint32_t earlier, uint32_t later) {
    const json_document *document = scanner->document;
    text name = json_text(&document->nodes[later]);
    if (!text_equal(json_text(&document->nodes[earlier]), name)) {
        return true;
    }
    position first = json_position(document, &document->nodes[earlier]);
    return fail_input(scanner->error, json_position(document, &document->nodes[later]),
                      "repeated field \"%.*s\" (first on line %llu); keep one of them",
                      TEXT_ARG(name), (unsigned long long)first.line);
}

/* A slot holds the high half of a name's hash above its node's index, which is never 0. */
typedef struct name_set {
    uint64_t *slots;
    size_t slot_count;
} name_set;

static size_t home_slot(const name_set *seen, uint64_t hash) {
    return (size_t)((hash & UINT32_MAX) * seen->slot_count >> 32);
}

static bool add_name(json_scanner *scanner, name_set *seen, uint32_t name, uint64_t hash) {
    size_t slot = home_slot(seen, hash);
    for (; seen->slots[slot] != 0; slot = slot + 1 == seen->slot_count ? 0 : slot + 1) {
        if (seen->slots[slot] >> 32 == hash >> 32 &&
            !check_distinct(scanner, (uint32_t)seen->slots[slot], name)) {
            return false;
        }
    }
    seen->slots[slot] = (hash >> 32 << 32) | name;
    return true;
}

static bool check_many_names(json_scanner *scanner, const uint32_t *names, size_t count) {
    name_set seen = {.slot_count = count + count / 2};
    seen.slots = allocate(seen.slot_count, sizeof *seen.slots, scanner->error);
    bool distinct = seen.slots != NULL;
    for (size_t first = 0; distinct && first < count; first += NAMES_AT_ONCE) {
        size_t batch = count - first < NAMES_AT_ONCE ? count - first : NAMES_AT_ONCE;
        uint64_t hashes[NAMES_AT_ONCE];
        for (size_t i = 0; i < batch; i++) {
            hashes[i] = hash_text(json_text(&scanner->document->nodes[names[first + i]]));
            __builtin_prefetch(&seen.slots[home_slot(&seen, hashes[i])]);
        }
        for (size_t i = 0; distinct && i < batch; i++) {
            distinct = add_name(scanner, &seen, names[first + i], hashes[i]);
        }
    }
    free(seen.slots);
    return distinct;
}

bool json_check_names(json_scanner *scanner, size_t first) {
    size_t count = scanner->name_count - first;
    const uint32_t *names = scanner->document->names;
    const json_node *nodes = scanner->document->nodes;
    if (count > FEW_NAMES) {
        return check_many_names(scanner, names + first, count);
    }
    for (size_t later = first + 1; later < first + count; later++) {
        for (size_t earlier = first; earlier < later; earlier++) {
            if (nodes[names[earlier]].size == nodes[names[later]].size &&
                !check_distinct(scanner, names[earlier], names[later])) {
                return false;
            }
        }
    }
    return true;
}

/* Reads one or more items and the closing bracket. */
static inline const char *scan_items(json_scanner *scanner, const char *at, size_t depth,
                                     bool is_object, size_t *count) {
    json_document *document = scanner->document;
    char closing = is_object ? '}' : ']';
    for (;;) {
        at = is_object ? scan_name(scanner, at) : at;
        size_t item = document->node_count;
        at = at == NULL ? NULL : scan_value(scanner, at, depth);
        if (at == NULL) {
            return NULL;
        }
        document->nodes[item].is_member = is_object;
        ++*count;
        at = skip_spaces(at, scanner->end);
        if (is_at(scanner, at, closing)) {
            document->nodes[item].is_last = true;
            return at + 1;
        }
        if (!is_at(scanner, at, ',')) {
            return json_refuse_unexpected(scanner, at, is_object ? "',' or '}'" : "',' or ']'");
        }
        const char *comma = at;
        at = skip_spaces(at + 1, scanner->end);
        if (is_at(scanner, at, closing)) {
            return json_refuse(scanner, comma, "JSON allows no trailing comma; remove it");
        }
    }
}

static bool offer_object(json_scanner *scanner, size_t index) {
    json_document *document = scanner->document;
    json_node *object = &document->nodes[index];
    bool taken = false;
    if (!document->take(document->user, object, &taken, scanner->error)) {
        return false;
    }
    if (taken) {
        *object = (json_node){.bytes = object->bytes, .type = JSON_OBJECT};
        document->node_count = index + 1;
    }
    return true;
}

/* Fills the newest node. */
static const char *scan_container(json_scanner *scanner, const char *start, size_t depth) {
    if (depth > JSON_MAX_DEPTH) {
        return json_refuse(scanner, start, "the JSON is nested deeper than the limit of 200");
    }
    json_document *document = scanner->document;
    size_t index = document->node_count - 1;
    size_t first_name = scanner->name_count;
    size_t count = 0;
    bool is_object = *start == '{';
    const char *at = skip_spaces(start + 1, scanner->end);
    if (is_at(scanner, at, is_object ? '}' : ']')) {
        at++;
    } else {
        at = scan_items(scanner, at, depth, is_object, &count);
    }
    /* A repeated name stands earlier in the file than a fault that stopped the scan. */
    bool out_of_memory = at == NULL && scanner->error->status != SHF_BAD_INPUT;
    if (is_object && !out_of_memory && !json_check_names(scanner, first_name)) {
        at = NULL;
    }
    scanner->name_count = first_name;
    document->nodes[index] =
        (json_node){.bytes = start,
                    .size = (uint32_t)(document->node_count - index - 1),
                    .type = is_object ? JSON_OBJECT : JSON_LIST,
                    .count = (count < JSON_MANY_ITEMS ? count : JSON_MANY_ITEMS) & JSON_MANY_ITEMS};
    bool is_offered = depth == document->take_depth && is_object && at != NULL;
    return !is_offered || offer_object(scanner, index) ? at : NULL;
}

bool json_parse(json_document *document, const char *file, text source, shf_error *error) {
    source = source.length == 0 ? text_of("") : source;
    document->file = file;
    document->source = source;
    document->node_count = 0;
    free(document->marks);
    document->marks = NULL;
    arena_reset(&document->strings);

    json_scanner scanner = {document, source.bytes + source.length, 0, error};
    if (!json_check_encoding(&scanner)) {
        return false;
    }
    size_t mark = text_starts_with(source, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    const char *at = skip_spaces(source.bytes + mark, scanner.end);
    if (at == scanner.end) {
        json_refuse(&scanner, source.bytes + mark, "the file is empty; it should hold JSON");
        return false;
    }
    at = scan_value(&scanner, at, 0);
    if (at == NULL) {
        return false;
    }
    document->nodes[0].is_last = true;
    at = skip_spaces(at, scanner.end);
    if (at < scanner.end) {
        json_refuse_unexpected(&scanner, at, "nothing more after the end of the JSON value");
        return false;
    }
    return true;
}
