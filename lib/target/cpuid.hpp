#pragma once

#include "os/cpu_report.hpp"

namespace cpudev::target {

/// A leaf of the report, or zeros if the CPU does not have it. The check is needed because an Intel
/// CPU answers a leaf past its highest with another leaf's contents.
inline os::CpuidLeaf cpuid(const os::CpuReport &report, std::uint32_t leaf,
                           std::uint32_t subleaf = 0) noexcept {
  const auto captured = [&](std::uint32_t number, std::uint32_t part) {
    for (const os::CpuidLeaf &each : report.cpuid) {
      if (each.leaf == number && each.subleaf == part) {
        return each;
      }
    }
    return os::CpuidLeaf{};
  };
  const bool exists = leaf <= captured(leaf & 0x80000000, 0).eax &&
                      (subleaf == 0 || subleaf <= captured(leaf, 0).eax);
  return exists ? captured(leaf, subleaf) : os::CpuidLeaf{};
}

} // namespace cpudev::target
