// Where undefined values came from. A kernel follows that through its registers, and this does so
// through the memory of the group that is running.
#pragma once

#include "target/checks.hpp"

#include <map>
#include <unordered_map>
#include <vector>

namespace cpudev::check {

/// A declaration, or a read of memory that nothing wrote.
struct ValueOrigin {
  const target::CheckSite *site = nullptr;
  /// The work-item's local linear id.
  std::uint32_t index = 0;
  /// Of a read. Null if it is unknown.
  const target::CheckedObject *object = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

class Origins {
public:
  explicit Origins(std::uint32_t items) noexcept : items_(items) {}

  /// `read` has found undefined bits at `address`.
  void load(const ValueOrigin &read, std::uint64_t address);
  /// Of the value that a work-item last got from `site`.
  ValueOrigin trace(const target::CheckSite *site, std::uint32_t index) const;
  void store(const ValueOrigin &origin, std::uint64_t address, std::uint64_t size);
  void forget(std::uint64_t address, std::uint64_t size);

private:
  struct Stored {
    std::uint64_t size;
    ValueOrigin origin;
  };

  std::uint32_t items_;
  /// The latest at each site, for each work-item.
  std::unordered_map<const target::CheckSite *, std::vector<ValueOrigin>> loads_;
  /// By address.
  std::map<std::uint64_t, Stored> stores_;
};

} // namespace cpudev::check
