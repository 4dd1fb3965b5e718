#pragma once

#include <cstdint>
#include <vector>

namespace cpudev::os {

/// The instruction sets that we can describe. 32-bit x86 and Arm are `other`.
enum class Architecture : std::uint8_t { other, x86_64, aarch64 };

struct CpuidLeaf {
  std::uint32_t leaf = 0;
  std::uint32_t subleaf = 0;
  std::uint32_t eax = 0;
  std::uint32_t ebx = 0;
  std::uint32_t ecx = 0;
  std::uint32_t edx = 0;
};

/// What the CPU and the kernel say of the instruction set, uninterpreted.
struct CpuReport {
  Architecture architecture = Architecture::other;
  /// May hold leaves past the CPU's highest, whose contents mean nothing.
  std::vector<CpuidLeaf> cpuid{};
  std::uint64_t xcr0 = 0;
  std::uint64_t hwcap = 0;
  std::uint64_t hwcap2 = 0;
  /// Zero if the kernel hides it.
  std::uint32_t midr = 0;
  std::uint32_t sve_bytes = 0;
};

CpuReport capture_cpu_report();

/// Whether Linux lets this process use AMX tiles. Asking changes nothing.
bool amx_permitted() noexcept;

/// Asks Linux for that permission, which is permanent. Returns 0, or the kernel's errno.
int request_amx() noexcept;

} // namespace cpudev::os
