/* What the files of the JSON scanner share. */
#ifndef CORE_FORMATS_JSON_SCAN_H
#define CORE_FORMATS_JSON_SCAN_H

#include "core/formats/json.h"

typedef struct json_scanner {
    json_document *document;
    const char *end;
    size_t name_count; /* of the objects that are still open */
    shf_error *error;
} json_scanner;

/* Scanning functions take the first byte to read, and give the first one left, or NULL. */

/* Fills a node from the string whose opening quote is at `quote`. */
const char *json_scan_string(json_scanner *scanner, const char *quote, json_node *node);

/* These set the error. The second names the likely slip that the bytes at `at` show. */
const char *json_refuse(json_scanner *scanner, const char *at, const char *cause);
const char *json_refuse_unexpected(json_scanner *scanner, const char *at, const char *expected);

/* Refuses a repeat among the document's `names`, from `first` up to the scanner's count. */
bool json_check_names(json_scanner *scanner, size_t first);

/* Refuses UTF-16 and UTF-32 by name. */
bool json_check_encoding(json_scanner *scanner);

#endif
