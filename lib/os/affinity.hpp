#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cpudev::os {

/// A set of CPUs of any size, in the form that the kernel's affinity calls take.
class CpuMask {
public:
  CpuMask() = default;
  explicit CpuMask(std::span<const std::uint32_t> cpus);

  /// Empty if the kernel refuses the call.
  static CpuMask of_main_thread();
  static CpuMask of_this_thread();

  /// Moves the calling thread onto these CPUs. Returns 0, or the kernel's errno.
  int bind_this_thread() const noexcept;

  /// The CPUs' numbers, ascending.
  std::vector<std::uint32_t> cpus() const;
  bool empty() const noexcept { return words_.empty(); }
  CpuMask operator&(const CpuMask &other) const;
  bool operator==(const CpuMask &) const = default;

private:
  static CpuMask of_thread(int thread_id);
  void trim() noexcept;

  /// Never ends in a zero word, so equal sets compare equal.
  std::vector<unsigned long> words_;
};

} // namespace cpudev::os
