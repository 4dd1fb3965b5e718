// Turns kernels written for one work-item into entries that run whole groups.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

#include <array>
#include <cstdint>
#include <vector>

namespace cpudev::compiler {

struct SourceKernel {
  llvm::Function *function = nullptr;
  /// Each parameter's slot in a launch's arguments.
  std::vector<uint32_t> argument_offsets;
  /// All zero if any size will do.
  std::array<uint64_t, 3> required_group_size{};
};

struct LoweredKernel {
  /// A cpudev_kernel_fn with internal linkage and the kernel's name.
  llvm::Function *entry = nullptr;
  uint64_t local_memory_size = 0;
  /// Bytes for each work-item, for the values that live across a barrier.
  uint32_t item_memory_size = 0;
  /// Bytes of the private variables on the stack.
  uint64_t stack_size = 0;
  /// Whether a group may wait for those before it.
  bool may_wait = false;
};

struct LowerOptions {
  bool optimize = true;
  bool vectorize = true;
  /// The work-items in the widest vector, a power of two. Zero: chosen for each kernel.
  unsigned width = 0;
};

/// Leaves `module` optimised and ready for code generation, without the source functions.
///
/// It arrives unoptimised, retargeted to `machine`, in OpenCL's address spaces, and with the
/// built-ins linked in. These stay declarations, and are resolved here: the work-item functions
/// (get_global_id and its kin), barriers and fences, and `ptr __cpudev_services()`.
/// `log` gets a line for each kernel, which says how wide it runs or why it is scalar.
llvm::Expected<std::vector<LoweredKernel>>
lower_kernels(llvm::Module &module, llvm::ArrayRef<SourceKernel> kernels,
              llvm::TargetMachine &machine, const LowerOptions &options, llvm::raw_ostream &log);

} // namespace cpudev::compiler
