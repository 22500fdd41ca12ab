/*
 * A member of an archive can be read only from its start, and its checksum covers all of it. So
 * each is read through before any is compared, and each thread spools those that are compressed.
 */
#include "core/arrays/read/file_cache.h"

#include "core/base/memory.h"
#include "core/base/order.h"
#include "core/base/threads.h"

#include <stdlib.h>

enum {
    MOST_IN_MEMORY = 16 << 20 /* for each thread */
};

typedef struct archive_member {
    array_piece *piece;
    size_t worker;
    uint64_t offset; /* in that one's spool */
} archive_member;

typedef struct archive_worker {
    file_cache files;
    spool elements;
} archive_worker;

typedef struct archive_job {
    archive_member *members;
    size_t count;
    archive_worker *workers;
} archive_job;

static bool extract_one(void *shared, size_t task, size_t worker, shf_error *error) {
    const archive_job *job = shared;
    archive_member *member = &job->members[task];
    archive_worker *own = &job->workers[worker];
    member->worker = worker;
    member->offset = own->elements.written + own->elements.pending.length;
    return file_cache_extract(&own->files, member->piece, &own->elements, error);
}

static bool extract_all(array_plan *plan, const run *options, archive_job *job, size_t threads,
                        shf_error *error) {
    plan->extracted = arena_allocate(&plan->pool, threads, sizeof *plan->extracted);
    bool ok = arena_check(&plan->pool, error);
    plan->extracted_count = ok ? threads : 0;
    for (size_t i = 0; ok && i < threads; i++) {
        job->workers[i].elements.memory = smaller(MOST_IN_MEMORY, options->memory / 16 / threads);
        ok = file_cache_init(&job->workers[i].files, plan, 1, threads, error);
    }
    ok = ok && run_tasks(threads, job->count, extract_one, job, error);
    for (size_t i = 0; ok && i < threads; i++) {
        ok = spool_finish(&job->workers[i].elements, &plan->extracted[i], error);
    }
    for (const archive_member *member = job->members; ok && member < job->members + job->count;
         member++) {
        const input_file *spooled = &plan->extracted[member->worker];
        if (member->piece->stored->is_compressed) {
            member->piece->memory = (const unsigned char *)spooled->contents.bytes + member->offset;
            member->piece->is_spooled = spooled->mapped;
        }
    }
    return ok;
}

static bool is_archived(const array_piece *piece) {
    return piece->stored != NULL && piece->stored->is_archived;
}

bool plan_extract_pieces(array_plan *plan, const run *options, shf_error *error) {
    archive_job job = {0};
    for (size_t i = 0; i < plan->piece_count; i++) {
        job.count += is_archived(&plan->pieces[i]);
    }
    if (job.count == 0) {
        return true;
    }
    const size_t threads = smaller(options->threads, job.count);
    job.members = allocate(job.count, sizeof *job.members, error);
    job.workers = allocate(threads, sizeof *job.workers, error);
    bool ok = job.members != NULL && job.workers != NULL;
    for (size_t i = 0, next = 0; ok && i < plan->piece_count; i++) {
        if (is_archived(&plan->pieces[i])) {
            job.members[next++].piece = &plan->pieces[i];
        }
    }
    ok = ok && extract_all(plan, options, &job, threads, error);
    for (size_t i = 0; job.workers != NULL && i < threads; i++) {
        file_cache_clear(&job.workers[i].files);
        spool_clear(&job.workers[i].elements);
    }
    free(job.workers);
    free(job.members);
    return ok;
}
