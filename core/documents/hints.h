/* The "hint" of a finding at the walk's pointer. If memory runs out, the entry is marked. */
#ifndef CORE_DOCUMENTS_HINTS_H
#define CORE_DOCUMENTS_HINTS_H

#include "core/documents/state.h"

/* `other` is a holder whose value differs from that of `first`. */
void hint_at_mismatch(document_walk *walk, entry *item, size_t first, size_t other,
                      const list_rule *rule);
/* `parent` lacks the child in hand, whose first holder is `first`. */
void hint_at_missing_field(document_walk *walk, entry *item, size_t parent, size_t first);

#endif
