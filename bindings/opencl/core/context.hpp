#pragma once

#include "core/allocation_table.hpp"
#include "core/allocator.hpp"
#include "core/destructors.hpp"
#include "core/usm_users.hpp"

namespace cpudev::opencl {

struct Context {
  using Handle = cl_context;
  using Listener = void(CL_CALLBACK *)(const char *, const void *, size_t, void *);
  static constexpr cl_int invalid = CL_INVALID_CONTEXT;

  Context(std::vector<cl_context_properties> given, Devices members, Listener listener, void *user)
      : properties(std::move(given)), devices(std::move(members)), allocator(any_device()),
        listener_(listener), listener_data_(user) {}
  ~Context() { destructors.run(handle_of(*this)); }

  bool defer_destruction(void (*destroy)(void *) noexcept) noexcept {
    return destructors.defer_destruction(destroy, this, callbacks);
  }

  Context &context() noexcept { return *this; }
  /// Use this for what is the same on every device, such as memory.
  Device &any_device() const noexcept { return *devices.front(); }

  /// Tells the application why a call or a command failed, if it has asked to know.
  void notify(const char *reason) const noexcept {
    if (listener_ != nullptr) {
      listener_(reason, nullptr, 0, listener_data_);
    }
  }

  std::vector<cl_context_properties> properties;
  Devices devices;
  Allocator allocator;
  AllocationTable svm{*this};
  AllocationTable usm{*this};
  UsmUsers usm_users;
  Destructors<cl_context> destructors;
  const std::shared_ptr<CallbackTally> callbacks = std::make_shared<CallbackTally>();

private:
  Listener listener_;
  void *listener_data_;
};

} // namespace cpudev::opencl
