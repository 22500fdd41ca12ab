/*
 * The claims' values in a finding's notes. A finite float is kept as its bits, since spelling it is
 * slow; any other value is spelled at once.
 */
#ifndef CORE_ARRAYS_CHECK_NOTED_VALUES_H
#define CORE_ARRAYS_CHECK_NOTED_VALUES_H

#include "core/arrays/read/reader.h"
#include "core/base/wire.h"

void note_value(buffer *notes, const slab_reader *reader, const array_claim *made);
void note_spelled_value(buffer *notes, text spelling);
/* Whether the spelling of each of the reader's claims is the same with or without the others. */
bool claims_are_spelled_alone(const slab_reader *reader);

/* The claims that have one exact value. */
typedef struct value_group {
    text exact;
    text spelling; /* the brief one, unless another value has that too */
} value_group;

/* Groups are in the order of their first claims. It all lives in the pool. */
typedef struct grouped_values {
    uint32_t *group_of; /* for each claim */
    value_group *groups;
    size_t group_count;
} grouped_values;

/* Reads `count` noted values. False, with the pool marked, if memory runs out. */
bool group_noted_values(grouped_values *values, wire_reader *notes, size_t count, arena *pool);

#endif
