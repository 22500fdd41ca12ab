/*
 * Every driver function that the library calls. The includer defines
 *
 *     DRIVER_CALL(field, ROCm's name, CUDA's name, result, parameters)
 *     ROCM_CALL(field, name, result, parameters), and CUDA_CALL likewise
 *
 * so that one list gives the table's fields, the symbols to look up, and the test of both against
 * the drivers' headers. A device address is a uint64_t, and every handle is a void *.
 */

// clang-format off
DRIVER_CALL(initialise, hipInit, cuInit, int, (unsigned flags))
DRIVER_CALL(count_devices, hipGetDeviceCount, cuDeviceGetCount, int, (int *count))
DRIVER_CALL(get_device, hipDeviceGet, cuDeviceGet, int, (int *device, int ordinal))
DRIVER_CALL(get_name, hipDeviceGetName, cuDeviceGetName, int, (char *name, int size, int device))
DRIVER_CALL(get_memory, hipDeviceTotalMem, cuDeviceTotalMem_v2, int, (size_t *bytes, int device))
DRIVER_CALL(get_attribute, hipDeviceGetAttribute, cuDeviceGetAttribute, int,
            (int *value, int attribute, int device))
DRIVER_CALL(get_pointer_attribute, hipPointerGetAttribute, cuPointerGetAttribute, int,
            (void *value, int attribute, uint64_t address))
DRIVER_CALL(allocate, hipMalloc, cuMemAlloc_v2, int, (uint64_t *address, size_t bytes))
DRIVER_CALL(release, hipFree, cuMemFree_v2, int, (uint64_t address))
DRIVER_CALL(allocate_pinned, hipHostMalloc, cuMemHostAlloc, int,
            (void **memory, size_t bytes, unsigned flags))
DRIVER_CALL(release_pinned, hipHostFree, cuMemFreeHost, int, (void *memory))
DRIVER_CALL(upload, hipMemcpyHtoDAsync, cuMemcpyHtoDAsync_v2, int,
            (uint64_t to, const void *from, size_t bytes, void *stream))
DRIVER_CALL(download, hipMemcpyDtoHAsync, cuMemcpyDtoHAsync_v2, int,
            (void *to, uint64_t from, size_t bytes, void *stream))
DRIVER_CALL(create_stream, hipStreamCreateWithFlags, cuStreamCreate, int,
            (void **stream, unsigned flags))
DRIVER_CALL(destroy_stream, hipStreamDestroy, cuStreamDestroy_v2, int, (void *stream))
DRIVER_CALL(wait, hipStreamSynchronize, cuStreamSynchronize, int, (void *stream))
DRIVER_CALL(load_module, hipModuleLoadData, cuModuleLoadData, int,
            (void **module, const void *image))
DRIVER_CALL(unload_module, hipModuleUnload, cuModuleUnload, int, (void *module))
DRIVER_CALL(get_function, hipModuleGetFunction, cuModuleGetFunction, int,
            (void **function, void *module, const char *name))
DRIVER_CALL(launch, hipModuleLaunchKernel, cuLaunchKernel, int,
            (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
             unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,
             void **parameters, void **extra))

ROCM_CALL(rocm_error_name, hipGetErrorName, const char *, (int code))
ROCM_CALL(rocm_properties, hipGetDeviceProperties, int, (void *properties, int ordinal))
ROCM_CALL(rocm_current_device, hipGetDevice, int, (int *ordinal))
ROCM_CALL(rocm_set_device, hipSetDevice, int, (int ordinal))

CUDA_CALL(cuda_error_name, cuGetErrorName, int, (int code, const char **name))
CUDA_CALL(cuda_version, cuDriverGetVersion, int, (int *version))
CUDA_CALL(cuda_retain_context, cuDevicePrimaryCtxRetain, int, (void **context, int device))
CUDA_CALL(cuda_release_context, cuDevicePrimaryCtxRelease_v2, int, (int device))
CUDA_CALL(cuda_push_context, cuCtxPushCurrent_v2, int, (void *context))
CUDA_CALL(cuda_pop_context, cuCtxPopCurrent_v2, int, (void **context))
// clang-format on

#undef DRIVER_CALL
#undef ROCM_CALL
#undef CUDA_CALL
