#include "core/base/threads.h"

#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/base/order.h"

#include <stdatomic.h>
#include <stdlib.h>

/* No task recurses deeply, and small stacks leave room under a limit on address space. */
enum {
    STACK_SIZE = 2 << 20
};

typedef struct task_queue {
    task_function work;
    void *shared;
    size_t task_count;
    cancel_scope *scope;
    atomic_size_t next;
    atomic_bool stopped;
} task_queue;

typedef struct task_thread {
    task_queue *queue;
    size_t index;
    pthread_t thread;
    size_t failed_task; /* SIZE_MAX if none */
    shf_error error;
} task_thread;

static void *work_through_queue(void *argument) {
    task_thread *self = argument;
    task_queue *queue = self->queue;
    cancel_adopt(queue->scope);
    while (!atomic_load(&queue->stopped)) {
        size_t task = atomic_fetch_add(&queue->next, 1);
        if (task >= queue->task_count) {
            break;
        }
        if (!cancel_check(&self->error) ||
            !queue->work(queue->shared, task, self->index, &self->error)) {
            self->failed_task = task;
            atomic_store(&queue->stopped, true);
        }
    }
    return NULL;
}

bool start_thread(pthread_t *thread, void *(*work)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool started = pthread_create(thread, &attributes, work, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* Gives the number of workers that run, the caller included. Fewer than asked only costs time. */
static size_t start_workers(task_thread *workers, size_t count) {
    size_t running = 1;
    while (running < count &&
           start_thread(&workers[running].thread, work_through_queue, &workers[running])) {
        running++;
    }
    return running;
}

bool run_tasks(size_t threads, size_t task_count, task_function work, void *shared,
               shf_error *error) {
    size_t count = smaller(threads, task_count);
    if (count <= 1) {
        bool ok = true;
        for (size_t task = 0; ok && task < task_count; task++) {
            ok = cancel_check(error) && work(shared, task, 0, error);
        }
        return ok;
    }
    task_thread *workers = allocate(count, sizeof *workers, error);
    if (workers == NULL) {
        return false;
    }
    task_queue queue = {
        .work = work, .shared = shared, .task_count = task_count, .scope = cancel_current()};
    for (size_t i = 0; i < count; i++) {
        workers[i].queue = &queue;
        workers[i].index = i;
        workers[i].failed_task = SIZE_MAX;
    }
    size_t running = start_workers(workers, count);
    work_through_queue(&workers[0]);

    const task_thread *first_failed = &workers[0];
    for (size_t i = 1; i < running; i++) {
        pthread_join(workers[i].thread, NULL);
        if (workers[i].failed_task < first_failed->failed_task) {
            first_failed = &workers[i];
        }
    }
    bool ok = first_failed->failed_task == SIZE_MAX;
    if (!ok) {
        *error = first_failed->error;
    }
    free(workers);
    return ok;
}
