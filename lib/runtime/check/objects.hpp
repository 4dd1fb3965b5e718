// The objects that the pointers of one launch are judged against, and their names in reports.
#pragma once

#include "check/extents.hpp"
#include "check/report.hpp"
#include "os/lazy.hpp"

namespace cpudev::check {

struct Argument {
  std::string_view name;
  /// As in cpudev_parameter.
  std::uint32_t kind;
  std::uint32_t address_space;
  /// Its bytes among the launch's arguments.
  const std::byte *slot;
  /// What the caller gave with a pointer. For local memory, the size.
  cpudev_extent extent;
};

class Objects {
public:
  using Object = const target::CheckedObject *;

  explicit Objects(std::vector<Argument> arguments);

  Object argument(std::uint64_t number) const noexcept {
    return number < extents_.size() ? &extents_[static_cast<std::size_t>(number)] : &unknown_;
  }

  /// Most kernels never call this, and so need no snapshot.
  Object find(std::uint64_t address) const { return &snapshot_.get(Snapshot::take)->at(address); }

  Subject describe(Object object, std::uint64_t offset) const;
  Subject describe_pixel(std::uint64_t number, const std::array<std::int64_t, 3> &pixel) const;

private:
  std::string name_of(std::uint32_t number) const;

  std::vector<Argument> arguments_;
  std::vector<Extent> extents_;
  Extent unknown_ = Extent::unknown();
  os::Lazy<std::shared_ptr<const Snapshot>> snapshot_;
};

/// Why an object refuses an access.
std::string_view fault_of(const target::CheckedObject &object, bool writes, std::uint64_t offset,
                          std::uint64_t size) noexcept;

} // namespace cpudev::check
