/* Reads the fields of an arrays problem file. */
#ifndef CORE_ARRAYS_LOAD_H
#define CORE_ARRAYS_LOAD_H

#include "core/arrays/model.h"
#include "core/problem/first_error.h"

bool arrays_load(shf_problem *problem, const json_node *root, shf_error *error);

/* The parts of the loader. */

/* With `by_name`, an object serves too. */
bool load_shape(const json_document *source, const json_node *node, bool by_name, int64_t *shape,
                size_t *rank, shf_error *error);
/* The names of an object's members, in the pool; NULL for anything else. A failure marks the pool.
 */
const text *load_dimensions(arena *pool, const json_node *node);
bool load_nodata(const json_document *source, const json_node *node, nodata_value *nodata,
                 shf_error *error);
/* The lists and maps of globs: the problem's, and those of one item of "views". */
void load_rules(shf_problem *problem, const json_node *root, load_errors *errors);
const view_rules *load_view_rules(shf_problem *problem, const json_node *view, load_errors *errors);
/* One item of "views", which may give many. */
bool load_view(shf_problem *problem, const json_node *node, shf_error *error);
/* Sets the rank, the shape and the data of `array`, whose dtype is set. Both go in the pool. */
bool load_inline_data(shf_problem *problem, const json_node *data, shf_array *array,
                      shf_error *error);

#endif
