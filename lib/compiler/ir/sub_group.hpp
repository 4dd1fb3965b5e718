// Sub-group operations: calls by which the work-items of a sub-group exchange values. All of
// OpenCL's sub-group functions are built from the first four.
//
//   %sum = call float @cpudev.sub-group.reduce_add.float(float %x, i32 %cluster_size)
//   %got = call i32 @cpudev.sub-group.shuffle.i32(i32 %x, i32 %source_lane)
//   %set = call i64 @cpudev.sub-group.ballot(i1 %condition)
//          call void @cpudev.sub-group.meet()
//   %not = call i1 @cpudev.sub-group.anchor()
//
// A sub-group is consecutive work-items of a group, counted along axis 0, then 1, then 2. A region
// that has such a call runs in lockstep: each of its vectors is one sub-group, and it is never
// scalar. An operation takes in the lanes that are active where it stands. A shuffle from any other
// gives an arbitrary value. `meet` does nothing but ask for lockstep. An anchor, of
// transforms/anchor_loops.hpp, gives false and does not ask even for that.
//
// The calls are convergent and have an effect that nothing else can see. So LLVM keeps each under
// its own conditions, but may move loads and stores past it.
#pragma once

#include "ir/folds.hpp"

namespace cpudev::compiler {

struct SubGroupOperation {
  enum class Kind : uint8_t { Fold, Shuffle, Ballot, Meet, Anchor };

  static std::optional<SubGroupOperation> of(const llvm::Instruction &instruction);

  /// Values are scalars.
  llvm::Value *emit(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> operands) const;

  Kind kind;
  Fold fold = {};
};

bool is_sub_group_operation(const llvm::Instruction &instruction);
bool is_anchor(const llvm::Instruction &instruction);

/// A yield is no operation, as it may run lane by lane: see workgroup/yields.hpp.
void emit_yield(llvm::IRBuilderBase &builder, bool must_pause);
bool is_yield(const llvm::Instruction &instruction);
bool must_pause(const llvm::Instruction &yield);

/// Whether it is a yield, or any operation but an anchor.
bool needs_lockstep(const llvm::Instruction &instruction);
bool runs_in_lockstep(const llvm::Function &region);

template <class Blocks> bool has_sub_group_operation(const Blocks &blocks) {
  return llvm::any_of(blocks, [](const llvm::BasicBlock *block) {
    return llvm::any_of(*block, is_sub_group_operation);
  });
}

} // namespace cpudev::compiler
