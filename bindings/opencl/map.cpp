// Mapping and migrating buffers. No byte moves: the commands only take their place in the order.
#include "command.hpp"
#include "entry.hpp"

namespace cpudev::opencl {

void Mappings::add(std::byte *start, const Region &region) {
  const std::scoped_lock lock(mutex_);
  std::byte *end = start + region.size;
  if (region.is_written) {
    const auto above = written_.lower_bound(end);
    require(above == written_.begin() || std::prev(above)->second <= start, CL_INVALID_OPERATION,
            "part of the region is mapped for writing already");
    written_.emplace(start, end);
  }
  regions_.emplace(start, region);
}

Mappings::Region Mappings::remove(std::byte *start, const Buffer &buffer) {
  const std::scoped_lock lock(mutex_);
  for (auto [first, next] = regions_.equal_range(start); next != first;) {
    if (const Region region = (--next)->second; region.buffer == &buffer) {
      if (region.is_written) {
        written_.erase(start);
      }
      regions_.erase(next);
      return region;
    }
  }
  fail(CL_INVALID_VALUE, "mapped_ptr is not a mapping of this buffer");
}

void Mappings::remove_all(const Buffer &buffer) noexcept {
  const std::scoped_lock lock(mutex_);
  const auto end = regions_.lower_bound(buffer.data + buffer.size);
  for (auto next = regions_.lower_bound(buffer.data); next != end;) {
    const auto mapping = next++;
    if (mapping->second.buffer == &buffer) {
      if (mapping->second.is_written) {
        written_.erase(mapping->first);
      }
      regions_.erase(mapping);
    }
  }
}

cl_uint Mappings::count(const Buffer &buffer) {
  const std::scoped_lock lock(mutex_);
  cl_uint found = 0;
  for (const auto &mapping : regions_) {
    found += mapping.second.buffer == &buffer ? 1 : 0;
  }
  return found;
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
  const bool writes = (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
  if ((flags & CL_MAP_READ) != 0) {
    buffer.require_host_may_read();
  }
  if (writes) {
    buffer.require_host_may_write();
  }
  buffer.mappings().add(start, {&buffer, size, writes});
  try {
    command.submit_nothing();
  } catch (...) {
    buffer.mappings().remove(start, buffer);
    throw;
  }
  return {start};
}

void enqueue_unmap(Queue &queue, Buffer &buffer, void *pointer, cl_uint wait_count,
                   const cl_event *wait_list, cl_event *event) {
  Command command(queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, wait_list, event);
  command.use(buffer);
  auto *start = static_cast<std::byte *>(pointer);
  const Mappings::Region region = buffer.mappings().remove(start, buffer);
  try {
    command.submit_nothing();
  } catch (...) {
    buffer.mappings().add(start, region);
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
