#include "os/streaming.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace cpudev::os {

#ifdef __SSE2__

void stream_copy(std::byte *destination, const std::byte *source, std::size_t size) noexcept {
  constexpr std::size_t line = 64;
  // Only whole lines skip the read.
  std::size_t done = std::min(size, -reinterpret_cast<std::uintptr_t>(destination) % line);
  std::memcpy(destination, source, done);
  for (; size - done >= line; done += line) {
    const auto *from = reinterpret_cast<const __m128i *>(source + done);
    auto *to = reinterpret_cast<__m128i *>(destination + done);
    const __m128i parts[] = {_mm_loadu_si128(from), _mm_loadu_si128(from + 1),
                             _mm_loadu_si128(from + 2), _mm_loadu_si128(from + 3)};
    for (const __m128i part : parts) {
      _mm_stream_si128(to++, part);
    }
  }
  std::memcpy(destination + done, source + done, size - done);
}

void finish_streaming() noexcept { _mm_sfence(); }

#else

// Arm's cores detect a run of whole-line stores, and bypass the caches by themselves.
void stream_copy(std::byte *destination, const std::byte *source, std::size_t size) noexcept {
  std::memcpy(destination, source, size);
}

void finish_streaming() noexcept {}

#endif

} // namespace cpudev::os
