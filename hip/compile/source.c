#include "hip/compile/source.h"

#include "core/value/dtype.h"
#include "hip/compile/generate.h"

#include <stdio.h>

_Static_assert((int)KERNEL_INT64 == (int)SHF_INT64 && (int)KERNEL_FLOAT16 == (int)SHF_FLOAT16 &&
                   (int)KERNEL_FLOAT8_E5M2 == (int)SHF_FLOAT8_E5M2,
               "kernels number dtypes as the public header does");

static const char COMMON_SOURCE[] =
#include "hip/kernels/arguments.h.inc"
#include "hip/kernels/prelude.hip.inc"
/* The rest builds on those two. */
#include "hip/kernels/elements.hip.inc"
#include "hip/kernels/waves.hip.inc"
    ;
static const char FILTER_SOURCE[] =
#include "hip/kernels/places.hip.inc"
/* Packs leave some places to those. */
#include "hip/kernels/packs.hip.inc"
/* The kernels use both. */
#include "hip/kernels/filter.hip.inc"
    ;
static const char GATHER_SOURCE[] =
#include "hip/kernels/gather.hip.inc"
    ;
static const char PROGRAM_SOURCE[] =
#include "hip/kernels/program.hip.inc"
    ;

static const char *const RULE_NAMES[KERNEL_RULE_COUNT] = {"equal", "tolerance", "bits"};

/* Between integers of one dtype, the filter for equality already clears only identical bits. */
static bool is_distinct_filter(size_t dtype, size_t rule) {
    return rule != KERNEL_BITS || dtype >= KERNEL_FLOAT16;
}

bool filter_counts_steps(const batch *work, shf_dtype *coarsest) {
    const shf_dtype first = work->operands[0].dtype;
    bool applies = work->rule.has_ulp && dtype_is_float(first);
    *coarsest = first;
    for (size_t k = 1; applies && k < work->operand_count; k++) {
        const shf_dtype own = work->operands[k].dtype;
        applies = dtype_is_float(own) && (own == first || work->operand_count == 2);
        *coarsest = applies ? dtype_coarser(first, own) : first;
    }
    return applies;
}

bool filter_measures_gaps(const batch *work) {
    shf_dtype coarsest = SHF_FLOAT64;
    return work->program == NULL && !work->rule.by_bits &&
           (work->rule.absolute > 0 || work->rule.relative > 0 ||
            filter_counts_steps(work, &coarsest));
}

size_t standard_kernel_for(const batch *work) {
    size_t dtype = work->operands[0].dtype;
    for (size_t k = 1; k < work->operand_count; k++) {
        if (work->operands[k].dtype != work->operands[0].dtype) {
            dtype = KERNEL_MIXED;
        }
    }
    size_t rule = KERNEL_EQUAL;
    if (work->rule.by_bits) {
        rule = is_distinct_filter(dtype, KERNEL_BITS) ? KERNEL_BITS : KERNEL_EQUAL;
    } else if (filter_measures_gaps(work)) {
        rule = KERNEL_TOLERANCE;
    }
    return dtype * KERNEL_RULE_COUNT + rule;
}

void standard_kernel_name(size_t kernel, char name[KERNEL_NAME_SIZE]) {
    size_t dtype = kernel / KERNEL_RULE_COUNT;
    if (kernel == GATHER_KERNEL) {
        snprintf(name, KERNEL_NAME_SIZE, "shf_gather");
    } else {
        snprintf(name, KERNEL_NAME_SIZE, "shf_filter_%s_%s",
                 dtype == KERNEL_MIXED ? "mixed" : DTYPE_NAMES[dtype],
                 RULE_NAMES[kernel % KERNEL_RULE_COUNT]);
    }
}

static void add_kernel(module_source *source, size_t kernel) {
    char name[KERNEL_NAME_SIZE];
    standard_kernel_name(kernel, name);
    buffer_format(&source->kernels, "%s\n", name);
    if (kernel == GATHER_KERNEL) {
        buffer_add_string(&source->code, GATHER_SOURCE);
    } else {
        buffer_format(&source->code, "SHF_FILTER(%s, %zu, %zu)\n", name, kernel / KERNEL_RULE_COUNT,
                      kernel % KERNEL_RULE_COUNT);
    }
}

static bool check_source(const module_source *source, shf_error *error) {
    return buffer_check(&source->code, error) && buffer_check(&source->kernels, error);
}

bool module_source_of_kernel(module_source *source, size_t kernel, shf_error *error) {
    buffer_add_string(&source->code, COMMON_SOURCE);
    buffer_add_string(&source->code, FILTER_SOURCE);
    add_kernel(source, kernel);
    return check_source(source, error);
}

bool module_source_of_standard_kernels(module_source *source, shf_error *error) {
    buffer_add_string(&source->code, COMMON_SOURCE);
    buffer_add_string(&source->code, FILTER_SOURCE);
    for (size_t kernel = 0; kernel < STANDARD_KERNEL_LIMIT; kernel++) {
        if (is_distinct_filter(kernel / KERNEL_RULE_COUNT, kernel % KERNEL_RULE_COUNT)) {
            add_kernel(source, kernel);
        }
    }
    return check_source(source, error);
}

bool module_source_of_program(module_source *source, const struct program *steps,
                              shf_error *error) {
    buffer_add_string(&source->code, COMMON_SOURCE);
    buffer_add_string(&source->code, PROGRAM_SOURCE);
    buffer_add_string(&source->kernels, PROGRAM_KERNEL "\n");
    return generate_program_source(steps, &source->code, error) && check_source(source, error);
}

void module_source_clear(module_source *source) {
    buffer_clear(&source->code);
    buffer_clear(&source->kernels);
}
