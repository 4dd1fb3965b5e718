// Facts that follow from input which this host cannot supply.
#include "info/facts.hpp"
#include "harness/captured_files.hpp"
#include "host/described_cpu.hpp"
#include "host/system.hpp"

#include "harness/harness.h"

namespace {

using namespace cpudev;
using namespace cpudev::host;
using namespace cpudev::target;

Settings settings_with(const char *name, const char *value) {
  return {SettingReader([=](std::string_view wanted) { return wanted == name ? value : nullptr; })};
}

void check_threads(const ThreadCount &threads, std::uint32_t count, cpudev_thread_limit limit) {
  assert_int_equal(threads.count, count);
  assert_int_equal(threads.limit, limit);
}

void the_limit_that_bites_last_is_named(void **) {
  const Settings unset = settings_with("", "");
  check_threads(wanted_threads({64, 64, 64, 64}, unset), 64, CPUDEV_THREAD_LIMIT_NONE);
  check_threads(wanted_threads({64, 32, 32, 32}, unset), 32, CPUDEV_THREAD_LIMIT_CGROUP_CPUSET);
  check_threads(wanted_threads({64, 32, 16, 16}, unset), 16, CPUDEV_THREAD_LIMIT_AFFINITY);
  check_threads(wanted_threads({8192, 8192, 8192, 8192}, unset), 4096, CPUDEV_THREAD_LIMIT_LIBRARY);

  const ThreadCount seven = wanted_threads({2, 2, 2, 2}, settings_with("CPUDEV_NUM_THREADS", "7"));
  check_threads(allowed_threads(seven, {CpuQuota{61, 10}, 2, 7, 6, UINT64_MAX}), 7,
                CPUDEV_THREAD_LIMIT_NUM_THREADS_SETTING);
  check_threads(allowed_threads(seven, {CpuQuota{25, 10}, 2, 7, 6, 6}), 3,
                CPUDEV_THREAD_LIMIT_CGROUP_QUOTA);
  check_threads(allowed_threads(seven, {{}, 2, 4, 6, 6}), 4, CPUDEV_THREAD_LIMIT_ONETBB);
  check_threads(allowed_threads(seven, {{}, 2, {}, 6, 6}), 2, CPUDEV_THREAD_LIMIT_AFFINITY);
  check_threads(allowed_threads(seven, {{}, 2, 7, 5, 6}), 6, CPUDEV_THREAD_LIMIT_CGROUP_PIDS);
  check_threads(allowed_threads(seven, {{}, 2, 7, 5, 0}), 1, CPUDEV_THREAD_LIMIT_RLIMIT_NPROC);
}

void one_cpu_gets_a_helper_if_one_may_start(void **) {
  assert_int_equal(helper_count(8, {{}, 8, 8, {}, {}}), 7);
  assert_int_equal(helper_count(1, {{}, 1, {}, 1, {}}), 1);
  assert_int_equal(helper_count(1, {{}, 1, {}, 0, {}}), 0);
  assert_int_equal(helper_count(1, {{}, 1, {}, {}, 0}), 0);
}

void a_forked_child_is_known_by_its_flags(void **) {
  const auto with = [](const char *stat) { return CapturedFiles{{"/proc/self/stat", stat}}; };
  assert_true(is_forked_child(with("7 (a) b (c) S 1 7 7 0 -1 4194368 0 0\n")));
  assert_false(is_forked_child(with("7 (a) S 64 64 64 64 64 4194304 64 64\n")));
  assert_false(is_forked_child(with("")));
}

void a_users_threads_count_against_the_process_limit(void **) {
  CapturedFiles files{{"/proc/loadavg", "0.10 0.20 0.30 2/500 4242\n"},
                      {"/proc/self/uid_map", "         0          0 4294967295\n"},
                      {"/proc/1/status", "Uid:\t0\t0\t0\t0\nThreads:\t490\n"},
                      {"/proc/20/status", "Uid:\t1000\t0\t0\t0\nThreads:\t4\n"},
                      {"/proc/21/status", "Uid:\t1000\t1000\t1000\t1000\nThreads:\t6\n"}};
  assert_false(user_thread_room(files, 1000, 508, 8).has_value());
  assert_true(user_thread_room(files, 1000, 12, 8) == 2U);
  assert_true(user_thread_room(files, 1000, 5, 8) == 0U);
  assert_false(user_thread_room(files, 0, 5, 8).has_value());
  files.contents["/proc/self/uid_map"] = "         0     100000      65536\n";
  assert_true(user_thread_room(files, 0, 493, 8) == 3U);
  assert_true(user_thread_room(CapturedFiles{}, 1000, 5, 8) == 4U);
}

void system_files_give_a_fact_or_none(void **) {
  const char *const mode = "/sys/devices/system/edac/mc/mc1/dimm3/dimm_edac_mode";
  const CapturedFiles files{{"/proc/meminfo", "MemFree:  1 kB\nMemAvailable:   8388608 kB\n"},
                            {"/proc/cpuinfo", "cpu family\t: 25\ncpu MHz\t\t: 2445.410\n"},
                            {mode, "S4ECD4ED\n"}};
  assert_true(available_memory(files) == std::uint64_t{8} << 30);
  assert_int_equal(kernel_clock_mhz(files), 2445);
  assert_true(memory_corrects_errors(files));

  const CapturedFiles silent{{mode, "Unknown\n"}};
  assert_false(available_memory(silent).has_value());
  assert_int_equal(kernel_clock_mhz(silent), 0);
  assert_false(memory_corrects_errors(silent));
}

std::vector<cpudev_matrix_combination> products_of(const char *target) {
  Isa isa;
  isa.features = Target::parse(target).features;
  return matrix_combinations(isa);
}

void matrix_products_follow_the_amx_features(void **) {
  assert_true(products_of("x86-64-v4+amx_tile").empty());
  assert_int_equal(products_of("x86-64-v4+amx_int8+amx_bf16").size(), 5);
  const auto all = products_of("x86-64-v4+amx_int8+amx_bf16+amx_fp16");
  const cpudev_matrix_combination mixed{16,
                                        16,
                                        64,
                                        0,
                                        0,
                                        0,
                                        CPUDEV_ELEMENT_U8,
                                        CPUDEV_ELEMENT_I8,
                                        CPUDEV_ELEMENT_I32,
                                        CPUDEV_ELEMENT_I32};
  const cpudev_matrix_combination half{16,
                                       16,
                                       32,
                                       0,
                                       0,
                                       0,
                                       CPUDEV_ELEMENT_F16,
                                       CPUDEV_ELEMENT_F16,
                                       CPUDEV_ELEMENT_F32,
                                       CPUDEV_ELEMENT_F32};
  assert_int_equal(all.size(), 6);
  assert_memory_equal(&all[1], &mixed, sizeof mixed);
  assert_memory_equal(&all[5], &half, sizeof half);
}

using Notes = std::initializer_list<std::pair<const char *, const char *>>;

void check_described(Notes notes, const char *design, cpudev_architecture architecture) {
  const auto machine = os::load_topology(settings_with("HWLOC_SYNTHETIC", "pu:1"), {});
  for (const auto &[name, value] : notes) {
    hwloc_obj_add_info(hwloc_get_root_obj(machine.get()), name, value);
  }
  const os::CpuReport report = described_cpu_report(machine.get());
  const CpuIdentity identity = identify_cpu(report);
  assert_string_equal(identity.microarchitecture.c_str(), design);
  assert_int_equal(info::architecture_of(report.architecture, identity), architecture);
}

void a_described_cpu_is_known_by_its_notes(void **) {
  const auto intel = [](const char *family, const char *model, const char *design,
                        cpudev_architecture architecture) {
    check_described(
        {{"CPUVendor", "GenuineIntel"}, {"CPUFamilyNumber", family}, {"CPUModelNumber", model}},
        design, architecture);
  };
  intel("6", "143", "Sapphire Rapids", CPUDEV_ARCHITECTURE_INTEL_CPU_SPR);
  intel("6", "173", "Granite Rapids", CPUDEV_ARCHITECTURE_INTEL_CPU_GNR);
  intel("19", "1", "Diamond Rapids", CPUDEV_ARCHITECTURE_INTEL_CPU_DMR);
  check_described(
      {{"CPUVendor", "AuthenticAMD"}, {"CPUFamilyNumber", "25"}, {"CPUModelNumber", "1"}}, "Zen 3",
      CPUDEV_ARCHITECTURE_X86_64);
  check_described({{"CPUImplementer", "0x41"}, {"CPUArchitecture", "8"}, {"CPUPart", "0xd40"}},
                  "Neoverse V1", CPUDEV_ARCHITECTURE_AARCH64);
  check_described({{"Architecture", "aarch64"}}, "", CPUDEV_ARCHITECTURE_AARCH64);
  check_described({}, "", CPUDEV_ARCHITECTURE_UNKNOWN);
}

} // namespace

int main() {
  const CMUnitTest tests[] = {
      cmocka_unit_test(the_limit_that_bites_last_is_named),
      cmocka_unit_test(one_cpu_gets_a_helper_if_one_may_start),
      cmocka_unit_test(a_forked_child_is_known_by_its_flags),
      cmocka_unit_test(a_users_threads_count_against_the_process_limit),
      cmocka_unit_test(system_files_give_a_fact_or_none),
      cmocka_unit_test(matrix_products_follow_the_amx_features),
      cmocka_unit_test(a_described_cpu_is_known_by_its_notes),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
