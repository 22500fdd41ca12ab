/*
 * A row on its way from the scan to the join. A record is a head and a body, which is one of:
 *
 *   - a CSV row as it stands in its file, or just its address there;
 *   - for a source that packs, the key and then a cell for each slot, less runs of bare blanks;
 *   - for a roll-up, the key, a number of rows, and then a running total for each slot.
 */
#ifndef CORE_TABLES_RECORD_H
#define CORE_TABLES_RECORD_H

#include "core/tables/cell.h"

/* A row's origin holds its segment above its line, so origins sort by view, file and line. */
enum {
    LINE_BITS = 42,
    MAX_SOURCES = 1 << 21
};

static inline uint64_t origin_at(size_t segment, uint64_t line) {
    return (uint64_t)segment << LINE_BITS | line;
}

static inline size_t segment_of(uint64_t origin) {
    return (size_t)(origin >> LINE_BITS);
}

static inline uint64_t line_in_segment(uint64_t origin) {
    return origin & ((1ULL << LINE_BITS) - 1);
}

#define RECORD_BORROWED (1U << 31)

typedef struct __attribute__((packed)) record_head {
    uint64_t hash; /* key_loose_hash */
    uint64_t origin;
    uint32_t length; /* of the body; with RECORD_BORROWED, the record holds only its address */
} record_head;

/* A borrowed row, as one rank sends it to another on the same machine. */
typedef struct __attribute__((packed)) record_offset {
    record_head head;
    uint64_t offset; /* in its file */
} record_offset;

static inline void record_write(char *out, uint64_t hash, uint64_t origin, text body) {
    *(record_head *)out = (record_head){hash, origin, (uint32_t)body.length};
    memcpy(out + sizeof(record_head), body.bytes, body.length);
}

static inline void record_write_borrowed(char *out, uint64_t hash, uint64_t origin, text body) {
    *(record_head *)out = (record_head){hash, origin, (uint32_t)body.length | RECORD_BORROWED};
    memcpy(out + sizeof(record_head), &body.bytes, sizeof body.bytes);
}

/* Takes a record off the front of `rest`, and gives its body. */
static inline text record_next(text *rest, record_head *head) {
    memcpy(head, rest->bytes, sizeof *head);
    text body = {rest->bytes + sizeof *head, head->length & ~RECORD_BORROWED};
    if ((head->length & RECORD_BORROWED) == 0) {
        *rest = text_after(*rest, sizeof *head + body.length);
    } else {
        memcpy(&body.bytes, rest->bytes + sizeof *head, sizeof(const char *));
        *rest = text_after(*rest, sizeof *head + sizeof body.bytes);
    }
    return body;
}

enum {
    PACKED_CELL_HEAD = sizeof(uint32_t) + 1 /* its length and form */
};

/* A packed key is a cell too. */
static inline void pack_cell(buffer *out, cell item) {
    char *next = buffer_extend(out, PACKED_CELL_HEAD + item.length);
    if (next != NULL) {
        memcpy(next, &item.length, sizeof item.length);
        next[sizeof item.length] = (char)item.form;
        memcpy(next + PACKED_CELL_HEAD, item.bytes, item.length);
    }
}

static inline void pack_key(buffer *out, text key) {
    pack_cell(out, (cell){key.bytes, (uint32_t)key.length, CELL_WRITTEN});
}

static inline cell unpack_cell(text *rest) {
    cell item;
    memcpy(&item.length, rest->bytes, sizeof item.length);
    item.form = (cell_form)rest->bytes[sizeof item.length];
    item.bytes = rest->bytes + PACKED_CELL_HEAD;
    *rest = text_after(*rest, PACKED_CELL_HEAD + item.length);
    return item;
}

/* Slots ascend from `next`. A run that is left out is a head of the form CELL_MISSING. */
static inline void pack_slot(buffer *out, uint32_t slot, cell item, uint32_t *next) {
    if (item.form == CELL_BLANK && item.length == 0) {
        return;
    }
    const uint32_t skipped = slot - *next;
    if (skipped > 0) {
        buffer_add_bytes(out, &skipped, sizeof skipped);
        buffer_add_char(out, CELL_MISSING);
    }
    pack_cell(out, item);
    *next = slot + 1;
}

static inline void unpack_slots(text rest, cell *cells, size_t count) {
    for (size_t slot = 0; slot < count;) {
        uint32_t skipped = (uint32_t)(count - slot);
        if (rest.length > 0 && rest.bytes[sizeof skipped] != CELL_MISSING) {
            cells[slot++] = unpack_cell(&rest);
            continue;
        }
        if (rest.length > 0) {
            memcpy(&skipped, rest.bytes, sizeof skipped);
            rest = text_after(rest, PACKED_CELL_HEAD);
        }
        for (; skipped > 0; skipped--) {
            cells[slot++] = BLANK_CELL;
        }
    }
}

#endif
