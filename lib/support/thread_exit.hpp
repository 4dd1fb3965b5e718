#pragma once

#include <pthread.h>

namespace cpudev {

/// Has `Action` run when the calling thread exits. A thread_local destructor would not do:
/// registering one aborts when memory runs out, and the object is dead during static destructors.
template <void (*Action)() noexcept> void at_thread_exit() noexcept {
  // Unlike the guard of a function's static, pthread_once survives a fork.
  constinit static pthread_once_t once = PTHREAD_ONCE_INIT;
  constinit static pthread_key_t key{};
  constinit static bool have_key = false;
  pthread_once(&once, [] { have_key = pthread_key_create(&key, [](void *) { Action(); }) == 0; });
  if (have_key) {
    pthread_setspecific(key, &key);
  }
}

} // namespace cpudev
