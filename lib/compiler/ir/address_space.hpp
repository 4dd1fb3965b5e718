// OpenCL's address spaces, as the front end numbers them. On a CPU all are ordinary memory.
#pragma once

#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/Value.h>

namespace cpudev::compiler::space {

inline constexpr unsigned private_memory = 0;
inline constexpr unsigned global_memory = 1;
inline constexpr unsigned constant_memory = 2;
inline constexpr unsigned local_memory = 3;
/// Any of private, global and local memory.
inline constexpr unsigned generic_memory = 4;

} // namespace cpudev::compiler::space

namespace cpudev::compiler {

/// Whether `value` is a pointer to local memory, or a vector of such pointers.
inline bool is_local_pointer(const llvm::Value &value) {
  const auto *pointer = llvm::dyn_cast<llvm::PointerType>(value.getType()->getScalarType());
  return pointer && pointer->getAddressSpace() == space::local_memory;
}

} // namespace cpudev::compiler
