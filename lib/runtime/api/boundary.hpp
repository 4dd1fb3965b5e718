// What every exported function uses to meet the ABI's rules.
#pragma once

#include "support/error.hpp"
#include "support/outcome.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace cpudev::api {

/// Sets the calling thread's message, and returns `status`.
[[gnu::cold]] cpudev_status report(cpudev_status status, const char *message) noexcept;

/// Reports the exception being handled.
[[gnu::cold]] cpudev_status report_exception() noexcept;

/// Runs the body of an exported function. The body throws, or returns nothing or an Outcome.
template <class Body> cpudev_status guard(Body &&body) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return CPUDEV_SUCCESS;
    } else {
      const Outcome outcome = body();
      return outcome.failed() ? report(outcome.status(), outcome.message()) : CPUDEV_SUCCESS;
    }
  } catch (...) {
    return report_exception();
  }
}

template <class Pointer> void require(Pointer pointer, const char *name) {
  if (pointer == nullptr) [[unlikely]] {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, name, " is NULL");
  }
}

inline void require_known_flags(std::uint32_t flags, std::uint32_t known, const char *name) {
  if ((flags & ~known) != 0) [[unlikely]] {
    fail(CPUDEV_ERROR_INVALID_ENUMERATION, name, " has unknown bits of value ", flags & ~known);
  }
}

/// No struct will grow this large. A larger size is an uninitialised field, and reading that far is
/// unsafe.
inline constexpr std::size_t largest_struct_size = 4096;

/// Whether the fields that this library knows are all there.
template <class Struct> bool has_known_fields(const Struct *given) noexcept {
  return given != nullptr && given->struct_size >= sizeof(Struct) &&
         given->struct_size <= largest_struct_size;
}

/// Throws unless a struct of `given_size` bytes can be read as the one that this library knows.
void check_struct_size(const void *given, std::size_t given_size, std::size_t known_size,
                       const char *name);

/// A size-prefixed struct from the user, checked. Every struct still has its first layout; one
/// that grows must also accept each earlier size, and read the missing fields as zero.
template <class Struct> const Struct &read_struct(const Struct *given, const char *name) {
  require(given, name);
  if (given->struct_size != sizeof(Struct)) [[unlikely]] {
    check_struct_size(given, given->struct_size, sizeof(Struct), name);
  }
  return *given;
}

/// As read_struct, for options that may be NULL to take every default.
template <class Struct> Struct read_options(const Struct *given, const char *name) {
  return given != nullptr ? read_struct(given, name) : Struct{};
}

/// The size-query/fill protocol: hands `answer` to the caller of a `get_info` function.
void deliver(std::span<const std::byte> answer, std::size_t size, void *value,
             std::size_t *size_ret);

} // namespace cpudev::api
