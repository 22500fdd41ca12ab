/*
 * The fields of a report that stay empty until they are read. A caller that checks at every step
 * of a simulation mostly wants only the verdict.
 */
#ifndef CORE_RESULT_DEFERRED_H
#define CORE_RESULT_DEFERRED_H

#include "core/result/report.h"

/* Bits of a set. */
typedef enum deferred_field {
    DEFERRED_OBSTRUCTIONS = 1, /* and the report's `samples` */
    DEFERRED_WITNESSES = 2,
    DEFERRED_SUMMARY = 4, /* and the figure; only this may be wanted before report_assemble */
    DEFERRED_COVERAGE = 8,
    DEFERRED_ALL = 15
} deferred_field;

/* 0 if the field of that name is not deferred. */
unsigned deferred_field_named(const char *name);
/* Fills those that are still empty. Any thread may call it. After a failure it always fails. */
bool report_fill(report *done, unsigned fields, shf_error *error);

#endif
