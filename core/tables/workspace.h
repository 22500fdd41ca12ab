#ifndef CORE_TABLES_WORKSPACE_H
#define CORE_TABLES_WORKSPACE_H

#include "core/formats/json.h"

/* One thread's room for text that is made on the way. It lasts until the pool is reset. */
typedef struct workspace {
    arena pool;
    buffer draft;
    json_document parsed;
} workspace;

/* Empties the draft, and gives it. */
buffer *workspace_begin(workspace *room);
/* Copies the draft to the pool. A failure marks the pool. */
text workspace_keep(workspace *room);
void workspace_clear(workspace *room);

#endif
