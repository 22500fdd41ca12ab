#include "core/site/model/numbers.h"

#include "core/site/model/site.h"

typedef struct stored_list {
    struct stored_list *older;
    size_t count;
    number values[];
} stored_list;

bool check_dimension_limit(size_t dimension, shf_error *error) {
    return dimension <= SITE_MAX_DIMENSION ||
           fail_input(error, NOWHERE, "the dimension %zu is past the limit of 10^6", dimension);
}

const number UNCLAIMED = {.scale = -1};

size_t count_unclaimed(const number *values, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += is_unclaimed(&values[i]);
    }
    return found;
}

bool claims_conflict(const number *a, const number *b, size_t count) {
    for (size_t i = 0; a != b && i < count; i++) {
        if (!is_unclaimed(&a[i]) && !is_unclaimed(&b[i]) && !number_equal(&a[i], &b[i])) {
            return true;
        }
    }
    return false;
}

void clear_numbers(number *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        number_clear(&values[i]);
    }
}

number *number_store_add(number_store *store, size_t count, shf_error *error) {
    stored_list *list = arena_allocate(&store->pool, 1, sizeof *list + count * sizeof(number));
    if (list == NULL) {
        (void)fail_memory(error);
        return NULL;
    }
    list->older = store->newest;
    list->count = count;
    store->newest = list;
    return list->values;
}

number *number_store_copy(number_store *store, const number *values, size_t count,
                          shf_error *error) {
    number *copy = number_store_add(store, count, error);
    for (size_t i = 0; copy != NULL && i < count; i++) {
        number_set(&copy[i], &values[i]);
    }
    return copy;
}

void number_store_reset(number_store *store) {
    for (; store->newest != NULL; store->newest = store->newest->older) {
        clear_numbers(store->newest->values, store->newest->count);
    }
    arena_reset(&store->pool);
}

void number_store_clear(number_store *store) {
    number_store_reset(store);
    arena_clear(&store->pool);
}
