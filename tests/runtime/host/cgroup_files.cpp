// Replays the cgroup files of containers and services.
#include "harness/captured_files.hpp"
#include "host/cgroup.hpp"

#include <algorithm>

#include "harness/harness.h"

namespace {

using cpudev::host::Cgroups;

const std::string unified_mount =
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "35 24 0:30 / /cg rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate\n";

void check_quota(const CapturedFiles &files, std::uint64_t quota_us, std::uint64_t cpus) {
  const auto quota = Cgroups(files).cpu_quota().value_or(cpudev::host::CpuQuota{1, 1});
  assert_int_equal(quota.quota_us, quota_us);
  assert_int_equal(quota.cpus(), cpus);
}

void check_unlimited(const CapturedFiles &files) {
  const Cgroups groups(files);
  assert_false(groups.cpu_quota() || groups.memory_limit() || groups.memory_room() ||
               groups.thread_room() || groups.cpuset_size());
}

void a_version_2_container(void **) {
  const CapturedFiles files{{"/proc/self/cgroup", "0::/\n"},
                            {"/proc/self/mountinfo", unified_mount},
                            {"/cg/cpu.max", "150000 100000\n"},
                            {"/cg/memory.max", "1000\n"},
                            {"/cg/memory.current", "900\n"},
                            {"/cg/memory.stat", "active_file 50\ninactive_file 200\n"},
                            {"/cg/pids.max", "10\n"},
                            {"/cg/pids.current", "7\n"}};
  check_quota(files, 150000, 2);
  assert_true(Cgroups(files).memory_limit() == 1000U);
  assert_true(Cgroups(files).memory_room() == 300U);
  assert_true(Cgroups(files).thread_room() == 3U);
}

void memory_high_is_a_limit_too(void **) {
  const CapturedFiles files{
      {"/proc/self/cgroup", "0::/pod/app\n"}, {"/proc/self/mountinfo", unified_mount},
      {"/cg/pod/memory.max", "max\n"},        {"/cg/pod/memory.high", "600\n"},
      {"/cg/pod/memory.current", "500\n"},    {"/cg/pod/app/memory.max", "1000\n"},
      {"/cg/pod/app/memory.high", "max\n"}};
  assert_true(Cgroups(files).memory_limit() == 600U);
  assert_true(Cgroups(files).memory_room() == 100U);
}

void the_nearest_cpuset_counts(void **) {
  const CapturedFiles files{{"/proc/self/cgroup", "0::/pod/app\n"},
                            {"/proc/self/mountinfo", unified_mount},
                            {"/cg/cpuset.cpus.effective", "0-63\n"},
                            {"/cg/pod/cpuset.cpus.effective", "0-3,8,2000-2001\n"}};
  assert_true(Cgroups(files).cpuset_size() == 7U);
}

void the_tightest_ancestor_wins(void **) {
  const CapturedFiles files{{"/proc/self/cgroup", "0::/pods/pod:1/app\n"},
                            {"/proc/self/mountinfo", unified_mount},
                            {"/cg/pods/cpu.max", "40000 10000\n"},
                            {"/cg/pods/pod:1/cpu.max", "300000 100000\n"},
                            {"/cg/pods/pod:1/app/cpu.max", "max 100000\n"},
                            {"/cg/pods/memory.max", "5000\n"},
                            {"/cg/pods/memory.current", "4900\n"},
                            {"/cg/pods/pod:1/app/memory.max", "2000\n"},
                            {"/cg/pods/pids.max", "100\n"},
                            {"/cg/pods/pids.current", "120\n"},
                            {"/cg/pods/pod:1/app/pids.max", "50\n"}};
  check_quota(files, 300000, 3);
  assert_true(Cgroups(files).memory_limit() == 2000U);
  assert_true(Cgroups(files).memory_room() == 100U);
  assert_true(Cgroups(files).thread_room() == 0U);
}

void version_1_beside_an_unused_version_2(void **) {
  const CapturedFiles files{
      {"/proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/a/job\n3:memory:/docker/a\n0::/\n"},
      {"/proc/self/mountinfo",
       unified_mount + "1 2 0:1 /docker/a /my\\040cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
                       "1 2 0:2 / /set ro - cgroup cgroup rw,cpuset\n"
                       "1 2 0:3 /docker/a /mem ro - cgroup cgroup rw,memory\n"},
      {"/cg/cpu.max", "1000 100000\n"},
      {"/my cpu/cpu.cfs_quota_us", "-1\n"},
      {"/my cpu/job/cpu.cfs_quota_us", "50000\n"},
      {"/my cpu/job/cpu.cfs_period_us", "100000\n"},
      {"/mem/memory.limit_in_bytes", "9223372036854771712\n"},
      {"/mem/memory.usage_in_bytes", "3000\n"},
      {"/mem/memory.stat",
       "inactive_file 1\nhierarchical_memory_limit 4096\ntotal_inactive_file 4\n"}};
  check_quota(files, 50000, 1);
  assert_true(Cgroups(files).memory_limit() == 4096U);
  assert_true(Cgroups(files).memory_room() == 1100U);
}

void a_root_that_does_not_match_means_the_mount_point(void **) {
  for (const char *group : {"0::/\n", "0::/docker/ab\n", "0::/elsewhere\n"}) {
    check_quota({{"/proc/self/cgroup", group},
                 {"/proc/self/mountinfo", "1 2 0:1 /docker/a /cg rw - cgroup2 cgroup2 rw\n"},
                 {"/cg/cpu.max", "200000 100000\n"},
                 {"/cgb/cpu.max", "1000 100000\n"},
                 {"/cg/elsewhere/cpu.max", "1000 100000\n"}},
                200000, 2);
  }
}

void the_mount_that_shows_most_is_used(void **) {
  check_quota({{"/proc/self/cgroup", "0::/a/b\n"},
               {"/proc/self/mountinfo", unified_mount + "1 2 0:1 /a/b /own rw - cgroup2 none rw\n"
                                                        "1 2 0:1 /c /other rw - cgroup2 none rw\n"},
               {"/cg/a/cpu.max", "200001 100000\n"}},
              200001, 3);
}

void a_group_outside_the_namespace_has_no_known_limit(void **) {
  check_unlimited({{"/proc/self/cgroup", "0::/../other\n"},
                   {"/proc/self/mountinfo", unified_mount},
                   {"/cg/cpu.max", "1000 100000\n"}});
}

void unlimited_missing_and_damaged_files_give_no_limit(void **) {
  check_unlimited({});
  for (const char *text : {"max\n", "max 100000\n", "-1\n", "", "\n", "1 0\n", "0 1\n", "5x 1",
                           "99999999999999999999 1"}) {
    check_unlimited({{"/proc/self/cgroup", "0::/\n"},
                     {"/proc/self/mountinfo", unified_mount},
                     {"/cg/cpu.max", text},
                     {"/cg/memory.max", text},
                     {"/cg/pids.max", text}});
  }
  for (const char *text : {"9223372036854771712\n", "9223372036854710272\n",
                           "18446744073709551615\n", "8796093018112\n"}) {
    check_unlimited({{"/proc/self/cgroup", "1:memory:/\n"},
                     {"/proc/self/mountinfo", "1 2 0:3 / /mem ro - cgroup cgroup rw,memory\n"},
                     {"/mem/memory.limit_in_bytes", text}});
  }
}

void random_hierarchies_give_their_least_quota(void **) {
  std::uint64_t seed = 1;
  for (int round = 0; round < 200; ++round) {
    CapturedFiles files{{"/proc/self/mountinfo", unified_mount}};
    std::string path;
    std::uint64_t least = UINT64_MAX;
    for (std::uint64_t levels = 1 + next_random(&seed) % 6; levels > 0; --levels) {
      const std::uint64_t quota = 1000 + next_random(&seed) % 1000000;
      const std::uint64_t period = 1000 + next_random(&seed) % 100000;
      path += "/group";
      files.contents["/cg" + path + "/cpu.max"] =
          std::to_string(quota) + ' ' + std::to_string(period);
      least = std::min(least, (quota + period - 1) / period);
    }
    files.contents["/proc/self/cgroup"] = "0::" + path;
    const auto quota = Cgroups(files).cpu_quota();
    assert_true(quota && quota->cpus() == least);
  }
}

} // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(a_version_2_container),
      cmocka_unit_test(memory_high_is_a_limit_too),
      cmocka_unit_test(the_nearest_cpuset_counts),
      cmocka_unit_test(the_tightest_ancestor_wins),
      cmocka_unit_test(version_1_beside_an_unused_version_2),
      cmocka_unit_test(a_root_that_does_not_match_means_the_mount_point),
      cmocka_unit_test(the_mount_that_shows_most_is_used),
      cmocka_unit_test(a_group_outside_the_namespace_has_no_known_limit),
      cmocka_unit_test(unlimited_missing_and_damaged_files_give_no_limit),
      cmocka_unit_test(random_hierarchies_give_their_least_quota),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
