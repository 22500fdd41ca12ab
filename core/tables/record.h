/*
 * A row on its way from the scan to the join. A record is a head and a body, which is one of:
 *
 *   - a CSV row as it stands in its file, or just its address there;
 *   - for a source that packs, the key and then a cell for each slot, less runs of bare blanks;
 *   - for a roll-up, the key, a number of rows, and then a running total for each slot.
 */
#ifndef CORE_TABLES_RECORD_H
#define CORE_TABLES_RECORD_H

#include "core/tables/cell_native.h"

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

/*
 * A packed cell starts with a byte that tells its form and, if that is short, its length. Any other
 * length follows that byte.
 */
enum {
    SHORT_WRITTEN = 64, /* the bytes below it are the lengths of written cells */
    LONG_CELL = 15,     /* from there on, each form has the lengths up to this mark */
    MOST_CELL_HEAD = 1 + sizeof(uint32_t)
};

_Static_assert(SHORT_WRITTEN + (CELL_LOCAL_TIME + 1) * (LONG_CELL + 1) <= UINT8_MAX + 1,
               "a byte must hold every form");

/* These write where there is room, and give the end. */
static inline char *pack_head(char *out, cell_form form, uint32_t length) {
    const uint32_t first_of_form = SHORT_WRITTEN + form * (LONG_CELL + 1);
    const bool is_written = form == CELL_WRITTEN;
    if (length < (is_written ? SHORT_WRITTEN : LONG_CELL)) {
        *out = (char)(is_written ? length : first_of_form + length);
        return out + 1;
    }
    *out = (char)(first_of_form + LONG_CELL);
    memcpy(out + 1, &length, sizeof length);
    return out + MOST_CELL_HEAD;
}

__attribute__((always_inline)) static inline char *pack_cell(char *out, cell item) {
    out = pack_head(out, item.form, item.length);
    copy_bytes(out, item.bytes, item.length);
    return out + item.length;
}

/* A packed key is a cell too. */
static inline char *pack_key(char *out, text key) {
    return pack_cell(out, (cell){key.bytes, (uint32_t)key.length, CELL_WRITTEN});
}

/*
 * `skipped` counts the bare blanks since the last cell. They are left out, and a head of the form
 * CELL_MISSING gives their number.
 */
static inline char *pack_slot(char *out, cell item, uint32_t *skipped) {
    if (item.form == CELL_BLANK && item.length == 0) {
        ++*skipped;
        return out;
    }
    if (*skipped > 0) {
        out = pack_head(out, CELL_MISSING, *skipped);
        *skipped = 0;
    }
    return pack_cell(out, item);
}

/*
 * Adds one cell to each row, none of which has skipped a blank, while the cells are all counts or
 * all short and written. It gives how many it took, and may write COUNT_CELL_ROOM past each.
 */
static inline size_t pack_alike(char **ends, const cell *cells, size_t count) {
    const cell_form form = cells[0].form;
    size_t i = 0;
    if (is_count(cells[0])) {
        for (; i < count && cells[i].form == form; i++) {
            const cell item = cells[i];
            char *out = ends[i];
            ends[i] = out + 1 + item.length;
            *out = (char)(SHORT_WRITTEN + form * (LONG_CELL + 1) + item.length);
            memcpy(out + 1, item.bytes, COUNT_CELL_ROOM);
        }
        return i;
    }
    for (; i < count && cells[i].form == CELL_WRITTEN && cells[i].length < SHORT_WRITTEN; i++) {
        ends[i] = pack_cell(ends[i], cells[i]);
    }
    return i;
}

/* Takes a cell off the front, or the head of a run of blanks. */
static inline cell unpack_cell(text *rest) {
    const uint32_t first = (unsigned char)rest->bytes[0];
    cell item = {rest->bytes + 1, first, CELL_WRITTEN};
    if (first >= SHORT_WRITTEN) {
        item.form = (cell_form)((first - SHORT_WRITTEN) / (LONG_CELL + 1));
        item.length = first % (LONG_CELL + 1);
        if (item.length == LONG_CELL) {
            memcpy(&item.length, item.bytes, sizeof item.length);
            item.bytes += sizeof item.length;
        }
    }
    const size_t head = (size_t)(item.bytes - rest->bytes);
    *rest = text_after(*rest, head + (item.form == CELL_MISSING ? 0 : item.length));
    return item;
}

static inline void unpack_slots(text rest, cell *cells, size_t count) {
    for (size_t slot = 0; slot < count;) {
        cell item = {"", (uint32_t)(count - slot), CELL_MISSING};
        if (rest.length > 0) {
            item = unpack_cell(&rest);
        }
        if (item.form != CELL_MISSING) {
            cells[slot++] = item;
            continue;
        }
        for (; item.length > 0; item.length--) {
            cells[slot++] = BLANK_CELL;
        }
    }
}

#endif
