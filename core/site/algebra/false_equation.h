/* A certificate as one equation among the views' values, for the HTML report to write out. */
#ifndef CORE_SITE_ALGEBRA_FALSE_EQUATION_H
#define CORE_SITE_ALGEBRA_FALSE_EQUATION_H

#include "core/algebra/solve.h"
#include "core/result/result.h"
#include "core/site/algebra/sheaf.h"

/*
 * Adds "equation" to the figure: its "terms", the sum that any section gives ("required"), the one
 * that the views give ("found"), and the "modulus". There is a weight and a right side for each
 * coordinate of each kept view. A failure marks the result's pool.
 */
void false_equation_draw(const sheaf *values, const solution *certificate, const number *right,
                         result *found);

#endif
