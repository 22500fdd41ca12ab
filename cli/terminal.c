#include "cli/terminal.h"

#include "cli/fatal.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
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

static bool wants_colour(void) {
    const char *refused = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    /* Open MPI's launcher gives its ranks a terminal, wherever their output goes in the end. */
    bool launched = getenv("OMPI_COMM_WORLD_RANK") != NULL;
    return isatty(STDOUT_FILENO) && !launched && (refused == NULL || *refused == '\0') &&
           (terminal == NULL || strcmp(terminal, "dumb") != 0);
}

shf_format standard_output_format(const char *name) {
    static const char *const NAMES[] = {[SHF_FORMAT_JSON] = "json",
                                        [SHF_FORMAT_MARKDOWN] = "markdown",
                                        [SHF_FORMAT_HTML] = "html",
                                        [SHF_FORMAT_JUNIT] = "junit"};
    for (shf_format format = SHF_FORMAT_JSON; format <= SHF_FORMAT_JUNIT; format++) {
        if (name != NULL && strcmp(name, NAMES[format]) == 0) {
            return format;
        }
    }
    return wants_colour() ? SHF_FORMAT_COLOUR_TEXT : SHF_FORMAT_TEXT;
}

/* CI servers obey ##[ and ##word[ anywhere in a line, and the message may quote an argument. */
static const char *find_ci_command(const char *line) {
    for (const char *at = strstr(line, "##"); at != NULL; at = strstr(at + 1, "##")) {
        const char *end = at + 2;
        while (isalpha((unsigned char)*end)) {
            end++;
        }
        if (*end == '[') {
            return at;
        }
    }
    return NULL;
}

void print_error(const shf_error *error) {
    const char *rest = error->message;
    for (const char *at = find_ci_command(rest); at != NULL; at = find_ci_command(rest)) {
        fprintf(stderr, "%.*s\\u0023", (int)(at - rest), rest);
        rest = at + 1;
    }
    fprintf(stderr, "%s\n", rest);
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
