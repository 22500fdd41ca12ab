/* Standard output, standard error, and the progress line. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "sheafcheck.h"

typedef struct progress_line {
    double next_update; /* in seconds of the monotonic clock */
    bool shown;
} progress_line;

/* Shows the context's progress on standard error, if that is a terminal. `line` is borrowed. */
void progress_attach(progress_line *line, shf_context *context);
void progress_erase(progress_line *line);

/* For the value of --format, which may be NULL. */
shf_format standard_output_format(const char *name);

void print_error(const shf_error *error);
/* Writes `output` and all that is still buffered. A full disk or closed pipe is a failure. */
bool print_output(const char *output, shf_error *error);

#endif
