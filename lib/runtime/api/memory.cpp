#include "api/boundary.hpp"
#include "device/allocation_table.hpp"

using namespace cpudev;
using namespace cpudev::api;
using device::AllocationFacts;

namespace {

template <class T> std::span<const std::byte> bytes_of(const T &value) noexcept {
  return {reinterpret_cast<const std::byte *>(&value),
          sizeof(T)}; // NOLINT(bugprone-sizeof-expression)
}

std::span<const std::byte> answer(const AllocationFacts &facts, cpudev_memory_info query) {
  // By value of cpudev_memory_info, from 1.
  const std::span<const std::byte> answers[] = {bytes_of(facts.base),
                                                bytes_of(facts.size),
                                                bytes_of(facts.device),
                                                bytes_of(facts.alignment),
                                                bytes_of(facts.flags),
                                                bytes_of(facts.placement),
                                                facts.nodes ? std::as_bytes(std::span(*facts.nodes))
                                                            : std::span<const std::byte>{},
                                                bytes_of(facts.reserved_page_size)};
  if (query == 0 || query > std::size(answers)) {
    fail(CPUDEV_ERROR_INVALID_ENUMERATION, query, " is not a query about an allocation");
  }
  return answers[query - 1];
}

} // namespace

cpudev_status cpudev_memory_allocate(cpudev_device device, size_t size,
                                     const cpudev_memory_options *options, void **pointer) {
  return guard([&] {
    device::with_device(device.id, [&](const device::Device &held) {
      const cpudev_memory_options given = read_options(options, "options");
      require_known_flags(given.flags, CPUDEV_MEMORY_HUGE_PAGES, "flags");
      if (given.placement > CPUDEV_PLACEMENT_NODE) {
        fail(CPUDEV_ERROR_INVALID_ENUMERATION, given.placement, " is not a placement");
      }
      require(pointer, "pointer");
      *pointer = device::add_allocation({held, size, given});
    });
  });
}

cpudev_status cpudev_memory_free(void *pointer) {
  return guard([&] {
    if (pointer != nullptr) {
      device::free_allocation(pointer);
    }
  });
}

cpudev_status cpudev_memory_get_info(const void *pointer, cpudev_memory_info query, size_t size,
                                     void *value, size_t *size_ret) {
  // Asking about another allocator's pointer is routine, so that status is returned without an
  // exception.
  const auto facts = device::find_allocation(pointer);
  if (!facts) {
    return report(CPUDEV_ERROR_NOT_FOUND, "pointer is in no live allocation of this library");
  }
  return guard([&] { deliver(answer(*facts, query), size, value, size_ret); });
}
