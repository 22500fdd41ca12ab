// Holds the driver table and its constants against the real header of ROCm, or with -DCUDA, of
// CUDA. It is only compiled.
#include "hip/platforms.h"

#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef CUDA
#include <cuda.h>
#else
#define __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#endif

// Two types travel alike if they are scalars of one size; pointers must also point at such types,
// unless one is to void or to an opaque handle.
template <typename A, typename B> constexpr bool alike() {
    using TargetA = std::remove_pointer_t<A>;
    using TargetB = std::remove_pointer_t<B>;
    if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B> && !std::is_void_v<TargetA> &&
                  !std::is_void_v<TargetB>) {
        return alike<TargetA, TargetB>();
    } else {
        return sizeof(A) == sizeof(B) && std::is_scalar_v<A> && std::is_scalar_v<B> &&
               !std::is_floating_point_v<A> && !std::is_floating_point_v<B>;
    }
}

template <typename Ours> struct call;
template <typename Result, typename... Parameters> struct call<Result(Parameters...)> {
    template <typename Real, typename... RealParameters>
    static constexpr bool matches(Real (*)(RealParameters...)) {
        return alike<Result, Real>() && (alike<Parameters, RealParameters>() && ...);
    }
};

#define CHECK(name, result, parameters)                                                            \
    static_assert(call<result parameters>::matches(name), #name);
#define SAME(ours, real) static_assert(int(ours) == int(real), #real)
// Some constants are spelt as pointers, which only the preprocessor can take apart.
#define TAG_OF(pointer) TAG_WITHOUT_PARENTHESES pointer
#define TAG_WITHOUT_PARENTHESES(cast_and_tag) WITHOUT_CAST cast_and_tag
#define WITHOUT_CAST(type)

#ifdef CUDA
#define DRIVER_CALL(field, rocm, cuda, result, parameters) CHECK(cuda, result, parameters)
#define ROCM_CALL(field, name, result, parameters)
#define CUDA_CALL(field, name, result, parameters) CHECK(name, result, parameters)
SAME(DRIVER_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
SAME(DRIVER_STREAM_PER_THREAD, TAG_OF(CU_STREAM_PER_THREAD));
SAME(DRIVER_POINTER_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
SAME(DRIVER_LAUNCH_BUFFER, CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT);
SAME(DRIVER_LAUNCH_BUFFER_SIZE, CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT);
SAME(CUDA_LAUNCH_END, CU_LAUNCH_PARAM_END_AS_INT);
SAME(CUDA_MULTIPROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
SAME(CUDA_MEMORY_KILOHERTZ, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
SAME(CUDA_MEMORY_BUS_BITS, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH);
SAME(CUDA_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(CUDA_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
#else
#define DRIVER_CALL(field, rocm, cuda, result, parameters) CHECK(rocm, result, parameters)
#define ROCM_CALL(field, name, result, parameters) CHECK(name, result, parameters)
#define CUDA_CALL(field, name, result, parameters)
SAME(DRIVER_STREAM_PER_THREAD, TAG_OF(hipStreamPerThread));
SAME(DRIVER_LAUNCH_BUFFER, TAG_OF(HIP_LAUNCH_PARAM_BUFFER_POINTER));
SAME(DRIVER_LAUNCH_BUFFER_SIZE, TAG_OF(HIP_LAUNCH_PARAM_BUFFER_SIZE));
SAME(ROCM_LAUNCH_END, TAG_OF(HIP_LAUNCH_PARAM_END));
SAME(DRIVER_STREAM_NON_BLOCKING, hipStreamNonBlocking);
SAME(DRIVER_POINTER_DEVICE_ORDINAL, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
SAME(ROCM_MULTIPROCESSOR_COUNT, hipDeviceAttributeMultiprocessorCount);
SAME(ROCM_MEMORY_KILOHERTZ, hipDeviceAttributeMemoryClockRate);
SAME(ROCM_MEMORY_BUS_BITS, hipDeviceAttributeMemoryBusWidth);
SAME(HIP_VERSION_MAJOR < 6 ? ROCM_ARCH_OFFSET : ROCM_ARCH_OFFSET_R0600,
     offsetof(hipDeviceProp_t, gcnArchName));
static_assert(sizeof(hipDeviceProp_t) <= ROCM_PROPERTIES_ROOM, "hipDeviceProp_t");
#endif

#include "hip/driver_calls.h"
