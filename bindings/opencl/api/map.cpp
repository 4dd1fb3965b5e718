// Mapping buffers, and unmapping and migrating any memory object. No byte moves: the commands only
// take their place in the order.
#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/memory_checks.hpp"
#include "core/transfer.hpp"

namespace cpudev::opencl {
namespace {

Result<void *> enqueue_map(Queue &queue, MemoryObject &buffer, cl_bool blocking, cl_map_flags flags,
                           size_t offset, size_t size, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_MAP_BUFFER, wait_count, wait_list, event, blocking);
  command.use(buffer);
  check_map_flags(flags);
  require(size != 0, CL_INVALID_VALUE, "size is zero");
  std::byte *start = checked_region(buffer, offset, size);
  require_host_may_map(buffer, flags);
  submit_map(command, buffer, start, flags == CL_MAP_READ ? 0 : size);
  return {start};
}

void enqueue_unmap(Queue &queue, MemoryObject &buffer, void *pointer, cl_uint wait_count,
                   const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, wait_list, event);
  command.use(buffer);
  submit_unmap(command, buffer, pointer);
}

void enqueue_migrate(Queue &queue, cl_uint count, const cl_mem *buffers,
                     cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                     cl_event *event) {
  Enqueue command(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, wait_count, wait_list, event);
  require(count != 0 && buffers != nullptr, CL_INVALID_VALUE, "there are no memory objects");
  check_migration_flags(flags);
  for (cl_uint i = 0; i < count; ++i) {
    command.use(resolve<MemoryObject>(buffers[i]));
  }
  command.submit_nothing();
}

} // namespace

void add_map_calls(cl_icd_dispatch &table) noexcept {
  table.clEnqueueMapBuffer = entry<enqueue_map>;
  table.clEnqueueUnmapMemObject = entry<enqueue_unmap>;
  table.clEnqueueMigrateMemObjects = entry<enqueue_migrate>;
}

} // namespace cpudev::opencl
