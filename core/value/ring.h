/* The numbers that a site computes with: Q, Z or Z/n. A zeroed ring is Q. */
#ifndef CORE_VALUE_RING_H
#define CORE_VALUE_RING_H

#include "core/value/number.h"

typedef enum ring_kind {
    RING_RATIONALS,
    RING_INTEGERS,
    RING_RESIDUES
} ring_kind;

typedef struct ring {
    ring_kind kind;
    number modulus; /* owned; 0 unless the kind is RING_RESIDUES */
} ring;

/* Errors have no position: the caller locates them. */
bool ring_parse(ring *out, text name, shf_error *error);
/* Refuses a fraction over Z and Z/n, and reduces the value. */
bool ring_admit(const ring *numbers, number *value, shf_error *error);
/* Brings an integer into 0..n-1 over Z/n; does nothing in the other rings. */
void ring_reduce(const ring *numbers, number *value);
/* False for a zero divisor, a non-divisor over Z, or a non-unit over Z/n. */
bool ring_divide(const ring *numbers, number *out, const number *a, const number *b);
void ring_write(buffer *out, const ring *numbers);
void ring_clear(ring *numbers);

#endif
