/* Works out which of the views' columns are the same column. */
#ifndef CORE_TABLES_PLAN_MATCH_H
#define CORE_TABLES_PLAN_MATCH_H

#include "core/tables/plan/plan.h"

typedef enum column_fate {
    FATE_KEY,
    FATE_COMPARED,
    FATE_ALONE,    /* only one view has it */
    FATE_PATCHY,   /* there is no key, and some view lacks it */
    FATE_LEFT_OUT, /* by `ignore` or `compare` */
} column_fate;

/* A column that some view has. The key's come first, then those of `compare`, then the rest. */
typedef struct column_candidate {
    column_rule rule;
    const column_options *options; /* that were applied to it, or NULL */
    unsigned declared_types;       /* a bit for each, unless one is stated */
    column_fate fate;
    size_t holders;
    const view_plan *ambiguous_in; /* the view whose name has no single match, or NULL */
    const view_plan *expected_by;  /* the first view for whose sake all should have it, or NULL */
    uint32_t column;               /* in the plan, or NO_COLUMN */
} column_candidate;

/* What a view does with one of its names. */
typedef struct offer {
    uint32_t candidate; /* NO_COLUMN while it has none */
    rollup_word word;
    bool withheld; /* its `rollup` names other columns, or it is there only on request */
} offer;

typedef struct matching {
    table_plan *plan;
    const table_problem *tables;
    column_candidate *candidates;
    size_t count;
    size_t capacity;
    size_t known_views; /* all but JSON with no rows, which names no columns */
    size_t listed;      /* how many come from `key` and `compare` */
    offer **offers;
    column_set others;
    column_set all;
    uint32_t *numbers; /* each candidate's in `all` */
    arena pool;
} matching;

/* JSON with no rows names no columns, and so lacks none. */
static inline bool knows_columns(const view_plan *view) {
    return view->key_terms != NULL;
}

static inline bool must_have_columns(const table_plan *plan, const view_plan *view) {
    return knows_columns(view) &&
           !allows(plan->waived | view->stated->waived, ALLOW_MISSING_COLUMNS);
}

/* It is zeroed before, but for `plan` and `tables`, and needs matching_clear after a failure too.
 */
bool matching_make(matching *match, shf_error *error);
void matching_clear(matching *match);

/* declared.c. The first follows the columns' options; the second, their fates. */
void matching_declare_types(matching *match);
bool matching_report_types(const matching *match, result *found, shf_error *error);

/* uncompared.c. Once the fates are decided: accounts for the columns that some view lacks. */
bool matching_report_uncompared(matching *match, const shf_problem *problem, const run *options,
                                result *found, shf_error *error);

#endif
