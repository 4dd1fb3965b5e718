#include "buffer.hpp"

#include "entry.hpp"

#include <climits>

namespace cpudev::opencl {
namespace {

constexpr cl_mem_flags host_access_flags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_pointer_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void check_buffer_flags(cl_mem_flags flags) {
  require((flags & ~(kernel_access_flags | host_access_flags | host_pointer_flags)) == 0,
          CL_INVALID_VALUE, "flags has an unknown flag");
  require(
      std::popcount(flags & kernel_access_flags) <= 1 &&
          std::popcount(flags & host_access_flags) <= 1 &&
          ((flags & CL_MEM_USE_HOST_PTR) == 0 || std::popcount(flags & host_pointer_flags) == 1),
      CL_INVALID_VALUE, "flags has two flags that exclude each other");
}

/// A sub-buffer may narrow its parent's access, and inherits whatever it leaves open.
cl_mem_flags inherit_flags(cl_mem_flags parent, cl_mem_flags flags) {
  check_buffer_flags(flags);
  require((flags & host_pointer_flags) == 0, CL_INVALID_VALUE,
          "a sub-buffer takes its host-pointer flags from its parent");
  const auto narrow = [&](cl_mem_flags group, cl_mem_flags widest, cl_mem_flags narrowest) {
    const cl_mem_flags had = parent & group;
    const cl_mem_flags asked = flags & group;
    require(asked == 0 || asked == had || asked == narrowest || had == 0 || had == widest,
            CL_INVALID_VALUE, "a sub-buffer cannot allow what its parent forbids");
    return asked != 0 ? asked : had;
  };
  return narrow(kernel_access_flags, CL_MEM_READ_WRITE, 0) |
         narrow(host_access_flags, 0, CL_MEM_HOST_NO_ACCESS) | (parent & host_pointer_flags);
}

Result<cl_mem> create_buffer_with_properties(Context &context, const cl_mem_properties *properties,
                                             cl_mem_flags flags, size_t size, void *host_ptr) {
  require(properties == nullptr || *properties == 0, CL_INVALID_PROPERTY,
          "no property of a buffer is supported");
  Ref<Buffer> buffer = Ref<Buffer>::make(context, flags, size, host_ptr);
  buffer->has_property_list = properties != nullptr;
  return {publish(std::move(buffer))};
}

Result<cl_mem> create_buffer(Context &context, cl_mem_flags flags, size_t size, void *host_ptr) {
  return create_buffer_with_properties(context, nullptr, flags, size, host_ptr);
}

Result<cl_mem> create_sub_buffer(Buffer &buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                 const void *info) {
  require(!buffer.parent, CL_INVALID_MEM_OBJECT, "the buffer is itself a sub-buffer");
  require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE,
          "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
  return {publish(Ref<Buffer>::make(buffer, flags, *static_cast<const cl_buffer_region *>(info)))};
}

Answer get_buffer_info(Buffer &buffer, cl_mem_info query) {
  const bool uses_host_ptr = (buffer.flags & CL_MEM_USE_HOST_PTR) != 0;
  switch (query) {
  case CL_MEM_TYPE:
    return cl_mem_object_type{CL_MEM_OBJECT_BUFFER};
  case CL_MEM_FLAGS:
    return buffer.flags;
  case CL_MEM_SIZE:
    return buffer.size;
  case CL_MEM_HOST_PTR:
    return uses_host_ptr ? buffer.data : nullptr;
  case CL_MEM_MAP_COUNT:
    return buffer.mappings.count();
  case CL_MEM_REFERENCE_COUNT:
    return reference_count(buffer);
  case CL_MEM_CONTEXT:
    return handle_of(buffer.owner);
  case CL_MEM_ASSOCIATED_MEMOBJECT:
    return handle_of(buffer.parent);
  case CL_MEM_OFFSET:
    return buffer.parent ? static_cast<size_t>(buffer.data - buffer.parent->data) : 0;
  case CL_MEM_USES_SVM_POINTER:
    return uses_host_ptr && buffer.context().allocator.shared_bytes_from(buffer.data).has_value();
  case CL_MEM_PROPERTIES:
    return buffer.has_property_list ? Answer(cl_mem_properties{0}) : Answer();
  default:
    unknown_query();
  }
}

void set_buffer_destructor(Buffer &buffer, Destructors<cl_mem>::Function function, void *user) {
  buffer.destructors.add(function, user);
}

} // namespace

Buffer::Buffer(Context &context, cl_mem_flags options, size_t bytes, void *host_ptr)
    : owner(context), flags(options != 0 ? options : CL_MEM_READ_WRITE), size(bytes) {
  check_buffer_flags(flags);
  context.allocator.check_size(size);
  require((host_ptr != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
          CL_INVALID_HOST_PTR, "host_ptr must be given exactly when the flags use or copy it");
  require(
      host_ptr == nullptr || size <= context.allocator.shared_bytes_from(host_ptr).value_or(size),
      CL_INVALID_BUFFER_SIZE, "size passes the end of the shared allocation that holds host_ptr");
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    data = static_cast<std::byte *>(host_ptr);
    return;
  }
  allocation_ = context.allocator.allocate(size);
  data = allocation_.get();
  if (host_ptr != nullptr) {
    check(cpudev_device_copy(context.any_device().native, data, host_ptr, size));
  }
}

Buffer::Buffer(Buffer &whole, cl_mem_flags options, const cl_buffer_region &region)
    : owner(whole.owner), parent(whole), flags(inherit_flags(whole.flags, options)),
      data(whole.region(region.origin, region.size)), size(region.size) {
  require(size != 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
  const auto bits = owner->any_device().fact<cl_uint>(CPUDEV_DEVICE_INFO_MEM_BASE_ADDR_ALIGN);
  require(region.origin % (bits / CHAR_BIT) == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
          "the region's origin is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN");
}

Buffer::~Buffer() {
  destructors.run(handle_of(*this));
  owner->allocator.recycle(std::move(allocation_), size);
}

void add_buffer_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateBuffer = entry<create_buffer>;
  table.clCreateBufferWithProperties = entry<create_buffer_with_properties>;
  table.clCreateSubBuffer = entry<create_sub_buffer>;
  table.clRetainMemObject = entry<retain<Buffer>>;
  table.clReleaseMemObject = entry<release<Buffer>>;
  table.clGetMemObjectInfo = entry<get_buffer_info>;
  table.clSetMemObjectDestructorCallback = entry<set_buffer_destructor>;
}

} // namespace cpudev::opencl
