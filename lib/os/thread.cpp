#include "os/thread.hpp"

#include <climits>

#include <pthread.h>

namespace cpudev::os {

void name_this_thread(const char *name) noexcept { pthread_setname_np(pthread_self(), name); }

void clear_thread_data(bool (*is_set)() noexcept) noexcept {
  // Keys are small numbers, and one that was never made reads as null.
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX && is_set(); ++key) {
    if (const void *value = pthread_getspecific(key)) {
      pthread_setspecific(key, nullptr);
      pthread_setspecific(key, is_set() ? value : nullptr);
    }
  }
}

NoCancelScope::NoCancelScope() noexcept {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &outer_state_);
}

NoCancelScope::~NoCancelScope() { pthread_setcancelstate(outer_state_, nullptr); }

} // namespace cpudev::os
