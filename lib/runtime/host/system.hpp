// Facts from procfs and sysfs that hwloc does not give. A missing file leaves a fact unknown.
#pragma once

#include "os/files.hpp"

#include <cstdint>
#include <optional>

namespace cpudev::host {

/// 0 if unknown.
std::size_t online_cpu_count(const os::SystemFiles &files);

/// Bytes that could be allocated now without swapping.
std::optional<std::uint64_t> available_memory(const os::SystemFiles &files);

/// Bytes that this process could still map under RLIMIT_AS and RLIMIT_DATA. Nothing without either.
std::optional<std::uint64_t> mapping_room(const os::SystemFiles &files);

/// The frequency that the kernel gives for the first CPU, or 0.
std::uint32_t kernel_clock_mhz(const os::SystemFiles &files);

bool memory_corrects_errors(const os::SystemFiles &files);

/// How many more threads `user` may start under an RLIMIT_NPROC of `limit`. Nothing if the limit
/// does not bind that user, or if there is certainly room for `wanted`.
std::optional<std::uint64_t> user_thread_room(const os::SystemFiles &files, std::uint32_t user,
                                              std::uint64_t limit, std::uint64_t wanted);

/// Whether this process has run no new program since it was forked.
bool is_forked_child(const os::SystemFiles &files);

} // namespace cpudev::host
