#include "target/isa.hpp"

#include "support/error.hpp"
#include "target/cpuid.hpp"

#include <algorithm>
#include <bit>

namespace cpudev::target {
namespace {

constexpr std::array<std::uint32_t, 7> element_bytes{1, 2, 4, 8, 2, 4, 8};

/// The extensions that generated code gains from, beside the features of the x86-64 levels. On
/// x86-64 each builds on AVX-512, so all CPUs of level 3 get one target, whatever their vendor.
constexpr Feature useful_extensions[]{"avx512_vpopcntdq",
                                      "avx512_bitalg",
                                      "avx512vbmi",
                                      "avx512_vbmi2",
                                      "avx512_vnni",
                                      "avx512_fp16",
                                      "frint",
                                      "lrcpc",
                                      "atomics",
                                      "cssc",
                                      "asimdrdm",
                                      "fcma",
                                      "asimdhp",
                                      "asimddp",
                                      "i8mm",
                                      "sve",
                                      "sve2"};

std::uint64_t avx10_versions(const os::CpuReport &report) {
  const bool has_avx10 = (cpuid(report, 7, 1).edx >> 19 & 1) != 0;
  const std::uint32_t version = has_avx10 ? cpuid(report, 0x24).ebx & 0xff : 0;
  return (std::uint64_t{2} << std::min(version, 62U)) - 1;
}

/// Indexed by Word.
auto read_words(const os::CpuReport &report) {
  return std::to_array<std::uint64_t>(
      {cpuid(report, 1).ecx, cpuid(report, 1).edx, cpuid(report, 7).ebx, cpuid(report, 7).ecx,
       cpuid(report, 7).edx, cpuid(report, 7, 1).eax, cpuid(report, 7, 1).edx,
       cpuid(report, 0x80000001).ecx, avx10_versions(report), report.hwcap, report.hwcap2,
       std::has_single_bit(report.sve_bytes) ? report.sve_bytes / 16 : 0});
}

FeatureSet sve_lengths() {
  FeatureSet lengths;
  for (std::size_t row = 0; row < lengths.size(); ++row) {
    lengths[row] = feature_table[row].word == Word::sve_length;
  }
  return lengths;
}

Target parse_ceiling(std::string_view text, Architecture architecture) {
  try {
    const Target ceiling = Target::parse(text);
    if (ceiling.architecture == Architecture::other) {
      return Target::parse(base_name(architecture));
    }
    if (ceiling.architecture != architecture) {
      fail(CPUDEV_ERROR_UNSUPPORTED_TARGET, "this process does not run ",
           base_name(ceiling.architecture), " code");
    }
    return ceiling;
  } catch (const Error &error) {
    fail(CPUDEV_ERROR_INVALID_SETTING, "CPUDEV_MAX_ISA is \"", text, "\": ", error.what());
  }
}

} // namespace

Isa Isa::from(const os::CpuReport &report) {
  const auto words = read_words(report);
  FeatureSet reported;
  for (std::size_t row = 0; row < reported.size(); ++row) {
    const FeatureRow &feature = feature_table[row];
    reported[row] = (words[static_cast<std::size_t>(feature.word)] >> feature.bit & 1) != 0 &&
                    (report.xcr0 & feature.xcr0) == feature.xcr0;
  }
  Isa isa{report.architecture, without_unmet_prerequisites(reported), 0, identify_cpu(report)};
  isa.sve_bytes = isa.has("sve") ? report.sve_bytes : 0;
  return isa;
}

Isa Isa::lowered_to(std::string_view ceiling) const {
  Isa lowered = *this;
  if (!ceiling.empty()) {
    const FeatureSet allowed = parse_ceiling(ceiling, architecture).features | sve_lengths();
    lowered.features = without_unmet_prerequisites(features & allowed);
    lowered.sve_bytes = lowered.has("sve") ? sve_bytes : 0;
  }
  return lowered;
}

std::string Isa::feature_names() const { return join_names(features & ~sve_lengths(), " "); }

std::uint32_t Isa::x86_64_level() const noexcept {
  return architecture == Architecture::x86_64 ? target::x86_64_level(features) : 0;
}

std::uint32_t Isa::vector_bytes(Element element) const noexcept {
  if (element == Element::float16 && !has_half()) {
    return 0;
  }
  const std::uint32_t bytes = element_bytes[static_cast<std::size_t>(element)];
  if (bytes < 4 ? has("avx512bw") : has("avx512f")) {
    return 64;
  }
  if (element >= Element::float32 ? has("avx") : has("avx2")) {
    return 32;
  }
  return has("sse2") || has("asimd") ? std::max(sve_bytes, 16U) : bytes;
}

std::uint32_t Isa::vector_width(Element element) const noexcept {
  return vector_bytes(element) / element_bytes[static_cast<std::size_t>(element)];
}

Target Isa::best_target() const noexcept {
  return architecture == Architecture::other ? Target{} : Target{architecture, features};
}

Target Isa::build_target() const {
  FeatureSet useful = x86_64_level_features(4);
  for (const Feature extension : useful_extensions) {
    useful.set(extension.row);
  }
  // GFNI speeds up shifts of byte vectors. Every CPU with AVX-512 VBMI2 has it, but few of level 3
  // do.
  useful[Feature("gfni").row] = has("avx512_vbmi2");
  Target target = Target::parse(base_name(architecture));
  target.features = with_prerequisites(target.features | (features & useful));
  return target;
}

std::string Isa::best_base_name() const {
  return Target{architecture, x86_64_level_features(x86_64_level())}.name();
}

} // namespace cpudev::target
