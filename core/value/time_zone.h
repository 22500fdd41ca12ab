/*
 * IANA time zones, from the system's TZif files (RFC 8536). The C library offers a zone only
 * through the environment, which a library may not change.
 */
#ifndef CORE_VALUE_TIME_ZONE_H
#define CORE_VALUE_TIME_ZONE_H

#include "core/base/arena.h"
#include "core/value/moment.h"

/* It never changes, so threads may share it. */
typedef struct time_zone time_zone;

/* Reads it from $TZDIR or /usr/share/zoneinfo into `pool`. An input error has no position. */
bool time_zone_load(const time_zone **out, text name, arena *pool, shf_error *error);
const char *time_zone_name(const time_zone *zone);

/* Gives a moment the zone's offset. A time that the zone skips or repeats is an input error. */
bool time_zone_apply(const time_zone *zone, moment *when, text cell, shf_error *error);

#endif
