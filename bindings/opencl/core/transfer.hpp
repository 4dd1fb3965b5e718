// Commands that copy, fill and map memory. The host and the device share their memory, so the
// same functions serve buffers, SVM and USM.
#pragma once

#include "core/command.hpp"

namespace cpudev::opencl {

/// Submits a read or a write. Both sides are the same bytes when the application passes a buffer's
/// own host pointer. OpenCL allows that, and nothing is copied.
void submit_host_transfer(Command &command, void *destination, const void *source, size_t size);
void submit_host_transfer(Command &command, void *destination, const void *source,
                          const cpudev_rect &rect);

/// Submits a copy. Fails with CL_MEM_COPY_OVERLAP if the two sides overlap.
void submit_copy(Command &command, void *destination, const void *source, size_t size);
void submit_copy(Command &command, void *destination, const void *source, const cpudev_rect &rect);

/// The pattern is at most as large as a cl_long16.
void submit_fill(Command &command, void *destination, const void *pattern, size_t pattern_size,
                 size_t size);

/// These record the mapping at once. They move no bytes. The host may write the `written` bytes at
/// `start`.
void submit_map(Command &command, MemoryObject &memory, const void *start, size_t written = 0);
void submit_unmap(Command &command, MemoryObject &memory, const void *start);

} // namespace cpudev::opencl
