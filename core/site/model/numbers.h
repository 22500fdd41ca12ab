/* Lists of numbers: the values of a site. */
#ifndef CORE_SITE_MODEL_NUMBERS_H
#define CORE_SITE_MODEL_NUMBERS_H

#include "core/base/arena.h"
#include "core/value/number.h"

/* Refuses a length above the limit on dimensions. The error has no position. */
bool check_dimension_limit(size_t dimension, shf_error *error);

void clear_numbers(number *values, size_t count);

/* A coordinate that is null. It may be copied and cleared, and takes part in no arithmetic. */
extern const number UNCLAIMED;

static inline bool is_unclaimed(const number *value) {
    return value->scale < 0;
}

size_t count_unclaimed(const number *values, size_t count);
/* Whether they differ in a coordinate that both claim. */
bool claims_conflict(const number *a, const number *b, size_t count);

/* For lists that are claimed throughout. */
static inline bool numbers_equal(const number *a, const number *b, size_t count) {
    for (size_t i = 0; a != b && i < count; i++) {
        if (!number_equal(&a[i], &b[i])) {
            return false;
        }
    }
    return true;
}

/* Holds lists that end together. A zeroed store is empty. */
typedef struct number_store {
    arena pool;
    struct stored_list *newest;
} number_store;

/* Both give NULL, with `error` set, on failure. New numbers are 0. */
number *number_store_add(number_store *store, size_t count, shf_error *error);
number *number_store_copy(number_store *store, const number *values, size_t count,
                          shf_error *error);
/* Ends every list, but keeps some memory for reuse. */
void number_store_reset(number_store *store);
void number_store_clear(number_store *store);

#endif
