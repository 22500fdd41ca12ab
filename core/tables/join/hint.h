/* Finds the one option that would make cells agree. */
#ifndef CORE_TABLES_JOIN_HINT_H
#define CORE_TABLES_JOIN_HINT_H

#include "core/tables/cell.h"
#include "core/value/moment.h"

enum {
    REMEDY_COUNT = 49,
    KEYED_REMEDY = REMEDY_COUNT - 1, /* the last, unknown blanks, does nothing without a key */
    NO_REMEDY = REMEDY_COUNT
};

typedef struct styled_cell {
    cell item;
    const dialect *style;
} styled_cell;

/* The first remedy under which the cells agree, or NO_REMEDY. A failure marks the room's pool. */
size_t remedy_find(const column_rule *rule, const styled_cell *cells, size_t count,
                   workspace *room);
/* The first cell that the remedy's option for a view changes; 0 if there is none. */
size_t remedy_subject(size_t remedy, const column_rule *rule, const styled_cell *cells,
                      size_t count, workspace *room);
/* Appends what differs, and the options to set. The view's bytes are NULL if it is not known. */
void remedy_write(buffer *out, size_t remedy, text column, text view);

/* Whether it ends like 1.500 or 1,500, or has the many decimals of a widened float32. */
bool may_be_respelled_number(text spelling);
/* Reads 09/03/2024, 9.3.2024 and their like by the first format of a remedy that fits. */
bool read_local_date(moment *out, text spelling);

#endif
