/*
 * GMP cannot be told that memory has run out, and SIGBUS cannot be returned from. A thread of ours
 * that meets either cancels its run, says why, and sleeps for good. The run's memory is lost, but
 * the process lives. The handlers are in place only while a watch is, and pass on what is not ours.
 */
#include "python/native/native.h"

#include "core/base/cancel.h"

#include <gmp.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static _Thread_local cancel_scope own_scope;

static pthread_mutex_t handlers_lock = PTHREAD_MUTEX_INITIALIZER;
static size_t watch_count;
static struct sigaction earlier_action;
static void *(*earlier_allocate)(size_t);
static void *(*earlier_resize)(void *, size_t, size_t);
static void (*earlier_free)(void *, size_t);

static bool is_cancelled(void *user) {
    python_watch *watch = user;
    return atomic_load(&watch->is_cancelled) != 0;
}

/* NULL on a thread that does not work for us. */
static python_watch *current_watch(void) {
    const cancel_scope *scope = cancel_current();
    return scope == NULL ? NULL : scope->user;
}

static _Noreturn void abandon(python_watch *watch, python_loss loss) {
    atomic_store(&watch->is_cancelled, 1);
    atomic_store(&watch->loss, (int)loss);
    for (;;) {
        pause();
    }
}

static void on_lost_mapping(int signal_number) {
    python_watch *watch = current_watch();
    if (watch != NULL) {
        abandon(watch, PYTHON_LOST_MAPPING);
    }
    sigaction(signal_number, &earlier_action, NULL);
    raise(signal_number);
}

static void *resize_or_abandon(void *memory, size_t old_size, size_t size) {
    python_watch *watch = current_watch();
    if (watch == NULL) {
        return earlier_resize(memory, old_size, size);
    }
    memory = realloc(memory, size);
    if (memory == NULL) {
        abandon(watch, PYTHON_LOST_MEMORY);
    }
    return memory;
}

static void *allocate_or_abandon(size_t size) {
    return current_watch() == NULL ? earlier_allocate(size) : resize_or_abandon(NULL, 0, size);
}

void python_watch_begin(python_watch *watch) {
    pthread_mutex_lock(&handlers_lock);
    if (watch_count++ == 0) {
        sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_lost_mapping}, &earlier_action);
        mp_get_memory_functions(&earlier_allocate, &earlier_resize, &earlier_free);
        mp_set_memory_functions(allocate_or_abandon, resize_or_abandon, earlier_free);
    }
    pthread_mutex_unlock(&handlers_lock);
    cancel_enter(&own_scope, is_cancelled, watch);
}

void python_watch_end(void) {
    cancel_leave(&own_scope);
    pthread_mutex_lock(&handlers_lock);
    if (--watch_count == 0) {
        sigaction(SIGBUS, &earlier_action, NULL);
        mp_set_memory_functions(earlier_allocate, earlier_resize, earlier_free);
    }
    pthread_mutex_unlock(&handlers_lock);
}
