/* Keeps users' text from steering a terminal or a CI server. */
#ifndef CORE_BASE_PRINTABLE_H
#define CORE_BASE_PRINTABLE_H

#include "core/base/text.h"

#define ESCAPE_SIZE 12

/* Takes one character off a non-empty `rest`, and gives it, or an escape written to `escape`. */
text printable_next(text *rest, char escape[ESCAPE_SIZE]);

/* Whether the text starts with ##[ or ##word[, which CI servers obey anywhere in a line of a log.
 */
bool starts_with_ci_command(text rest);

#endif
