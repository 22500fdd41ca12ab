#include "tests/emulator/emulator.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_int live_objects;
static atomic_int calls;

bool fault_is(const char *name) {
    const char *fault = getenv("SHEAFCHECK_EMULATOR_FAULT");
    return fault != NULL && strcmp(fault, name) == 0;
}

bool fault_strikes(void) {
    char name[32];
    snprintf(name, sizeof name, "call-%d", ++calls);
    return fault_is(name);
}

void count_object(int change) {
    live_objects += change;
}

/* Tests find these two with dlsym. */
EXPORTED int emulator_live_objects(void);
EXPORTED int emulator_take_call_count(void);

int emulator_live_objects(void) {
    return live_objects;
}

int emulator_take_call_count(void) {
    return atomic_exchange(&calls, 0);
}
