// The work-item intrinsics: calls by which a kernel asks where it runs, or waits for its group.
//
// The front end writes them, whatever the source language. The built-ins may call them too. The
// passes resolve-queries, resolve-collectives, lower-fences and split-barriers replace them.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

enum class ItemIntrinsic : uint8_t {
  // Each of these takes an axis as an i32, and gives an i64.
  GlobalId,
  LocalId,
  GroupId,
  LocalSize,
  /// The size of the groups that the end of the range does not cut short.
  WholeLocalSize,
  GlobalSize,
  GlobalOffset,
  GroupCount,
  // These take nothing.
  GlobalLinearId,
  LocalLinearId,
  Rank,
  /// The launch's cpudev_kernel_services.
  Services,
  /// Takes fence flags and a MemoryOrder. Neither need be a constant.
  Fence,
  // The rest are only for kernels.
  /// The kernel's size of sub-groups, as an i32.
  SubGroupSize,
  /// LocalLinearId as an i32, for a kernel that has sub-groups.
  ItemIndex,
  /// Takes 0 or 1, and gives one of two arrays that the whole group shares. Each has 8 bytes for
  /// every work-item and for 64 more.
  GroupColumn,
  /// Takes a generic pointer, and gives the number of the space that it points into, as an i32.
  /// For null it gives any number.
  AddressSpace,
  /// Takes a message in constant memory. It ends the work-item, and fails the launch.
  Fail,
  /// Takes fence flags.
  Barrier,
};

/// Among the fence flags, the one that orders accesses to buffers.
inline constexpr uint64_t fences_global_memory = 2;

/// Numbered as in OpenCL C.
enum class MemoryOrder : uint8_t {
  Relaxed = 0,
  AcquireRelease = 4,
  SequentiallyConsistent = 5,
};

/// The names of all that the compiler itself declares or defines start with this.
inline constexpr llvm::StringLiteral reserved_prefix = "cpudev.";

llvm::Function *declare_intrinsic(llvm::Module &module, ItemIntrinsic intrinsic);

std::optional<ItemIntrinsic> called_intrinsic(const llvm::Instruction &instruction);

bool is_barrier(const llvm::Instruction &instruction);

/// Whether it calls something that only an item function can have, and so no subroutine.
bool is_only_for_kernels(const llvm::Instruction &instruction);

/// For a call of the barrier or the fence.
bool may_fence_global_memory(const llvm::CallInst &call);

} // namespace cpudev::compiler
