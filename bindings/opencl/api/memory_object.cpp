// The calls that take a cl_mem of any type.
#include "core/memory_object.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"

namespace cpudev::opencl {
namespace {

Answer get_memory_info(MemoryObject &memory, cl_mem_info query) {
  const bool uses_host_ptr = (memory.flags & CL_MEM_USE_HOST_PTR) != 0;
  switch (query) {
  case CL_MEM_TYPE:
    return memory.image ? memory.image->type->object_type
                        : cl_mem_object_type{CL_MEM_OBJECT_BUFFER};
  case CL_MEM_FLAGS:
    return memory.flags;
  case CL_MEM_SIZE:
    return memory.size;
  case CL_MEM_HOST_PTR:
    return uses_host_ptr ? memory.data : nullptr;
  case CL_MEM_MAP_COUNT:
    return memory.mappings.count();
  case CL_MEM_REFERENCE_COUNT:
    return reference_count(memory);
  case CL_MEM_CONTEXT:
    return handle_of(memory.owner);
  case CL_MEM_ASSOCIATED_MEMOBJECT:
    return handle_of(memory.parent);
  case CL_MEM_OFFSET:
    return memory.parent ? static_cast<size_t>(memory.data - memory.parent->data) : 0;
  case CL_MEM_USES_SVM_POINTER:
    return uses_host_ptr && !memory.image &&
           memory.context().svm.bytes_from(memory.data).has_value();
  case CL_MEM_PROPERTIES:
    return memory.has_property_list ? Answer(cl_mem_properties{0}) : Answer();
  default:
    unknown_query();
  }
}

} // namespace

void add_memory_object_calls(cl_icd_dispatch &table) noexcept {
  table.clRetainMemObject = entry<retain_object<MemoryObject>>;
  table.clReleaseMemObject = entry<release_object<MemoryObject>>;
  table.clGetMemObjectInfo = entry<get_memory_info>;
  table.clSetMemObjectDestructorCallback = entry<add_destructor<MemoryObject>>;
}

} // namespace cpudev::opencl
