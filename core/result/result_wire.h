/* An unfinished result as bytes, for part files and for messages between ranks. */
#ifndef CORE_RESULT_RESULT_WIRE_H
#define CORE_RESULT_RESULT_WIRE_H

#include "core/base/wire.h"
#include "core/result/result.h"

void datum_put(buffer *out, const datum *value);
/* Anything but a value of that type marks the reader as damaged. NULL if that or memory fails. */
datum *datum_take(wire_reader *in, arena *pool, shf_field_type type);

void result_put(buffer *out, const result *found);
/*
 * `version` is the part format's, and `found` is fresh from result_init. False if memory ran out;
 * damage only marks the reader.
 */
bool result_take(wire_reader *in, unsigned version, result *found, shf_error *error);

#endif
