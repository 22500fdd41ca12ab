/* One part of a run that was split, and the format in which it is stored or sent. */
#ifndef CORE_RESULT_PART_H
#define CORE_RESULT_PART_H

#include "core/base/digest.h"
#include "core/result/report.h"

/* What parts must have in common to belong to one run. Each is held as a digest. */
typedef enum identity_facet {
    FACET_ENGINE,
    FACET_PROBLEM,
    FACET_INPUTS,
    FACET_OPTIONS,
    FACET_COUNT
} identity_facet;

extern const char *const FACET_DIFFERENCES[FACET_COUNT];

typedef struct run_identity {
    digest facets[FACET_COUNT];
} run_identity;

/* NULL if they are equal, else a phrase such as "different input files". */
const char *identity_difference(const run_identity *a, const run_identity *b);

typedef struct part {
    run_identity identity;
    size_t index; /* from 0 */
    size_t count;
    report *share; /* owned; not concluded */
} part;

bool part_encode(buffer *out, const part *piece, shf_error *error);
/* `shown` names it in messages. The caller destroys piece->share, even on failure. */
bool part_decode(text bytes, const char *shown, part *piece, shf_error *error);
bool part_read(const char *path, part *piece, shf_error *error);
bool part_write(const char *path, const part *piece, shf_error *error);

/* Moves the piece's share into *whole, which is NULL at first. Add the pieces in order. */
bool part_merge(report **whole, part *piece, shf_error *error);

#endif
