// Functions of which a linker keeps one copy, whichever target it was built for.
#pragma once

#include <cpudev/kernel.h>

[[gnu::noinline]] inline const char *inline_target() {
  static const char *volatile target = CPUDEV_TARGET;
  return target;
}

template <class T> struct Counter {
  [[gnu::noinline]] static T next() { return ++count; }
  static T count;
};
template <class T> T Counter<T>::count;

const char *target_of_other_file();
