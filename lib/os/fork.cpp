#include "os/fork.hpp"

#include <bitset>
#include <climits>
#include <new>

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace cpudev::os {
namespace {

// At load time, because user events can be in flight before the platform starts.
[[gnu::constructor]] void count_forks() {
  pthread_atfork(nullptr, nullptr, [] { ++forks_survived; });
}

using Keys = std::bitset<PTHREAD_KEYS_MAX>;

/// Keys are small numbers, and one that was never made reads as null.
Keys keys_with_data() noexcept {
  Keys keys;
  for (pthread_key_t key = 0; key < keys.size(); ++key) {
    keys[key] = pthread_getspecific(key) != nullptr;
  }
  return keys;
}

constinit Keys to_clear;

struct KeySearch {
  void (*use)() noexcept;
  long thread = 0;
};

void *find_keys(void *argument) noexcept {
  KeySearch &search = *static_cast<KeySearch *>(argument);
  search.thread = syscall(SYS_gettid);
  const Keys before = keys_with_data();
  search.use();
  to_clear = keys_with_data() & ~before;
  return nullptr;
}

} // namespace

void in_forked_child(void (*action)()) {
  if (pthread_atfork(nullptr, nullptr, action) != 0) {
    throw std::bad_alloc();
  }
}

void clear_thread_data_in_children(void (*use)() noexcept) {
  // What it has to load, it loads here, where the caller may hold the dynamic linker's lock.
  use();
  // Only a new thread is sure to have no such data yet.
  KeySearch search{use};
  if (pthread_t finder; pthread_create(&finder, nullptr, find_keys, &search) == 0) {
    pthread_join(finder, nullptr);
    // It counts against a limit on threads for a little longer, and the caller may need them all.
    while (syscall(SYS_tgkill, getpid(), search.thread, 0) == 0) {
      sched_yield();
    }
  }
  in_forked_child([] {
    for (pthread_key_t key = 0; key < to_clear.size(); ++key) {
      if (to_clear[key]) {
        pthread_setspecific(key, nullptr);
      }
    }
  });
}

} // namespace cpudev::os
