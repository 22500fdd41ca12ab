#include "core/base/text.h"

#include "core/base/order.h"

#include <endian.h>
#include <stdint.h>
#include <strings.h>
#include <utf8proc.h>

int text_compare(text a, text b) {
    size_t shared = smaller(a.length, b.length);
    int order = shared == 0 ? 0 : memcmp(a.bytes, b.bytes, shared);
    if (order != 0) {
        return order;
    }
    return compare_unsigned(a.length, b.length);
}

bool text_starts_with(text whole, const char *prefix) {
    text start = text_of(prefix);
    return whole.length >= start.length && text_equal((text){whole.bytes, start.length}, start);
}

bool text_has_extension(text path, const char *extension) {
    size_t length = strlen(extension);
    return path.length >= length &&
           strncasecmp(path.bytes + path.length - length, extension, length) == 0;
}

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t';
}

text text_trim(text value) {
    while (value.length > 0 && is_space(value.bytes[0])) {
        value = text_after(value, 1);
    }
    while (value.length > 0 && is_space(value.bytes[value.length - 1])) {
        value.length--;
    }
    return value;
}

size_t text_utf8_prefix(text value) {
    const uint64_t high_bits = 0x8080808080808080U;
    size_t offset = 0;
    for (uint64_t block[4]; value.length - offset >= sizeof block; offset += sizeof block) {
        memcpy(block, value.bytes + offset, sizeof block);
        if (((block[0] | block[1] | block[2] | block[3]) & high_bits) != 0) {
            break;
        }
    }
    while (offset < value.length) {
        uint64_t word = high_bits;
        if (value.length - offset >= sizeof word) {
            memcpy(&word, value.bytes + offset, sizeof word);
        }
        if ((word & high_bits) == 0) {
            offset += sizeof word;
            continue;
        }
        offset += (size_t)__builtin_ctzll(le64toh(word & high_bits)) / 8;
        const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)value.bytes + offset;
        const size_t left = value.length - offset;
        utf8proc_int32_t code = 0;
        utf8proc_ssize_t size = 1;
        if (bytes[0] >= 0xc2 && bytes[0] <= 0xdf && left > 1 && (bytes[1] & 0xc0) == 0x80) {
            size = 2;
        } else if (bytes[0] >= 0x80) {
            size = utf8proc_iterate(bytes, (utf8proc_ssize_t)left, &code);
        }
        if (size <= 0) {
            break;
        }
        offset += (size_t)size;
    }
    return offset;
}

int text_shown_length(text value) {
    size_t length = 200;
    if (value.length <= length) {
        return (int)value.length;
    }
    while (length > 0 && is_continuation_byte(value.bytes[length])) {
        length--;
    }
    return (int)length;
}
