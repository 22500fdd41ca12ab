/*
 * With no key, a changed row is two findings: one row too few and one too many. This finds such
 * twins among the listed findings, after the last merge, so that parts cannot change the answer.
 */
#ifndef CORE_TABLES_TWINS_H
#define CORE_TABLES_TWINS_H

#include "core/result/result.h"

/* Adds "twin" to each listed unmatched_row that has one, and names its cells in the message. */
bool twins_describe(result *found, shf_error *error);

#endif
