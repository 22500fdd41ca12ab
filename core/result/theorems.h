/* The proved statements that a report's verdict rests on. */
#ifndef CORE_RESULT_THEOREMS_H
#define CORE_RESULT_THEOREMS_H

#include "core/result/report.h"

/*
 * Appends {"name", "statement", "assumptions"} records to done->theorems, in done->found.pool.
 * It runs before report_assemble, so `fields` is not there yet.
 */
void theorems_cite(report *done);

#endif
