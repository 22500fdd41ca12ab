/* PostgreSQL's spelling of an array, such as {1,NULL} or {{a,"b c"}}, turned into a JSON list. */
#ifndef CORE_FORMATS_ARRAY_LITERAL_H
#define CORE_FORMATS_ARRAY_LITERAL_H

#include "core/base/buffer.h"

/* The literal does not say what its items are. */
typedef enum item_type {
    ITEMS_UNKNOWN,
    ITEMS_TEXT,
    ITEMS_NUMBER,
    ITEMS_BOOLEAN,
    ITEMS_TIMESTAMP,
    ITEMS_BYTES,
    ITEMS_JSON,
    ITEM_TYPE_COUNT
} item_type;

/* For ARROW_SPELLED_TYPE_KEY, such as "number[]"; the first is "json". */
extern const char *const LIST_TYPE_NAMES[ITEM_TYPE_COUNT];

/*
 * Appends the list, with items spelled as those of an Arrow list are. An array that does not start
 * at 1 is no list, and becomes a string. False if it is no literal; the caller checks `out`.
 */
bool array_literal_write_json(buffer *out, text literal, item_type items);

#endif
