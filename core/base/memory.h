/* Heap lists that grow. The caller frees them with free(). */
#ifndef CORE_BASE_MEMORY_H
#define CORE_BASE_MEMORY_H

#include "core/base/error.h"

/* `count` zeroed items; never NULL for a count of 0. NULL, with `error` set, on failure. */
void *allocate(size_t count, size_t item_size, shf_error *error);

/*
 * Makes room for `needed` items. `list` is the address of the pointer to them. New items are not
 * zeroed, and a failure leaves the list as it was.
 */
bool reserve(void *list, size_t *capacity, size_t needed, size_t item_size, shf_error *error);

#endif
