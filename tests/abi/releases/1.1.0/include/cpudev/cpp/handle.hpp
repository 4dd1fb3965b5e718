/// @file
/// Ownership of the library's objects.
#ifndef CPUDEV_CPP_HANDLE_HPP
#define CPUDEV_CPP_HANDLE_HPP

#include <cpudev/cpp/error.hpp>

#include <utility>

CPUDEV_BEGIN_NAMESPACE

/// The type of #adopt.
struct adopt_t {};
/// Tells a constructor to take over the caller's reference to a C handle.
inline constexpr adopt_t adopt{};

/// The type of #retain.
struct retain_t {};
/// Tells a constructor to add a reference of its own to a C handle.
inline constexpr retain_t retain{};

/// One reference to an object, shared by copying as a `std::shared_ptr` is.
///
/// A handle that is default-constructed, reset or moved from is null, and using it throws
/// status::invalid_null_handle.
template <class Raw, cpudev_status (*Retain)(Raw), cpudev_status (*Release)(Raw)> class handle {
public:
  /// The null handle.
  handle() noexcept = default;

  /// Takes over a reference.
  handle(adopt_t, Raw raw) noexcept : raw_(raw) {}

  /// Adds a reference.
  handle(retain_t, Raw raw) : raw_(raw) {
    if (raw_.id != 0) {
      check(Retain(raw_));
    }
  }

  /// Adds a reference.
  handle(const handle &other) : handle(retain, other.raw_) {}

  /// Leaves `other` null.
  handle(handle &&other) noexcept : raw_(other.release()) {}

  /// Drops the reference that it held.
  handle &operator=(handle other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }

  ~handle() { reset(); }

  /// Lends the C handle.
  Raw get() const noexcept { return raw_; }

  /// Becomes null, and gives its reference to the caller.
  [[nodiscard]] Raw release() noexcept { return std::exchange(raw_, Raw{}); }

  /// Becomes null, and drops its reference.
  void reset() noexcept {
    if (raw_.id != 0) {
      Release(release());
    }
  }

  /// Whether it is not null.
  explicit operator bool() const noexcept { return raw_.id != 0; }

  /// Whether both are the same C handle.
  friend bool operator==(const handle &a, const handle &b) noexcept {
    return a.raw_.id == b.raw_.id;
  }

  /// Whether they are different C handles.
  friend bool operator!=(const handle &a, const handle &b) noexcept { return !(a == b); }

private:
  Raw raw_{};
};

namespace detail {

/// The destructor of user data that was made by `new`.
template <class T> void destroy(void *user) noexcept { delete static_cast<T *>(user); }

/// A count as the C API takes it.
inline std::uint32_t count_of(std::size_t size) {
  const auto count = static_cast<std::uint32_t>(size);
  if (count != size) {
    throw error(status::limit_exceeded, "a list of " + std::to_string(size) + " is too long");
  }
  return count;
}

} // namespace detail

CPUDEV_END_NAMESPACE

#endif
