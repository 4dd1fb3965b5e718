#pragma once

#include "os/mutex.hpp"

#include <pthread.h>

namespace cpudev::os {

/// Has every fork wait for `mutex`, so that a child finds what it guards whole. Its holders must
/// take no other lock, the heap's included.
///
/// Call this at load time. Handlers that are registered later then run earlier, so that one which
/// waits for a thread inside the library cannot deadlock.
template <Mutex &mutex> void hold_across_forks() noexcept {
  const auto unlock = [] { mutex.unlock(); };
  pthread_atfork([] { mutex.lock(); }, unlock, unlock);
}

} // namespace cpudev::os
