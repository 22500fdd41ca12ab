/*
 * sweep OUTPUT ARGUMENT...: runs a command line again and again in this process, failing each of
 * its allocations and writes in turn. OUTPUT is the file that the command writes. A sanitized
 * build also finds any leak, at the end.
 */
#include "cli/cli.h"
#include "core/base/buffer.h"
#include "core/base/input_file.h"
#include "core/base/output_file.h"
#include "tests/faults/injector.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ARGUMENTS = 32,
    LONGEST_ARGUMENT = 512
};

static const char EARLIER[] = "an earlier file";

static const char UNCHECKED[] = "could not be checked";

typedef struct outcome {
    int status;
    bool injected;
    buffer printed;
    buffer complaint;
    buffer written;
    size_t files;
} outcome;

static FILE *capture(FILE **stream, char **bytes, size_t *length) {
    FILE *original = *stream;
    *stream = open_memstream(bytes, length);
    return original;
}

static void release(FILE **stream, FILE *original, char **bytes, buffer *kept) {
    fclose(*stream);
    *stream = original;
    buffer_add_string(kept, *bytes);
    free(*bytes);
}

static size_t count_entries(const char *path) {
    size_t count = 0;
    DIR *folder = opendir(path);
    while (folder != NULL && readdir(folder) != NULL) {
        count++;
    }
    return folder != NULL && closedir(folder) == 0 ? count : 0;
}

static outcome attempt(int argc, char **argv, long successes) {
    /* Parsing cuts its arguments up. */
    char copies[MOST_ARGUMENTS][LONGEST_ARGUMENT];
    char *arguments[MOST_ARGUMENTS + 1] = {0};
    for (int i = 0; i < argc; i++) {
        snprintf(copies[i], sizeof copies[i], "%s", argv[i]);
        arguments[i] = copies[i];
    }
    outcome seen = {0};

    char *captured[2] = {0};
    size_t lengths[2] = {0};
    FILE *output = capture(&stdout, &captured[0], &lengths[0]);
    FILE *errors = capture(&stderr, &captured[1], &lengths[1]);
    injector_arm(successes);
    seen.status = cli_main(argc, arguments, NULL);
    seen.injected = injector_disarm();
    release(&stdout, output, &captured[0], &seen.printed);
    release(&stderr, errors, &captured[1], &seen.complaint);

    shf_error error;
    input_file file;
    input_file_open(&file, argv[0], argv[0], &error);
    buffer_add(&seen.written, file.contents);
    input_file_close(&file);
    if (!text_is(buffer_text(&seen.written), EARLIER)) {
        write_whole_file(argv[0], text_of(EARLIER), &error);
    }
    seen.files = count_entries(".") + count_entries("/proc/self/fd");
    return seen;
}

static void outcome_clear(outcome *seen) {
    buffer_clear(&seen->printed);
    buffer_clear(&seen->complaint);
    buffer_clear(&seen->written);
}

/* A failure may be survived, but then nothing may differ from the clean run. */
static const char *fault_in(const outcome *seen, const outcome *clean) {
    if (seen->files != clean->files) {
        return "it left a file behind, or open";
    }
    if (seen->status == SHF_FAILED) {
        /* A run that keeps going reports on its other problems. */
        text printed = buffer_text(&seen->printed);
        bool admits_failure =
            memmem(printed.bytes, printed.length, UNCHECKED, strlen(UNCHECKED)) != NULL;
        if ((printed.length > 0 && !admits_failure) || seen->complaint.length == 0) {
            return "it printed a verdict, or no reason";
        }
        return text_is(buffer_text(&seen->written), EARLIER) ? NULL : "it harmed the earlier file";
    }
    bool same = seen->status == clean->status &&
                text_equal(buffer_text(&seen->printed), buffer_text(&clean->printed)) &&
                text_equal(buffer_text(&seen->written), buffer_text(&clean->written));
    return same ? NULL : "its answer changed";
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > MOST_ARGUMENTS) {
        fprintf(stderr, "usage: sweep OUTPUT ARGUMENT...\n");
        return EXIT_FAILURE;
    }
    shf_error error;
    write_whole_file(argv[1], text_of(EARLIER), &error);
    outcome clean = attempt(argc - 1, argv + 1, -1);
    long faults = 0;
    long refusals = 0;
    bool injected = true;
    for (long successes = 0; injected; successes++) {
        outcome seen = attempt(argc - 1, argv + 1, successes);
        const char *fault = fault_in(&seen, &clean);
        if (fault != NULL) {
            printf("with call %ld failing, status %d: %s\n%s", successes, seen.status, fault,
                   buffer_string(&seen.complaint));
            faults++;
        }
        refusals += seen.status == SHF_FAILED;
        injected = seen.injected;
        outcome_clear(&seen);
    }
    printf("clean status %d, %ld failed runs\n", clean.status, refusals);
    outcome_clear(&clean);
    return faults == 0 && refusals > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
