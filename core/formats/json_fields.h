/* Reading a problem's fields. Every error gives the node's position; `what` names the field. */
#ifndef CORE_FORMATS_JSON_FIELDS_H
#define CORE_FORMATS_JSON_FIELDS_H

#include "core/formats/json.h"

bool json_expect(const json_document *document, const json_node *node, json_type type,
                 const char *what, shf_error *error);
/* An object with no member outside the NULL-terminated list; suggests the nearest. */
bool json_expect_fields(const json_document *document, const json_node *node,
                        const char *const *known, const char *what, shf_error *error);
/* A member that must be there. */
bool json_require(const json_document *document, const json_node *object, const char *name,
                  const json_node **value, shf_error *error);

/* These leave `out` as it is when `node` is NULL, which serves optional fields. */
bool json_read_bool(const json_document *document, const json_node *node, const char *what,
                    bool *out, shf_error *error);
bool json_read_text(const json_document *document, const json_node *node, const char *what,
                    text *out, shf_error *error);
/* A number, or a string that holds an integer, a decimal or p/q. */
bool json_read_number(const json_document *document, const json_node *node, const char *what,
                      number *out, shf_error *error);
bool json_read_integer(const json_document *document, const json_node *node, const char *what,
                       int64_t least, int64_t greatest, int64_t *out, shf_error *error);
/* The index of a string in a NULL-terminated list. */
bool json_read_choice(const json_document *document, const json_node *node, const char *what,
                      const char *const *choices, size_t *out, shf_error *error);

/* Puts the node's position in front of an error that has none, and gives false. */
bool json_locate_error(const json_document *document, const json_node *node, shf_error *error);

/* Follows an RFC 6901 pointer from `root`. */
bool json_follow_pointer(const json_document *document, const json_node *root, text pointer,
                         const json_node **found, shf_error *error);

#endif
