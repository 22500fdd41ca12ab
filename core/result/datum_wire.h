/* A datum as bytes. */
#ifndef CORE_RESULT_DATUM_WIRE_H
#define CORE_RESULT_DATUM_WIRE_H

#include "core/base/wire.h"
#include "core/result/datum.h"

void datum_put(buffer *out, const datum *value);
/* Anything but a value of that type marks the reader as damaged. NULL if that or memory fails. */
datum *datum_take(wire_reader *in, arena *pool, shf_field_type type);

#endif
