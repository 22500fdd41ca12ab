#include "core/base/cancel.h"

static _Thread_local cancel_scope *current;

void cancel_enter(cancel_scope *scope, shf_cancel_function wanted, void *user) {
    *scope = (cancel_scope){.wanted = wanted, .user = user, .outer = current};
    if (wanted != NULL) {
        current = scope;
    }
}

void cancel_leave(cancel_scope *scope) {
    if (current == scope) {
        current = scope->outer;
    }
}

cancel_scope *cancel_current(void) {
    return current;
}

void cancel_adopt(cancel_scope *scope) {
    current = scope;
}

bool cancel_was_seen(void) {
    return current != NULL && atomic_load(&current->is_cancelled);
}

bool cancel_is_wanted(void) {
    cancel_scope *scope = current;
    if (scope == NULL) {
        return false;
    }
    if (!atomic_load(&scope->is_cancelled) && scope->wanted(scope->user)) {
        atomic_store(&scope->is_cancelled, true);
    }
    return atomic_load(&scope->is_cancelled);
}
