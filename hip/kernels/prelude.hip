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
#define SHF_KERNEL extern "C" __global__ __launch_bounds__(KERNEL_BLOCK) void

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;

SHF_DEVICE u64 shf_multiply_high(u64 a, u64 b) {
    return __umul64hi(a, b);
}

SHF_DEVICE u32 lane_index() {
    return threadIdx.x % (u32)warpSize;
}

// A grid-stride loop counts from block_start, so that its bounds are the same in every lane.
SHF_DEVICE u64 block_start() {
    return (u64)blockIdx.x * KERNEL_BLOCK;
}

SHF_DEVICE u64 grid_size() {
    return (u64)gridDim.x * KERNEL_BLOCK;
}
