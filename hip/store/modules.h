/* Kernels ready to launch: already loaded, else from the store, else compiled and stored. */
#ifndef HIP_STORE_MODULES_H
#define HIP_STORE_MODULES_H

#include "hip/run/device_pool.h"

/* Both give NULL on failure. */
const kernel *load_standard_kernel(turn *now, size_t which, shf_error *error);
/* The kernel for the batch's program, or for its dtype and rule. */
const kernel *load_filter_kernel(turn *now, const batch *work, shf_error *error);

#endif
