#pragma once

// First, since cmocka defines macros with names such as `fail`.
#include <cpudev/cpudev.hpp>

#include <cstring>

#include "harness/harness.h"

/// The expression throws a cpudev::error with this status, whose message contains `text`.
#define assert_throws(code, text, ...)                                                             \
  check_throws([&] { (void)(__VA_ARGS__); }, cpudev::status::code, text, __FILE__, __LINE__)

template <class Call>
void check_throws(const Call &call, cpudev::status expected, const char *text, const char *file,
                  int line) {
  try {
    call();
    print_error("nothing was thrown\n");
  } catch (const cpudev::error &error) {
    if (error.status() == expected && std::strstr(error.message(), text) != nullptr) {
      return;
    }
    print_error("expected %s \"%s\"\n     got %s\n", to_string(expected), text, error.what());
  }
  _fail(file, line);
}
