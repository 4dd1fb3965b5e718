// The checks that come before dlopen must survive any bytes.
#include "program/elf.hpp"
#include "support/error.hpp"

#include <cstdlib>

using namespace cpudev;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  target::Target target;
  try {
    target = program::read_library_target(std::as_bytes(std::span(data, size)));
  } catch (const Error &) {
    return 0;
  }
  // This must not throw for an image that was accepted.
  program::find_manifest(std::as_bytes(std::span(data, size)));
  // The sum of the notes is itself a target.
  if (target::Target::parse(target.name()) != target) {
    std::abort();
  }
  return 0;
}
