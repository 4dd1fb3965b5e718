#pragma once

#include <pthread.h>

namespace cpudev {

/// Has `Action` run when the calling thread exits. A thread_local destructor would not do:
/// registering one aborts when memory runs out, and the object is dead during static destructors.
template <void (*Action)() noexcept> void at_thread_exit() noexcept {
  static pthread_key_t key;
  static const bool have_key = pthread_key_create(&key, [](void *) { Action(); }) == 0;
  if (have_key) {
    pthread_setspecific(key, &key);
  }
}

} // namespace cpudev
