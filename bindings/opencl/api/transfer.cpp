// Reading, writing, copying and filling buffers.
#include "core/transfer.hpp"
#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "api/memory_checks.hpp"
#include "api/recordable.hpp"

namespace cpudev::opencl {
namespace {

void transfer(Command &command, void *destination, const void *source, size_t size) {
  require(destination != nullptr && source != nullptr, CL_INVALID_VALUE, "ptr is NULL");
  submit_host_transfer(command, destination, source, size);
}

void enqueue_read(Queue &queue, MemoryObject &buffer, cl_bool blocking, size_t offset, size_t size,
                  void *pointer, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_READ_BUFFER, wait_count, wait_list, event, blocking);
  command.use(buffer);
  require_host_may_read(buffer);
  transfer(command, pointer, checked_region(buffer, offset, size), size);
}

void enqueue_write(Queue &queue, MemoryObject &buffer, cl_bool blocking, size_t offset, size_t size,
                   const void *pointer, cl_uint wait_count, const cl_event *wait_list,
                   cl_event *event) {
  Enqueue command(queue, CL_COMMAND_WRITE_BUFFER, wait_count, wait_list, event, blocking);
  command.use(buffer);
  require_host_may_write(buffer);
  transfer(command, checked_region(buffer, offset, size), pointer, size);
}

/// Returns a * b + c, and fails on overflow.
size_t multiply_add(size_t a, size_t b, size_t c) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
          CL_INVALID_VALUE, "the region passes the end of the address space");
  return result;
}

/// The checked position and pitches of one side of a rectangular transfer.
struct Box {
  Box(const size_t *origin, const size_t *region, size_t given_row_pitch,
      size_t given_slice_pitch) {
    require(origin != nullptr && region != nullptr, CL_INVALID_VALUE,
            "an origin or the region is NULL");
    require(region[0] != 0 && region[1] != 0 && region[2] != 0, CL_INVALID_VALUE,
            "the region is empty");
    row_pitch = given_row_pitch != 0 ? given_row_pitch : region[0];
    const size_t slice = multiply_add(region[1], row_pitch, 0);
    slice_pitch = given_slice_pitch != 0 ? given_slice_pitch : slice;
    require(row_pitch >= region[0] && slice_pitch >= slice, CL_INVALID_VALUE,
            "a pitch is too small for the region");
    offset = distance(origin[0], origin[1], origin[2]);
    extent = distance(region[0], region[1] - 1, region[2] - 1);
  }

  size_t distance(size_t bytes, size_t rows, size_t slices) const {
    return multiply_add(slices, slice_pitch, multiply_add(rows, row_pitch, bytes));
  }

  std::byte *in(const MemoryObject &buffer) const { return checked_region(buffer, offset, extent); }

  std::byte *in(const void *host) const {
    require(host != nullptr, CL_INVALID_VALUE, "ptr is NULL");
    return static_cast<std::byte *>(const_cast<void *>(host)) + offset;
  }

  size_t row_pitch;
  size_t slice_pitch;
  /// The offset leads to its first byte, and the extent from there to just past its last.
  size_t offset;
  size_t extent;
};

cpudev_rect shape_of(const Box &to, const Box &from, const size_t *region) noexcept {
  return {sizeof(cpudev_rect), 3,
          region[0],           region[1],
          region[2],           to.row_pitch,
          to.slice_pitch,      from.row_pitch,
          from.slice_pitch};
}

void enqueue_read_rect(Queue &queue, MemoryObject &buffer, cl_bool blocking,
                       const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                       size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                       size_t host_slice_pitch, void *pointer, cl_uint wait_count,
                       const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_READ_BUFFER_RECT, wait_count, wait_list, event, blocking);
  command.use(buffer);
  require_host_may_read(buffer);
  const Box from(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch);
  const Box to(host_origin, region, host_row_pitch, host_slice_pitch);
  submit_host_transfer(command, to.in(pointer), from.in(buffer), shape_of(to, from, region));
}

void enqueue_write_rect(Queue &queue, MemoryObject &buffer, cl_bool blocking,
                        const size_t *buffer_origin, const size_t *host_origin,
                        const size_t *region, size_t buffer_row_pitch, size_t buffer_slice_pitch,
                        size_t host_row_pitch, size_t host_slice_pitch, const void *pointer,
                        cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, CL_COMMAND_WRITE_BUFFER_RECT, wait_count, wait_list, event, blocking);
  command.use(buffer);
  require_host_may_write(buffer);
  const Box from(host_origin, region, host_row_pitch, host_slice_pitch);
  const Box to(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch);
  submit_host_transfer(command, to.in(buffer), from.in(pointer), shape_of(to, from, region));
}

} // namespace

void copy_buffer(Enqueue &command, MemoryObject &source, MemoryObject &destination,
                 size_t source_offset, size_t destination_offset, size_t size) {
  command.use(source);
  command.use(destination);
  submit_copy(command, checked_region(destination, destination_offset, size),
              checked_region(source, source_offset, size), size);
}

void copy_buffer_rect(Enqueue &command, MemoryObject &source, MemoryObject &destination,
                      const size_t *source_origin, const size_t *destination_origin,
                      const size_t *region, size_t source_row_pitch, size_t source_slice_pitch,
                      size_t destination_row_pitch, size_t destination_slice_pitch) {
  command.use(source);
  command.use(destination);
  const Box from(source_origin, region, source_row_pitch, source_slice_pitch);
  const Box to(destination_origin, region, destination_row_pitch, destination_slice_pitch);
  require(from.slice_pitch % from.row_pitch == 0 && to.slice_pitch % to.row_pitch == 0,
          CL_INVALID_VALUE, "a slice pitch is not a multiple of its row pitch");
  require(&source != &destination || from.row_pitch == to.row_pitch ||
              from.slice_pitch == to.slice_pitch,
          CL_INVALID_VALUE, "within one buffer, the two sides must have the same pitches");
  submit_copy(command, to.in(destination), from.in(source), shape_of(to, from, region));
}

void fill_buffer(Enqueue &command, MemoryObject &buffer, const void *pattern, size_t pattern_size,
                 size_t offset, size_t size) {
  command.use(buffer);
  check_fill(pattern, pattern_size, offset, size);
  submit_fill(command, checked_region(buffer, offset, size), pattern, pattern_size, size);
}

void add_transfer_calls(cl_icd_dispatch &table) noexcept {
  table.clEnqueueReadBuffer = entry<enqueue_read>;
  table.clEnqueueWriteBuffer = entry<enqueue_write>;
  table.clEnqueueCopyBuffer = entry<Enqueued<CL_COMMAND_COPY_BUFFER, copy_buffer>::call>;
  table.clEnqueueFillBuffer = entry<Enqueued<CL_COMMAND_FILL_BUFFER, fill_buffer>::call>;
  table.clEnqueueReadBufferRect = entry<enqueue_read_rect>;
  table.clEnqueueWriteBufferRect = entry<enqueue_write_rect>;
  table.clEnqueueCopyBufferRect =
      entry<Enqueued<CL_COMMAND_COPY_BUFFER_RECT, copy_buffer_rect>::call>;
}

} // namespace cpudev::opencl
