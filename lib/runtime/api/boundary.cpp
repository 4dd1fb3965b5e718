#include "api/boundary.hpp"

#include <algorithm>
#include <cstring>

namespace cpudev::api {

void check_struct_size(const void *given, std::size_t given_size, std::size_t known_size,
                       const char *name) {
  if (given_size < known_size || given_size > largest_struct_size) {
    fail(CPUDEV_ERROR_INVALID_SIZE, name, "->struct_size is ", given_size,
         "; set it to the size of the struct, ", known_size);
  }
  const std::span tail(static_cast<const std::byte *>(given) + known_size, given_size - known_size);
  if (std::ranges::any_of(tail, [](std::byte byte) { return byte != std::byte{0}; })) {
    fail(CPUDEV_ERROR_UNSUPPORTED_FEATURE, name, " sets a field past the ", known_size,
         " bytes that this version of the library knows");
  }
}

void deliver(std::span<const std::byte> answer, std::size_t size, void *value,
             std::size_t *size_ret) {
  if (value == nullptr && size != 0) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, "value is NULL, but size is ", size);
  }
  if (value == nullptr && size_ret == nullptr) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, "value and size_ret are both NULL");
  }
  if (size_ret != nullptr) {
    *size_ret = answer.size();
  }
  if (value == nullptr) {
    return;
  }
  if (size == 0 || size < answer.size()) {
    fail(CPUDEV_ERROR_INVALID_SIZE, "the buffer holds ", size, " bytes, and the answer has ",
         answer.size());
  }
  std::ranges::copy(answer, static_cast<std::byte *>(value));
}

} // namespace cpudev::api
