// How a run fails. These are never thrown through LLVM's frames, which have no unwinding code.
#pragma once

#include "support/text.hpp"

#include <llvm/Support/Error.h>

#include <stdexcept>

namespace cpudev::compiler {

enum ExitStatus : int { exit_built = 0, exit_build_failed = 1, exit_invalid_option = 2 };

struct Failure : std::runtime_error {
  /// `message` is empty if the log already has the reason.
  Failure(ExitStatus exit_status, const std::string &message)
      : std::runtime_error(message), status(exit_status) {}

  ExitStatus status;
};

template <class... Parts> [[noreturn]] void fail_build(const Parts &...parts) {
  throw Failure(exit_build_failed, concat(parts...));
}

template <class... Parts> [[noreturn]] void fail_usage(const Parts &...parts) {
  throw Failure(exit_invalid_option, concat(parts...));
}

/// Fails the build with the parts, followed by the error's text.
template <class... Parts> void or_fail(llvm::Error error, const Parts &...parts) {
  if (error) {
    fail_build(parts..., llvm::toString(std::move(error)));
  }
}

template <class T, class... Parts> T or_fail(llvm::Expected<T> result, const Parts &...parts) {
  or_fail(result.takeError(), parts...);
  return std::move(*result);
}

} // namespace cpudev::compiler
