/* An unfinished result as bytes, for part files and for messages between ranks. */
#ifndef CORE_RESULT_RESULT_WIRE_H
#define CORE_RESULT_RESULT_WIRE_H

#include "core/result/datum_wire.h"
#include "core/result/result.h"

void result_put(buffer *out, const result *found);
/*
 * `version` is the part format's, and `found` is fresh from result_init. False if memory ran out;
 * damage only marks the reader.
 */
bool result_take(wire_reader *in, unsigned version, result *found, shf_error *error);

#endif
