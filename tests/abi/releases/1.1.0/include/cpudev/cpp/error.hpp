/// @file
/// The exceptions.
#ifndef CPUDEV_CPP_ERROR_HPP
#define CPUDEV_CPP_ERROR_HPP

#include <cpudev/cpp/status.hpp>

#include <stdexcept>
#include <string>

CPUDEV_BEGIN_NAMESPACE

/// A failed call or command. `what()` is the status's name followed by the message.
class error : public std::runtime_error {
public:
  /// Copies the message.
  error(cpudev::status code, const std::string &text)
      : std::runtime_error(to_string(code) + (": " + text)), status_(code),
        prefix_size_(std::char_traits<char>::length(to_string(code)) + 2) {}

  /// What kind of failure it was.
  cpudev::status status() const noexcept { return status_; }

  /// The cause, and the values involved.
  const char *message() const noexcept { return std::runtime_error::what() + prefix_size_; }

private:
  cpudev::status status_;
  std::size_t prefix_size_;
};

/// The error for status::unsupported_enumeration and status::unsupported_feature: this machine has
/// no answer to a query, or lacks a feature.
class feature_not_supported : public error {
public:
  using error::error;
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_last_error(cpudev_status result) {
  const auto code = static_cast<status>(result);
  if (code == status::unsupported_enumeration || code == status::unsupported_feature) {
    throw feature_not_supported(code, cpudev_error_message());
  }
  throw error(code, cpudev_error_message());
}

} // namespace detail

/// Throws unless `result`, which a call of the C API has just returned, is success.
inline void check(cpudev_status result) {
  if (result != CPUDEV_SUCCESS) {
    detail::throw_last_error(result);
  }
}

CPUDEV_END_NAMESPACE

#endif
