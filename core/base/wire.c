#include "core/base/wire.h"

/* An integer is seven bits a byte, lowest first; the top bit says that more follow. */
enum {
    MORE = 0x80,
    BITS = 7,
    LONGEST = 10
};

/* Writes the integer, and after it `tail`. */
static inline void put(buffer *out, uint64_t value, text tail) {
    char *next = buffer_extend(out, LONGEST + tail.length);
    if (next == NULL) {
        return;
    }
    for (; value >= MORE; value >>= BITS) {
        *next++ = (char)(value | MORE);
    }
    *next++ = (char)value;
    if (tail.length > 0) {
        memcpy(next, tail.bytes, tail.length);
    }
    out->length = (size_t)(next - out->bytes) + tail.length;
}

void wire_put_integer(buffer *out, uint64_t value) {
    put(out, value, (text){0});
}

void wire_put_text(buffer *out, text value) {
    put(out, value.length, value);
}

uint64_t wire_get_integer(wire_reader *in) {
    uint64_t value = 0;
    for (size_t i = 0; !in->damaged && i < LONGEST && i < in->rest.length; i++) {
        uint64_t byte = (unsigned char)in->rest.bytes[i];
        value |= (byte % MORE) << (i * BITS);
        if (byte < MORE) {
            in->rest = text_after(in->rest, i + 1);
            return value;
        }
    }
    in->damaged = true;
    return 0;
}

size_t wire_get_count(wire_reader *in) {
    uint64_t count = wire_get_integer(in);
    if (count > in->rest.length) {
        in->damaged = true;
        return 0;
    }
    return count;
}

text wire_get_text(wire_reader *in) {
    size_t length = wire_get_count(in);
    if (length == 0) {
        return text_of("");
    }
    text value = {in->rest.bytes, length};
    in->rest = text_after(in->rest, length);
    return value;
}
