// Mapping and migrating buffers. No byte moves: the commands only take their place in the order.
#include "command.hpp"
#include "entry.hpp"

namespace cpudev::opencl {

void Mappings::add(const void *start) {
  const os::ForkSafeLock lock(mutex_);
  starts_.insert(start);
}

void Mappings::remove(const void *start) {
  const os::ForkSafeLock lock(mutex_);
  const auto found = starts_.find(start);
  require(found != starts_.end(), CL_INVALID_VALUE, "mapped_ptr is not a mapping of this buffer");
  starts_.erase(found);
}

cl_uint Mappings::count() {
  const os::ForkSafeLock lock(mutex_);
  return static_cast<cl_uint>(starts_.size());
}

namespace {

Result<void *> enqueue_map(Queue &queue, Buffer &buffer, cl_bool blocking, cl_map_flags flags,
                           size_t offset, size_t size, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
  Command command(queue, CL_COMMAND_MAP_BUFFER, wait_count, wait_list, event, blocking);
  command.use(buffer);
  check_map_flags(flags);
  require(size != 0, CL_INVALID_VALUE, "size is zero");
  std::byte *start = buffer.region(offset, size);
  if ((flags & CL_MAP_READ) != 0) {
    buffer.require_host_may_read();
  }
  if ((flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0) {
    buffer.require_host_may_write();
  }
  buffer.mappings.add(start);
  try {
    command.submit_nothing();
  } catch (...) {
    buffer.mappings.remove(start);
    throw;
  }
  return {start};
}

void enqueue_unmap(Queue &queue, Buffer &buffer, void *pointer, cl_uint wait_count,
                   const cl_event *wait_list, cl_event *event) {
  Command command(queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, wait_list, event);
  command.use(buffer);
  buffer.mappings.remove(pointer);
  try {
    command.submit_nothing();
  } catch (...) {
    buffer.mappings.add(pointer);
    throw;
  }
}

void enqueue_migrate(Queue &queue, cl_uint count, const cl_mem *buffers,
                     cl_mem_migration_flags flags, cl_uint wait_count, const cl_event *wait_list,
                     cl_event *event) {
  Command command(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, wait_count, wait_list, event);
  require(count != 0 && buffers != nullptr, CL_INVALID_VALUE, "there are no buffers");
  check_migration_flags(flags);
  for (cl_uint i = 0; i < count; ++i) {
    command.use(resolve<Buffer>(buffers[i]));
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
