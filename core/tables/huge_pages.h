/* Huge pages save most of the cost of first touching memory, and of reaching it at random. */
#ifndef CORE_TABLES_HUGE_PAGES_H
#define CORE_TABLES_HUGE_PAGES_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Like malloc. From one huge page on, the size is rounded up to whole ones. */
static inline void *allocate_huge(size_t size) {
    const size_t page = 2 << 20;
    if (size < page) {
        return malloc(size);
    }
    size = (size + page - 1) / page * page;
    void *memory = aligned_alloc(page, size);
    if (memory != NULL) {
        madvise(memory, size, MADV_HUGEPAGE);
    }
    return memory;
}

#endif
