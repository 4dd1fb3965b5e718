// A stored binary is a header, the code, and a checksum of both.
#include "core/binary.hpp"

#include <cstring>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cpudev::opencl {
namespace {

struct BinaryHeader {
  char magic[8] = {'c', 'p', 'u', 'd', 'e', 'v', 'C', 'L'};
  std::uint32_t version = 1;
  std::uint16_t type = 0;
  std::uint16_t traits = 0;
};

constexpr size_t framing_size = sizeof(BinaryHeader) + sizeof(XXH64_hash_t);

} // namespace

Binary Binary::read(const Device &device, std::span<const unsigned char> stored) {
  const BinaryHeader ours;
  require(stored.size() > framing_size &&
              std::memcmp(stored.data(), ours.magic, sizeof ours.magic) == 0,
          CL_INVALID_BINARY, "the binary was not made by this driver");
  BinaryHeader header;
  std::memcpy(&header, stored.data(), sizeof header);
  require(header.version == ours.version, CL_INVALID_BINARY,
          "the binary has a format that this version of the driver does not read");
  const auto summed = stored.first(stored.size() - sizeof(XXH64_hash_t));
  const XXH64_hash_t sum = XXH3_64bits(summed.data(), summed.size());
  require(std::memcmp(&sum, summed.data() + summed.size(), sizeof sum) == 0, CL_INVALID_BINARY,
          "the binary is damaged");

  Binary binary;
  binary.type = header.type;
  binary.traits = header.traits;
  binary.code.assign(summed.begin() + sizeof header, summed.end());
  if (binary.is_executable()) {
    check(cpudev_program_load_memory(device.native, binary.code.data(), binary.code.size(),
                                     binary.loaded.out()));
  } else {
    require(binary.type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                binary.type == CL_PROGRAM_BINARY_TYPE_LIBRARY,
            CL_INVALID_BINARY, "the binary is of an unknown type");
  }
  return binary;
}

size_t Binary::stored_size() const {
  size_t size = code.size();
  if (code.empty()) {
    check(cpudev_build_get_info(build, CPUDEV_BUILD_INFO_OUTPUT, 0, nullptr, &size));
  }
  return framing_size + size;
}

void Binary::write(unsigned char *stored) const {
  const BinaryHeader header{.type = static_cast<std::uint16_t>(type),
                            .traits = static_cast<std::uint16_t>(traits)};
  std::memcpy(stored, &header, sizeof header);
  const size_t size = stored_size() - framing_size;
  if (code.empty()) {
    check(cpudev_build_get_info(build, CPUDEV_BUILD_INFO_OUTPUT, size, stored + sizeof header,
                                nullptr));
  } else {
    std::memcpy(stored + sizeof header, code.data(), size);
  }
  const size_t summed = sizeof header + size;
  const XXH64_hash_t sum = XXH3_64bits(stored, summed);
  std::memcpy(stored + summed, &sum, sizeof sum);
}

} // namespace cpudev::opencl
