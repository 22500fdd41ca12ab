/* The shortest decimal that reads back as a binary float; of several, the nearest. */
#ifndef CORE_VALUE_SHORTEST_H
#define CORE_VALUE_SHORTEST_H

#include "core/value/number.h"

/* The width is SHF_FLOAT32 or SHF_FLOAT64, and the value is a finite one of that width. */
void number_set_shortest(number *out, double value, shf_dtype width);
/* Writes that of a finite double, without an exponent. */
void write_shortest_decimal(buffer *out, double value);
/* Rounds to the nearest float, and sets that one's decimal. False if it is past the range. */
bool number_round_to_float(number *value, shf_dtype width);

#endif
