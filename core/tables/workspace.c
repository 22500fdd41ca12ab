#include "core/tables/workspace.h"

buffer *workspace_begin(workspace *room) {
    room->draft.length = 0;
    return &room->draft;
}

text workspace_keep(workspace *room) {
    room->pool.failed |= room->draft.failed;
    return arena_copy(&room->pool, buffer_text(&room->draft));
}

void workspace_clear(workspace *room) {
    arena_clear(&room->pool);
    buffer_clear(&room->draft);
    json_document_clear(&room->parsed);
}
