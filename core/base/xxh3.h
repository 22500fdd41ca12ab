/* xxHash compiled in, so that it uses the instruction set of the file that includes this. */
#ifndef CORE_BASE_XXH3_H
#define CORE_BASE_XXH3_H

#include "core/base/text.h"

/* Files are hashed from beyond the nearer caches, for which the default is too short. */
#define XXH_PREFETCH_DIST 2048

#ifdef __clang_analyzer__
#define XXH_STATIC_LINKING_ONLY
#else
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

/* XXH3_128bits_update. It exists only on x86-64. */
void xxh128_update_avx2(void *state, text bytes);

#endif
