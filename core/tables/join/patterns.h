/*
 * Patterns in a column's mismatches: a constant offset or factor, whole hours, rounding and so on.
 * Every mismatch is tested, so a count that is reported is exact.
 *
 * Offsets and factors are too many to count all. Only the simplest few, those with the least
 * digits, are kept. Whatever is among the simplest overall is among them in every share that met
 * it, so its count is whole however the work was shared.
 */
#ifndef CORE_TABLES_JOIN_PATTERNS_H
#define CORE_TABLES_JOIN_PATTERNS_H

#include "core/result/result.h"
#include "core/tables/cell.h"

/* Part files hold these numbers, and the codes. */
typedef enum pattern_family {
    FAMILY_OFFSET,
    FAMILY_FACTOR,
    FAMILY_PLAIN, /* those without an amount */
    FAMILY_COUNT
} pattern_family;

enum {
    PATTERNS_KEPT = 48
};

typedef struct pattern_list {
    size_t count;
    uint64_t codes[PATTERNS_KEPT]; /* ascending; each holds an amount and a view */
    uint64_t hits[PATTERNS_KEPT];
} pattern_list;

/* For one column. Zeroed, it is empty. */
typedef struct pattern_counts {
    pattern_list families[FAMILY_COUNT];
} pattern_counts;

typedef struct viewed_value {
    const cell_value *value;
    size_t view;
} viewed_value;

void patterns_note(pattern_counts *counts, const column_rule *rule, viewed_value usual,
                   viewed_value odd);
bool patterns_tally(const pattern_counts *counts, size_t column, tally_set *tallies,
                    shf_error *error);
/* Adds "pattern" to a column's summary if one explains most of its mismatches. Tallies are sorted.
 */
void patterns_summarise(result *found, size_t column, uint64_t mismatches, datum *record);

#endif
