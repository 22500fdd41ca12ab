/* The source of kernels, put together from the files of hip/kernels that the library embeds. */
#ifndef HIP_COMPILE_SOURCE_H
#define HIP_COMPILE_SOURCE_H

#include "core/base/buffer.h"
#include "core/compare/backend.h"
#include "hip/kernels/arguments.h"

#define PROGRAM_KERNEL "shf_program"
#define KERNEL_NAME_SIZE 48

/* The standard kernels are numbered: a filter for each dtype and rule, then the gather kernel. */
enum {
    GATHER_KERNEL = (KERNEL_MIXED + 1) * KERNEL_RULE_COUNT,
    STANDARD_KERNEL_LIMIT
};

/* One translation unit. Start it zeroed, and end it with module_source_clear. */
typedef struct module_source {
    buffer code;
    buffer kernels; /* their names, each followed by a line end */
} module_source;

/* Whether `ulp` applies and one type's steps decide every pair of operands; then that type. */
bool filter_counts_steps(const batch *work, shf_dtype *coarsest);
/* Whether the batch's filter clears places whose values differ. */
bool filter_measures_gaps(const batch *work);
/* The filter for a batch that has no program. */
size_t standard_kernel_for(const batch *work);
void standard_kernel_name(size_t kernel, char name[KERNEL_NAME_SIZE]);

bool module_source_of_kernel(module_source *source, size_t kernel, shf_error *error);
bool module_source_of_standard_kernels(module_source *source, shf_error *error);
bool module_source_of_program(module_source *source, const struct program *steps, shf_error *error);
void module_source_clear(module_source *source);

#endif
