/* Lining up the members of several objects by name, or the items of lists by index or key. */
#ifndef CORE_DOCUMENTS_CHILDREN_H
#define CORE_DOCUMENTS_CHILDREN_H

#include "core/documents/state.h"

/* Adds a holder to a chain, or starts one if `chain` is the next free one. */
bool children_add_holder(document_walk *walk, size_t chain, size_t view, const json_node *node,
                         shf_error *error);
/* Makes a chain for each child, in the order in which they first come. Refuses a repeated key. */
bool children_match(document_walk *walk, container_level *level, shf_error *error);
/* A member's name, or an item's `name=web`. Items that are matched by index have none. */
text children_name(const document_walk *walk, const container_level *level, size_t child);
/* Extends the walk's pointer to the child in hand. */
void children_add_step(document_walk *walk, const container_level *level);

#endif
