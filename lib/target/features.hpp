// Every feature that a target can name, and where a CPU reports it.
#pragma once

#include "os/cpu_report.hpp"

#include <array>
#include <bitset>
#include <string>
#include <string_view>

namespace cpudev::target {

using os::Architecture;

/// Where a feature's bit is: a cpuid leaf, subleaf and register, or a word from the kernel.
enum class Word : std::uint8_t {
  leaf1_ecx,
  leaf1_edx,
  leaf7_ebx,
  leaf7_ecx,
  leaf7_edx,
  leaf7_1_eax,
  leaf7_1_edx,
  extended_ecx,
  /// Bit N: AVX10 version N or later, at 512 bits.
  avx10_versions,
  hwcap,
  hwcap2,
  /// Bit N: SVE vectors have exactly 128 << N bits.
  sve_length
};

struct FeatureRow {
  /// As /proc/cpuinfo spells it, but for a few that it calls by a trade name.
  std::string_view name;
  Word word;
  std::uint8_t bit;
  /// Earlier rows without which this one is of no use.
  std::array<const char *, 2> needs{};
  /// What compilers or Linux call it, where that differs by more than punctuation.
  std::string_view alias{};
  /// The register state that the OS must have enabled.
  std::uint32_t xcr0 = 0;

  constexpr Architecture architecture() const {
    return word < Word::hwcap ? Architecture::x86_64 : Architecture::aarch64;
  }
};

/// In rising order of rank: between targets that tie otherwise, the last row in which they differ
/// decides. docs/reference/targets.md publishes this order, so add rows but never swap two.
inline constexpr auto feature_table = std::to_array<FeatureRow>({
    {"sse", Word::leaf1_edx, 25},
    {"sse2", Word::leaf1_edx, 26, {"sse"}},
    {"cx16", Word::leaf1_ecx, 13, {}, "cmpxchg16b"},
    {"lahf_lm", Word::extended_ecx, 0, {}, "sahf"},
    {"popcnt", Word::leaf1_ecx, 23},
    {"sse3", Word::leaf1_ecx, 0, {"sse2"}, "pni"},
    {"ssse3", Word::leaf1_ecx, 9, {"sse3"}},
    {"sse4a", Word::extended_ecx, 6, {"sse3"}},
    {"sse4_1", Word::leaf1_ecx, 19, {"ssse3"}},
    {"sse4_2", Word::leaf1_ecx, 20, {"sse4_1"}},
    {"xsave", Word::leaf1_ecx, 27, {}, "osxsave"},
    {"movbe", Word::leaf1_ecx, 22},
    {"lzcnt", Word::extended_ecx, 5, {}, "abm"},
    {"tbm", Word::extended_ecx, 21},
    {"bmi1", Word::leaf7_ebx, 3, {}, "bmi"},
    {"bmi2", Word::leaf7_ebx, 8},
    {"rdrand", Word::leaf1_ecx, 30, {}, "rdrnd"},
    {"rdseed", Word::leaf7_ebx, 18},
    {"adx", Word::leaf7_ebx, 19},
    {"pclmulqdq", Word::leaf1_ecx, 1, {"sse2"}, "pclmul"},
    {"aes", Word::leaf1_ecx, 25, {"sse2"}},
    {"sha_ni", Word::leaf7_ebx, 29, {"sse2"}, "sha"},
    {"gfni", Word::leaf7_ecx, 8, {"sse2"}},
    {"avx", Word::leaf1_ecx, 28, {"sse4_2", "xsave"}, "", 0x6},
    {"f16c", Word::leaf1_ecx, 29, {"avx"}},
    {"fma4", Word::extended_ecx, 16, {"avx"}},
    {"xop", Word::extended_ecx, 11, {"avx"}},
    {"fma", Word::leaf1_ecx, 12, {"avx"}},
    {"avx2", Word::leaf7_ebx, 5, {"avx"}},
    {"vpclmulqdq", Word::leaf7_ecx, 10, {"avx", "pclmulqdq"}},
    {"vaes", Word::leaf7_ecx, 9, {"avx", "aes"}},
    {"avx_ifma", Word::leaf7_1_eax, 23, {"avx2"}},
    {"avx_ne_convert", Word::leaf7_1_edx, 5, {"avx2"}},
    {"avx_vnni", Word::leaf7_1_eax, 4, {"avx2"}},
    {"avx_vnni_int8", Word::leaf7_1_edx, 4, {"avx2"}},
    {"avx_vnni_int16", Word::leaf7_1_edx, 10, {"avx2"}},
    {"avx512f", Word::leaf7_ebx, 16, {"avx2"}, "", 0xe6},
    {"avx512cd", Word::leaf7_ebx, 28, {"avx512f"}},
    {"avx512er", Word::leaf7_ebx, 27, {"avx512f"}},
    {"avx512dq", Word::leaf7_ebx, 17, {"avx512f"}},
    {"avx512bw", Word::leaf7_ebx, 30, {"avx512f"}},
    {"avx512vl", Word::leaf7_ebx, 31, {"avx512f"}},
    {"avx512ifma", Word::leaf7_ebx, 21, {"avx512f"}},
    {"avx512_vp2intersect", Word::leaf7_edx, 8, {"avx512f"}},
    {"avx512_vpopcntdq", Word::leaf7_ecx, 14, {"avx512f"}},
    {"avx512_bitalg", Word::leaf7_ecx, 12, {"avx512f"}},
    {"avx512vbmi", Word::leaf7_ecx, 1, {"avx512bw"}},
    {"avx512_vbmi2", Word::leaf7_ecx, 6, {"avx512f"}},
    {"avx512_vnni", Word::leaf7_ecx, 11, {"avx512f"}},
    {"avx512_bf16", Word::leaf7_1_eax, 5, {"avx512bw"}},
    {"avx512_fp16", Word::leaf7_edx, 23, {"avx512bw"}},
    {"avx10_1", Word::avx10_versions, 1, {"avx512f"}},
    {"avx10_2", Word::avx10_versions, 2, {"avx10_1"}},
    {"apx_f", Word::leaf7_1_edx, 21, {"xsave"}, "apx", 0x80000},
    {"amx_tile", Word::leaf7_edx, 24, {"xsave"}, "", 0x60000},
    {"amx_int8", Word::leaf7_edx, 25, {"amx_tile"}},
    {"amx_bf16", Word::leaf7_edx, 22, {"amx_tile"}},
    {"amx_fp16", Word::leaf7_1_eax, 21, {"amx_tile"}},
    {"amx_complex", Word::leaf7_1_edx, 8, {"amx_tile"}},

    {"fp", Word::hwcap, 0},
    {"asimd", Word::hwcap, 1, {"fp"}, "neon"},
    {"paca", Word::hwcap, 30, {}, "pauth"},
    {"crc32", Word::hwcap, 7, {}, "crc"},
    {"aes", Word::hwcap, 3, {"asimd"}},
    {"pmull", Word::hwcap, 4, {"asimd"}},
    {"sha1", Word::hwcap, 5, {"asimd"}},
    {"sha2", Word::hwcap, 6, {"asimd"}},
    {"sha512", Word::hwcap, 21, {"asimd"}},
    {"sha3", Word::hwcap, 17, {"asimd"}},
    {"jscvt", Word::hwcap, 13, {"fp"}, "jsconv"},
    {"frint", Word::hwcap2, 8, {"fp"}, "frintts"},
    {"lrcpc", Word::hwcap, 15, {}, "rcpc"},
    {"ilrcpc", Word::hwcap, 26, {"lrcpc"}, "rcpc2"},
    {"atomics", Word::hwcap, 8, {}, "lse"},
    {"cssc", Word::hwcap2, 34},
    {"mops", Word::hwcap2, 43},
    {"asimdrdm", Word::hwcap, 12, {"asimd"}, "rdm"},
    {"fcma", Word::hwcap, 14, {"asimd"}},
    {"fphp", Word::hwcap, 9, {"fp"}},
    {"asimdhp", Word::hwcap, 10, {"asimd", "fphp"}, "fp16"},
    {"asimdfhm", Word::hwcap, 23, {"asimdhp"}, "fp16fml"},
    {"asimddp", Word::hwcap, 20, {"asimd"}, "dotprod"},
    {"i8mm", Word::hwcap2, 13, {"asimd"}},
    {"bf16", Word::hwcap2, 14, {"asimd"}},
    {"sve", Word::hwcap, 22, {"asimdhp"}},
    {"sve_bits128", Word::sve_length, 0, {"sve"}},
    {"sve_bits256", Word::sve_length, 1, {"sve"}},
    {"sve_bits512", Word::sve_length, 2, {"sve"}},
    {"sve_bits1024", Word::sve_length, 3, {"sve"}},
    {"sve_bits2048", Word::sve_length, 4, {"sve"}},
    {"svei8mm", Word::hwcap2, 9, {"sve"}},
    {"svebf16", Word::hwcap2, 12, {"sve"}},
    {"sve2", Word::hwcap2, 1, {"sve"}},
    {"svebitperm", Word::hwcap2, 4, {"sve2"}, "sve2-bitperm"},
    {"sve2p1", Word::hwcap2, 36, {"sve2"}},
    {"sme", Word::hwcap2, 23},
    {"sme2", Word::hwcap2, 37, {"sme"}},
});

/// One bit for each row of the table.
using FeatureSet = std::bitset<feature_table.size()>;

/// The first row of that name for an architecture; `other` matches any. The table's size if there
/// is none.
constexpr std::size_t feature_row(std::string_view name,
                                  Architecture architecture = Architecture::other) {
  std::size_t row = 0;
  while (row < feature_table.size() &&
         (feature_table[row].name != name || (architecture != Architecture::other &&
                                              feature_table[row].architecture() != architecture))) {
    ++row;
  }
  return row;
}

/// A feature named in our source, as in `isa.has("avx2")`. A wrong name does not compile.
struct Feature {
  consteval Feature(const char *name) : row(feature_row(name)) {
    static_cast<void>(feature_table.at(row));
  }

  std::size_t row;
};

/// Adds the features that these need.
FeatureSet with_prerequisites(FeatureSet features) noexcept;

/// Drops each feature whose prerequisites are not all in the set.
FeatureSet without_unmet_prerequisites(FeatureSet features) noexcept;

/// The features that another of the set needs.
FeatureSet prerequisites_of(const FeatureSet &features) noexcept;

/// What the psABI demands of level 1, 2, 3 or 4.
FeatureSet x86_64_level_features(std::uint32_t level) noexcept;

/// The highest level that the features cover; 0 if none.
std::uint32_t x86_64_level(const FeatureSet &features) noexcept;

/// The names, in the table's order.
std::string join_names(const FeatureSet &features, std::string_view separator);

} // namespace cpudev::target
