/* Escaping for HTML and XML. */
#ifndef REPORTS_MARKUP_H
#define REPORTS_MARKUP_H

#include "core/base/buffer.h"

/* `phrase` comes from reports/prose, so it has no control characters. Safe in attributes too. */
void markup_add_escaped(buffer *out, text phrase);
/* `before` and `after` are markup, and go in as they are. */
void markup_add_between(buffer *out, const char *before, text phrase, const char *after);

#endif
