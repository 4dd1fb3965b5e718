#include "check/objects.hpp"

#include "support/address.hpp"
#include "support/text.hpp"
#include "target/image.hpp"

#include <cstring>

namespace cpudev::check {
namespace {

using Origin = Extent::Origin;

std::uint64_t pointer_in(const Argument &argument) noexcept {
  std::uintptr_t address = 0;
  std::memcpy(&address, argument.slot, sizeof address);
  return address;
}

Extent extent_of(const Argument &argument) noexcept {
  const cpudev_extent &given = argument.extent;
  if (argument.kind == CPUDEV_PARAMETER_LOCAL) {
    return Extent::of(Origin::local_argument, 0, given.size);
  }
  if (argument.kind != CPUDEV_PARAMETER_POINTER) {
    return Extent::unknown();
  }
  Extent extent = extent_at(pointer_in(argument));
  if (given.start != nullptr && !extent.is_freed) {
    extent = Extent::of(Origin::argument, address_of(given.start), given.size);
  }
  if ((given.flags & CPUDEV_EXTENT_READ_ONLY) != 0 ||
      argument.address_space == CPUDEV_SPACE_CONSTANT) {
    extent.writable = 0;
  }
  return extent;
}

/// Null for a variable.
const Extent *as_extent(const target::CheckedObject &object) noexcept {
  return object.kind == target::CheckedObject::Kind::of_runtime
             ? static_cast<const Extent *>(&object)
             : nullptr;
}

} // namespace

Objects::Objects(std::vector<Argument> arguments) : arguments_(std::move(arguments)) {
  for (std::uint32_t number = 0; number < arguments_.size(); ++number) {
    extents_.emplace_back(extent_of(arguments_[number])).parameter = number;
  }
}

std::string Objects::name_of(std::uint32_t number) const {
  const std::string_view name = arguments_[number].name;
  return name.empty() ? concat('#', number) : std::string(name);
}

Subject Objects::describe(Object object, std::uint64_t offset) const {
  const Extent *extent = as_extent(*object);
  const bool is_known =
      extent != nullptr ? extent->origin != Origin::unknown : object->aligned_bits != 0;
  if (extent == nullptr && is_known) {
    constexpr const char *kinds[]{"", "private variable", "local variable", "global variable",
                                  "constant variable"};
    return {kinds[static_cast<std::size_t>(object->kind)],
            reinterpret_cast<const char *>(object + 1), object->readable, offset};
  }
  if (extent != nullptr && extent->parameter) {
    const std::uint32_t number = *extent->parameter;
    return {extent->origin == Origin::local_argument ? "local argument" : "argument",
            name_of(number), is_known ? std::optional(extent->size) : std::nullopt,
            is_known ? offset : offset - pointer_in(arguments_[number])};
  }
  if (!is_known) {
    return {"memory of unknown extent", "", std::nullopt, std::nullopt};
  }
  if (extent->origin == Origin::null) {
    return {"the null page", "", std::nullopt, offset};
  }
  return {"an allocation", "", extent->size, offset};
}

Subject Objects::describe_pixel(std::uint64_t number,
                                const std::array<std::int64_t, 3> &pixel) const {
  Subject subject{"an image", "", std::nullopt, std::nullopt,
                  concat("pixel (", pixel[0], ", ", pixel[1], ", ", pixel[2], ')')};
  const auto index = static_cast<std::uint32_t>(number);
  if (number < arguments_.size() && arguments_[index].kind == CPUDEV_PARAMETER_IMAGE) {
    target::ImageDescriptor image{};
    std::memcpy(&image, arguments_[index].slot, sizeof image);
    subject.kind = "image";
    subject.name = name_of(index);
    subject.pixel += concat(" of ", image.size[0], " x ", image.size[1], " x ", image.size[2]);
  }
  return subject;
}

std::string_view fault_of(const target::CheckedObject &object, bool writes, std::uint64_t offset,
                          std::uint64_t size) noexcept {
  const Extent *extent = as_extent(object);
  if (extent != nullptr && extent->is_freed) {
    return "use after free";
  }
  if (extent != nullptr && extent->origin == Origin::null) {
    return "use of a null pointer";
  }
  if (offset > object.readable || size > object.readable - offset) {
    return writes ? "out-of-bounds write" : "out-of-bounds read";
  }
  return writes && object.writable == 0 ? "write to read-only memory" : "misaligned access";
}

} // namespace cpudev::check
