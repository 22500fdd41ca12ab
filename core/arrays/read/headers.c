/* Reads what each view's file says of its arrays, and none of their elements. */
#include "core/arrays/plan/plan.h"

#include "core/base/order.h"
#include "core/base/threads.h"
#include "core/formats/npy.h"
#include "core/formats/safetensors.h"
#include "core/problem/fingerprint.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

enum {
    USUAL_HEADER_BYTES = 256,
    VIEWS_PER_TASK = 16
};

typedef struct header_job {
    array_plan *plan;
    shf_problem *problem;
    const fingerprint *prints;
    pthread_mutex_t streams; /* two views may name one pipe */
} header_job;

static bool use_raw_layout(const array_view *view, text contents, position at, view_file *file,
                           shf_error *error) {
    if (text_has_extension(text_of(at.file), ".npy") ||
        text_has_extension(text_of(at.file), ".safetensors")) {
        return fail_input(
            error, at,
            "\"dtype\" and \"shape\" are for raw bytes, and this file states its own; "
            "leave them out");
    }
    if (view->raw->length != contents.length) {
        return fail_input(error, at,
                          "it has %zu bytes, but its \"dtype\" and \"shape\" need %" PRIu64,
                          contents.length, view->raw->length);
    }
    file->arrays[0] = *view->raw;
    return true;
}

static bool check_arrived(text contents, position at, shf_error *error) {
    if (contents.length == 0) {
        return fail_input(error, at, "it is empty; write or copy it again");
    }
    return !text_starts_with(contents, "version https://git-lfs") ||
           fail_input(error, at, "it is a Git LFS pointer; fetch the array with `git lfs pull`");
}

/* A pipe has no extension. */
static bool is_safetensors(text name, text contents) {
    return text_has_extension(name, ".safetensors") ||
           (!text_has_extension(name, ".npy") && !npy_has_magic(contents) &&
            safetensors_starts_header(contents));
}

/* `contents` is the whole file, or holds a .npy header. */
static bool parse_header(const array_view *view, const char *shown, text contents, arena *pool,
                         view_file *file, shf_error *error) {
    const position at = {.file = shown};
    if (view->raw == NULL && !check_arrived(contents, at, error)) {
        return false;
    }
    if (view->raw == NULL && is_safetensors(text_of(shown), contents)) {
        return safetensors_read_header(contents, shown, pool, &file->arrays, &file->array_count,
                                       error);
    }
    file->arrays = arena_allocate(pool, 1, sizeof *file->arrays);
    file->array_count = 1;
    if (!arena_check(pool, error)) {
        return false;
    }
    if (view->raw != NULL) {
        return use_raw_layout(view, contents, at, file, error);
    }
    if (!text_has_extension(text_of(shown), ".npy") &&
        !text_has_extension(text_of(shown), ".npz") && !npy_has_magic(contents)) {
        return fail_input(error, at,
                          "it is neither .npy nor .safetensors; for raw bytes, give the view a "
                          "\"dtype\" and a \"shape\" in a problem file");
    }
    if (!npy_read_header(contents, file->size, shown, pool, file->arrays, error)) {
        return false;
    }
    file->unread = file->size - file->arrays->offset - file->arrays->length;
    return true;
}

/* Reading a few bytes costs far less than mapping, which counts where there are 10^5 tiles. */
static text read_start(const char *path, char start[USUAL_HEADER_BYTES]) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return (text){start, 0};
    }
    ssize_t got = read(descriptor, start, USUAL_HEADER_BYTES);
    close(descriptor);
    return (text){start, got < 0 ? 0 : (size_t)got};
}

static bool read_header(header_job *job, const array_view *view, arena *pool, view_file *file,
                        shf_error *error) {
    const problem_input *input = &job->problem->inputs[view->input];
    const fingerprint *print = job->prints == NULL ? NULL : &job->prints[view->input];
    if (print != NULL && print->is_regular && text_has_extension(text_of(input->path), ".npy")) {
        char bytes[USUAL_HEADER_BYTES];
        text start = read_start(input->path, bytes);
        file->size = print->size;
        if (npy_holds_header(start)) {
            return parse_header(view, input->shown, start, pool, file, error);
        }
    }
    input_file opened = {0};
    pthread_mutex_lock(&job->streams);
    bool ok = problem_open_input(job->problem, view->input, &opened, error);
    pthread_mutex_unlock(&job->streams);
    file->size = opened.contents.length;
    file->stream = opened.borrowed ? opened.contents.bytes : NULL;
    ok = ok && parse_header(view, input->shown, opened.contents, pool, file, error);
    input_file_close(&opened);
    return ok;
}

static bool read_some_headers(void *shared, size_t task, size_t worker, shf_error *error) {
    header_job *job = shared;
    const array_model *model = job->problem->body;
    size_t end = (task + 1) * VIEWS_PER_TASK;
    for (size_t i = task * VIEWS_PER_TASK; i < end && i < model->view_names.count; i++) {
        if (model->views[i].input != NO_INPUT &&
            !read_header(job, &model->views[i], &job->plan->file_pools[worker],
                         &job->plan->files[i], error)) {
            return false;
        }
    }
    return true;
}

bool plan_read_headers(array_plan *plan, const run *options, shf_error *error) {
    const array_model *model = plan->model;
    const size_t view_count = model->view_names.count;
    const size_t tasks = (view_count + VIEWS_PER_TASK - 1) / VIEWS_PER_TASK;
    const size_t threads = smaller(options->threads, tasks);
    plan->has_files = plan->problem->input_count > 0;
    plan->files = arena_allocate(&plan->pool, view_count, sizeof *plan->files);
    plan->file_pools = arena_allocate(&plan->pool, threads, sizeof *plan->file_pools);
    if (!arena_check(&plan->pool, error)) {
        return false;
    }
    plan->file_pool_count = threads;
    header_job job = {plan, plan->problem, options->prints, PTHREAD_MUTEX_INITIALIZER};
    bool ok = !plan->has_files || run_tasks(threads, tasks, read_some_headers, &job, error);
    pthread_mutex_destroy(&job.streams);
    return ok;
}
