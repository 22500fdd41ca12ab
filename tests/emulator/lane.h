/* What the emulator and the kernels that it runs share. It is both C and C++. */
#ifndef TESTS_EMULATOR_LANE_H
#define TESTS_EMULATOR_LANE_H

typedef struct emulator_index {
    unsigned x;
} emulator_index;

/* The lane that is running. */
typedef struct emulator_lane {
    emulator_index thread;
    emulator_index block;
    emulator_index grid;
    int wave_size;
    /* Waits until every lane of the wave is at this source line, and gives all their values. */
    const unsigned long long *(*meet)(unsigned long long value, int line);
} emulator_lane;

#endif
