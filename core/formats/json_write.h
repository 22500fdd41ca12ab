/* Writing JSON text. */
#ifndef CORE_FORMATS_JSON_WRITE_H
#define CORE_FORMATS_JSON_WRITE_H

#include "core/formats/json.h"

/* In quotes, with escapes. NULs are kept, and invalid UTF-8 becomes U+FFFD. */
void json_write_string(buffer *out, text value);
/* A node that came from YAML may have a tag, which stands before its value as it does there. */
void json_write_tag(buffer *out, const json_node *node);
/* Without spaces, with members in their order and numbers as they were written. */
void json_write_compact(buffer *out, const json_node *node);

#endif
