/*
 * Filters. A back end clears the places of a batch that certainly agree, and lists the others as
 * suspects for the judge. It may be unsure of any place, and must never clear a wrong one.
 */
#ifndef CORE_COMPARE_BACKEND_H
#define CORE_COMPARE_BACKEND_H

#include "core/base/arena.h"
#include "core/base/machine.h"

#define BATCH_MAX_RANK 32

/* One claim at each place of a batch. Everything is borrowed, and `data` may be unaligned. */
typedef struct operand {
    const unsigned char *data;
    const int64_t *strides; /* in bytes, one for each axis of the batch */
    shf_dtype dtype;
    bool swapped; /* its byte order is not this machine's */
    bool on_device;
    void *stream;
    bool has_nodata;      /* a place where any operand holds nodata is a suspect */
    uint64_t nodata_bits; /* matched by value: a NaN stands for every NaN, a zero for both */
} operand;

typedef struct filter_rule {
    double absolute; /* both are rounded down from the exact tolerance; 0 and 0 is equality */
    double relative;
    uint64_t ulp;
    bool has_ulp;
    bool by_bits;
    bool nan_differs; /* a back end disregards it, but counts the NaNs */
} filter_rule;

/* A box of places, numbered in C order, with the same operands at each. */
typedef struct batch {
    size_t rank;
    const int64_t *extents;
    size_t operand_count;
    const operand *operands;
    filter_rule rule;
    uint64_t overlaps; /* how many overlaps the places stand for; 0 means one each */
    /*
     * If set, the first operands are this program's inputs and the rest are what its outputs should
     * be, all of integer types that int64 holds. A place is cleared only if nothing overflows or
     * fails and all are equal.
     */
    const struct program *program;

    /* Only a device heeds these. */
    uint64_t most_suspects;  /* past so many it gives up; 0 means no limit */
    bool wants_elements;     /* see filter_answer */
    uint64_t leading_places; /* how many of the first places are wanted too */
} batch;

/* The caller owns `suspects`, which a filter grows with reserve(); it can be reused. */
typedef struct filter_answer {
    uint64_t *suspects; /* ascending */
    size_t suspect_count;
    size_t suspect_capacity;
    uint64_t nan_places; /* cleared places at which every operand is NaN */
    uint64_t widest;     /* a cleared place whose exact gap no other cleared place exceeds */
    bool has_widest;     /* whether a cleared place has a gap above 0 */

    bool gave_up; /* nothing was cleared, and the rest is empty */
    /*
     * Columns, as `fetch` fills them, of the elements at the suspects, then at the widest place,
     * then at the leading ones. The caller owns them too.
     */
    unsigned char *elements;
    size_t element_capacity;
    size_t column_bytes;
} filter_answer;

/* Empties it, but keeps its memory. */
static inline void filter_answer_reset(filter_answer *answer) {
    *answer = (filter_answer){.suspects = answer->suspects,
                              .suspect_capacity = answer->suspect_capacity,
                              .elements = answer->elements,
                              .element_capacity = answer->element_capacity};
}

/*
 * Batches that are filtered together, and may be again. None is empty. Only their `rule` and
 * `leading_places` may change in between, so a device derives the rest once.
 */
typedef struct batch_list {
    batch *works;
    size_t count;
    void *derived; /* the device's; NULL at first */
    arena pool;    /* holds that, and whatever else the caller likes */
} batch_list;

/* Any thread may call these. `filter` overwrites all of `answer` but its capacity. */
typedef struct backend {
    bool (*takes)(void *state, const batch *work);
    bool (*filter)(void *state, const batch *work, filter_answer *answer, shf_error *error);
    /* The CPU lacks the next two. This filters them all in one launch. */
    bool (*filter_all)(void *state, batch_list *list, filter_answer *answers, shf_error *error);
    /*
     * Copies places `first` to `first + count - 1` out of device or host memory. Operand k goes to
     * out + k * column_bytes, dense and in this machine's byte order.
     */
    bool (*fetch)(void *state, const batch *work, uint64_t first, size_t count, unsigned char *out,
                  size_t column_bytes, shf_error *error);
    void *state;
} backend;

static inline uint64_t batch_places(const batch *work) {
    uint64_t places = 1;
    for (size_t axis = 0; axis < work->rank; axis++) {
        places *= (uint64_t)work->extents[axis];
    }
    return places;
}

/* The CPU's filters take every batch in host memory that has no program. */
backend cpu_backend(instruction_set isa);

#endif
