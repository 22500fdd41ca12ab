/*
 * What the builders were given, so that ranks can tell whether they hold one problem: a digest of
 * the calls, and a list of the memory that they lent, which is hashed anew for each check.
 */
#ifndef CORE_PROBLEM_HISTORY_H
#define CORE_PROBLEM_HISTORY_H

#include "core/base/arena.h"
#include "core/base/digest.h"
#include "core/problem/run.h"

enum {
    CALL_ARGUMENTS = 3
};

/* A builder's name and arguments. Those that it lacks stay zeroed. */
typedef struct builder_call {
    const char *function;
    const char *strings[CALL_ARGUMENTS];
    uint64_t numbers[CALL_ARGUMENTS];
    text bytes[CALL_ARGUMENTS];
    const char *const *list;
    size_t list_count;
} builder_call;

typedef struct lent_array {
    const char *view;
    operand elements;
    size_t rank;
    const int64_t *shape;
} lent_array;

/* A zeroed history is empty. */
typedef struct build_history {
    hasher calls;
    lent_array *lent;
    size_t lent_count;
    size_t lent_capacity;
    arena pool;
} build_history;

/* The bytes of a list for builder_call; NULL has none. */
static inline text bytes_of_list(const void *items, size_t count, size_t item_size) {
    return (text){items, items == NULL ? 0 : count * item_size};
}

bool history_add_call(build_history *history, builder_call call, shf_error *error);
/* Also records its name, dtype, shape and origin, but not its strides or location. */
bool history_add_array(build_history *history, const char *view, const shf_array *array,
                       shf_error *error);
bool history_add_bytes(build_history *history, const char *view, text lent, shf_error *error);

bool history_digest_calls(build_history *history, digest *out, shf_error *error);
/* Of the elements in C order, wherever and however they lie. */
bool history_digest_array(const lent_array *array, const run *options, digest *out,
                          shf_error *error);
void history_clear(build_history *history);

#endif
