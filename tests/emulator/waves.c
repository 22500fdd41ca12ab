/*
 * Runs a grid one wave at a time, with a stack for each lane. A lane runs until it ends or comes to
 * a wave operation. The compiler's own setjmp switches stacks: swapcontext makes a system call each
 * time, and the C library's longjmp is intercepted by sanitizers.
 */
#include "tests/emulator/emulator.h"

#include <string.h>
#include <ucontext.h>

enum {
    STACK_BYTES = 1 << 20,
    JUMP_WORDS = 5,
    ENDED = 0 /* in place of a source line */
};

typedef struct jump {
    void *words[JUMP_WORDS];
} jump;

typedef struct lane {
    jump resume;
    int line;
    bool started;
} lane;

emulator_lane running_lane;

static _Alignas(64) char stacks[MOST_LANES][STACK_BYTES];
static lane lanes[MOST_LANES];
static unsigned long long offered[MOST_LANES];
static unsigned long long shared[MOST_LANES];
static unsigned running;
static jump scheduler;
static void (*body)(void *);
static void *body_argument;

/* __builtin_longjmp may not share a function with __builtin_setjmp. */
__attribute__((noinline)) static void jump_to(jump *target) {
    __builtin_longjmp(target->words, 1);
}

__attribute__((noinline)) static const unsigned long long *meet(unsigned long long value,
                                                                int line) {
    offered[running] = value;
    lanes[running].line = line;
    if (__builtin_setjmp(lanes[running].resume.words) == 0) {
        jump_to(&scheduler);
    }
    return shared;
}

static void run_lane(void) {
    for (;;) {
        body(body_argument);
        meet(0, ENDED);
    }
}

__attribute__((noinline)) static void start_lane(void) {
    static ucontext_t context;
    lanes[running].started = true;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[running], .ss_size = STACK_BYTES};
    makecontext(&context, run_lane, 0);
    setcontext(&context);
}

__attribute__((noinline)) static void advance_lane(void) {
    if (__builtin_setjmp(scheduler.words) != 0) {
        return;
    }
    if (lanes[running].started) {
        jump_to(&lanes[running].resume);
    }
    start_lane();
}

static bool run_wave(unsigned first_thread) {
    unsigned size = (unsigned)running_lane.wave_size;
    do {
        for (running = 0; running < size; running++) {
            running_lane.thread.x = first_thread + running;
            advance_lane();
            if (lanes[running].line != lanes[0].line) {
                memset(lanes, 0, sizeof lanes);
                return false;
            }
        }
        memcpy(shared, offered, sizeof shared);
    } while (lanes[0].line != ENDED);
    return true;
}

bool run_grid(unsigned blocks, unsigned threads, void (*kernel)(void *), void *argument) {
    body = kernel;
    body_argument = argument;
    running_lane = (emulator_lane){.grid = {blocks}, .wave_size = wave_size(), .meet = meet};
    /* Backwards, since nothing may depend on the order of blocks. */
    for (unsigned block = blocks; block-- > 0;) {
        running_lane.block.x = block;
        for (unsigned first = 0; first < threads; first += (unsigned)running_lane.wave_size) {
            if (!run_wave(first)) {
                return false;
            }
        }
    }
    return true;
}
