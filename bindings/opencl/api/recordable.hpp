// The commands that can be both enqueued and recorded. Each function checks the parameters that the
// two calls share, in their order, and completes the command.
#pragma once

#include "api/enqueue.hpp"
#include "core/launch.hpp"

namespace cpudev::opencl {

void copy_buffer(Enqueue &command, MemoryObject &source, MemoryObject &destination,
                 size_t source_offset, size_t destination_offset, size_t size);
void copy_buffer_rect(Enqueue &command, MemoryObject &source, MemoryObject &destination,
                      const size_t *source_origin, const size_t *destination_origin,
                      const size_t *region, size_t source_row_pitch, size_t source_slice_pitch,
                      size_t destination_row_pitch, size_t destination_slice_pitch);
void fill_buffer(Enqueue &command, MemoryObject &buffer, const void *pattern, size_t pattern_size,
                 size_t offset, size_t size);

void copy_image(Enqueue &command, MemoryObject &source, MemoryObject &destination,
                const size_t *source_origin, const size_t *destination_origin,
                const size_t *region);
void copy_image_to_buffer(Enqueue &command, MemoryObject &image, MemoryObject &buffer,
                          const size_t *origin, const size_t *region, size_t offset);
void copy_buffer_to_image(Enqueue &command, MemoryObject &buffer, MemoryObject &image,
                          size_t offset, const size_t *origin, const size_t *region);
void fill_image(Enqueue &command, MemoryObject &image, const void *colour, const size_t *origin,
                const size_t *region);

void copy_svm(Enqueue &command, void *destination, const void *source, size_t size);
void fill_svm(Enqueue &command, void *pointer, const void *pattern, size_t pattern_size,
              size_t size);

/// Returns a launch's range without the parts that are to be ignored.
NDRange checked_range(NDRange range, const Device &device);

/// `Enqueued<type, complete>::call` is the clEnqueue* call for one of the commands above.
template <cl_command_type type, auto complete> struct Enqueued;

template <cl_command_type type, class... Parameters, void (*complete)(Enqueue &, Parameters...)>
struct Enqueued<type, complete> {
  static void call(Queue &queue, Parameters... parameters, cl_uint wait_count,
                   const cl_event *wait_list, cl_event *event) {
    Enqueue command(queue, type, wait_count, wait_list, event);
    complete(command, parameters...);
  }
};

} // namespace cpudev::opencl
