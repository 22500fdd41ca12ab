/*
 * Keys. A key is one run of bytes, equal exactly when the keys are: the canonical spelling of its
 * one part, or of each part after its length.
 */
#ifndef CORE_TABLES_KEY_H
#define CORE_TABLES_KEY_H

#include "core/tables/plan/plan.h"

/* Whether a cell without spaces at its ends is the whole key as it stands. */
static inline bool has_bare_keys(const table_plan *plan, const dialect *style) {
    return plan->key_count == 1 && plan->columns[0].type == COLUMN_TEXT &&
           plan->columns[0].fold == 0 && !plan->columns[0].has_nested && style->blank_count == 0;
}

static inline bool is_unpadded(cell part) {
    return part.length > 0 && (unsigned char)part.bytes[0] > ' ' &&
           (unsigned char)part.bytes[part.length - 1] > ' ';
}

/*
 * The key of a row's key cells. It may borrow from them or from `room`, whose pool the caller
 * checks. An input error has no position, and sets `failed_part`.
 */
bool key_make(const table_plan *plan, const dialect *style, const cell *parts, text *key,
              size_t *failed_part, workspace *room, shf_error *error);

/* Keys and their loose hashes at once. False unless the key is one column of native integers. */
bool keys_of_integers(const table_plan *plan, const cell *cells, size_t count, text *keys,
                      uint64_t *hashes, arena *pool);

/* The one spelling of a value that was read, by which rows are matched. It may change the value. */
text key_spell_value(const column_rule *rule, cell_value *value, workspace *room);

/* A blank part, where the plan's keys tell it from empty text. It is not UTF-8, so no cell is. */
#define NULL_KEY_PART "\xff"

static inline bool key_part_is_null(text part) {
    return part.length == 1 && part.bytes[0] == NULL_KEY_PART[0];
}

/* Takes the next part off the front. */
text key_next_part(const table_plan *plan, text *rest);

/*
 * Keys that some option would make equal, such as 0042 and 42, get the same hash. So they meet in
 * the join, whatever the parts, and a finding can point from one to the other.
 */
uint64_t key_loose_hash(const table_plan *plan, text key, workspace *room);
/* The same for 1.5 and 1.50. */
uint64_t hash_decimal(int64_t digits, int32_t scale);

static inline uint64_t hash_combine(uint64_t earlier, uint64_t next) {
    return (earlier ^ earlier >> 32) * 0x9e3779b97f4a7c15U + next;
}

/* Appends bytes that sort as keys do: part by part, whole numbers first and by their length. */
void key_add_order(buffer *order, const table_plan *plan, text key);
void key_part_add_order(buffer *order, text part);
/* As `"a"` or `("a", "b")`, for a message. */
void key_write(buffer *out, const table_plan *plan, text key);

/* Says which column an error with no position is about. It gives false. */
bool fail_in_column(const column_rule *rule, shf_error *error);

#endif
