#include "core/base/hash.h"

#include "core/base/xxh3.h"

uint64_t hash_text(text value) {
    return XXH3_64bits(value.bytes, value.length);
}
