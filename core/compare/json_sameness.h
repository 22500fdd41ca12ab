/* When two JSON values are the same: numbers by value, and an object's members in any order. */
#ifndef CORE_COMPARE_JSON_SAMENESS_H
#define CORE_COMPARE_JSON_SAMENESS_H

#include "core/formats/json.h"

/* A quick test, true only of the same value: both are written alike, spaces and escapes aside. */
bool json_written_alike(const json_node *a, const json_node *b);

/* Appends a text that two values share exactly when they are the same. */
bool json_write_canonical(buffer *out, const json_document *document, const json_node *node,
                          shf_error *error);

#endif
