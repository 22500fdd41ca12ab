/* Integers and texts as bytes that mean the same on every machine, for parts and messages. */
#ifndef CORE_BASE_WIRE_H
#define CORE_BASE_WIRE_H

#include "core/base/buffer.h"

void wire_put_integer(buffer *out, uint64_t value);
void wire_put_text(buffer *out, text value);

typedef struct wire_reader {
    text rest;
    bool damaged; /* stays set after a read past the end, which gives 0 or "" */
} wire_reader;

uint64_t wire_get_integer(wire_reader *in);
/* A number of items still to come, each of at least one byte, so that it is safe to allocate. */
size_t wire_get_count(wire_reader *in);
/* Points into the reader's bytes. */
text wire_get_text(wire_reader *in);

#endif
