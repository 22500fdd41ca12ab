#include "core/arrays/read/file_cache.h"

#include "core/base/memory.h"
#include "core/base/order.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    USUAL_SLOTS = 128,
    LONG_RUN = 1 << 18,
    MOST_SPENT = 1 << 25, /* unmapping interrupts every thread, so it is done seldom */
    HUGE_PAGE = 1 << 21,
    ALL_MAPPINGS = 16384, /* a quarter of Linux's default limit */
    SMALL_FILE = 1 << 16  /* up to here, reading a file costs less than mapping it */
};

typedef struct file_slot {
    bool in_use;
    size_t input;
    uint64_t turn; /* of its last use */
    input_file file;
    size_t spent_from; /* the span of the file that has been read, and is still mapped */
    size_t spent_to;
    char *copy; /* kept for the next small file */
    size_t copy_capacity;
} file_slot;

bool file_cache_init(file_cache *cache, const array_plan *plan, size_t wanted, size_t threads,
                     shf_error *error) {
    size_t count = larger(wanted, USUAL_SLOTS);
    count = count < ALL_MAPPINGS / threads + 1 ? count : ALL_MAPPINGS / threads + 1;
    *cache = (file_cache){.plan = plan, .turn = 1, .slot_count = count};
    if (plan->problem->input_count == 0) {
        cache->slot_count = SIZE_MAX;
        return true;
    }
    cache->slot_of_input =
        allocate(plan->problem->input_count, sizeof *cache->slot_of_input, error);
    cache->slots = allocate(count, sizeof *cache->slots, error);
    return cache->slot_of_input != NULL && cache->slots != NULL;
}

void file_cache_clear(file_cache *cache) {
    for (size_t i = 0; cache->slots != NULL && i < cache->slot_count; i++) {
        input_file_close(&cache->slots[i].file);
        free(cache->slots[i].copy);
    }
    free(cache->slots);
    free(cache->slot_of_input);
    *cache = (file_cache){0};
}

/* It takes whole huge pages, since unmapping part of one costs far more. */
static void unmap_spent(file_slot *slot) {
    const text whole = slot->file.contents;
    const size_t from = slot->spent_from - slot->spent_from % HUGE_PAGE;
    const size_t to =
        smaller((slot->spent_to + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE, whole.length);
    /* The mapping stays valid: a page that is read again simply faults again. */
    (void)madvise((void *)(whole.bytes + from), to - from, MADV_DONTNEED);
    slot->spent_to = 0;
}

void file_cache_release(file_cache *cache) {
    cache->turn++;
    if (cache->spent_bytes < MOST_SPENT) {
        return;
    }
    for (size_t i = 0; i < cache->slot_count; i++) {
        if (cache->slots[i].spent_to > 0) {
            unmap_spent(&cache->slots[i]);
        }
    }
    cache->spent_bytes = 0;
}

/* Slots are reused in turn, but for those that were used since the last release. */
static file_slot *free_a_slot(file_cache *cache) {
    file_slot *slot = NULL;
    do {
        slot = &cache->slots[cache->hand];
        cache->hand = (cache->hand + 1) % cache->slot_count;
    } while (slot->turn == cache->turn);
    if (slot->in_use) {
        cache->slot_of_input[slot->input] = 0;
        input_file_close(&slot->file);
        slot->in_use = false;
        slot->spent_to = 0;
    }
    return slot;
}

static bool read_small_file(file_slot *slot, const problem_input *input, size_t size,
                            shf_error *error) {
    if (!reserve(&slot->copy, &slot->copy_capacity, size, 1, error)) {
        return false;
    }
    int descriptor = open(input->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return fail_reading(error, input->shown, errno);
    }
    size_t length = 0;
    ssize_t got = 1;
    while (length < size && got > 0) {
        got = TEMP_FAILURE_RETRY(read(descriptor, slot->copy + length, size - length));
        length += got > 0 ? (size_t)got : 0;
    }
    int cause = errno;
    close(descriptor);
    slot->file = (input_file){.contents = {slot->copy, length}, .borrowed = true};
    return got >= 0 || fail_reading(error, input->shown, cause);
}

static bool fill_slot(file_cache *cache, size_t input, uint64_t size, shf_error *error) {
    const problem_input *named = &cache->plan->problem->inputs[input];
    file_slot *slot = free_a_slot(cache);
    const size_t position_in_cache = (size_t)(slot - cache->slots);
    bool ok = size <= SMALL_FILE && position_in_cache < USUAL_SLOTS
                  ? read_small_file(slot, named, size, error)
                  : input_file_open(&slot->file, named->path, named->shown, error);
    if (ok && slot->file.contents.length != size) {
        ok = fail_input(error, (position){.file = named->shown},
                        "it changed while it was being checked; run again when it is complete");
    }
    if (!ok) {
        input_file_close(&slot->file);
        return false;
    }
    slot->in_use = true;
    slot->input = input;
    cache->slot_of_input[input] = (uint32_t)position_in_cache + 1;
    return true;
}

bool file_cache_open(file_cache *cache, const array_piece *piece, const unsigned char **data,
                     shf_error *error) {
    if (!piece->in_file) {
        *data = piece->memory;
        return true;
    }
    const array_plan *plan = cache->plan;
    const size_t input = plan->model->views[piece->view].input;
    const uint64_t size = plan->files[piece->view].size;
    if (cache->slot_of_input[input] == 0 && !fill_slot(cache, input, size, error)) {
        return false;
    }
    file_slot *slot = &cache->slots[cache->slot_of_input[input] - 1];
    slot->turn = cache->turn;
    *data = (const unsigned char *)slot->file.contents.bytes + piece->offset;
    return true;
}

void file_cache_drop_pages(file_cache *cache, const array_piece *piece, text bytes) {
    if (!piece->in_file || bytes.length < LONG_RUN) {
        return;
    }
    const array_plan *plan = cache->plan;
    const uint32_t held = cache->slot_of_input[plan->model->views[piece->view].input];
    if (held == 0 || !cache->slots[held - 1].file.mapped) {
        return;
    }
    file_slot *slot = &cache->slots[held - 1];
    const size_t from = (size_t)(bytes.bytes - slot->file.contents.bytes);
    slot->spent_from = slot->spent_to == 0 ? from : smaller(from, slot->spent_from);
    slot->spent_to = larger(from + bytes.length, slot->spent_to);
    cache->spent_bytes += bytes.length;
}
