#include "os/stack.hpp"

#include "os/scratch.hpp"

#include <cstdint>
#include <exception>

#include <pthread.h>
#include <ucontext.h>

namespace cpudev::os {
namespace {

/// For signal handlers, the C library and our own frames, which no kernel declares.
constexpr std::size_t margin = std::size_t{64} << 10;

struct Bounds {
  std::uintptr_t lowest = 0;
  std::size_t size = 0;
};

Bounds find_bounds() noexcept {
  pthread_attr_t attributes;
  void *lowest = nullptr;
  std::size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  return {reinterpret_cast<std::uintptr_t>(lowest), size};
}

/// Zero on a stack that is not the thread's own, such as a coroutine's.
std::size_t stack_left() noexcept {
  static thread_local const Bounds bounds = find_bounds();
  const std::uintptr_t left =
      reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - bounds.lowest;
  return left < bounds.size ? left : 0;
}

struct Call {
  void (*function)(void *);
  void *argument;
  std::exception_ptr thrown;
};

/// The call goes through this variable because makecontext passes only ints.
constinit thread_local Call *entering = nullptr;

void enter() noexcept {
  Call &call = *entering;
  try {
    call.function(call.argument);
  } catch (...) {
    call.thrown = std::current_exception();
  }
}

[[gnu::noinline]] void call_on_new_stack(std::size_t size, Call call) {
  const Scratch stack(size);
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack.ss_sp = stack.data();
  callee.uc_stack.ss_size = size;
  callee.uc_link = &caller;
  makecontext(&callee, enter, 0);
  entering = &call;
  swapcontext(&caller, &callee);
  entering = nullptr;
  if (call.thrown) {
    std::rethrow_exception(call.thrown);
  }
}

} // namespace

void call_with_stack(std::size_t size, void (*function)(void *), void *argument) {
  if (stack_left() >= size + margin) {
    function(argument);
  } else {
    call_on_new_stack(size + margin, {function, argument, nullptr});
  }
}

} // namespace cpudev::os
