#include "cli/fatal.h"

#include "sheafcheck.h"

#include <errno.h>
#include <fcntl.h>
#include <gmp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static atomic_bool deferring;
static atomic_bool interrupted;
static pthread_t printing_thread;

/* No clean-up is due: outputs have no name until they are whole, and a compiler has a guard. */
static _Noreturn void stop(const char *message) {
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
    _exit(SHF_FAILED);
}

/* Opened the wrong way round, /dev/null refuses every use, as a closed descriptor does. */
static void make_unusable(int descriptor) {
    int opened = open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    if (opened >= 0 && opened != descriptor) {
        dup2(opened, descriptor);
        close(opened);
    }
}

void prepare_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            make_unusable(descriptor);
        }
    }
}

static void on_interrupt(int signal_number) {
    if (!deferring) {
        stop(INTERRUPTED "\n");
    }
    int saved = errno;
    interrupted = true;
    /* Later writes now fail, and the signal itself ends one that is waiting. */
    make_unusable(STDOUT_FILENO);
    if (!pthread_equal(pthread_self(), printing_thread)) {
        pthread_kill(printing_thread, signal_number);
    }
    errno = saved;
}

void defer_interrupts(void) {
    printing_thread = pthread_self();
    deferring = true;
}

bool was_interrupted(void) {
    return interrupted;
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
