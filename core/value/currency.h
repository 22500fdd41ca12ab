/* The currency that an amount of money names, by a sign or an ISO 4217 code. */
#ifndef CORE_VALUE_CURRENCY_H
#define CORE_VALUE_CURRENCY_H

#include "core/base/buffer.h"

/* A code, or a sign such as $ that several codes share. */
typedef uint32_t currency;

enum {
    CURRENCY_BITS = 21,
    NO_CURRENCY = 0,
    MIXED_CURRENCIES = (1 << CURRENCY_BITS) - 1
};

/* Takes a sign or a code off the front. NO_CURRENCY if there is none. */
currency take_currency(text *rest);
bool is_currency_code(currency unit);

/* The narrower of two that fit each other, as $ and USD do; else MIXED_CURRENCIES. */
currency currency_meet(currency a, currency b);

/* Appends a space and the code or sign, if there is one. */
void currency_write(buffer *out, currency unit);
/* What stands for a shared sign where all that fits it must be spelled alike. */
currency currency_most_likely(currency unit);

#endif
