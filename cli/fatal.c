#include "cli/fatal.h"

#include "sheafcheck.h"

#include <gmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No clean-up is due: outputs have no name until they are whole, and a compiler has a guard. */
static _Noreturn void stop(const char *message) {
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(SHF_FAILED);
}

static void on_interrupt(int signal_number) {
    (void)signal_number;
    stop("interrupted: there is no verdict\n");
}

static void on_lost_mapping(int signal_number) {
    (void)signal_number;
    stop("an input file was cut short or became unreadable while it was being checked\n");
}

static void *resize_or_stop(void *memory, size_t old_size, size_t size) {
    (void)old_size;
    memory = realloc(memory, size);
    if (memory == NULL) {
        stop("out of memory\n");
    }
    return memory;
}

static void *allocate_or_stop(size_t size) {
    return resize_or_stop(NULL, 0, size);
}

static void handle(int signal_number, void (*handler)(int)) {
    struct sigaction action;
    /* What the caller ignores, as nohup does, stays ignored. */
    if (sigaction(signal_number, NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
        action = (struct sigaction){.sa_handler = handler};
        sigaction(signal_number, &action, NULL);
    }
}

void catch_fatal_events(void) {
    handle(SIGINT, on_interrupt);
    handle(SIGTERM, on_interrupt);
    handle(SIGHUP, on_interrupt);
    handle(SIGBUS, on_lost_mapping);
    /* The write then fails, and is reported like any other. */
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
    mp_set_memory_functions(allocate_or_stop, resize_or_stop, NULL);
}
