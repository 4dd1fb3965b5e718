#include "core/transfer.hpp"

#include "core/checks.hpp"

#include <array>
#include <cstring>

namespace cpudev::opencl {
namespace {

/// Gives OpenCL's error if the library has refused a copy because its sides overlap.
cpudev_status refuse_overlap(cpudev_status status) {
  return translate(status, CPUDEV_ERROR_INVALID_VALUE, CL_MEM_COPY_OVERLAP);
}

void note_sides(Command &command, const void *destination, const void *source) {
  command.may_use_usm(destination);
  command.may_use_usm(source);
}

} // namespace

void submit_host_transfer(Command &command, void *destination, const void *source, size_t size) {
  if (destination == source) {
    command.submit_nothing();
  } else {
    note_sides(command, destination, source);
    command.submit(cpudev_queue_copy, destination, source, size);
  }
}

void submit_host_transfer(Command &command, void *destination, const void *source,
                          const cpudev_rect &rect) {
  if (destination == source && rect.destination_row_pitch == rect.source_row_pitch &&
      (rect.slices == 1 || rect.destination_slice_pitch == rect.source_slice_pitch)) {
    command.submit_nothing();
  } else {
    note_sides(command, destination, source);
    command.submit(cpudev_queue_copy_rect, destination, source, &rect);
  }
}

void submit_copy(Command &command, void *destination, const void *source, size_t size) {
  note_sides(command, destination, source);
  command.submit_or_record([=](cpudev_queue queue, auto... rest) {
    return refuse_overlap(cpudev_queue_copy(queue, destination, source, size, rest...));
  });
}

void submit_copy(Command &command, void *destination, const void *source, const cpudev_rect &rect) {
  note_sides(command, destination, source);
  command.submit_or_record([=](cpudev_queue queue, auto... rest) {
    return refuse_overlap(cpudev_queue_copy_rect(queue, destination, source, &rect, rest...));
  });
}

void submit_fill(Command &command, void *destination, const void *pattern, size_t pattern_size,
                 size_t size) {
  command.may_use_usm(destination);
  std::array<std::byte, sizeof(cl_long16)> own{};
  std::memcpy(own.data(), pattern, pattern_size);
  command.submit_or_record([=](cpudev_queue queue, auto... rest) {
    return cpudev_queue_fill(queue, destination, own.data(), pattern_size, size, rest...);
  });
}

void submit_map(Command &command, MemoryObject &memory, const void *start, size_t written) {
  memory.mappings.add(start);
  try {
    if (written != 0 && checks_definedness()) {
      command.submit_task([=] { cpudev_extent_mark_written(start, written); });
    } else {
      command.submit_nothing();
    }
  } catch (...) {
    memory.mappings.remove(start);
    throw;
  }
}

void submit_unmap(Command &command, MemoryObject &memory, const void *start) {
  memory.mappings.remove(start);
  try {
    command.submit_nothing();
  } catch (...) {
    memory.mappings.add(start);
    throw;
  }
}

} // namespace cpudev::opencl
