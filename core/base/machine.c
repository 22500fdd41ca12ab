#include "core/base/machine.h"

#include "core/base/order.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

const char *const INSTRUCTION_SET_NAMES[] = {"portable", "avx2", "neon", NULL};

bool machine_supports(instruction_set isa) {
#if defined(__x86_64__)
    /* F16C has no name here in every compiler; each processor with BMI2 and AVX2 has it. */
    if (isa == ISA_AVX2) {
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
        return ISA_AVX2;
    }
    return machine_supports(ISA_NEON) ? ISA_NEON : ISA_PORTABLE;
}

size_t machine_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    }
    return (size_t)CPU_COUNT(&allowed);
}

/* A file that is absent or says "max" sets no limit. */
static uint64_t limit_in_file(const char *root, const char *group, const char *name) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return UINT64_MAX;
    }
    char line[32];
    uint64_t limit = fgets(line, sizeof line, file) == NULL ? 0 : strtoull(line, NULL, 10);
    fclose(file);
    return limit == 0 ? UINT64_MAX : limit;
}

/* A group is also bound by each group above it. */
static uint64_t limit_of_group(const char *root, char *group, const char *name) {
    uint64_t limit = limit_in_file(root, group, name);
    for (char *slash = strrchr(group, '/'); slash != NULL; slash = strrchr(group, '/')) {
        *slash = '\0';
        limit = smaller(limit, limit_in_file(root, group, name));
    }
    return limit;
}

static uint64_t cgroup_limit(void) {
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (groups == NULL) {
        return UINT64_MAX;
    }
    uint64_t limit = UINT64_MAX;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, groups) != NULL) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line + strcspn(line, "/");
        if (strncmp(line, "0::", 3) == 0) {
            limit = smaller(limit, limit_of_group("/sys/fs/cgroup", group, "memory.max"));
        } else if (strstr(line, ":memory:") != NULL) {
            limit = smaller(
                limit, limit_of_group("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
        }
    }
    fclose(groups);
    return limit;
}

static uint64_t process_limit(void) {
    struct rlimit data = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit addresses = data;
    getrlimit(RLIMIT_DATA, &data);
    getrlimit(RLIMIT_AS, &addresses);
    return smaller(data.rlim_cur, addresses.rlim_cur);
}

uint64_t machine_memory(void) {
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return smaller(physical, smaller(cgroup_limit(), process_limit()));
}
