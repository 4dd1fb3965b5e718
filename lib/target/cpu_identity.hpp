#pragma once

#include "os/cpu_report.hpp"

#include <string>

namespace cpudev::target {

/// The Intel servers that SYCL names.
enum class IntelServer : std::uint8_t { none, sapphire_rapids, granite_rapids, diamond_rapids };

/// Which CPU this is. For display: what it can run is a matter of features alone.
/// A fact that the CPU does not give is empty or zero.
struct CpuIdentity {
  /// The trimmed cpuid brand, or on Arm the implementer and the core: "Arm Neoverse V1".
  std::string brand;
  /// The trimmed cpuid vendor ("GenuineIntel"), or on Arm the implementer.
  std::string vendor;
  /// "Zen 3", "Sapphire Rapids", "Neoverse V1".
  std::string microarchitecture;
  /// The vendor's PCI id.
  std::uint32_t vendor_id = 0;
  /// EAX of cpuid leaf 1, or MIDR.
  std::uint32_t signature = 0;
  /// From cpuid leaf 0x16.
  std::uint32_t max_mhz = 0;
  /// Bytes, from cpuid leaf 1. A power of two.
  std::uint32_t cache_line = 0;
  IntelServer intel_server = IntelServer::none;
};

CpuIdentity identify_cpu(const os::CpuReport &report);

} // namespace cpudev::target
