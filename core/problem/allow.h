/*
 * The rules that a problem may waive with "allow". A format version is only a set of defaults, so
 * a kind never asks for it. It asks whether a rule is waived, and counts each use:
 *
 *     if (allows(problem->waived | view->waived, ALLOW_MISSING_COLUMNS)) {
 *         ok = waiver_count(found, ALLOW_MISSING_COLUMNS, 1, example, error);
 *     } else {
 *         ... an obstruction, whose hint is waiver_hint(ALLOW_MISSING_COLUMNS)
 *     }
 *
 * Uses merge as tallies do, and waivers_conclude turns them into one warning for each waiver.
 */
#ifndef CORE_PROBLEM_ALLOW_H
#define CORE_PROBLEM_ALLOW_H

#include "core/formats/json.h"

struct result;

/* Parts store these by number: add new ones at the end. */
typedef enum waiver {
    ALLOW_MISSING_COLUMNS,
    ALLOW_MISSING_FIELDS,
    ALLOW_UNCOMPARED_ARRAYS,
    ALLOW_DTYPE_CHANGES,
    ALLOW_ONE_SIDED_NODATA,
    ALLOW_EMPTY_AS_BLANK,
    ALLOW_CODE_SPELLINGS,
    ALLOW_BLANK_TERMS,
    ALLOW_UNNAMED_COLUMNS,
    ALLOW_REPEATED_KEYS,
    ALLOW_EMPTY,
    WAIVER_COUNT
} waiver;

/* One bit for each waiver. */
typedef uint32_t waiver_set;

#define VERSION_1_WAIVERS ((1U << ALLOW_REPEATED_KEYS) - 1)

static inline bool allows(waiver_set waived, waiver rule) {
    return (waived >> rule & 1U) != 0;
}

const char *waiver_word(waiver rule);
/* Adds the waiver of that name. The error has no position. */
bool waivers_add(waiver_set *waived, text word, shf_error *error);
/* Each adds the words of an "allow" field; `node` may be NULL. A view takes only the first two. */
bool waivers_read(const json_document *document, const json_node *node, waiver_set *waived,
                  shf_error *error);
bool waivers_read_for_view(const json_document *document, const json_node *node, waiver_set *waived,
                           shf_error *error);

/* A sentence that says how to waive the rule, and what would then go unchecked. It is a literal. */
const char *waiver_hint(waiver rule);

/*
 * Counts uses, each in exactly one share of the run. `example` may be empty; the warning quotes the
 * first few in byte order, such as `"email" in c.csv`. A count of 0 does nothing.
 */
bool waiver_count(struct result *found, waiver rule, uint64_t uses, text example, shf_error *error);

/*
 * For ALLOW_EMPTY: every share that reads rows or elements calls this with their number, before any
 * `where`. If the problem allows it and all numbers are 0, no view gets nothing_compared.
 */
bool waiver_count_contents(const shf_problem *problem, struct result *found, uint64_t items,
                           shf_error *error);

/* Call it once, after the last merge and before result_conclude_coverage. */
bool waivers_conclude(struct result *found, shf_error *error);

#endif
