/* What this machine offers. */
#ifndef CORE_BASE_MACHINE_H
#define CORE_BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ISA_AVX2 also promises BMI1, BMI2, POPCNT, PCLMUL and F16C. */
typedef enum instruction_set {
    ISA_PORTABLE,
    ISA_AVX2,
    ISA_NEON
} instruction_set;

/* Indexed by instruction_set, and ended by NULL. */
extern const char *const INSTRUCTION_SET_NAMES[];

bool machine_supports(instruction_set isa);
instruction_set machine_best_instruction_set(void);
size_t machine_processors(void);
/* In bytes: the least of the machine's memory and the limits of this process and its cgroup. */
uint64_t machine_memory(void);

#endif
