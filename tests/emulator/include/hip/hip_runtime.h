// The part of the HIP and CUDA languages that the kernels use, for the host's C++ compiler.
#ifndef TESTS_EMULATOR_HIP_RUNTIME_H
#define TESTS_EMULATOR_HIP_RUNTIME_H

#include "../../lane.h"

extern "C" {
const emulator_lane *shf_emulator_lane; // the emulator sets it when it loads a module
}

#define __device__
#define __global__
#define __launch_bounds__(threads, blocks)

#define threadIdx (shf_emulator_lane->thread)
#define blockIdx (shf_emulator_lane->block)
#define gridDim (shf_emulator_lane->grid)
#define warpSize (shf_emulator_lane->wave_size)

template <typename To, typename From> static inline To emulator_cast(From value) {
    static_assert(sizeof(To) == sizeof(From), "only 64-bit values are emulated");
    To result;
    __builtin_memcpy(&result, &value, sizeof result);
    return result;
}

static inline unsigned long long emulator_ballot(bool vote, int line) {
    const unsigned long long *votes = shf_emulator_lane->meet(vote, line);
    unsigned long long mask = 0;
    for (int lane = 0; lane < warpSize; lane++) {
        mask |= votes[lane] << lane;
    }
    return mask;
}

template <typename T> static inline T emulator_shuffle(T value, int lane, int line) {
    unsigned long long own = emulator_cast<unsigned long long>(value);
    return emulator_cast<T>(shf_emulator_lane->meet(own, line)[lane % warpSize]);
}

#ifdef __CUDACC__
#define __ballot_sync(mask, vote) ((unsigned)emulator_ballot(vote, __LINE__) & (mask))
#define __shfl_sync(mask, value, lane) emulator_shuffle(value, lane, __LINE__)
#else
#define __ballot(vote) emulator_ballot(vote, __LINE__)
#define __shfl(value, lane) emulator_shuffle(value, lane, __LINE__)
#endif

#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs
#define __longlong_as_double emulator_cast<double, long long>
#define __double_as_longlong emulator_cast<long long, double>

static inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned long long)((unsigned __int128)a * b >> 64);
}

// Only one lane runs at a time.
static inline unsigned long long atomicAdd(unsigned long long *at, unsigned long long value) {
    unsigned long long old = *at;
    *at = old + value;
    return old;
}

static inline unsigned long long atomicMax(unsigned long long *at, unsigned long long value) {
    unsigned long long old = *at;
    *at = value > old ? value : old;
    return old;
}

#endif
