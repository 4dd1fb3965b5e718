// Describes CPUs that we do not own, from reports modelled on theirs, and chooses binaries for
// them.
#include "program/selection.hpp"

#include <sys/syscall.h>

#include <cerrno>
#include <cstring>

#include "harness/harness.h"
#undef fail

using namespace cpudev;
using os::Architecture;
using os::CpuReport;
using target::Element;
using target::Isa;
using target::Target;

namespace {

/// An Intel CPU, from the feature words of leaves 1 (ECX), 7.0 and 7.1.
CpuReport intel(std::uint32_t signature, std::uint32_t highest_leaf, std::uint32_t basic,
                std::array<std::uint32_t, 4> leaf7, std::uint32_t leaf7_1_eax, std::uint64_t xcr0) {
  return {.architecture = Architecture::x86_64,
          .cpuid = {{0, 0, highest_leaf, 0x756e6547, 0x6c65746e, 0x49656e69},
                    {1, 0, signature, 0x00000800, basic, 0xbfebfbff},
                    {7, 0, leaf7[0], leaf7[1], leaf7[2], leaf7[3]},
                    {7, 1, leaf7_1_eax},
                    {0x16, 0, 2000, 3800},
                    {0x80000000, 0, 0x80000008},
                    {0x80000001, 0, 0, 0, 0x121, 0x2c100800},
                    {0x80000002, 0, 0x20202020, 0x6e6f6558, 0x00002020, 0x41414141}},
          .xcr0 = xcr0};
}

CpuReport sandy_bridge() { return intel(0x206a7, 0xd, 0x1fbae3ff, {}, 0, 0x7); }
CpuReport knights_landing() { return intel(0x50671, 0xd, 0x7ff8f3bf, {0, 0x1c0d23ab, 1}, 0, 0xe7); }
CpuReport cascade_lake() {
  return intel(0x50657, 0x16, 0x7ffefbff, {0, 0xd39ffffb, 0x808, 0xbc000400}, 0, 0x2ff);
}
CpuReport alder_lake() {
  return intel(0x90672, 0x20, 0x7ffafbff, {2, 0x239ca7eb, 0x98c007bc, 0xfc1cc410}, 0x400810, 0x207);
}
CpuReport sapphire_rapids() {
  return intel(0x806f8, 0x20, 0x7ffefbff, {2, 0xf3bfbffb, 0xbb417fee, 0xffdd4430}, 0x1c30, 0x602e7);
}

CpuReport arm(std::uint32_t midr, std::uint64_t hwcap, std::uint64_t hwcap2, std::uint32_t sve) {
  return {Architecture::aarch64, {}, 0, hwcap, hwcap2, midr, sve};
}

CpuReport neoverse_n1() { return arm(0x413fd0c1, 0x10119fff, 0, 0); }
CpuReport neoverse_v1() { return arm(0x411fd401, 0xdfffffff, 0x1f201, 32); }
CpuReport neoverse_v2() { return arm(0x410fd4f1, 0xffffffff, 0x3f3ff, 16); }

std::string choose(const Isa &isa, std::vector<const char *> targets) {
  try {
    return targets[program::select_target(isa, targets)];
  } catch (const Error &error) {
    return error.what();
  }
}

#define assert_text(actual, expected) assert_string_equal(std::string(actual).c_str(), expected)

void machines_are_described(void **) {
  const struct {
    CpuReport report;
    const char *microarchitecture;
    const char *base;
    std::array<std::uint32_t, 4> bytes_of_char_int_half_float;
    bool fma;
    bool bfloat16;
  } machines[]{
      {sandy_bridge(), "Sandy Bridge", "x86-64-v2", {16, 16, 0, 32}, false, false},
      {knights_landing(), "", "x86-64-v3", {32, 64, 0, 64}, true, false},
      {cascade_lake(), "Cascade Lake", "x86-64-v4", {64, 64, 0, 64}, true, false},
      {alder_lake(), "Alder Lake", "x86-64-v3", {32, 32, 0, 32}, true, false},
      {sapphire_rapids(), "Sapphire Rapids", "x86-64-v4", {64, 64, 64, 64}, true, true},
      {arm(0x410fd083, 0x887, 0, 0), "Cortex-A72", "aarch64", {16, 16, 0, 16}, true, false},
      {neoverse_n1(), "Neoverse N1", "aarch64", {16, 16, 16, 16}, true, false},
      {neoverse_v1(), "Neoverse V1", "aarch64", {32, 32, 32, 32}, true, true},
      {neoverse_v2(), "Neoverse V2", "aarch64", {16, 16, 16, 16}, true, true},
      {{}, "", "native_cpu", {1, 4, 0, 4}, false, false}};
  for (const auto &machine : machines) {
    const Isa isa = Isa::from(machine.report);
    assert_text(isa.identity.microarchitecture, machine.microarchitecture);
    assert_text(isa.best_base_name(), machine.base);
    const std::array bytes{isa.vector_bytes(Element::int8), isa.vector_bytes(Element::int32),
                           isa.vector_bytes(Element::float16), isa.vector_bytes(Element::float32)};
    assert_memory_equal(bytes.data(), machine.bytes_of_char_int_half_float.data(), sizeof bytes);
    assert_int_equal(isa.has_fma(), machine.fma);
    assert_int_equal(isa.has_bfloat16(), machine.bfloat16);
    assert_true(Target::parse(isa.best_target().name()) == isa.best_target());
  }
}

void identity_is_read(void **) {
  const target::CpuIdentity xeon = Isa::from(sapphire_rapids()).identity;
  assert_text(xeon.brand, "Xeon");
  assert_text(xeon.vendor, "GenuineIntel");
  assert_int_equal(xeon.vendor_id, 0x8086);
  assert_int_equal(xeon.max_mhz, 3800);
  assert_int_equal(xeon.cache_line, 64);
  assert_true(xeon.intel_server == target::IntelServer::sapphire_rapids);
  const target::CpuIdentity neoverse = Isa::from(neoverse_v1()).identity;
  assert_text(neoverse.brand, "Arm Neoverse V1");
  assert_int_equal(neoverse.vendor_id, 0x13b5);
}

void leaves_past_the_highest_are_ignored(void **) {
  CpuReport report = sapphire_rapids();
  report.cpuid[2].eax = 0;
  assert_false(Isa::from(report).has("avx512_bf16"));
  report.cpuid[0].eax = 6;
  assert_int_equal(Isa::from(report).x86_64_level(), 2);
  assert_int_equal(Isa::from(report).identity.max_mhz, 0);
}

void the_os_must_enable_a_feature(void **) {
  CpuReport report = sapphire_rapids();
  report.xcr0 = 0x202e7;
  assert_false(Isa::from(report).has("amx_int8"));
  assert_int_equal(Isa::from(report).x86_64_level(), 4);
  report.xcr0 = 0x67;
  assert_false(Isa::from(report).has("avx512_vnni"));
  assert_int_equal(Isa::from(report).x86_64_level(), 3);
  report.xcr0 = 0x3;
  assert_false(Isa::from(report).has_fma());
  assert_int_equal(Isa::from(report).x86_64_level(), 2);
}

void a_level_needs_every_one_of_its_bits(void **) {
  // Positions in CpuReport::cpuid, and bits from the psABI's table of levels.
  const struct {
    std::size_t leaf;
    std::uint32_t os::CpuidLeaf::*word;
    std::vector<int> bits;
    std::uint32_t level;
  } needs[]{{1, &os::CpuidLeaf::ecx, {0, 9, 13, 19, 20, 23}, 2},
            {6, &os::CpuidLeaf::ecx, {0}, 2},
            {1, &os::CpuidLeaf::ecx, {12, 22, 27, 28, 29}, 3},
            {2, &os::CpuidLeaf::ebx, {3, 5, 8}, 3},
            {6, &os::CpuidLeaf::ecx, {5}, 3},
            {2, &os::CpuidLeaf::ebx, {16, 17, 28, 30, 31}, 4}};
  for (const auto &need : needs) {
    for (const int bit : need.bits) {
      CpuReport report = sapphire_rapids();
      report.cpuid[need.leaf].*need.word &= ~(1U << bit);
      assert_int_equal(Isa::from(report).x86_64_level(), need.level - 1);
    }
  }
}

void sve2_or_sme_without_sve_means_neon(void **) {
  CpuReport report = neoverse_v2();
  report.hwcap &= ~(1U << 22);
  report.hwcap2 |= 1U << 23;
  report.sve_bytes = 64;
  const Isa isa = Isa::from(report);
  assert_text(choose(isa, {"aarch64+sve2", "aarch64+sve", "aarch64"}), "aarch64");
  assert_int_equal(isa.vector_bytes(Element::float32), 16);
}

void code_for_one_sve_length_needs_that_length(void **) {
  const std::vector<const char *> targets{"aarch64", "aarch64+sve_bits512", "aarch64+sve_bits256"};
  assert_text(choose(Isa::from(neoverse_v1()), targets), "aarch64+sve_bits256");
  assert_text(choose(Isa::from(neoverse_v2()), targets), "aarch64");
}

void when_nothing_fits_the_missing_features_are_named(void **) {
  assert_text(choose(Isa::from(knights_landing()), {"x86-64-v4", "arm64"}),
              "no candidate can run: x86-64-v4 needs avx512dq, avx512bw, avx512vl, which this "
              "device lacks; aarch64 is for another architecture");
}

void a_build_needs_only_what_its_code_gains_from(void **) {
  const auto target_for = [](const char *cpu) {
    const Target all = Target::parse(cpu);
    return Isa{all.architecture, all.features, 0, {}}.build_target().name();
  };
  assert_text(target_for("x86-64-v3+sse4a+sha_ni+adx+rdseed+vaes"), "x86-64-v3");
  assert_text(target_for("x86-64-v2+sse4a+fma4+xop+tbm"), "x86-64-v2+avx");
  assert_text(Isa::from(alder_lake()).build_target().name(), "x86-64-v3");
  assert_text(target_for("x86-64-v4+sse4a+gfni+avx_vnni+avx512ifma+avx512_vbmi2+amx_int8"),
              "x86-64-v4+gfni+avx512_vbmi2");
  assert_text(target_for("aarch64+sha2+atomics+sve+sve_bits256"), "aarch64+atomics+sve");
  assert_text(target_for("native_cpu"), "native_cpu");
}

void the_ceiling_only_lowers(void **) {
  const Isa xeon = Isa::from(sapphire_rapids());
  assert_text(xeon.lowered_to("X86_64_V3").best_target().name(), "x86-64-v3");
  assert_text(xeon.lowered_to("native_cpu").best_target().name(), "x86-64");
  assert_int_equal(xeon.lowered_to("x86-64-v2").vector_bytes(Element::float32), 16);
  assert_int_equal(Isa::from(sandy_bridge()).lowered_to("x86-64-v4").x86_64_level(), 2);
  assert_int_equal(Isa::from(neoverse_v1()).lowered_to("aarch64").sve_bytes, 0);
  assert_text(Isa::from(neoverse_v1()).lowered_to("aarch64+sve2").best_target().name(),
              "aarch64+sve_bits256");
  for (const char *bad : {"avx2", "aarch64", "x86-64+warp"}) {
    std::string message;
    try {
      static_cast<void>(xeon.lowered_to(bad));
    } catch (const Error &error) {
      assert_int_equal(error.status(), CPUDEV_ERROR_INVALID_SETTING);
      message = error.what();
    }
    assert_true(message.starts_with(concat("CPUDEV_MAX_ISA is \"", bad)));
  }
}

void the_published_ranking_holds(void **) {
  const std::vector<const char *> ladders[]{
      {"native_cpu", "x86-64", "x86-64+aes", "x86-64+avx512f", "x86-64-v2", "x86-64-v2+avx",
       "x86-64-v2+avx2", "x86-64-v3", "x86-64-v3+avx_vnni", "x86-64-v3+amx_int8",
       "x86-64-v3+avx512f", "x86-64-v4", "x86-64-v4+avx512vbmi+avx512_vnni",
       "x86-64-v4+avx512_bf16", "x86-64-v4+amx_bf16"},
      {"native_cpu", "aarch64", "aarch64+lse", "aarch64+dotprod", "aarch64+bf16+sme", "aarch64+sve",
       "aarch64+sve_bits256", "aarch64+sve2"}};
  for (const auto &ladder : ladders) {
    for (std::size_t i = 0; i < ladder.size(); ++i) {
      for (std::size_t j = 0; j < ladder.size(); ++j) {
        assert_int_equal(Target::parse(ladder[i]).outranks(Target::parse(ladder[j])), i > j);
      }
    }
  }
}

void adding_a_feature_raises_any_target(void **) {
  std::uint64_t seed = 1;
  for (const char *base : {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", "aarch64"}) {
    std::string text = base;
    for (int round = 0; round < 100; ++round) {
      const Target before = Target::parse(text);
      const target::FeatureRow &row =
          target::feature_table[next_random(&seed) % before.features.size()];
      if (row.architecture() == before.architecture) {
        const Target after = Target::parse(text += concat('+', row.name));
        assert_int_equal(after.outranks(before), after != before);
        assert_true(Target::parse(after.name()) == after);
      }
    }
  }
}

#if defined(__x86_64__)

struct {
  int refusal = 0;
  int requests = 0;
  bool granted = false;
} mock_linux;

void amx_is_asked_for_only_on_opting_in(void **) {
  const Isa xeon = Isa::from(sapphire_rapids());
  const std::vector<const char *> targets{"x86-64-v4", "x86-64-v4+amx_tile+amx_bf16"};
  assert_text(choose(xeon, targets), targets[0]);
  assert_non_null(std::strstr(choose(xeon, {targets[1]}).c_str(), "cpudev_device_enable_amx"));
  assert_int_equal(mock_linux.requests, 0);

  mock_linux.refusal = ENOSPC;
  std::string message;
  try {
    program::enable_amx(xeon);
  } catch (const Error &error) {
    message = error.what();
  }
  assert_non_null(std::strstr(message.c_str(), "alternate signal stack"));
  assert_text(choose(xeon, targets), targets[0]);

  mock_linux.refusal = 0;
  program::enable_amx(xeon);
  assert_text(choose(xeon, targets), targets[1]);
  assert_text(choose(xeon.lowered_to("x86-64-v4"), targets), targets[0]);
}

#else

void amx_is_asked_for_only_on_opting_in(void **) { skip(); }

#endif

} // namespace

// The linker sends the library's calls of syscall() here. Only arch_prctl is reached.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" long __wrap_syscall([[maybe_unused]] long number, ...) {
#if defined(__x86_64__)
  assert_int_equal(number, SYS_arch_prctl);
  va_list arguments;
  va_start(arguments, number);
  errno = 0;
  if (va_arg(arguments, long) == 0x1023) {
    assert_int_equal(va_arg(arguments, long), 18);
    ++mock_linux.requests;
    errno = mock_linux.refusal;
    mock_linux.granted = errno == 0;
  } else {
    *va_arg(arguments, std::uint64_t *) = mock_linux.granted ? 0x602e7 : 0x202e7;
  }
  va_end(arguments);
#else
  errno = ENOSYS;
#endif
  return errno == 0 ? 0 : -1;
}

int main() {
  const CMUnitTest tests[]{
      cmocka_unit_test(machines_are_described),
      cmocka_unit_test(identity_is_read),
      cmocka_unit_test(leaves_past_the_highest_are_ignored),
      cmocka_unit_test(the_os_must_enable_a_feature),
      cmocka_unit_test(a_level_needs_every_one_of_its_bits),
      cmocka_unit_test(sve2_or_sme_without_sve_means_neon),
      cmocka_unit_test(code_for_one_sve_length_needs_that_length),
      cmocka_unit_test(when_nothing_fits_the_missing_features_are_named),
      cmocka_unit_test(a_build_needs_only_what_its_code_gains_from),
      cmocka_unit_test(the_ceiling_only_lowers),
      cmocka_unit_test(the_published_ranking_holds),
      cmocka_unit_test(adding_a_feature_raises_any_target),
      cmocka_unit_test(amx_is_asked_for_only_on_opting_in),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
