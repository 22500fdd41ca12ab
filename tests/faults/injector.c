#include "tests/faults/injector.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/types.h>

static atomic_long countdown = -1;

static bool fails_with(int cause) {
    if (atomic_fetch_sub(&countdown, 1) != 0) {
        return false;
    }
    errno = cause;
    return true;
}

void injector_arm(long successes) {
    /* cJSON is a shared library, which --wrap does not reach. */
    cJSON_InitHooks(&(cJSON_Hooks){malloc, free});
    atomic_store(&countdown, successes);
}

bool injector_disarm(void) {
    return atomic_exchange(&countdown, -1) < 0;
}

/* The linker fixes these names. NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__real_reallocarray(void *memory, size_t count, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
char *__real_strdup(const char *string);
void *__real_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset);
ssize_t __real_write(int file, const void *bytes, size_t size);
ssize_t __real_pwrite(int file, const void *bytes, size_t size, off_t offset);
int __real_rename(const char *from, const char *to);

void *__wrap_malloc(size_t size) {
    return fails_with(ENOMEM) ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails_with(ENOMEM) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return fails_with(ENOMEM) ? NULL : __real_realloc(memory, size);
}

void *__wrap_reallocarray(void *memory, size_t count, size_t size) {
    return fails_with(ENOMEM) ? NULL : __real_reallocarray(memory, count, size);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return fails_with(ENOMEM) ? NULL : __real_aligned_alloc(alignment, size);
}

char *__wrap_strdup(const char *string) {
    return fails_with(ENOMEM) ? NULL : __real_strdup(string);
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    return fails_with(ENOMEM) ? MAP_FAILED
                              : __real_mmap(address, size, protection, flags, file, offset);
}

ssize_t __wrap_write(int file, const void *bytes, size_t size) {
    return fails_with(ENOSPC) ? -1 : __real_write(file, bytes, size);
}

ssize_t __wrap_pwrite(int file, const void *bytes, size_t size, off_t offset) {
    return fails_with(ENOSPC) ? -1 : __real_pwrite(file, bytes, size, offset);
}

/* Thousands of real flushes would only make the test slow. */
int __wrap_fsync(int file) {
    (void)file;
    return fails_with(EIO) ? -1 : 0;
}

int __wrap_rename(const char *from, const char *to) {
    return fails_with(ENOSPC) ? -1 : __real_rename(from, to);
}
/* NOLINTEND(bugprone-reserved-identifier) */
