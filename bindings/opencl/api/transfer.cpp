// Reading, writing, copying and filling buffers.
#include "command.hpp"
#include "entry.hpp"

namespace cpudev::opencl {
namespace {

/// The sides of a transfer between the host and a buffer are the same bytes when the host's is the
/// buffer's own host pointer. OpenCL allows that, and there is nothing to do.
void transfer(Command &command, void *destination, const void *source, size_t size) {
  require(destination != nullptr && source != nullptr, CL_INVALID_VALUE, "ptr is NULL");
  if (destination == source) {
    command.submit_nothing();
  } else {
    command.submit(cpudev_queue_copy, destination, source, size);
  }
}

void enqueue_read(Queue &queue, Buffer &buffer, cl_bool blocking, size_t offset, size_t size,
                  void *pointer, cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Command command(queue, CL_COMMAND_READ_BUFFER, wait_count, wait_list, event, blocking);
  command.use(buffer);
  buffer.require_host_may_read();
  transfer(command, pointer, buffer.region(offset, size), size);
}

void enqueue_write(Queue &queue, Buffer &buffer, cl_bool blocking, size_t offset, size_t size,
                   const void *pointer, cl_uint wait_count, const cl_event *wait_list,
                   cl_event *event) {
  Command command(queue, CL_COMMAND_WRITE_BUFFER, wait_count, wait_list, event, blocking);
  command.use(buffer);
  buffer.require_host_may_write();
  transfer(command, buffer.region(offset, size), pointer, size);
}

void enqueue_copy(Queue &queue, Buffer &source, Buffer &destination, size_t source_offset,
                  size_t destination_offset, size_t size, cl_uint wait_count,
                  const cl_event *wait_list, cl_event *event) {
  Command command(queue, CL_COMMAND_COPY_BUFFER, wait_count, wait_list, event);
  command.use(source);
  command.use(destination);
  command.submit(refusing_overlap(cpudev_queue_copy), destination.region(destination_offset, size),
                 source.region(source_offset, size), size);
}

void enqueue_fill(Queue &queue, Buffer &buffer, const void *pattern, size_t pattern_size,
                  size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
                  cl_event *event) {
  Command command(queue, CL_COMMAND_FILL_BUFFER, wait_count, wait_list, event);
  command.use(buffer);
  check_fill(pattern, pattern_size, offset, size);
  command.submit(cpudev_queue_fill, buffer.region(offset, size), pattern, pattern_size, size);
}

/// a * b + c.
size_t multiply_add(size_t a, size_t b, size_t c) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
          CL_INVALID_VALUE, "the region passes the end of the address space");
  return result;
}

/// Where one side of a rectangular transfer lies.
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

  std::byte *in(const Buffer &buffer) const { return buffer.region(offset, extent); }

  std::byte *in(const void *host) const {
    require(host != nullptr, CL_INVALID_VALUE, "ptr is NULL");
    return static_cast<std::byte *>(const_cast<void *>(host)) + offset;
  }

  size_t row_pitch;
  size_t slice_pitch;
  /// To its first byte, and from there to past its last.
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

/// As transfer(), for a box.
void transfer_box(Command &command, void *destination, const void *source,
                  const cpudev_rect &rect) {
  if (destination == source && rect.destination_row_pitch == rect.source_row_pitch &&
      (rect.slices == 1 || rect.destination_slice_pitch == rect.source_slice_pitch)) {
    command.submit_nothing();
  } else {
    command.submit(cpudev_queue_copy_rect, destination, source, &rect);
  }
}

void enqueue_read_rect(Queue &queue, Buffer &buffer, cl_bool blocking, const size_t *buffer_origin,
                       const size_t *host_origin, const size_t *region, size_t buffer_row_pitch,
                       size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                       void *pointer, cl_uint wait_count, const cl_event *wait_list,
                       cl_event *event) {
  Command command(queue, CL_COMMAND_READ_BUFFER_RECT, wait_count, wait_list, event, blocking);
  command.use(buffer);
  buffer.require_host_may_read();
  const Box from(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch);
  const Box to(host_origin, region, host_row_pitch, host_slice_pitch);
  transfer_box(command, to.in(pointer), from.in(buffer), shape_of(to, from, region));
}

void enqueue_write_rect(Queue &queue, Buffer &buffer, cl_bool blocking, const size_t *buffer_origin,
                        const size_t *host_origin, const size_t *region, size_t buffer_row_pitch,
                        size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch,
                        const void *pointer, cl_uint wait_count, const cl_event *wait_list,
                        cl_event *event) {
  Command command(queue, CL_COMMAND_WRITE_BUFFER_RECT, wait_count, wait_list, event, blocking);
  command.use(buffer);
  buffer.require_host_may_write();
  const Box from(host_origin, region, host_row_pitch, host_slice_pitch);
  const Box to(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch);
  transfer_box(command, to.in(buffer), from.in(pointer), shape_of(to, from, region));
}

void enqueue_copy_rect(Queue &queue, Buffer &source, Buffer &destination,
                       const size_t *source_origin, const size_t *destination_origin,
                       const size_t *region, size_t source_row_pitch, size_t source_slice_pitch,
                       size_t destination_row_pitch, size_t destination_slice_pitch,
                       cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
  Command command(queue, CL_COMMAND_COPY_BUFFER_RECT, wait_count, wait_list, event);
  command.use(source);
  command.use(destination);
  const Box from(source_origin, region, source_row_pitch, source_slice_pitch);
  const Box to(destination_origin, region, destination_row_pitch, destination_slice_pitch);
  require(from.slice_pitch % from.row_pitch == 0 && to.slice_pitch % to.row_pitch == 0,
          CL_INVALID_VALUE, "a slice pitch is not a multiple of its row pitch");
  require(&source != &destination || from.row_pitch == to.row_pitch ||
              from.slice_pitch == to.slice_pitch,
          CL_INVALID_VALUE, "within one buffer, the two sides must have the same pitches");
  const cpudev_rect rect = shape_of(to, from, region);
  command.submit(refusing_overlap(cpudev_queue_copy_rect), to.in(destination), from.in(source),
                 &rect);
}

} // namespace

void add_transfer_calls(cl_icd_dispatch &table) noexcept {
  table.clEnqueueReadBuffer = entry<enqueue_read>;
  table.clEnqueueWriteBuffer = entry<enqueue_write>;
  table.clEnqueueCopyBuffer = entry<enqueue_copy>;
  table.clEnqueueFillBuffer = entry<enqueue_fill>;
  table.clEnqueueReadBufferRect = entry<enqueue_read_rect>;
  table.clEnqueueWriteBufferRect = entry<enqueue_write_rect>;
  table.clEnqueueCopyBufferRect = entry<enqueue_copy_rect>;
}

} // namespace cpudev::opencl
