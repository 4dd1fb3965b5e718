#pragma once

#include "core/callbacks.hpp"
#include "core/opencl.hpp"

#include <atomic>
#include <memory>

namespace cpudev::opencl {

/// The callbacks that the application has registered for an object's destruction.
template <class Handle> class Destructors {
public:
  using Function = void(CL_CALLBACK *)(Handle, void *);

  void add(Function function, void *user) {
    prepare_for_callbacks();
    auto *node = new Node{function, user, newest_.load()};
    while (!newest_.compare_exchange_weak(node->older, node)) {
    }
  }

  /// Has a callback thread destroy the object, if it has callbacks and its last user was a command,
  /// whose completion they must not hold up. Returns whether it did.
  bool defer_destruction(void (*destroy)(void *) noexcept, void *object,
                         const std::shared_ptr<CallbackTally> &tally) noexcept {
    if (newest_.load() == nullptr || cpudev_may_wait() != 0) {
      return false;
    }
    destruction_ = {destroy, object, tally};
    defer(destruction_);
    return true;
  }

  /// Calls the callbacks, newest first.
  void run(Handle handle) noexcept {
    for (Node *next = newest_.load(); next != nullptr;) {
      const std::unique_ptr<Node> node(next);
      next = node->older;
      node->function(handle, node->user);
    }
  }

private:
  struct Node {
    Function function;
    void *user;
    Node *older;
  };

  std::atomic<Node *> newest_{nullptr};
  DeferredCall destruction_;
};

} // namespace cpudev::opencl
