/* How each of PostgreSQL's types is asked for, and read from the binary protocol. */
#ifndef READERS_POSTGRESQL_COLUMNS_H
#define READERS_POSTGRESQL_COLUMNS_H

#include "core/formats/array_literal.h"
#include "core/formats/arrow_builder.h"

#include <libpq-fe.h>

typedef struct column_facts {
    Oid type;
    item_type items; /* of an array, which arrives as its literal */
} column_facts;

/* Neither type is a domain. The second is InvalidOid unless the first is an array. */
column_facts facts_of_type(Oid type, Oid of_items);
built_field field_of_column(const char *name, column_facts column);
/* Appends the expression that gives a field of that type from the column c<number>. */
void write_selection(buffer *out, Oid type, size_t number);
/* False if its kind cannot hold the value. */
bool decode_value(field_kind kind, text value, built_cell *out);

#endif
