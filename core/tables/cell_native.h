/*
 * The cells that typed sources give for numbers and times. Within one form, equal bytes are equal
 * values, so the join seldom has to read them.
 *
 * A CELL_FLOAT is its 2, 4 or 8 bytes. Every other is a count, digits / 10^scale: a byte for the
 * scale, and then as few bytes as hold the digits, the lowest first.
 */
#ifndef CORE_TABLES_CELL_NATIVE_H
#define CORE_TABLES_CELL_NATIVE_H

#include "core/tables/cell.h"

enum {
    COUNT_CELL_ROOM = 1 + sizeof(int64_t)
};

static inline cell count_cell(char room[COUNT_CELL_ROOM], cell_form form, int64_t digits,
                              int32_t scale) {
    const uint64_t little_endian = htole64((uint64_t)digits);
    room[0] = (char)scale;
    memcpy(room + 1, &little_endian, sizeof little_endian);
    /* Its top bit is that of the sign in the shortest form. */
    const uint64_t changes = (uint64_t)digits ^ (uint64_t)digits << 1;
    return (cell){room, 2 + (uint32_t)(63 ^ __builtin_clzll(changes | 1)) / 8, form};
}

/* One that a reader gave has all of its COUNT_CELL_ROOM bytes, as count_cell wrote them. */
static inline bool is_count(cell item) {
    return is_native(item) && item.form != CELL_FLOAT;
}

static inline number count_in(cell item) {
    const uint32_t unused_bits = 8 * (COUNT_CELL_ROOM - item.length);
    const uint64_t raised = load_short(item.bytes + 1, item.length - 1) << unused_bits;
    return number_decimal((int64_t)raised >> unused_bits, item.bytes[0]);
}

/* Sets `out` unless the column's rule has to see the cell's spelling. */
bool native_cell_read(const column_rule *rule, const dialect *style, cell item, number *out);
void native_cell_write(buffer *out, cell item);
/* As 08:00:00.5, from the seconds since midnight: not negative, and at a scale of at most 9. */
void time_of_day_write(buffer *out, number seconds);

/* The type that a cell has by its form, where its source types each one. */
column_type cell_own_type(cell item);

#endif
