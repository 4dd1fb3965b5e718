#pragma once

#include "support/text.hpp"

#include <cpudev/status.h>

#include <stdexcept>

namespace cpudev {

/// How the library reports a failed call internally. lib/runtime/api turns it into a status.
class Error : public std::runtime_error {
public:
  Error(cpudev_status status, const std::string &message)
      : std::runtime_error(message), status_(status) {}

  cpudev_status status() const noexcept { return status_; }

private:
  cpudev_status status_;
};

/// Throws an Error whose message is the parts joined.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(cpudev_status status, const Parts &...parts) {
  throw Error(status, concat(parts...));
}

} // namespace cpudev
