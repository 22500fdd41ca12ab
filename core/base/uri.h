/* URIs as people type them for a database, with a password that nothing may show. */
#ifndef CORE_BASE_URI_H
#define CORE_BASE_URI_H

#include "core/base/arena.h"

/* Whether it starts with SCHEME://. */
bool is_uri(text source);

/*
 * The offset past the '@' that ends a user's name and password, or else past the "://". It is
 * generous, since people leave '@' and '/' in a password unescaped.
 */
size_t uri_host_offset(text uri);
/* Whether a client library would take some of the password for the host or the path. */
bool uri_is_ambiguous(text uri);

/* Removes the password before the host, and secret parameters, in place. Gives the new length. */
size_t uri_drop_password(char *uri, size_t length);
/* A copy of any path or URI, less that. The caller checks the pool. */
text uri_for_showing(arena *pool, text source);
/* Removes it from each word of a message that holds a URI. */
void drop_passwords_in(char *message);

#endif
