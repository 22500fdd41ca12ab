/*
 * What the Python package calls besides the public header. It is linked with the library and the
 * command line into one shared object, so a call from Python runs the command's own code.
 */
#ifndef PYTHON_NATIVE_NATIVE_H
#define PYTHON_NATIVE_NATIVE_H

#include "sheafcheck.h"

#include <stdatomic.h>

#pragma GCC visibility push(default)

/* ---- One call of a command: call.c ---- */

typedef struct python_call python_call;

shf_status python_call_create(const char *command, python_call **call, shf_error *error);
void python_call_destroy(python_call *call);
/* Both are the call's, until python_call_release_views. */
shf_request *python_call_request(python_call *call);
shf_context *python_call_context(python_call *call);

typedef enum python_purpose {
    PYTHON_ASSERTION, /* only a brief text is wanted */
    PYTHON_RESULT,    /* every finding is kept, unless arrays have very many */
    PYTHON_EVERY_FINDING
} python_purpose;

/* Runs each problem, and writes the files that the options name. */
shf_status python_call_run(python_call *call, python_purpose purpose, shf_error *error);
/* Afterwards nothing is borrowed, and only the results are left. */
void python_call_release_views(python_call *call);

size_t python_call_result_count(const python_call *call);
shf_result *const *python_call_results(const python_call *call);
bool python_call_has_every_finding(const python_call *call);
/* The CSV of one result, with the byte CSV_GUARD_MARK for each guard; NULL if it has none. */
const char *python_call_findings(const python_call *call, size_t index, size_t *length);
/* In the format of the path's extension. */
shf_status python_call_write(const python_call *call, const char *path, shf_error *error);

/* The name of an shf_dtype, or NULL past the last. */
const char *python_dtype_name(size_t dtype);
/* The `sheafcheck` command. `reader` may be NULL. */
int python_main(int argc, char **argv, const shf_file_reader *reader);

/* ---- Keeping the interpreter alive: watch.c ---- */

typedef enum python_loss {
    PYTHON_NO_LOSS,
    PYTHON_LOST_MEMORY,
    PYTHON_LOST_MAPPING
} python_loss;

/* Another thread sets `is_cancelled`, and reads `loss`. After a loss the work never returns. */
typedef struct python_watch {
    atomic_int is_cancelled;
    atomic_int loss;
} python_watch;

/* The watch covers what this thread does between the two. */
void python_watch_begin(python_watch *watch);
void python_watch_end(void);

#pragma GCC visibility pop

#endif
