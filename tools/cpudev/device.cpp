#include "device.hpp"

#include <stdexcept>

namespace cli {
namespace {

template <class GetInfo, class Handle>
Answer ask_with(GetInfo get_info, Handle handle, std::uint32_t query) {
  std::string bytes;
  const cpudev_status status =
      fetch(bytes, [&](auto... protocol) { return get_info(handle, query, protocol...); });
  if (status == CPUDEV_ERROR_UNSUPPORTED_ENUMERATION) {
    return std::nullopt;
  }
  check(status);
  return bytes;
}

std::span<const cpudev_query> list_with(decltype(cpudev_device_list_queries) list_queries) {
  const cpudev_query *queries = nullptr;
  std::uint32_t count = 0;
  check(list_queries(&queries, &count));
  return {queries, count};
}

} // namespace

void check(cpudev_status status) {
  if (status != CPUDEV_SUCCESS) {
    throw std::runtime_error(cpudev_error_message());
  }
}

Platform::Platform() { check(cpudev_platform_get(1, &handle_, nullptr)); }

std::span<const cpudev_query> Platform::queries() {
  return list_with(cpudev_platform_list_queries);
}

Answer Platform::ask(cpudev_platform_info query) const {
  return ask_with(cpudev_platform_get_info, handle_, query);
}

Device Device::root() {
  cpudev_device handle{};
  check(cpudev_device_get(Platform().handle(), CPUDEV_DEVICE_TYPE_CPU, 1, &handle, nullptr));
  return Device(handle);
}

Device::~Device() {
  if (handle_.id != 0) {
    cpudev_device_release(handle_);
  }
}

std::span<const cpudev_query> Device::queries() { return list_with(cpudev_device_list_queries); }

Answer Device::ask(cpudev_device_info query) const {
  return ask_with(cpudev_device_get_info, handle_, query);
}

} // namespace cli
