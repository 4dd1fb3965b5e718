// What a host must know of a kernel, read from the front end's metadata.
#pragma once

#include <llvm/IR/Module.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace cpudev::compiler {

/// A kernel's metadata with the size of what each parameter points to, or 0. Objects may lack it.
inline constexpr const char *element_sizes_metadata = "cpudev.element_sizes";

/// The fields are those of cpudev_parameter.
struct Parameter {
  std::uint32_t kind = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t scalar = 0;
  std::uint32_t lanes = 1;
  std::uint32_t address_space = 0;
  std::uint32_t qualifiers = 0;
  std::string name;
  std::string type_name;
  std::uint64_t element_size = 0;
};

struct Signature {
  /// Gone once the kernel is lowered.
  llvm::Function *function = nullptr;
  std::string name;
  std::vector<Parameter> parameters;
  std::string attributes;
  std::uint32_t argument_size = 0;
  std::array<std::uint64_t, 3> required_group_size{};
};

bool is_kernel(const llvm::Function &function);

/// In the module's order. Fails the build if a kernel takes what a launch cannot give.
std::vector<Signature> read_signatures(llvm::Module &module);

} // namespace cpudev::compiler
