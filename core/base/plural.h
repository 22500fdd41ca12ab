/* The ending of a counted noun, for a message such as "%zu row%s". */
#ifndef CORE_BASE_PLURAL_H
#define CORE_BASE_PLURAL_H

#include <stdint.h>

static inline const char *plural_ending(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
