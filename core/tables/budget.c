/* Fits a check to its memory. */
#include "core/tables/job.h"

#include "core/tables/join/slices.h"

enum {
    THREAD_MEMORY = 24 << 20, /* a chunk's index, a batch, and the pages mapped around them */
    FIXED_MEMORY = 16 << 20,  /* the program, its libraries and the findings */
    PARTITION_INPUT = 512 << 10,
    SMALLEST_BLOCK = 4 << 10,
    LARGEST_BLOCK = 64 << 10,
    SPILLING_BLOCK = 16 << 10,
    MOST_PARTITION_BITS = 11,
    SLICED_PARTITION_BITS = 8,
    PARTITIONS_A_THREAD = 8,
    SLICE_INPUT = 128 << 10,
    PACKED_SLICE_INPUT = 2 << 20
};

static uint64_t within(uint64_t value, uint64_t least, uint64_t greatest) {
    if (value < least) {
        return least;
    }
    return value > greatest ? greatest : value;
}

/* A roll-up's records follow its keys, which are seldom many more than another view has rows. */
static uint64_t bytes_of_rows(const table_plan *plan) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < plan->source_count; i++) {
        const table_source *source = &plan->sources[i];
        uint64_t length = source->size;
        const view_plan *view = &plan->views[source->view];
        bytes += view->stated->rolls_up ? length / 8 : length;
    }
    return bytes;
}

/* Packed rows already lie side by side, so copying them pays only in a large partition. */
static uint64_t slice_input(const table_plan *plan) {
    for (size_t i = 0; i < plan->source_count; i++) {
        if (!plan->sources[i].packs) {
            return SLICE_INPUT;
        }
    }
    return PACKED_SLICE_INPUT;
}

/* Trades small partitions for slices of large ones, as far as the threads and the memory allow. */
static void prefer_slices(table_job *job, uint64_t share) {
    unsigned bits = SLICED_PARTITION_BITS;
    while (bits < job->partition_bits && ((size_t)1 << bits < PARTITIONS_A_THREAD * job->threads ||
                                          share >> bits > job->worker_memory / 16)) {
        bits++;
    }
    if (bits >= job->partition_bits) {
        return;
    }
    job->partition_bits = bits;
    const uint64_t most = slice_input(&job->plan);
    while (share >> (bits + job->slice_bits) > most && job->slice_bits < MOST_SLICE_BITS) {
        job->slice_bits++;
    }
}

/*
 * Of the memory, the mapped files may take a third. The records take half of what is left, and the
 * threads' tables a quarter; the rest is for glue's output, and a margin.
 */
bool job_lay_out(table_job *job, shf_error *error) {
    const run *options = job->options;
    uint64_t memory =
        within(options->memory, 2 * (uint64_t)FIXED_MEMORY, UINT64_MAX) - FIXED_MEMORY;
    uint64_t bytes = bytes_of_rows(&job->plan);
    job->threads = (size_t)within(memory / THREAD_MEMORY, 1, options->threads);
    job->borrows_rows = bytes < memory / 3;
    memory -= job->borrows_rows ? bytes : 0;
    job->worker_memory = memory / 4 / job->threads;

    /* Each thread holds an open block for each partition. */
    uint64_t share = bytes / options->part_count;
    uint64_t open_memory = memory / 4 / job->threads;
    job->partition_bits = 0;
    while (share >> job->partition_bits > PARTITION_INPUT &&
           open_memory >> job->partition_bits >= 2 * (uint64_t)SMALLEST_BLOCK &&
           (share >> job->partition_bits > job->worker_memory / 16 ||
            (job->partition_bits < MOST_PARTITION_BITS &&
             open_memory >> job->partition_bits >= 2 * (uint64_t)SPILLING_BLOCK))) {
        job->partition_bits++;
    }
    job->slice_bits = 0;
    if (job->borrows_rows && !job->plan.gluing) {
        prefer_slices(job, share);
    }
    uint64_t block = within(open_memory, 0, share / 8 / job->threads) >> job->partition_bits;
    block_store_clear(&job->records);
    return block_store_init(
        &job->records, (size_t)1 << job->partition_bits,
        (size_t)within(block - block % STORE_PADDING, SMALLEST_BLOCK, LARGEST_BLOCK), memory / 2,
        error);
}
