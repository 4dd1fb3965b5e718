// The library's platform and devices, with errors as exceptions.
#pragma once

#include <cpudev/cpudev.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cli {

/// Throws the library's message unless the call succeeded.
void check(cpudev_status status);

/// The bytes that a query gives, or nothing if it is unsupported.
using Answer = std::optional<std::string>;

/// Follows the query protocol. `call` takes its three parameters.
template <class Call> cpudev_status fetch(std::string &bytes, Call call) {
  std::size_t size = 0;
  const cpudev_status status = call(std::size_t{0}, nullptr, &size);
  bytes.resize(size);
  return status != CPUDEV_SUCCESS || size == 0 ? status : call(size, bytes.data(), nullptr);
}

/// Reads the answers of `Subject::ask`. Each is empty or zero where the query is unsupported.
template <class Subject> class Queryable {
public:
  std::string text(std::uint32_t query) const { return bytes_of(query).c_str(); }

  template <class T> std::vector<T> list(std::uint32_t query) const {
    const std::string bytes = bytes_of(query);
    std::vector<T> values(bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char *>(values.data()), values.size() * sizeof(T));
    return values;
  }

  template <class T = std::uint32_t> T number(std::uint32_t query) const {
    const std::vector<T> values = list<T>(query);
    return values.empty() ? T{} : values.front();
  }

private:
  friend Subject;
  Queryable() = default;

  std::string bytes_of(std::uint32_t query) const {
    return static_cast<const Subject &>(*this).ask(query).value_or("");
  }
};

class Platform : public Queryable<Platform> {
public:
  Platform();

  cpudev_platform handle() const noexcept { return handle_; }
  static std::span<const cpudev_query> queries();
  Answer ask(cpudev_platform_info query) const;

private:
  cpudev_platform handle_{};
};

class Device : public Queryable<Device> {
public:
  static Device root();

  /// Takes over one reference.
  explicit Device(cpudev_device handle) noexcept : handle_(handle) {}
  Device(Device &&other) noexcept : handle_(other.handle_) { other.handle_ = {}; }
  ~Device();

  cpudev_device handle() const noexcept { return handle_; }
  static std::span<const cpudev_query> queries();
  Answer ask(cpudev_device_info query) const;

private:
  cpudev_device handle_;
};

} // namespace cli
