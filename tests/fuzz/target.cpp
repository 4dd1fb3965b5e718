// Whatever parses as a target has a canonical name, which means the same.
#include "target/target.hpp"
#include "support/error.hpp"

#include <cstdlib>

using cpudev::target::Target;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  Target target;
  try {
    target = Target::parse({reinterpret_cast<const char *>(data), size});
  } catch (const cpudev::Error &) {
    return 0;
  }
  const Target base = Target::parse(cpudev::target::base_name(target.architecture));
  if (Target::parse(target.name()) != target || target.outranks(base) != (target != base)) {
    std::abort();
  }
  return 0;
}
