/* How many mismatches a run may have and still pass: `--max-mismatches`. */
#ifndef CORE_RESULT_BUDGET_H
#define CORE_RESULT_BUDGET_H

#include "core/result/report.h"

/* Zeroed, there is none. It needs number_clear(&limit). */
typedef struct mismatch_budget {
    bool is_set;
    bool is_percentage; /* of each column's or array's overlaps */
    number limit;
} mismatch_budget;

/* Reads "37" or "0.5%". On failure the budget is as it was. */
bool mismatch_budget_parse(mismatch_budget *budget, text spelling, shf_error *error);
/* After the kind's summary and any baseline, whose accepted findings cost nothing. */
bool mismatch_budget_apply(const mismatch_budget *budget, report *done, shf_error *error);

#endif
