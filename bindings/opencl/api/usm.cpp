// cl_intel_unified_shared_memory. Its three types of allocation are all ordinary memory of the
// process, and differ only in what queries say of them.
#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/memory_checks.hpp"
#include "core/transfer.hpp"
#include "support/address.hpp"

#include <bit>

namespace cpudev::opencl {
namespace {

using UsmType = cl_unified_shared_memory_type_intel;
using UsmProperties = const cl_mem_properties_intel *;

cl_mem_alloc_flags_intel read_allocation_flags(UsmProperties list, UsmType type) {
  if (list == nullptr || list[0] == 0) {
    return 0;
  }
  require(list[0] == CL_MEM_ALLOC_FLAGS_INTEL && list[2] == 0, CL_INVALID_PROPERTY,
          "a property is unknown, or is given twice");
  constexpr cl_mem_alloc_flags_intel placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  const cl_mem_alloc_flags_intel flags = list[1];
  require((flags & ~(placements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL)) == 0, CL_INVALID_PROPERTY,
          "CL_MEM_ALLOC_FLAGS_INTEL has an unknown flag");
  require(std::popcount(flags & placements) <= (type == CL_MEM_TYPE_SHARED_INTEL ? 1 : 0),
          CL_INVALID_PROPERTY, "only a shared allocation takes an initial placement, and only one");
  return flags;
}

/// A null `device` associates the allocation with none.
Result<void *> allocate_usm(Context &context, UsmType type, cl_device_id device,
                            UsmProperties properties, size_t size, cl_uint alignment) {
  require(device == nullptr || contains(context.devices, resolve<Device>(device)),
          CL_INVALID_DEVICE, "the device is not one of the context's");
  const cl_mem_alloc_flags_intel flags = read_allocation_flags(properties, type);
  check_allocation_size(context, size);
  try {
    return {context.usm.allocate({nullptr, size, type, device, flags}, alignment)};
  } catch (const Error &error) {
    fail(error.code == CL_MEM_OBJECT_ALLOCATION_FAILURE ? CL_OUT_OF_RESOURCES : error.code,
         error.reason);
  }
}

Result<void *> allocate_host_usm(Context &context, UsmProperties properties, size_t size,
                                 cl_uint alignment) {
  return allocate_usm(context, CL_MEM_TYPE_HOST_INTEL, nullptr, properties, size, alignment);
}

Result<void *> allocate_device_usm(Context &context, Device &device, UsmProperties properties,
                                   size_t size, cl_uint alignment) {
  return allocate_usm(context, CL_MEM_TYPE_DEVICE_INTEL, handle_of(device), properties, size,
                      alignment);
}

Result<void *> allocate_shared_usm(Context &context, cl_device_id device, UsmProperties properties,
                                   size_t size, cl_uint alignment) {
  return allocate_usm(context, CL_MEM_TYPE_SHARED_INTEL, device, properties, size, alignment);
}

void free_usm(Context &context, void *pointer) {
  require(pointer == nullptr || context.usm.free(pointer), CL_INVALID_VALUE,
          "ptr is not the start of a live allocation of this context");
}

void free_usm_after_use(Context &context, void *pointer) {
  if (const AllocationInfo info = context.usm.find(pointer);
      pointer != nullptr && info.base == pointer) {
    context.usm_users.wait_for_users_of(info);
  }
  free_usm(context, pointer);
}

Answer get_usm_info(Context &context, const void *pointer, cl_mem_info_intel query) {
  const AllocationInfo info = context.usm.find(pointer);
  switch (query) {
  case CL_MEM_ALLOC_TYPE_INTEL:
    return info.type;
  case CL_MEM_ALLOC_BASE_PTR_INTEL:
    return info.base;
  case CL_MEM_ALLOC_SIZE_INTEL:
    return info.size;
  case CL_MEM_ALLOC_DEVICE_INTEL:
    return info.device;
  case CL_MEM_ALLOC_FLAGS_INTEL:
    return info.flags;
  default:
    unknown_query();
  }
}

/// Any other memory of the process will do too, and its end is unknown.
void check_usm_range(Queue &queue, const void *start, size_t size) {
  require(size <= queue.context().usm.bytes_from(start).value_or(size), CL_INVALID_VALUE,
          "size passes the end of the allocation");
}

void enqueue_usm_copy(Queue &queue, cl_bool blocking, void *destination, const void *source,
                      size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_MEMCPY_INTEL, wait_count, wait_list, event, blocking);
  require(destination != nullptr && source != nullptr, CL_INVALID_VALUE,
          "dst_ptr or src_ptr is NULL");
  check_usm_range(queue, destination, size);
  check_usm_range(queue, source, size);
  submit_copy(command, destination, source, size);
}

void enqueue_usm_fill(Queue &queue, void *pointer, const void *pattern, size_t pattern_size,
                      size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_MEMFILL_INTEL, wait_count, wait_list, event);
  require(pointer != nullptr, CL_INVALID_VALUE, "dst_ptr is NULL");
  check_fill(pattern, pattern_size, address_of(pointer), size);
  check_usm_range(queue, pointer, size);
  submit_fill(command, pointer, pattern, pattern_size, size);
}

void enqueue_usm_set(Queue &queue, void *pointer, cl_int value, size_t size, cl_uint wait_count,
                     const cl_event *wait_list, cl_event *event) {
  const auto byte = static_cast<cl_uchar>(value);
  enqueue_usm_fill(queue, pointer, &byte, sizeof byte, size, wait_count, wait_list, event);
}

void enqueue_usm_migrate(Queue &queue, const void *pointer, size_t, cl_mem_migration_flags flags,
                         cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_MIGRATEMEM_INTEL, wait_count, wait_list, event);
  require(pointer != nullptr, CL_INVALID_VALUE, "ptr is NULL");
  check_migration_flags(flags);
  command.submit_nothing();
}

void enqueue_usm_advice(Queue &queue, const void *pointer, size_t, cl_mem_advice_intel advice,
                        cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_MEMADVISE_INTEL, wait_count, wait_list, event);
  require(pointer != nullptr, CL_INVALID_VALUE, "ptr is NULL");
  require(advice == 0, CL_INVALID_VALUE, "the extension defines no advice but zero");
  command.submit_nothing();
}

} // namespace

void *usm_function(std::string_view name) noexcept {
  return find_function(name,
                       {{"clHostMemAllocINTEL", entry<allocate_host_usm>},
                        {"clDeviceMemAllocINTEL", entry<allocate_device_usm>},
                        {"clSharedMemAllocINTEL", entry<allocate_shared_usm>},
                        {"clMemFreeINTEL", entry<free_usm>},
                        {"clMemBlockingFreeINTEL", entry<free_usm_after_use>},
                        {"clGetMemAllocInfoINTEL", entry<get_usm_info>},
                        {"clSetKernelArgMemPointerINTEL", dispatch_table.clSetKernelArgSVMPointer},
                        {"clEnqueueMemcpyINTEL", entry<enqueue_usm_copy>},
                        {"clEnqueueMemFillINTEL", entry<enqueue_usm_fill>},
                        {"clEnqueueMemsetINTEL", entry<enqueue_usm_set>},
                        {"clEnqueueMigrateMemINTEL", entry<enqueue_usm_migrate>},
                        {"clEnqueueMemAdviseINTEL", entry<enqueue_usm_advice>}});
}

} // namespace cpudev::opencl
