/*
 * A caller's Arrow stream. It can be read only once and in order, so its first batches are kept,
 * as far as the memory allows. Threads share those, and a later scan can read them again. What
 * follows them is one more piece, which is read once.
 */
#ifndef CORE_TABLES_READ_LENT_STREAM_H
#define CORE_TABLES_READ_LENT_STREAM_H

#include "core/base/error.h"

struct ArrowArrayStream;

typedef struct lent_stream lent_stream;

/* It moves the stream, or releases it and gives NULL. */
lent_stream *lent_stream_create(struct ArrowArrayStream *stream, shf_error *error);
/* Accepts NULL. */
void lent_stream_destroy(lent_stream *lent);

#endif
