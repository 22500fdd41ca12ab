// All that differs between hipcc and nvcc. Every lane of a wave must reach a wave operation.

#ifdef __CUDACC__
#define SHF_BALLOT(vote) __ballot_sync(0xffffffffu, vote)
#define SHF_SHUFFLE(value, lane) __shfl_sync(0xffffffffu, value, lane)
#else
#include <hip/hip_runtime.h>
#define SHF_BALLOT(vote) __ballot(vote)
#define SHF_SHUFFLE(value, lane) __shfl(value, lane)
#endif

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "the filters need exact IEEE arithmetic; take -ffast-math out of the compiler's settings"
#endif

#define SHF_DEVICE static __device__ inline
#define SHF_TABLE static __device__ const
// Told nothing of how many blocks must fit, nvcc spills registers in order to fit more.
#define SHF_KERNEL extern "C" __global__ __launch_bounds__(KERNEL_BLOCK, 2) void

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;

SHF_DEVICE u64 shf_multiply_high(u64 a, u64 b) {
    return __umul64hi(a, b);
}

SHF_DEVICE u32 lane_index() {
    return threadIdx.x % (u32)warpSize;
}

// AMD's compiler takes a plain pointer for a flat one, which costs more and is never scalar.
#ifdef __HIP_DEVICE_COMPILE__
#define SHF_GLOBAL __attribute__((address_space(1)))
#define SHF_CONSTANT __attribute__((address_space(4)))
#else
#define SHF_GLOBAL
#define SHF_CONSTANT
#endif

template <typename T> SHF_DEVICE T *global_at(u64 address) {
    return (T *)(SHF_GLOBAL T *)address;
}

// For what the host wrote and no kernel changes.
template <typename T> SHF_DEVICE const T *constant_at(u64 address) {
    return (const T *)(const SHF_CONSTANT T *)address;
}

// The job that this block works on.
template <typename Job> SHF_DEVICE const Job &own_job(u64 address, u64 count) {
    const Job *jobs = constant_at<Job>(address);
    u64 low = 0;
    while (count > 1) {
        u64 half = count / 2;
        low += jobs[low + half].box.first_block <= blockIdx.x ? half : 0;
        count -= half;
    }
    return jobs[low];
}

// A job's loop counts from block_start, so that its bounds are the same in every lane.
SHF_DEVICE u64 block_start(const kernel_box &box) {
    return (blockIdx.x - box.first_block) * KERNEL_BLOCK;
}

SHF_DEVICE u64 thread_count(const kernel_box &box) {
    return box.block_count * KERNEL_BLOCK;
}
