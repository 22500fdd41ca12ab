/* Unicode text with some differences taken away. Bytes that are not UTF-8 pass unchanged. */
#ifndef CORE_VALUE_FOLD_H
#define CORE_VALUE_FOLD_H

#include "core/base/buffer.h"

typedef enum fold_flag {
    FOLD_SPACE = 1,   /* no white space at the ends, and one space for each run of it within */
    FOLD_CASE = 2,    /* Unicode case folding */
    FOLD_ACCENTS = 4, /* no accents; it includes FOLD_FORM */
    FOLD_FORM = 8     /* composed and decomposed characters become alike */
} fold_flag;

/* "space", "case", "accents" and NULL: word k names the flag 1 << k. */
extern const char *const FOLD_NAMES[];

/* These append to `out`, which must not hold `value`. */
void fold_text(buffer *out, text value, unsigned flags);
void lower_text(buffer *out, text value);
void upper_text(buffer *out, text value);

/* Without any Unicode white space at the start, or at either end. */
text skip_white_space(text value);
text trim_white_space(text value);

#endif
