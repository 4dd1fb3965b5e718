// Creating buffers and sub-buffers.
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/memory_checks.hpp"

#include <climits>

namespace cpudev::opencl {
namespace {

Result<cl_mem> create_buffer_with_properties(Context &context, const cl_mem_properties *properties,
                                             cl_mem_flags flags, size_t size, void *host_ptr) {
  require(properties == nullptr || *properties == 0, CL_INVALID_PROPERTY,
          "no property of a buffer is supported");
  check_memory_flags(flags);
  check_allocation_size(context, size);
  check_host_pointer(flags, host_ptr);
  require(host_ptr == nullptr || (size <= context.svm.bytes_from(host_ptr).value_or(size) &&
                                  size <= context.usm.bytes_from(host_ptr).value_or(size)),
          CL_INVALID_BUFFER_SIZE,
          "size passes the end of the shared allocation that holds host_ptr");
  Ref<MemoryObject> buffer =
      Ref<MemoryObject>::make(context, flags != 0 ? flags : CL_MEM_READ_WRITE, size, host_ptr);
  buffer->has_property_list = properties != nullptr;
  return {publish(std::move(buffer))};
}

Result<cl_mem> create_buffer(Context &context, cl_mem_flags flags, size_t size, void *host_ptr) {
  return create_buffer_with_properties(context, nullptr, flags, size, host_ptr);
}

Result<cl_mem> create_sub_buffer(MemoryObject &buffer, cl_mem_flags flags,
                                 cl_buffer_create_type type, const void *info) {
  require_buffer(buffer);
  require(!buffer.parent, CL_INVALID_MEM_OBJECT, "the buffer is itself a sub-buffer");
  require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE,
          "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
  const auto &region = *static_cast<const cl_buffer_region *>(info);
  const cl_mem_flags inherited = inherit_flags(buffer.flags, flags);
  checked_region(buffer, region.origin, region.size);
  require(region.size != 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
  const auto bits =
      buffer.context().any_device().fact<cl_uint>(CPUDEV_DEVICE_INFO_MEM_BASE_ADDR_ALIGN);
  require(region.origin % (bits / CHAR_BIT) == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
          "the region's origin is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN");
  return {publish(Ref<MemoryObject>::make(buffer, inherited, region))};
}

} // namespace

void add_buffer_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateBuffer = entry<create_buffer>;
  table.clCreateBufferWithProperties = entry<create_buffer_with_properties>;
  table.clCreateSubBuffer = entry<create_sub_buffer>;
}

} // namespace cpudev::opencl
