// This header stands alone, so that the OpenCL driver can use it too.
#pragma once

#include <cstddef>

#include <pthread.h>
#include <sys/mman.h>

namespace cpudev::os {

/// Starts a detached thread that calls `body(argument)`. False if the system has no room for one.
inline bool start_thread(void *(*body)(void *), void *argument, std::size_t stack_size) noexcept {
  // The C library ends the process if a new thread finds no memory for its thread-local variables,
  // so the stack must not take the last of the address space.
  const std::size_t needed = stack_size + (std::size_t{2} << 20);
  void *room = mmap(nullptr, needed, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) {
    return false;
  }
  munmap(room, needed);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, body, argument);
  pthread_attr_destroy(&attributes);
  return error == 0;
}

} // namespace cpudev::os
