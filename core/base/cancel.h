/*
 * Stopping a run early. A scope belongs to the thread that entered it, and to the threads that
 * work for that one. Once it is cancelled, every new task and allocation in it fails. Each stage
 * already unwinds from those, so only a long loop that does neither has to ask by itself.
 */
#ifndef CORE_BASE_CANCEL_H
#define CORE_BASE_CANCEL_H

#include "core/base/error.h"

#include <stdatomic.h>

typedef struct cancel_scope {
    shf_cancel_function wanted;
    void *user;
    atomic_bool is_cancelled;
    struct cancel_scope *outer;
} cancel_scope;

/* With no function, any scope that the thread is in stays in force. */
void cancel_enter(cancel_scope *scope, shf_cancel_function wanted, void *user);
/* Accepts a zeroed scope. */
void cancel_leave(cancel_scope *scope);

/* A new thread adopts its starter's scope, which may be NULL. */
cancel_scope *cancel_current(void);
void cancel_adopt(cancel_scope *scope);

bool cancel_is_wanted(void);
/* Whether cancel_is_wanted has been true in this scope. It does not ask again. */
bool cancel_was_seen(void);

#define CANCELLED_MESSAGE "cancelled"

static inline bool cancel_check(shf_error *error) {
    return !cancel_is_wanted() || fail_run(error, CANCELLED_MESSAGE);
}

#endif
