#pragma once

#include "core/context.hpp"
#include "core/image_layout.hpp"

#include <memory>
#include <mutex>
#include <set>

namespace cpudev::opencl {

/// The addresses at which a memory object is mapped. An address appears once for each mapping.
class Mappings {
public:
  void add(const void *start);
  /// Fails if there is no mapping at `start`.
  void remove(const void *start);
  cl_uint count();

private:
  std::mutex mutex_;
  std::multiset<const void *> starts_;
};

/// What a cl_mem names: a buffer, a sub-buffer or an image. core/image.hpp makes images.
struct MemoryObject {
  using Handle = cl_mem;
  static constexpr cl_int invalid = CL_INVALID_MEM_OBJECT;

  /// Makes a buffer, which uses or copies `host_ptr` as the flags say.
  MemoryObject(Context &context, cl_mem_flags options, size_t bytes, void *host_ptr);
  /// Makes a sub-buffer. The region must lie within `whole`.
  MemoryObject(MemoryObject &whole, cl_mem_flags options, const cl_buffer_region &region) noexcept;
  ~MemoryObject();

  bool defer_destruction(void (*destroy)(void *) noexcept) noexcept {
    return destructors.defer_destruction(destroy, this, owner->callbacks);
  }

  Context &context() const noexcept { return *owner; }

  /// For the memory of an image, since the checks do not follow which pixels have been written.
  void keep_defined() const;

  Ref<Context> owner;
  /// The object whose memory a sub-buffer or an image shares, if any.
  Ref<MemoryObject> parent;
  cl_mem_flags flags;
  std::byte *data = nullptr;
  size_t size;
  /// Null for a buffer.
  std::unique_ptr<const ImageLayout> image;
  /// Whether it was made with a list of properties, which can only have been empty.
  bool has_property_list = false;
  Destructors<cl_mem> destructors;
  Mappings mappings;

private:
  Allocation allocation_;
};

} // namespace cpudev::opencl
