/*
 * One command on one problem: it joins the options, the kind, the device and the report.
 *
 * 1. job_begin chooses the run's options, stamps the inputs, and starts hashing them.
 * 2. job_run makes a report, opens a device session and calls the command's step. It then waits for
 *    the digests, and makes sure that no input has changed. Checkpoints repeat it for each part.
 * 3. Parts and ranks merge their reports (part.h), if they have the same job_identity.
 * 4. finish_result derives what needs the whole run, and assembles the report.
 * 5. job_end.
 */
#ifndef API_JOB_H
#define API_JOB_H

#include "api/context.h"
#include "core/base/cancel.h"
#include "core/problem/fingerprint.h"
#include "core/problem/kind.h"
#include "core/result/part.h"

/* It points into itself, so it must stay where it began. */
typedef struct job {
    const shf_context *context;
    shf_problem *problem;
    run options;
    timings clock;
    progress meter;
    cancel_scope cancellation;
    output_file output;
    fingerprint_set inputs;
    uint64_t csv_memory; /* taken off the kind's */
} job;

/* Call job_end afterwards, even if it fails. */
bool job_begin(job *work, const shf_context *context, shf_problem *problem, bool hashed,
               shf_error *error);
void job_end(job *work);

/* What a command does: `detail` is its own. */
typedef bool (*job_step)(job *work, const void *detail, report *done, shf_error *error);

/* Gives a report that is not concluded yet; the caller destroys it, even on failure. */
bool job_run(job *work, const command_traits *command, job_step step, const void *detail,
             report **done, shf_error *error);
bool job_check_step(job *work, const void *detail, report *done, shf_error *error);
/* Checks share `index` of `count`. */
bool job_check_share(job *work, size_t index, size_t count, report **share, shf_error *error);

/* What the parts of this run must have in common. Digests of the inputs have to be waited for. */
bool job_identity(job *work, bool with_digests, run_identity *identity, shf_error *error);
/* For shares of one run, each of which has read the databases for itself. */
bool job_expect_same_rows(const run_identity *one, const run_identity *other, shf_error *error);
/* Refuses a problem that was built by calls: a stored part could not tell it from another. */
bool job_expect_source(const job *work, shf_error *error);
bool refuse_csv_of_parts(const shf_context *context, shf_error *error);
/* Tells a report which files were read, which a decoded part does not know. */
bool job_note_inputs(const job *work, report *done, shf_error *error);

#endif
