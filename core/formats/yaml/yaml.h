/*
 * YAML 1.2, as JSON documents. libyaml gives the syntax, and the meaning is ours:
 *
 *   parse.c    events become a tree, in which an alias points to the value of its anchor
 *   scalar.c   the core schema says what each scalar is; numbers keep all their digits
 *   expand.c   the tree goes to a json_builder, with aliases and merge keys written out
 *
 * A custom tag stays on its node. Infinities and NaN are strings with the tag !!float.
 */
#ifndef CORE_FORMATS_YAML_YAML_H
#define CORE_FORMATS_YAML_YAML_H

#include "core/formats/json.h"

/*
 * Like json_parse, for a zeroed document. Several documents that are not empty give a list.
 * `octal` gets the place of the first integer that YAML 1.1 would read as another, such as 0644.
 */
bool yaml_read(json_document *document, const char *file, text source, position *octal,
               shf_error *error);

/* In block style, with quotes wherever a reader of YAML 1.1 or 1.2 needs them. */
bool yaml_write(buffer *out, const json_node *root, shf_error *error);

#endif
