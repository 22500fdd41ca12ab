#include "core/base/machine.h"

#include "core/base/order.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

const char *const INSTRUCTION_SET_NAMES[] = {"portable", "avx2", "neon", "avx512", NULL};

bool machine_supports(instruction_set isa) {
#if defined(__x86_64__)
    if (isa == ISA_AVX512 &&
        !(__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2"))) {
        return false;
    }
    /* F16C has no name here in every compiler; each processor with BMI2 and AVX2 has it. */
    if (isa_has_avx2(isa)) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
               __builtin_cpu_supports("pclmul");
    }
#elif defined(__aarch64__)
    if (isa == ISA_NEON) {
        return true;
    }
#endif
    return isa == ISA_PORTABLE;
}

instruction_set machine_best_instruction_set(void) {
    if (machine_supports(ISA_AVX2)) {
        return machine_supports(ISA_AVX512) ? ISA_AVX512 : ISA_AVX2;
    }
    return machine_supports(ISA_NEON) ? ISA_NEON : ISA_PORTABLE;
}

/* The `index`th number of a file's first line; 0 for "max", -1 or an absent file. */
static uint64_t number_in_file(const char *folder, const char *name, size_t index) {
    char path[3 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return 0;
    }
    char line[64];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    long long value = 0;
    for (size_t i = 0; rest != NULL && i <= index; i++) {
        value = strtoll(rest, &rest, 10);
    }
    return value > 0 ? (uint64_t)value : 0;
}

static void lower(uint64_t *limit, uint64_t stated) {
    if (stated > 0) {
        *limit = smaller(*limit, stated);
    }
}

/* A quota of 1.5 processors is best used by two threads. */
static uint64_t whole_processors(uint64_t quota, uint64_t period) {
    return period == 0 ? 0 : (quota + period - 1) / period;
}

/* The files of cgroup version 2, then those of version 1. */
static void read_group(const char *folder, group_limits *limits) {
    lower(&limits->memory, number_in_file(folder, "memory.max", 0));
    lower(&limits->processors, whole_processors(number_in_file(folder, "cpu.max", 0),
                                                number_in_file(folder, "cpu.max", 1)));
    lower(&limits->memory, number_in_file(folder, "memory.limit_in_bytes", 0));
    lower(&limits->processors, whole_processors(number_in_file(folder, "cpu.cfs_quota_us", 0),
                                                number_in_file(folder, "cpu.cfs_period_us", 0)));
}

/* A group is also bound by each group above it. */
static void read_groups_upward(const char *root, const char *controllers, char *group,
                               group_limits *limits) {
    for (char *end = group + strlen(group); end != NULL; end = strrchr(group, '/')) {
        char folder[2 * PATH_MAX];
        *end = '\0';
        snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, group);
        read_group(folder, limits);
    }
}

group_limits machine_group_limits(const char *memberships, const char *root) {
    group_limits limits = {UINT64_MAX, UINT64_MAX};
    FILE *groups = fopen(memberships, "re");
    if (groups == NULL) {
        return limits;
    }
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups) != NULL) {
        /* A line is NUMBER:CONTROLLERS:GROUP, and version 2 names no controllers. */
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group != NULL && (*controllers == '\0' || strstr(controllers, "memory") != NULL ||
                              strstr(controllers, "cpu") != NULL)) {
            read_groups_upward(root, controllers, group, &limits);
        }
    }
    fclose(groups);
    return limits;
}

group_limits machine_own_group_limits(void) {
    return machine_group_limits("/proc/self/cgroup", "/sys/fs/cgroup");
}

size_t machine_processors(group_limits group) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return smaller((uint64_t)count, group.processors);
}

static uint64_t process_limit(void) {
    struct rlimit data = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit addresses = data;
    getrlimit(RLIMIT_DATA, &data);
    getrlimit(RLIMIT_AS, &addresses);
    return smaller(data.rlim_cur, addresses.rlim_cur);
}

uint64_t machine_memory(group_limits group) {
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return smaller(physical, smaller(group.memory, process_limit()));
}

fenv_t use_default_floating_point(void) {
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}
