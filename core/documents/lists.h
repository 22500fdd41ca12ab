/* Which rule holds for the lists at a pointer, and what their keys and sets are. */
#ifndef CORE_DOCUMENTS_LISTS_H
#define CORE_DOCUMENTS_LISTS_H

#include "core/documents/state.h"

/* For the holders from `first` on, at the walk's pointer. A key that an item lacks does not apply.
 */
const list_rule *list_rule_at(document_walk *walk, size_t first);
/* Whether every item of every list among those holders has the rule's key. */
bool lists_have_key(const document_walk *walk, size_t first, const list_rule *rule);
/* Appends `name=web`, or `kind=Job,name=web`, for an item that has the key. */
bool list_write_key(buffer *out, const list_rule *rule, const json_document *json,
                    const json_node *item, shf_error *error);
/* Whether a holder's value is, or holds, a key of the list item that the walk is in. */
bool list_key_lies_in(const document_walk *walk, size_t holder);

/* Appends a text that two lists share exactly when they have the same items in any order. */
bool list_write_as_set(buffer *out, const json_document *json, const json_node *list,
                       shf_error *error);

#endif
