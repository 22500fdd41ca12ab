#include "cli/terminal.h"

#include "cli/fatal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.5;
static const double UPDATE_SECONDS = 0.1;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void show_progress(void *user, uint64_t done, uint64_t total) {
    progress_line *line = user;
    double now = seconds_now();
    if (now < line->next_update || total == 0) {
        return;
    }
    double share = done < total ? (double)done / (double)total : 1;
    fprintf(stderr, "\rchecking: %3.0f%%", 100 * share);
    line->next_update = now + UPDATE_SECONDS;
    line->shown = true;
}

void progress_attach(progress_line *line, shf_context *context) {
    *line = (progress_line){.next_update = seconds_now() + QUIET_SECONDS};
    if (isatty(STDERR_FILENO)) {
        shf_context_set_progress(context, show_progress, line);
    }
}

void progress_erase(progress_line *line) {
    if (line->shown) {
        fprintf(stderr, "\r%*s\r", (int)strlen("checking: 100%"), "");
        line->shown = false;
    }
}

void print_error(const shf_error *error) {
    fprintf(stderr, "%s\n", error->message);
}

bool print_output(const char *output, shf_error *error) {
    if (fputs(output, stdout) >= 0 && fflush(stdout) == 0 && !ferror(stdout)) {
        return true;
    }
    *error = (shf_error){SHF_FAILED, INTERRUPTED};
    if (!was_interrupted()) {
        snprintf(error->message, sizeof error->message, "cannot write to standard output: %s",
                 strerror(errno));
    }
    return false;
}
