// Our reader of SPIR-V keeps within a module, and setting a constant leaves a sound one sound.
#include "target/spirv.hpp"
#include "support/error.hpp"

#include <cstdlib>

using namespace cpudev;

namespace {

bool is_sound(std::string_view module) try {
  target::check_spirv(module);
  return true;
} catch (const Error &) {
  return false;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  std::vector<char> bytes(data, data + size);
  const std::string_view module(bytes.data(), size);
  const bool was_sound = is_sound(module);
  try {
    for (const auto &[variable, name] : target::find_host_accesses(module)) {
      if (variable.find('\0') != variable.npos || name.find('\0') != name.npos) {
        std::abort();
      }
    }
    for (const target::SpecConstant &constant : target::find_spec_constants(module)) {
      target::set_spec_constant(bytes, constant.id, std::string(constant.size, '\xff'));
    }
  } catch (const Error &) { // NOLINT(bugprone-empty-catch): what follows holds after a refusal too
  }
  if (is_sound(module) != was_sound) {
    std::abort();
  }
  return 0;
}
