/* A value on every kept open, in a list that the system's `starts` divide. */
#ifndef CORE_SITE_ALGEBRA_ASSIGNMENT_H
#define CORE_SITE_ALGEBRA_ASSIGNMENT_H

#include "core/result/result.h"
#include "core/site/algebra/system.h"

/*
 * Takes the unknowns down the restrictions. It is a failure of the run unless every restriction,
 * bound and unmoved view holds. The caller passes `values` to numbers_free, even then.
 */
bool assignment_make(number **values, const site_system *system, const number *unknowns,
                     shf_error *error);
/* Adds "assignment" to a record. */
void assignment_report(const site_system *system, const number *values, arena *pool, datum *record);

#endif
