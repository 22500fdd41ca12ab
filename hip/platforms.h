/*
 * The numbers that the drivers' headers define. The library is built without those headers;
 * tests/kernels/driver_abi.cpp holds these against them.
 */
#ifndef HIP_PLATFORMS_H
#define HIP_PLATFORMS_H

#define ROCM_USUAL_ROOT "/opt/rocm"

typedef enum platform {
    PLATFORM_ROCM,
    PLATFORM_CUDA,
    PLATFORM_COUNT
} platform;

enum {
    DRIVER_STREAM_NON_BLOCKING = 1,
    DRIVER_STREAM_PER_THREAD = 2, /* the handle of the calling thread's default stream */
    DRIVER_POINTER_DEVICE_ORDINAL = 9,
    DRIVER_LAUNCH_BUFFER = 1,
    DRIVER_LAUNCH_BUFFER_SIZE = 2,

    ROCM_LAUNCH_END = 3,
    ROCM_MEMORY_BUS_BITS = 59,
    ROCM_MEMORY_KILOHERTZ = 60,
    ROCM_MULTIPROCESSOR_COUNT = 63,
    ROCM_PROPERTIES_ROOM = 8192,
    ROCM_ARCH_OFFSET = 396,        /* in what hipGetDeviceProperties fills */
    ROCM_ARCH_OFFSET_R0600 = 1160, /* and hipGetDevicePropertiesR0600, from ROCm 6 */

    CUDA_LAUNCH_END = 0,
    CUDA_MULTIPROCESSOR_COUNT = 16,
    CUDA_MEMORY_KILOHERTZ = 36,
    CUDA_MEMORY_BUS_BITS = 37,
    CUDA_CAPABILITY_MAJOR = 75,
    CUDA_CAPABILITY_MINOR = 76
};

#endif
