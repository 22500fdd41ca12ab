#include "core/base/memory.h"

#include "core/base/cancel.h"

#include <stdlib.h>

void *allocate(size_t count, size_t item_size, shf_error *error) {
    if (!cancel_check(error)) {
        return NULL;
    }
    void *items = calloc(count == 0 ? 1 : count, item_size == 0 ? 1 : item_size);
    if (items == NULL) {
        (void)fail_memory(error);
    }
    return items;
}

bool reserve(void *list, size_t *capacity, size_t needed, size_t item_size, shf_error *error) {
    if (needed <= *capacity) {
        return true;
    }
    if (!cancel_check(error)) {
        return false;
    }
    size_t grown = *capacity < 4 ? 4 : *capacity * 2;
    if (grown < needed) {
        grown = needed;
    }
    /* Copied as bytes, since the pointer may be of any type. */
    void *items = NULL;
    memcpy(&items, list, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (items == NULL) {
        return fail_memory(error);
    }
    memcpy(list, &items, sizeof items);
    *capacity = grown;
    return true;
}
