#include "support/handle.hpp"

#include <array>

namespace cpudev {
namespace {

constexpr std::array kind_names{"platform", "device", "program", "kernel",
                                "queue",    "event",  "graph",   "build"};

/// Null if the byte is no kind.
const char *kind_name(std::uint64_t byte) {
  const auto position = static_cast<std::size_t>(byte - static_cast<std::uint8_t>(Kind::platform));
  return position < kind_names.size() ? kind_names[position] : nullptr;
}

} // namespace

void reject_handle(Kind expected, std::uint64_t id) {
  const char *wanted = kind_name(static_cast<std::uint8_t>(expected));
  const char *given = kind_name(id >> 56);
  if (id == 0) {
    fail(CPUDEV_ERROR_INVALID_NULL_HANDLE, "the ", wanted, " handle is null");
  }
  if (given == nullptr) {
    fail(CPUDEV_ERROR_INVALID_HANDLE, "the ", wanted, " handle ", id,
         " is not one that this library gave out");
  }
  if (given != wanted) {
    fail(CPUDEV_ERROR_INVALID_HANDLE, "the ", wanted, " handle ", id,
         " is of another kind: ", given);
  }
  fail(CPUDEV_ERROR_INVALID_HANDLE, "the ", wanted, " handle ", id,
       " was released, or never given out");
}

} // namespace cpudev
