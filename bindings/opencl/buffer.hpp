#pragma once

#include "context.hpp"
#include "memory_checks.hpp"

namespace cpudev::opencl {

struct Buffer;

/// The regions of a buffer and of its sub-buffers that are mapped.
class Mappings {
public:
  struct Region {
    /// The buffer or sub-buffer that it was mapped through.
    const Buffer *buffer;
    size_t size;
    bool is_written;
  };

  /// Fails if that would map a byte for writing twice.
  void add(std::byte *start, const Region &region);
  /// Ends the latest mapping of `buffer` at `start`, and returns it. Fails if there is none.
  Region remove(std::byte *start, const Buffer &buffer);
  void remove_all(const Buffer &buffer) noexcept;
  cl_uint count(const Buffer &buffer);

private:
  std::mutex mutex_;
  std::multimap<std::byte *, Region> regions_;
  /// The end of each region that is mapped for writing, by its start. They are disjoint.
  std::map<std::byte *, std::byte *> written_;
};

struct Buffer {
  using Handle = cl_mem;
  static constexpr cl_int invalid = CL_INVALID_MEM_OBJECT;

  Buffer(Context &context, cl_mem_flags options, size_t bytes, void *host_ptr);
  /// A sub-buffer.
  Buffer(Buffer &whole, cl_mem_flags options, const cl_buffer_region &region);
  ~Buffer();

  Context &context() const noexcept { return *owner; }
  Mappings &mappings() noexcept { return parent ? parent->mappings_ : mappings_; }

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

private:
  Allocation allocation_;
  Mappings mappings_;
};

} // namespace cpudev::opencl
