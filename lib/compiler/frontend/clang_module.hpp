// A module as Clang makes it, and as an object stores it. Only the front end sees this form.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// A kernel's metadata with the size of what each parameter points to, or 0. Objects may lack it.
inline constexpr const char *element_sizes_metadata = "cpudev.element_sizes";

/// A kernel's metadata with the number of sub-groups that its groups must have.
inline constexpr const char *sub_group_count_metadata = "cpudev.sub_group_count";

/// A function's attribute with the error for its use of a feature that the device lacks.
inline constexpr const char *absent_feature_attribute = "cpudev.absent-feature";

/// A variable's attribute with another name by which the host may ask for it.
inline constexpr const char *host_name_attribute = "cpudev.host-name";

inline bool is_kernel(const llvm::Function &function) {
  return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration();
}

} // namespace cpudev::compiler
