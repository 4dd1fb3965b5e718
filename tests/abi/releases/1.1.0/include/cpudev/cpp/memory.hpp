/// @file
/// Allocations. Any host pointer works in a kernel; these add alignment, huge pages and NUMA
/// placement.
#ifndef CPUDEV_CPP_MEMORY_HPP
#define CPUDEV_CPP_MEMORY_HPP

#include <cpudev/cpp/device.hpp>

#include <new>

CPUDEV_BEGIN_NAMESPACE

/// How to allocate. cpudev_memory_allocate() gives the details and the errors.
struct memory_options {
  std::size_t alignment = 0; ///< Zero or a power of two. It is never less than 128.
  bool huge_pages = false;   ///< Ask for transparent huge pages.
  memory_placement placement = memory_placement::first_touch; ///< Where the pages come from.
  std::uint32_t numa_node = 0;        ///< With memory_placement::node, the system's number for it.
  std::size_t reserved_page_size = 0; ///< If not zero, use the reserved pages of this size.
};

namespace detail {

template <class T>
T *allocate(const device &where, std::size_t count, const memory_options &options) {
  cpudev_memory_options raw{};
  raw.struct_size = sizeof raw;
  raw.flags = options.huge_pages ? CPUDEV_MEMORY_HUGE_PAGES : 0;
  raw.placement = static_cast<cpudev_memory_placement>(options.placement);
  raw.numa_node = options.numa_node;
  // A bad alignment is passed on unchanged, for the library to refuse.
  const bool is_valid = (options.alignment & (options.alignment - 1)) == 0;
  raw.alignment = is_valid ? std::max(options.alignment, alignof(T)) : options.alignment;
  raw.reserved_page_size = options.reserved_page_size;
  void *memory = nullptr;
  if (count != 0) {
    check(cpudev_memory_allocate(where.get(), bytes_in<T>(count), &raw, &memory));
  }
  return static_cast<T *>(memory);
}

} // namespace detail

/// An array of uninitialised elements, shared by copying as a `std::shared_ptr` is.
///
/// A launch that is given the buffer itself, and not its data(), keeps it alive until it has run.
template <class T> class buffer {
  static_assert(std::is_trivially_copyable_v<T>, "use std::vector with cpudev::allocator");

public:
  /// The null buffer, which no launch accepts.
  buffer() noexcept = default;

  /// Allocates `count` elements.
  buffer(const device &where, std::size_t count, const memory_options &options = {})
      : size_(count) {
    auto free_memory = [kept = where](void *memory) { cpudev_memory_free(memory); };
    data_ = detail::allocate<T>(where, count, options);
    owner_ = std::shared_ptr<void>(data_, std::move(free_memory));
  }

  /// Shares the memory.
  buffer(const buffer &) noexcept = default;

  /// Leaves `other` null.
  buffer(buffer &&other) noexcept { swap(other); }

  /// Gives up the memory that it held.
  buffer &operator=(buffer other) noexcept {
    swap(other);
    return *this;
  }

  ~buffer() = default;

  /// Exchanges two buffers.
  void swap(buffer &other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    owner_.swap(other.owner_);
  }

  /// Whether it is not null.
  explicit operator bool() const noexcept { return owner_.use_count() != 0; }

  /// The first element.
  T *data() const noexcept { return data_; }
  /// The number of elements.
  std::size_t size() const noexcept { return size_; }
  /// The first element.
  T *begin() const noexcept { return data_; }
  /// Past the last element.
  T *end() const noexcept { return data_ + size_; }
  /// One element.
  T &operator[](std::size_t index) const noexcept { return data_[index]; }

private:
  /// @cond
  template <class U> friend cpudev_argument detail::to_argument(const buffer<U> &);
  /// @endcond

  T *data_ = nullptr;
  std::size_t size_ = 0;
  std::shared_ptr<void> owner_;
};

/// An allocator for standard containers. As they expect, it throws `std::bad_alloc` if memory runs
/// out; bad options throw cpudev::error.
template <class T> class allocator {
public:
  using value_type = T;                   ///< What it allocates.
  using is_always_equal = std::true_type; ///< Any of them frees another's memory.

  /// Allocates for the root device.
  allocator() : allocator(default_device()) {}

  /// Allocates for a device.
  allocator(const device &where, const memory_options &options = {})
      : settings_(std::make_shared<std::pair<device, memory_options>>(where, options)) {}

  /// An allocator must stay usable after a move, so moving one copies it.
  allocator(const allocator &) noexcept = default;

  /// Takes the other's device and options.
  allocator &operator=(const allocator &) noexcept = default;

  ~allocator() = default;

  /// Takes the other's device and options.
  template <class U> allocator(const allocator<U> &other) noexcept : settings_(other.settings_) {}

  /// Allocates `count` elements.
  [[nodiscard]] T *allocate(std::size_t count) const {
    try {
      return detail::allocate<T>(settings_->first, count, settings_->second);
    } catch (const error &failure) {
      if (failure.status() == status::out_of_memory || failure.status() == status::limit_exceeded ||
          failure.status() == status::invalid_size) {
        throw std::bad_alloc();
      }
      throw;
    }
  }

  /// Frees what allocate() gave.
  void deallocate(T *memory, std::size_t) const noexcept {
    cpudev_memory_free(static_cast<void *>(memory));
  }

  /// True.
  template <class U> bool operator==(const allocator<U> &) const noexcept { return true; }

  /// False.
  template <class U> bool operator!=(const allocator<U> &) const noexcept { return false; }

private:
  template <class U> friend class allocator;

  std::shared_ptr<const std::pair<device, memory_options>> settings_;
};

/// Answers a query from #cpudev::memory_info about the allocation that holds the byte at `pointer`.
/// Throws status::not_found if there is none.
template <class Tag> info_result_t<detail::allocation, Tag> get_memory_info(const void *pointer) {
  return detail::ask<Tag>(detail::source_of(cpudev_memory_get_info, pointer));
}

/// Hints that memory will be read soon. It never faults.
inline void prefetch(const void *address, std::size_t bytes) noexcept {
  cpudev_prefetch(address, bytes);
}

CPUDEV_END_NAMESPACE

#endif
