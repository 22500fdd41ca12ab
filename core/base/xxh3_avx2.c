#include "core/base/xxh3.h"

#ifdef __x86_64__
void xxh128_update_avx2(void *state, text bytes) {
    XXH3_128bits_update(state, bytes.bytes, bytes.length);
}
#endif
