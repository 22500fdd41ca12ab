/* The rank and the invariant factors of a matrix: its Smith normal form. */
#ifndef CORE_ALGEBRA_SMITH_H
#define CORE_ALGEBRA_SMITH_H

#include "core/algebra/elimination.h"

typedef struct smith_form {
    size_t rank;     /* how many entries of the diagonal are not 0 in the ring */
    number *factors; /* those that are not units, descending: each is a multiple of the next */
    size_t factor_count;
    size_t factor_capacity;
} smith_form;

/* `form` is zeroed on entry. Call smith_form_clear afterwards, even if it fails. */
bool smith_form_of(smith_form *form, const elimination *work, shf_error *error);
void smith_form_clear(smith_form *form);

#endif
