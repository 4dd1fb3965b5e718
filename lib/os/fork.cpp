#include "os/fork.hpp"

#include "os/fork_guard.hpp"

#include <new>

#include <pthread.h>

namespace cpudev::os {
namespace {

// At load time, because user events can be in flight before the platform starts.
[[gnu::constructor]] void watch_forks() {
  pthread_atfork(nullptr, nullptr, [] { ++fork_count; });
  ForkGuard::install();
}

} // namespace

void in_forked_child(void (*action)()) {
  if (pthread_atfork(nullptr, nullptr, action) != 0) {
    throw std::bad_alloc();
  }
}

} // namespace cpudev::os
