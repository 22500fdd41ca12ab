#include "core/arrays/read/file_cache.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/problem/fingerprint.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    USUAL_SLOTS = 128,
    LONG_RUN = 1 << 18,
    MOST_SPENT = 1 << 25, /* unmapping interrupts every thread, so it is done seldom */
    MOST_DECODED = 1 << 23,
    MOST_SWEEPS = 256,
    HUGE_PAGE = 1 << 21,
    ALL_MAPPINGS = 16384, /* a quarter of Linux's default limit */
    SMALL_FILE = 1 << 16  /* up to here, reading a file costs less than mapping it */
};

typedef struct file_slot {
    bool in_use;
    uint32_t number; /* among the model's files */
    uint64_t turn;   /* of its last use */
    input_file file;
    void *decoder;     /* from its format, once an array has needed it */
    size_t decoded;    /* bytes, since its pages were last unmapped */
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
    if (plan->model->file_count == 0) {
        cache->slot_count = SIZE_MAX;
        return true;
    }
    cache->slot_of_file = allocate(plan->model->file_count, sizeof *cache->slot_of_file, error);
    cache->slots = allocate(count, sizeof *cache->slots, error);
    return cache->slot_of_file != NULL && cache->slots != NULL;
}

static void close_slot(const file_cache *cache, file_slot *slot) {
    if (slot->decoder != NULL) {
        cache->plan->headers[slot->number].format->close(slot->decoder);
        slot->decoder = NULL;
    }
    input_file_close(&slot->file);
}

void file_cache_clear(file_cache *cache) {
    for (size_t i = 0; cache->slots != NULL && i < cache->slot_count; i++) {
        close_slot(cache, &cache->slots[i]);
        free(cache->slots[i].copy);
    }
    free(cache->slots);
    free(cache->slot_of_file);
    chunk_cache_clear(&cache->recent);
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
        cache->slot_of_file[slot->number] = 0;
        close_slot(cache, slot);
        slot->in_use = false;
        slot->spent_to = 0;
    }
    return slot;
}

static bool read_small_file(file_slot *slot, shf_problem *problem, size_t input, size_t size,
                            shf_error *error) {
    int descriptor = -1;
    if (!reserve(&slot->copy, &slot->copy_capacity, size, 1, error) ||
        !problem_open_descriptor(problem, input, &descriptor, error)) {
        return false;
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
    return got >= 0 || fail_reading(error, problem->inputs[input].shown, cause);
}

static bool fill_slot(file_cache *cache, uint32_t file, shf_error *error) {
    const array_plan *plan = cache->plan;
    const size_t input = plan->model->files[file].input;
    const uint64_t size = plan->headers[file].size;
    file_slot *slot = free_a_slot(cache);
    const size_t position_in_cache = (size_t)(slot - cache->slots);
    bool ok = true;
    if (plan->headers[file].stream != NULL) {
        slot->file = (input_file){.contents = {plan->headers[file].stream, size}, .borrowed = true};
    } else if (size <= SMALL_FILE && position_in_cache < USUAL_SLOTS) {
        ok = read_small_file(slot, plan->problem, input, size, error);
    } else {
        ok = problem_open_input(plan->problem, input, &slot->file, error);
    }
    if (ok && slot->file.contents.length != size) {
        ok = fail_input(error, (position){.file = plan->problem->inputs[input].shown},
                        "it changed while it was being checked; run again when it is complete");
    }
    if (!ok) {
        input_file_close(&slot->file);
        return false;
    }
    slot->in_use = true;
    slot->number = file;
    cache->slot_of_file[file] = (uint32_t)position_in_cache + 1;
    return true;
}

static file_slot *find_slot(file_cache *cache, uint32_t file, shf_error *error) {
    if (cache->slot_of_file[file] == 0 && !fill_slot(cache, file, error)) {
        return NULL;
    }
    file_slot *slot = &cache->slots[cache->slot_of_file[file] - 1];
    slot->turn = cache->turn;
    return slot;
}

static bool open_decoder(file_cache *cache, file_slot *slot, const array_piece *piece,
                         shf_error *error) {
    const array_source source = {piece_file(cache->plan->problem, piece), slot->file.contents,
                                 slot->file.contents.length, NULL, slot->file.mapped};
    return slot->decoder != NULL || cache->plan->headers[piece->file].format->open(
                                        &source, &cache->recent, &slot->decoder, error);
}

/* Only the format knows which pages it read, so all go. That takes longer in a larger file. */
static void count_decoded(file_slot *slot, size_t bytes) {
    const text whole = slot->file.contents;
    slot->decoded += bytes;
    if (slot->file.mapped && slot->decoded >= larger(MOST_DECODED, whole.length / MOST_SWEEPS)) {
        (void)madvise((void *)whole.bytes, whole.length, MADV_DONTNEED);
        slot->decoded = 0;
    }
}

static bool decode_region(file_cache *cache, file_slot *slot, const array_piece *piece,
                          const int64_t *start, const int64_t *extents, array_window *window,
                          shf_error *error) {
    const array_format *format = cache->plan->headers[piece->file].format;
    int64_t stored_start[ARRAY_MAX_RANK];
    int64_t stored_extents[ARRAY_MAX_RANK];
    size_t own_axis[ARRAY_MAX_RANK];
    for (size_t axis = 0; axis < piece->rank; axis++) {
        const size_t stored = piece_stored_axis(piece, axis);
        stored_start[stored] = start[axis];
        stored_extents[stored] = extents[axis];
        own_axis[stored] = axis;
    }
    int64_t bytes = (int64_t)element_width(piece->dtype, piece->form);
    for (size_t stored = piece->rank; stored-- > 0;) {
        window->strides[own_axis[stored]] = bytes;
        bytes *= stored_extents[stored];
    }
    bool ok = open_decoder(cache, slot, piece, error) &&
              reserve(&window->decoded, &window->decoded_capacity, (size_t)bytes, 1, error) &&
              format->read(slot->decoder, piece->stored, stored_start, stored_extents,
                           window->decoded, error);
    window->data = window->decoded;
    count_decoded(slot, (size_t)bytes);
    return ok;
}

bool file_cache_window(file_cache *cache, const array_piece *piece, const int64_t *start,
                       const int64_t *extents, array_window *window, shf_error *error) {
    window->data = piece->memory;
    if (piece->stored != NULL && piece->memory == NULL) {
        file_slot *slot = find_slot(cache, piece->file, error);
        if (slot == NULL) {
            return false;
        }
        if (piece_is_decoded(piece)) {
            return decode_region(cache, slot, piece, start, extents, window, error);
        }
        window->data = (const unsigned char *)slot->file.contents.bytes + piece->stored->offset;
    }
    for (size_t axis = 0; axis < piece->rank; axis++) {
        window->strides[axis] = piece->strides[axis];
        window->data += start[axis] * piece->strides[axis];
    }
    return true;
}

bool file_cache_extract(file_cache *cache, const array_piece *piece, spool *out, shf_error *error) {
    file_cache_release(cache);
    file_slot *slot = find_slot(cache, piece->file, error);
    const bool ok =
        slot != NULL && open_decoder(cache, slot, piece, error) &&
        cache->plan->headers[piece->file].format->extract(slot->decoder, piece->stored, out, error);
    if (ok) {
        count_decoded(slot, piece->stored->length);
    }
    return ok;
}

void file_cache_drop_pages(file_cache *cache, const run *options, const array_piece *piece,
                           text bytes) {
    if (piece->is_spooled && bytes.length >= LONG_RUN) {
        const size_t before = (uintptr_t)bytes.bytes % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise((void *)(bytes.bytes - before), before + bytes.length, MADV_DONTNEED);
    }
    if (piece->memory != NULL || piece->is_remote || piece_is_decoded(piece) ||
        bytes.length < LONG_RUN) {
        return;
    }
    const uint32_t held = cache->slot_of_file[piece->file];
    if (held == 0 || !cache->slots[held - 1].file.mapped) {
        return;
    }
    file_slot *slot = &cache->slots[held - 1];
    const size_t to = (size_t)(bytes.bytes - slot->file.contents.bytes) + bytes.length;
    const size_t input = cache->plan->model->files[piece->file].input;
    const size_t from =
        smaller(to - bytes.length, fingerprint_follow(options, input, &slot->file, to));
    slot->spent_from = slot->spent_to == 0 ? from : smaller(from, slot->spent_from);
    slot->spent_to = larger(to, slot->spent_to);
    cache->spent_bytes += to - from;
}
