#include "os/thread.hpp"

#include <climits>

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace cpudev::os {

void name_this_thread(const char *name) noexcept { pthread_setname_np(pthread_self(), name); }

void abandon_this_thread() noexcept {
  for (;;) {
    syscall(SYS_exit, 0);
  }
}

void clear_thread_data(bool (*is_set)() noexcept) noexcept {
  // Keys are small numbers, and one that was never made reads as null.
  for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX && is_set(); ++key) {
    if (const void *value = pthread_getspecific(key)) {
      pthread_setspecific(key, nullptr);
      pthread_setspecific(key, is_set() ? value : nullptr);
    }
  }
}

} // namespace cpudev::os
