/*
 * What the public functions share. A builder has this shape:
 *
 *     shf_error seen;
 *     bool ok = api_expect_kind(site, &SITE_KIND, &seen) && site_add_open(site, ..., &seen);
 *     ok = ok && api_record(site, (builder_call){__func__, .strings = {open}}, &seen);
 *     return api_built(site, ok, &seen, error);
 */
#ifndef API_HANDLES_H
#define API_HANDLES_H

#include "core/problem/kind.h"

/* SHF_OK, or the status of `seen`, which is copied to `error` unless that is NULL. */
shf_status api_status(bool ok, const shf_error *seen, shf_error *error);
/* The same for a builder: a failure also keeps the problem from being checked. */
shf_status api_built(shf_problem *problem, bool ok, const shf_error *seen, shf_error *error);

/* Every builder that has succeeded records its call, by which ranks compare their problems. */
static inline bool api_record(shf_problem *problem, builder_call call, shf_error *error) {
    return history_add_call(&problem->history, call, error);
}

/* Refuses NULL, a problem of another kind, and one whose building failed. */
bool api_expect_kind(const shf_problem *problem, const problem_kind *kind, shf_error *error);
/* Refuses a NULL argument, by name. */
static inline bool api_expect(const void *argument, const char *name, shf_error *error) {
    return argument != NULL || fail_input(error, NOWHERE, "the argument \"%s\" is NULL", name);
}

/*
 * Copies a struct that starts with its size. One from an earlier release, of at least `first_size`,
 * gets zeros for the fields that it lacks. One from a later release must not use its new fields.
 */
bool api_read_sized(void *out, size_t size, const void *given, size_t first_size, const char *type,
                    shf_error *error);
/* A struct's size when the pointer `field` was its last. */
#define SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(void *))

/* A NULL half is 0. A failure leaves `out` as it was. */
bool api_read_tolerance(const char *absolute, const char *relative, tolerance *out,
                        shf_error *error);

/* Gives the buffer's bytes to the caller as a string for shf_free, and empties the buffer. */
bool api_hand_over(buffer *written, char **out, shf_error *error);

#endif
