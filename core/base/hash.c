#include "core/base/hash.h"

/* Compiled in, so that short keys do not pay for a call into a shared library. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t hash_text(text value) {
    return XXH3_64bits(value.bytes, value.length);
}
