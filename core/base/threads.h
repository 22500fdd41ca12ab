/* Runs numbered tasks on several threads. */
#ifndef CORE_BASE_THREADS_H
#define CORE_BASE_THREADS_H

#include "core/base/error.h"

#include <pthread.h>

/* `worker` is below the thread count, and no two running tasks share one. */
typedef bool (*task_function)(void *shared, size_t task, size_t worker, shf_error *error);

/*
 * Tasks start in ascending order, and the caller is worker 0. After a failure no later task
 * starts, and the error is that of the lowest failing task, whatever the timing.
 */
bool run_tasks(size_t threads, size_t task_count, task_function work, void *shared,
               shf_error *error);

/* False if the system gives no thread; the caller then does the work itself. */
bool start_thread(pthread_t *thread, void *(*work)(void *), void *argument);

#endif
