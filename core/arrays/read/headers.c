/* Reads what each file says of its arrays, and none of their elements. */
#include "core/arrays/plan/plan.h"

#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/problem/fingerprint.h"

#include <pthread.h>
#include <unistd.h>

enum {
    USUAL_HEADER_BYTES = 256,
    FILES_PER_TASK = 16
};

typedef struct header_job {
    array_plan *plan;
    shf_problem *problem;
    const fingerprint *prints;
    pthread_mutex_t streams; /* two views may name one pipe */
} header_job;

/* Reading a few bytes costs far less than mapping, which counts where there are 10^5 tiles. */
static text read_start(shf_problem *problem, size_t input, char start[USUAL_HEADER_BYTES]) {
    int descriptor = -1;
    shf_error left_for_later;
    if (!problem_open_descriptor(problem, input, &descriptor, &left_for_later)) {
        return (text){start, 0};
    }
    ssize_t got = read(descriptor, start, USUAL_HEADER_BYTES);
    close(descriptor);
    return (text){start, got < 0 ? 0 : (size_t)got};
}

static bool list_arrays(const array_view *view, array_source source, arena *pool,
                        file_header *header, shf_error *error) {
    source.stated = view->raw;
    header->size = source.size;
    header->format = view->format;
    return (header->format != NULL || array_format_choose(&source, &header->format, error)) &&
           header->format->list(&source, pool, &header->listing, error);
}

static bool read_header(header_job *job, array_file file, arena *pool, file_header *header,
                        shf_error *error) {
    const array_view *view = &job->plan->model->views[file.view];
    const problem_input *input = &job->problem->inputs[file.input];
    const fingerprint *print = job->prints == NULL ? NULL : &job->prints[file.input];
    const array_format *named = array_format_named(text_of(input->path));
    if (print != NULL && print->is_regular && named != NULL && named->holds_header != NULL) {
        char bytes[USUAL_HEADER_BYTES];
        const array_source start = {input->shown, read_start(job->problem, file.input, bytes),
                                    print->size, NULL, false};
        if (named->holds_header(start.contents)) {
            return list_arrays(view, start, pool, header, error);
        }
    }
    input_file opened = {0};
    pthread_mutex_lock(&job->streams);
    bool ok = problem_open_input(job->problem, file.input, &opened, error);
    pthread_mutex_unlock(&job->streams);
    header->stream = opened.borrowed ? opened.contents.bytes : NULL;
    const array_source whole = {input->shown, opened.contents, opened.contents.length, NULL,
                                opened.mapped};
    ok = ok && list_arrays(view, whole, pool, header, error);
    input_file_close(&opened);
    return ok;
}

static bool read_some_headers(void *shared, size_t task, size_t worker, shf_error *error) {
    header_job *job = shared;
    array_plan *plan = job->plan;
    const size_t end = smaller((task + 1) * FILES_PER_TASK, plan->model->file_count);
    for (size_t i = task * FILES_PER_TASK; i < end; i++) {
        if (!read_header(job, plan->model->files[i], &plan->file_pools[worker], &plan->headers[i],
                         error)) {
            return false;
        }
    }
    return true;
}

bool plan_read_headers(array_plan *plan, const run *options, shf_error *error) {
    const size_t file_count = plan->model->file_count;
    const size_t tasks = (file_count + FILES_PER_TASK - 1) / FILES_PER_TASK;
    const size_t threads = smaller(options->threads, tasks);
    plan->headers = arena_allocate(&plan->pool, file_count, sizeof *plan->headers);
    plan->file_pools = arena_allocate(&plan->pool, threads, sizeof *plan->file_pools);
    if (!arena_check(&plan->pool, error)) {
        return false;
    }
    plan->file_pool_count = threads;
    header_job job = {plan, plan->problem, options->prints, PTHREAD_MUTEX_INITIALIZER};
    bool ok = tasks == 0 || run_tasks(threads, tasks, read_some_headers, &job, error);
    pthread_mutex_destroy(&job.streams);
    return ok;
}
