// What runs a workload's commands: an OpenCL platform, or a peer that has kernels of its own.
#pragma once

#include "suites/kernels/shape.hpp"

#include <cstdint>
#include <vector>

// A scalar, a buffer's handle, or the size of a __local argument.
struct Argument {
  size_t size;
  uint64_t bytes = 0;
  bool is_local = false;
};

// Commands are recorded once, and then run any number of times.
class Runtime {
public:
  virtual ~Runtime() = default;

  // Returns the buffer's handle.
  virtual void *create_buffer(const void *contents, size_t bytes) = 0;
  virtual void read_buffer(void *buffer, void *contents, size_t bytes) = 0;
  virtual void add_copy(void *from, void *to, size_t bytes) = 0;
  virtual void add_launch(Range range, const std::vector<Argument> &arguments) = 0;
  // Returns when the commands have finished.
  virtual void run() = 0;
};
