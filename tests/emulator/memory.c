/* Device memory: pages that are closed to the host, between two that are closed to kernels too. */
#include "tests/emulator/calls.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALIGNMENT = 16,
    UNSET = 0xa5
};

typedef struct allocation {
    char *pages;
    size_t page_bytes;
    uint64_t address;
    size_t size;
    int device;
    struct allocation *next;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;
static size_t bytes_in_use;

void emulator_lock(void) {
    pthread_mutex_lock(&lock);
}

void emulator_unlock(void) {
    pthread_mutex_unlock(&lock);
}

void *pointer_to(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static void expose(const allocation *block, bool exposed) {
    mprotect(block->pages, block->page_bytes, exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void expose_device_memory(bool exposed) {
    for (const allocation *block = allocations; block != NULL; block = block->next) {
        expose(block, exposed);
    }
}

static allocation **find_allocation(uint64_t address) {
    allocation **link = &allocations;
    while (*link != NULL && address - (*link)->address >= (*link)->size) {
        link = &(*link)->next;
    }
    return link;
}

bool is_device_range(uint64_t address, size_t size) {
    const allocation *block = *find_allocation(address);
    return block != NULL && size <= block->address + block->size - address;
}

static int map_allocation(uint64_t *address, size_t bytes) {
    allocation *block = bytes <= device_memory() - bytes_in_use ? malloc(sizeof *block) : NULL;
    if (block == NULL) {
        return OUT_OF_MEMORY;
    }
    size_t page_bytes = round_up(bytes, page_size());
    char *map =
        mmap(NULL, page_bytes + 2 * page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED) {
        free(block);
        return OUT_OF_MEMORY;
    }
    /* The data ends at the guard page, so that a read past it faults. */
    char *pages = map + page_size();
    *address = (uintptr_t)(pages + page_bytes - round_up(bytes, ALIGNMENT));
    *block = (allocation){pages, page_bytes, *address, bytes, current_device(), allocations};
    expose(block, true);
    memset(pages, UNSET, page_bytes);
    expose(block, false);
    allocations = block;
    bytes_in_use += bytes;
    count_object(1);
    return SUCCESS;
}

int hipMalloc(uint64_t *address, size_t bytes) {
    if (!has_context() || bytes == 0) {
        return INVALID_VALUE;
    }
    if (fault_strikes() || fault_is("allocation")) {
        return OUT_OF_MEMORY;
    }
    emulator_lock();
    int code = map_allocation(address, bytes);
    emulator_unlock();
    return code;
}

int hipFree(uint64_t address) {
    emulator_lock();
    allocation **link = find_allocation(address);
    allocation *block = *link;
    bool valid = has_context() && block != NULL && block->address == address;
    if (valid) {
        *link = block->next;
        bytes_in_use -= block->size;
        munmap(block->pages - page_size(), block->page_bytes + 2 * page_size());
        free(block);
        count_object(-1);
    }
    emulator_unlock();
    return valid ? SUCCESS : INVALID_VALUE;
}

int hipPointerGetAttribute(void *value, int attribute, uint64_t address) {
    emulator_lock();
    const allocation *block = *find_allocation(address);
    bool valid = block != NULL && attribute == DRIVER_POINTER_DEVICE_ORDINAL;
    if (valid) {
        *(int *)value = block->device;
    }
    emulator_unlock();
    return valid ? SUCCESS : INVALID_VALUE;
}

int hipHostMalloc(void **memory, size_t bytes, unsigned flags) {
    if (!has_context() || flags != 0) {
        return INVALID_VALUE;
    }
    *memory = fault_strikes() ? NULL : malloc(bytes);
    count_object(*memory != NULL);
    return *memory != NULL ? SUCCESS : OUT_OF_MEMORY;
}

int hipHostFree(void *memory) {
    free(memory);
    count_object(-1);
    return SUCCESS;
}

ALSO_CALLED(cuMemAlloc_v2, hipMalloc);
ALSO_CALLED(cuMemFree_v2, hipFree);
ALSO_CALLED(cuPointerGetAttribute, hipPointerGetAttribute);
ALSO_CALLED(cuMemHostAlloc, hipHostMalloc);
ALSO_CALLED(cuMemFreeHost, hipHostFree);
