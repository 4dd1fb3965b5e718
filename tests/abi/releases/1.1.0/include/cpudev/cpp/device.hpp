/// @file
/// The platform and its devices.
#ifndef CPUDEV_CPP_DEVICE_HPP
#define CPUDEV_CPP_DEVICE_HPP

#include <cpudev/cpp/aspect.hpp>
#include <cpudev/cpp/device_info_gpu.hpp>
#include <cpudev/cpp/device_info_hardware.hpp>
#include <cpudev/cpp/kernel.hpp>
#include <cpudev/cpp/loop.hpp>
#include <cpudev/cpp/options.hpp>
#include <cpudev/cpp/reduce.hpp>

#include <functional>

CPUDEV_BEGIN_NAMESPACE

/// One reading of the clock that events use, which is `CLOCK_MONOTONIC`.
struct timestamps {
  std::chrono::nanoseconds device; ///< On the device.
  std::chrono::nanoseconds host;   ///< On the host, which is the same.
};

/// The CPUs that this process may use, or a part of them. Start from default_device().
class device : public handle<cpudev_device, cpudev_device_retain, cpudev_device_release> {
public:
  using handle::handle;

  /// @name Queries
  /// @{

  /// Answers a query from #cpudev::info. Where this machine has no answer, it throws
  /// feature_not_supported.
  template <class Tag> info_result_t<device, Tag> get_info() const {
    return detail::ask<Tag>(detail::source_of(cpudev_device_get_info, get()));
  }

  /// As get_info(), but empty in place of feature_not_supported.
  template <class Tag> std::optional<info_result_t<device, Tag>> try_get_info() const {
    try {
      return get_info<Tag>();
    } catch (const feature_not_supported &) {
      return std::nullopt;
    }
  }

  /// Whether it has an aspect.
  bool has(aspect wanted) const {
    return detail::has(detail::source_of(cpudev_device_get_info, get()), wanted);
  }

  /// Every query that the library knows, with enough about its type to print the answer.
  static std::vector<cpudev_query> queries() {
    return detail::list_queries(cpudev_device_list_queries);
  }

  /// The bytes of the answer to one of queries().
  std::vector<std::byte> get_raw_info(cpudev_device_info query) const {
    return detail::read<std::vector<std::byte>>(detail::source_of(cpudev_device_get_info, get()),
                                                query);
  }

  /// The bytes in a cache line: a power of two.
  std::uint32_t cache_line_size() const { return fetch(cpudev_device_get_cache_line_size); }

  /// The bytes in all last-level caches that its CPUs use. May throw feature_not_supported.
  std::uint64_t cache_size() const { return fetch(cpudev_device_get_cache_size); }

  /// The highest clock frequency in MHz, or 0 if the machine does not tell.
  std::uint32_t clock_frequency() const { return fetch(cpudev_device_get_clock_frequency); }

  /// How many elements of a type fit a vector register; 0 if no vector instruction takes it.
  std::uint32_t vector_width(element_type type) const {
    std::uint32_t elements = 0;
    check(cpudev_device_get_vector_width(get(), static_cast<cpudev_element_type>(type), &elements));
    return elements;
  }

  /// Reads the clock.
  timestamps get_timestamps() const {
    std::uint64_t device_ns = 0;
    std::uint64_t host_ns = 0;
    check(cpudev_device_get_timestamps(get(), &device_ns, &host_ns));
    return {std::chrono::nanoseconds(device_ns), std::chrono::nanoseconds(host_ns)};
  }

  /// Lends its own native object. See cpudev_device_get_native_handle().
  std::uintptr_t native_handle(native_kind kind) const {
    std::uintptr_t native = 0;
    check(cpudev_device_get_native_handle(get(), static_cast<cpudev_native_kind>(kind), &native));
    return native;
  }

  /// @}
  /// @name Other devices
  /// The errors are those of cpudev_device_partition().
  /// @{

  /// A device with the same CPUs, but fewer threads or another spin time.
  device capped(const device_options &options) const {
    const cpudev_device_options raw = detail::to_c(options);
    cpudev_device made{};
    check(cpudev_device_create_capped(get(), &raw, &made));
    return {adopt, made};
  }

  /// A device on which no range of a loop has more than `max_range` items, and no range of a kernel
  /// more groups. It balances a first launch; see cpudev_device_create_with_max_range().
  device with_max_range(std::uint64_t max_range) const {
    cpudev_device made{};
    check(cpudev_device_create_with_max_range(get(), max_range, &made));
    return {adopt, made};
  }

  /// As many parts as fit, each of `units` compute units.
  std::vector<device> partition_equally(std::uint32_t units) const {
    return partition(partition_scheme::equally, {units});
  }

  /// One part for each count of compute units.
  std::vector<device> partition_by_counts(const std::vector<std::uint32_t> &counts) const {
    return partition(partition_scheme::by_counts, counts);
  }

  /// One part for each instance of `domain`.
  std::vector<device> partition_by(affinity_domain domain) const {
    return partition(partition_scheme::by_affinity_domain, {static_cast<std::uint32_t>(domain)});
  }

  /// One part for each kind of core, the most energy-efficient first.
  std::vector<device> partition_by_core_kind() const {
    return partition(partition_scheme::by_core_kind, {0});
  }

  /// @}
  /// @name Work
  /// Each call returns when the work is done, and the calling thread takes part.
  /// @{

  /// Calls `body(index)` for each index below `count`, or `body(begin, end)` for ranges that cover
  /// them, as cpudev_parallel_for() does. Ranges start on multiples of a nonzero `grain`.
  ///
  /// If the body throws, the rest may be skipped, and the first exception is thrown from here.
  template <class Body>
  void parallel_for(std::uint64_t count, const Body &body, std::uint64_t grain = 0) const {
    detail::blocking_loop<Body>(body).run(get(), count, grain);
  }

  /// The same, calling `body(id<Rank>)` for each item of a range.
  template <int Rank, class Body>
  void parallel_for(const range<Rank> &items, const Body &body) const {
    parallel_for(items.size(), detail::flatten(items, std::cref(body)));
  }

  /// Reduces the items below `count`, as cpudev_parallel_reduce() does: to the same bits each time.
  ///
  /// `body(T &, index)` or `body(T &, begin, end)` adds items to an accumulator. `combine(left,
  /// right)` either changes `left` or, as `std::plus` does, returns the sum.
  template <class T, class Body, class Combine>
  T parallel_reduce(std::uint64_t count, const T &identity, const Body &body,
                    const Combine &combine, std::uint64_t grain = 0) const {
    return detail::blocking_reduction<T, Body, Combine>(identity, body, combine)
        .reduce(get(), count, grain);
  }

  /// The same, and then calls `emit` as it did `body`, with an accumulator of all earlier items.
  /// `emit` writes its output, and adds its items as `body` does.
  template <class T, class Body, class Combine, class Emit>
  T parallel_scan(std::uint64_t count, const T &identity, const Body &body, const Combine &combine,
                  const Emit &emit, std::uint64_t grain = 0) const {
    return detail::blocking_reduction<T, Body, Combine, Emit>(identity, body, combine)
        .scan(get(), count, grain, emit);
  }

  /// Runs a kernel.
  ///
  /// Each argument must have its parameter's type, with no conversion between numbers. A pointer
  /// takes a pointer, an array or a buffer, and local memory a cpudev::local. A mismatch throws
  /// status::invalid_arguments, and names the parameter.
  template <class... Arguments>
  void launch(const kernel &code, const nd_range &items, Arguments &&...arguments) const {
    detail::launcher::call([this](const cpudev_launch &raw) { launch(raw); }, code, items,
                           detail::lower(arguments)...);
  }

  /// Runs a launch that is described as in C, such as one with packed arguments.
  void launch(const cpudev_launch &raw) const { check(cpudev_device_launch(get(), &raw)); }

  /// Copies `count` elements, which must not overlap.
  template <class T>
  void copy(T *destination, const detail::copyable<T> *source, std::size_t count) const {
    check(cpudev_device_copy(get(), destination, source, detail::bytes_in<T>(count)));
  }

  /// Sets `count` elements to `value`.
  template <class T>
  void fill(T *destination, const detail::copyable<T> &value, std::size_t count) const {
    check(cpudev_device_fill(get(), destination, std::addressof(value), sizeof(T),
                             detail::bytes_in<T>(count)));
  }

  /// Copies a rectangle or a box. Each pointer is to its first byte.
  void copy_rect(void *destination, const void *source, const rect &shape) const {
    const cpudev_rect raw = detail::to_c(shape);
    check(cpudev_device_copy_rect(get(), destination, source, &raw));
  }

  /// @}

private:
  template <class T> T fetch(cpudev_status (*function)(cpudev_device, T *)) const {
    T value{};
    check(function(get(), &value));
    return value;
  }

  std::vector<device> partition(partition_scheme scheme,
                                const std::vector<std::uint32_t> &values) const {
    // The spare entry keeps the pointer non-null, so an empty list gets an error of its own.
    std::vector<cpudev_partition_property> properties(values.size() + 1);
    for (std::size_t i = 0; i < values.size(); ++i) {
      properties[i] = {static_cast<cpudev_partition_scheme>(scheme), values[i]};
    }
    const cpudev_partition_request request{sizeof request, detail::count_of(values.size()),
                                           properties.data()};
    std::uint32_t count = 0;
    check(cpudev_device_partition(get(), &request, 0, nullptr, &count));
    std::vector<cpudev_device> made(count);
    std::vector<device> parts(count);
    check(cpudev_device_partition(get(), &request, count, made.data(), nullptr));
    for (std::size_t i = 0; i < count; ++i) {
      parts[i] = {adopt, made[i]};
    }
    return parts;
  }
};

/// The library itself. There is one, and it needs no releasing.
class platform {
public:
  /// Gets the platform. The first call reads the environment, and may throw
  /// status::invalid_setting.
  platform() { check(cpudev_platform_get(1, &raw_, nullptr)); }

  /// From the C handle.
  platform(retain_t, cpudev_platform raw) noexcept : raw_(raw) {}

  /// The C handle.
  cpudev_platform get() const noexcept { return raw_; }

  /// Answers a query from #cpudev::platform_info.
  template <class Tag> info_result_t<platform, Tag> get_info() const {
    return detail::ask<Tag>(detail::source_of(cpudev_platform_get_info, raw_));
  }

  /// Every query that the library knows, with enough about its type to print the answer.
  static std::vector<cpudev_query> queries() {
    return detail::list_queries(cpudev_platform_list_queries);
  }

  /// The bytes of the answer to one of queries().
  std::vector<std::byte> get_raw_info(cpudev_platform_info query) const {
    return detail::read<std::vector<std::byte>>(detail::source_of(cpudev_platform_get_info, raw_),
                                                query);
  }

  /// Empties the cache of builds.
  void clear_build_cache() const { check(cpudev_platform_clear_build_cache(raw_)); }

  /// The devices of a type: the root device, or none.
  std::vector<device> get_devices(device_type type = device_type::all) const {
    cpudev_device root{};
    std::uint32_t count = 0;
    check(cpudev_device_get(raw_, static_cast<cpudev_device_type>(type), 1, &root, &count));
    return count == 0 ? std::vector<device>{} : std::vector{device(adopt, root)};
  }

  /// Makes a sub-device from a native object. See cpudev_device_create_with_native_handle().
  device make_device(native_kind kind, std::uintptr_t native,
                     const device_options &options = {}) const {
    const cpudev_device_options raw = detail::to_c(options);
    cpudev_device made{};
    check(cpudev_device_create_with_native_handle(raw_, static_cast<cpudev_native_kind>(kind),
                                                  native, &raw, &made));
    return {adopt, made};
  }

  /// Whether both are the same C handle.
  friend bool operator==(platform a, platform b) noexcept { return a.raw_.id == b.raw_.id; }

  /// Whether they are different C handles.
  friend bool operator!=(platform a, platform b) noexcept { return !(a == b); }

private:
  cpudev_platform raw_{};
};

/// The root device: all the CPUs that this process may use.
inline device default_device() {
  // A static with an initialiser is avoided, because a fork could leave its lock held.
  static std::atomic<std::uint64_t> known{0};
  cpudev_device root{known.load(std::memory_order_acquire)};
  if (root.id == 0) {
    check(cpudev_device_get(platform().get(), CPUDEV_DEVICE_TYPE_CPU, 1, &root, nullptr));
    known.store(root.id, std::memory_order_release);
  }
  return {adopt, root};
}

/// device::parallel_for() on the root device.
template <class Body>
void parallel_for(std::uint64_t count, const Body &body, std::uint64_t grain = 0) {
  default_device().parallel_for(count, body, grain);
}

/// device::parallel_for() on the root device.
template <int Rank, class Body> void parallel_for(const range<Rank> &items, const Body &body) {
  default_device().parallel_for(items, body);
}

/// device::parallel_reduce() on the root device.
template <class... Arguments>
auto parallel_reduce(std::uint64_t count, const Arguments &...arguments) {
  return default_device().parallel_reduce(count, arguments...);
}

/// device::parallel_scan() on the root device.
template <class... Arguments>
auto parallel_scan(std::uint64_t count, const Arguments &...arguments) {
  return default_device().parallel_scan(count, arguments...);
}

CPUDEV_END_NAMESPACE

#endif
