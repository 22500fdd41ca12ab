/* What this machine offers. */
#ifndef CORE_BASE_MACHINE_H
#define CORE_BASE_MACHINE_H

#include <fenv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ISA_AVX2 also promises BMI1, BMI2, POPCNT, PCLMUL and F16C, and ISA_AVX512 all that, BW and
 * VBMI2. */
typedef enum instruction_set {
    ISA_PORTABLE,
    ISA_AVX2,
    ISA_NEON,
    ISA_AVX512
} instruction_set;

static inline bool isa_has_avx2(instruction_set isa) {
    return isa == ISA_AVX2 || isa == ISA_AVX512;
}

/* Indexed by instruction_set, and ended by NULL. */
extern const char *const INSTRUCTION_SET_NAMES[];

bool machine_supports(instruction_set isa);
instruction_set machine_best_instruction_set(void);

/* UINT64_MAX where there is none. */
typedef struct group_limits {
    uint64_t memory;
    uint64_t processors;
} group_limits;

/* Of the cgroups that the file `memberships` lists, mounted under `root`. */
group_limits machine_group_limits(const char *memberships, const char *root);
/* Of this process. It opens a dozen files, so ask once. */
group_limits machine_own_group_limits(void);
/* Those that this process may run on, or fewer if its cgroup has a quota. */
size_t machine_processors(group_limits group);
/* In bytes: the least of the machine's memory and the limits of this process and its cgroup. */
uint64_t machine_memory(group_limits group);

/*
 * A caller may round another way, trap on NaN, or read subnormal numbers as zero, as -ffast-math
 * makes it do. Threads inherit the environment that this sets. Restore the caller's with fesetenv.
 */
fenv_t use_default_floating_point(void);

#endif
