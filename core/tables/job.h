/*
 * One check of a tables problem. The scan reads every source in chunks and sorts a record for each
 * row into partitions, by its key's hash. The join then takes one partition at a time, small
 * enough for the cache, and compares the rows of each key.
 */
#ifndef CORE_TABLES_JOB_H
#define CORE_TABLES_JOB_H

#include "core/tables/block_store.h"
#include "core/tables/plan/plan.h"
#include "core/tables/record.h"

struct row_sink;

/* The part of a source that one rank reads. Without ranks, it is the whole source. */
typedef struct segment {
    const table_source *source;
    uint64_t lines_before;
} segment;

typedef struct table_job {
    table_plan plan;
    const shf_problem *problem;
    const run *options;
    const csv_kernels *kernels;
    result *found;

    size_t threads;
    bool borrows_rows;      /* the files fit in memory, so records may point into them */
    uint64_t worker_memory; /* for a thread's roll-up table, or its partition */
    unsigned partition_bits;
    unsigned slice_bits; /* 0 if the partitions are joined whole */
    block_store records;
    segment *segments;
} table_job;

static inline const table_source *source_at(const table_job *job, uint64_t origin) {
    return job->segments[segment_of(origin)].source;
}

static inline position position_at(const table_job *job, uint64_t origin) {
    const segment *part = &job->segments[segment_of(origin)];
    return (position){part->source->shown, part->lines_before + line_in_segment(origin), 0};
}

/* Progress counts chunks, and the join as half as many again. */
static inline uint64_t job_partition_work(const table_job *job) {
    return (job->plan.chunk_count / job->options->part_count / 2 >> job->partition_bits) + 1;
}

/* Empties `records`, and sizes the partitions and the budgets to the input. */
bool job_lay_out(table_job *job, shf_error *error);
bool job_scan(table_job *job, shf_error *error);
/* `sink` may be NULL. */
bool job_join(table_job *job, const struct row_sink *sink, shf_error *error);

#endif
