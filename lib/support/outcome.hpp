#pragma once

#include "support/ref.hpp"

#include <cpudev/status.h>

namespace cpudev {

/// How work ended. It is a value, not an exception, because it crosses threads and is shared by
/// every command that depends on the work. Making one cannot fail.
class Outcome {
public:
  Outcome() = default;

  template <class... Parts>
  [[gnu::cold, gnu::noinline]] static Outcome failure(cpudev_status status,
                                                      const Parts &...parts) noexcept {
    try {
      return {status, Ref<const std::string>::make(concat(parts...))};
    } catch (const std::exception &) {
      return {status, {}};
    }
  }

  bool failed() const noexcept { return status_ != CPUDEV_SUCCESS; }
  cpudev_status status() const noexcept { return status_; }

  const char *message() const noexcept {
    if (message_) {
      return message_->c_str();
    }
    return failed() ? "no memory was left for this failure's message" : "";
  }

private:
  Outcome(cpudev_status status, Ref<const std::string> message) noexcept
      : status_(status), message_(std::move(message)) {}

  cpudev_status status_ = CPUDEV_SUCCESS;
  Ref<const std::string> message_;
};

} // namespace cpudev
