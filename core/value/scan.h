/* Takes pieces off the front of a text. Each leaves `rest` alone where it finds nothing. */
#ifndef CORE_VALUE_SCAN_H
#define CORE_VALUE_SCAN_H

#include "core/base/text.h"

#define MAX_EXPONENT_DIGITS 3

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool is_among(char byte, const char *choices) {
    return byte != '\0' && strchr(choices, byte) != NULL;
}

static inline bool take_char(text *rest, char wanted) {
    if (rest->length == 0 || rest->bytes[0] != wanted) {
        return false;
    }
    *rest = text_after(*rest, 1);
    return true;
}

/* Takes a plus or a minus, and tells whether it was a minus. */
static inline bool take_sign(text *rest) {
    return !take_char(rest, '+') && take_char(rest, '-');
}

static inline text take_digits(text *rest) {
    text digits = {rest->bytes, 0};
    while (digits.length < rest->length && is_digit(rest->bytes[digits.length])) {
        digits.length++;
    }
    *rest = text_after(*rest, digits.length);
    return digits;
}

/* Of at most nine digits. */
static inline int value_of_digits(text digits) {
    int value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        value = value * 10 + (digits.bytes[i] - '0');
    }
    return value;
}

#endif
