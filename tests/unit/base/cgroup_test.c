#include "core/base/machine.h"
#include "tests/unit/support/support.h"

#include <sys/stat.h>

static void make_folder(const char *name) {
    ck_assert(mkdir(scratch_path(name), 0700) == 0);
}

static group_limits limits_for(const char *memberships, const char *root) {
    return machine_group_limits(scratch_write("cgroup", text_of(memberships)), scratch_path(root));
}

START_TEST(a_group_above_binds_too) {
    make_folder("two");
    make_folder("two/pod");
    make_folder("two/pod/job");
    scratch_write("two/pod/cpu.max", text_of("250000 100000\n"));
    scratch_write("two/pod/job/cpu.max", text_of("max 100000\n"));
    scratch_write("two/pod/memory.max", text_of("max\n"));
    scratch_write("two/pod/job/memory.max", text_of("4096\n"));
    group_limits limits = limits_for("0::/pod/job\n", "two");
    ck_assert_uint_eq(limits.processors, 3);
    ck_assert_uint_eq(limits.memory, 4096);
    ck_assert_uint_eq(limits_for("0::/other\n", "two").processors, UINT64_MAX);
}
END_TEST

START_TEST(version_one_has_a_tree_for_each_controller) {
    make_folder("one");
    make_folder("one/cpu,cpuacct");
    make_folder("one/cpu,cpuacct/job");
    make_folder("one/memory");
    scratch_write("one/cpu,cpuacct/cpu.cfs_quota_us", text_of("-1\n"));
    scratch_write("one/cpu,cpuacct/cpu.cfs_period_us", text_of("100000\n"));
    scratch_write("one/cpu,cpuacct/job/cpu.cfs_quota_us", text_of("50000\n"));
    scratch_write("one/cpu,cpuacct/job/cpu.cfs_period_us", text_of("100000\n"));
    scratch_write("one/memory/memory.limit_in_bytes", text_of("8192\n"));
    group_limits limits = limits_for("5:memory:/job\n4:cpu,cpuacct:/job\n", "one");
    ck_assert_uint_eq(limits.processors, 1);
    ck_assert_uint_eq(limits.memory, 8192);
    ck_assert_uint_eq(limits_for("4:cpu,cpuacct:/\n", "one").processors, UINT64_MAX);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_group_above_binds_too);
    tcase_add_test(tests, version_one_has_a_tree_for_each_controller);
}
