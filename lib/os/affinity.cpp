#include "os/affinity.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>

#include <sched.h>
#include <unistd.h>

namespace cpudev::os {
namespace {

constexpr std::uint32_t word_bits = sizeof(unsigned long) * CHAR_BIT;

} // namespace

CpuMask::CpuMask(std::span<const std::uint32_t> cpus) {
  for (const std::uint32_t cpu : cpus) {
    words_.resize(std::max<std::size_t>(words_.size(), cpu / word_bits + 1));
    words_[cpu / word_bits] |= 1UL << cpu % word_bits;
  }
}

CpuMask CpuMask::of_main_thread() { return of_thread(getpid()); }
CpuMask CpuMask::of_this_thread() { return of_thread(0); }

CpuMask CpuMask::of_thread(int thread_id) {
  // The kernel rejects a buffer smaller than its own mask, and does not report that mask's size.
  constexpr std::size_t most_cpus = 1 << 20;
  CpuMask mask;
  for (std::size_t cpus = CPU_SETSIZE; cpus <= most_cpus; cpus *= 2) {
    mask.words_.assign(cpus / word_bits, 0);
    if (sched_getaffinity(thread_id, cpus / CHAR_BIT,
                          reinterpret_cast<cpu_set_t *>(mask.words_.data())) == 0 ||
        errno != EINVAL) {
      break;
    }
  }
  mask.trim();
  return mask;
}

int CpuMask::bind_this_thread() const noexcept {
  const auto *set = reinterpret_cast<const cpu_set_t *>(words_.data());
  return sched_setaffinity(0, words_.size() * sizeof(unsigned long), set) == 0 ? 0 : errno;
}

std::vector<std::uint32_t> CpuMask::cpus() const {
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t cpu = 0; cpu < words_.size() * word_bits; ++cpu) {
    if ((words_[cpu / word_bits] >> cpu % word_bits & 1) != 0) {
      numbers.push_back(cpu);
    }
  }
  return numbers;
}

CpuMask CpuMask::operator&(const CpuMask &other) const {
  CpuMask common;
  common.words_.resize(std::min(words_.size(), other.words_.size()));
  for (std::size_t i = 0; i < common.words_.size(); ++i) {
    common.words_[i] = words_[i] & other.words_[i];
  }
  common.trim();
  return common;
}

void CpuMask::trim() noexcept {
  while (!words_.empty() && words_.back() == 0) {
    words_.pop_back();
  }
}

} // namespace cpudev::os
