#pragma once

#include "allocator.hpp"
#include "destructors.hpp"

namespace cpudev::opencl {

struct Context {
  using Handle = cl_context;
  using Listener = void(CL_CALLBACK *)(const char *, const void *, size_t, void *);
  static constexpr cl_int invalid = CL_INVALID_CONTEXT;

  Context(const cl_context_properties *given, Devices members, Listener listener, void *user);
  ~Context() { destructors.run(handle_of(*this)); }

  Context &context() noexcept { return *this; }
  /// For what is the same on every device, such as memory.
  Device &any_device() const noexcept { return *devices.front(); }
  /// Tells the application why a call or a command failed, if it wants to know.
  void notify(const char *reason) const noexcept;

  std::vector<cl_context_properties> properties;
  Devices devices;
  Allocator allocator;
  Destructors<cl_context> destructors;
  const std::shared_ptr<CallbackTally> callbacks = std::make_shared<CallbackTally>();

private:
  Listener listener_;
  void *listener_data_;
};

/// Checks that two objects of a call belong together.
template <class One, class Other> void require_same_context(One &one, Other &other) {
  require(&one.context() == &other.context(), CL_INVALID_CONTEXT,
          "the objects belong to different contexts");
}

} // namespace cpudev::opencl
