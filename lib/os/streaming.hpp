// Non-temporal stores, which bypass the caches and so do not first read the lines that they
// replace.
#pragma once

#include <cstddef>

namespace cpudev::os {

/// As memcpy, and just memcpy on a CPU without such stores. Call finish_streaming() before another
/// thread is told about the result.
void stream_copy(std::byte *destination, const std::byte *source, std::size_t size) noexcept;

void finish_streaming() noexcept;

} // namespace cpudev::os
