#pragma once

#include "context.hpp"
#include "memory_checks.hpp"

#include <mutex>
#include <set>

namespace cpudev::opencl {

/// The addresses at which a buffer is mapped, each as often as it is.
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

struct Buffer {
  using Handle = cl_mem;
  static constexpr cl_int invalid = CL_INVALID_MEM_OBJECT;

  Buffer(Context &context, cl_mem_flags options, size_t bytes, void *host_ptr);
  /// A sub-buffer.
  Buffer(Buffer &whole, cl_mem_flags options, const cl_buffer_region &region);
  ~Buffer();

  Context &context() const noexcept { return *owner; }

  /// The address of a region, which must lie within the buffer.
  std::byte *region(size_t offset, size_t length) const {
    require(offset <= size && length <= size - offset, CL_INVALID_VALUE,
            "the region passes the end of the buffer");
    return data + offset;
  }

  void require_host_may_read() const {
    require((flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
            "the buffer's flags forbid the host to read it");
  }

  void require_host_may_write() const {
    require((flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
            "the buffer's flags forbid the host to write to it");
  }

  Ref<Context> owner;
  /// Empty unless this is a sub-buffer.
  Ref<Buffer> parent;
  cl_mem_flags flags;
  std::byte *data = nullptr;
  size_t size;
  /// It was made with a list of properties, which can only have been empty.
  bool has_property_list = false;
  Destructors<cl_mem> destructors;
  Mappings mappings;

private:
  Allocation allocation_;
};

} // namespace cpudev::opencl
