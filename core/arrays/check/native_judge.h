/*
 * Judges the places at which a view has an expression, exactly but without GMP. It follows the
 * rules of claims.h, and leaves to them any place where something does not fit a fraction.
 */
#ifndef CORE_ARRAYS_CHECK_NATIVE_JUDGE_H
#define CORE_ARRAYS_CHECK_NATIVE_JUDGE_H

#include "core/arrays/read/reader.h"

typedef struct native_claim {
    size_t column;
    fraction value;
} native_claim;

typedef struct native_judge {
    native_claim *claims;
    size_t claim_count;
    bool has_absolute; /* whether the absolute tolerance fits a fraction */
    fraction absolute;

    fraction widest; /* of the gaps that it has measured since native_judge_restart */
    /* At most the widest gap that any judge has measured since then. Its owner may raise it. */
    double widest_floor;
} native_judge;

bool native_judge_init(native_judge *judge, const tolerance *allowed, size_t most_members,
                       shf_error *error);
void native_judge_clear(native_judge *judge);
void native_judge_restart(native_judge *judge);

/* False if it cannot decide. Else the place is in the screen's `differ` and `odd` as is due. */
bool native_judge_place(native_judge *judge, slab_reader *reader, size_t at);

#endif
