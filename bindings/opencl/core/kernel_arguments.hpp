#pragma once

#include "core/memory_object.hpp"

#include <cstring>
#include <span>
#include <vector>

namespace cpudev::opencl {

struct Parameter {
  /// A CPUDEV_PARAMETER_* value.
  std::uint32_t kind;
  /// The offset and the size locate its slot in the packed arguments.
  std::uint32_t offset;
  std::uint32_t size;
  /// These two are only for an image.
  const ImageType *image_type = nullptr;
  target::ImageAccess image_access{};

  bool operator==(const Parameter &) const = default;
};

/// A kernel's parameters, and the arguments that the application has set for them. A clone of the
/// kernel gets a copy. Each setter's `index` must name a parameter of the matching kind.
class KernelArguments {
public:
  KernelArguments() = default;
  KernelArguments(std::vector<Parameter> parameters, size_t packed_size)
      : parameters_(std::move(parameters)), packed_(packed_size),
        memory_objects_(parameters_.size()), is_set_(parameters_.size()),
        unset_count_(parameters_.size()) {}

  /// `value` has the size of the parameter's slot.
  void set_value(cl_uint index, const void *value) noexcept { store(index, value, {}); }
  void set_pointer(cl_uint index, const void *pointer) noexcept { store(index, &pointer, {}); }
  void set_local_size(cl_uint index, std::uint64_t bytes) noexcept { store(index, &bytes, {}); }
  void set_buffer(cl_uint index, const MemoryObject &buffer) noexcept {
    store(index, &buffer.data, WeakRef<MemoryObject>(buffer));
  }
  void set_image(cl_uint index, const MemoryObject &image) noexcept {
    const target::ImageDescriptor descriptor = image.image->descriptor(image.data);
    store(index, &descriptor, WeakRef<MemoryObject>(image));
  }

  std::span<const Parameter> parameters() const noexcept { return parameters_; }
  bool are_all_set() const noexcept { return unset_count_ == 0; }
  /// Returns the arguments in the form that a launch takes.
  std::span<const std::byte> packed() const noexcept { return packed_; }
  /// Returns one for each parameter. They are weak, since a kernel must not keep its buffers alive.
  std::span<const WeakRef<MemoryObject>> memory_objects() const noexcept { return memory_objects_; }

  /// Returns the sum of the sizes of the local-memory arguments.
  cl_ulong local_bytes() const noexcept {
    cl_ulong total = 0;
    for (const Parameter &parameter : parameters_) {
      if (parameter.kind == CPUDEV_PARAMETER_LOCAL) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, packed_.data() + parameter.offset, sizeof bytes);
        total += bytes;
      }
    }
    return total;
  }

  /// The USM that the kernel may reach through other pointers than its arguments.
  UsmTypes indirect_usm_types = 0;
  std::vector<const void *> indirect_usm;

private:
  void store(cl_uint index, const void *value, WeakRef<MemoryObject> memory) noexcept {
    const Parameter &parameter = parameters_[index];
    std::memcpy(packed_.data() + parameter.offset, value, parameter.size);
    memory_objects_[index] = memory;
    if (!is_set_[index]) {
      is_set_[index] = true;
      --unset_count_;
    }
  }

  std::vector<Parameter> parameters_;
  std::vector<std::byte> packed_;
  std::vector<WeakRef<MemoryObject>> memory_objects_;
  std::vector<bool> is_set_;
  size_t unset_count_ = 0;
};

} // namespace cpudev::opencl
