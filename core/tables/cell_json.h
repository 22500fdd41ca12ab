/*
 * Cells that hold JSON. Equal values have one canonical text: members sorted, less those
 * that the column ignores, no spaces, strings
 * with the fewest escapes, and numbers as number_write spells them.
 */
#ifndef CORE_TABLES_CELL_JSON_H
#define CORE_TABLES_CELL_JSON_H

#include "core/tables/cell.h"

/* A bare number is read as a number. An input error has no position, and leaves `out` as it is. */
bool cell_read_json(const column_rule *rule, text spelling, cell_value *out, workspace *room,
                    shf_error *error);

/* Whether two canonical texts differ only in numbers that agree. */
bool json_texts_agree(text a, text b, const tolerance *allowed);

#endif
