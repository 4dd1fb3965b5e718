#pragma once

#include "error.hpp"

#include <atomic>
#include <memory>

namespace cpudev::opencl {

/// The callbacks that an application wants when an object dies.
template <class Handle> class Destructors {
public:
  using Function = void(CL_CALLBACK *)(Handle, void *);

  void add(Function function, void *user) {
    require(function != nullptr, CL_INVALID_VALUE, "pfn_notify is NULL");
    auto *node = new Node{function, user, newest_.load()};
    while (!newest_.compare_exchange_weak(node->older, node)) {
    }
  }

  /// Calls them, newest first.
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
};

} // namespace cpudev::opencl
