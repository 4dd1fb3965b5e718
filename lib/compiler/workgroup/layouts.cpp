#include "workgroup/layouts.hpp"

#include "analysis/shapes.hpp"
#include "ir/cloning.hpp"
#include "ir/folding_builder.hpp"
#include "ir/intrinsics.hpp"
#include "ir/item.hpp"
#include "support/limits.hpp"
#include "workgroup/interleave_local_memory.hpp"
#include "workgroup/recombine_ids.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Gives the code of an item function new ids, which are computed from its parameters.
class IdRewriter {
public:
  IdRewriter(Function &item, bool has_offset)
      : item_(item), has_offset_(has_offset), builder_(item) {
    builder_.SetInsertPointPastAllocas(&item);
    // Stand-ins keep the uses of the old ids apart from those that compute the new ones.
    for (unsigned index = 0; index < field::local_size; ++index) {
      Argument *id = item.getArg(index);
      stand_ins_[index] = builder_.Insert(new FreezeInst(PoisonValue::get(id->getType())));
      id->replaceAllUsesWith(stand_ins_[index]);
    }
  }

  Value *narrow(unsigned index) {
    return builder_.CreateTrunc(item_.getArg(index), builder_.getInt32Ty());
  }

  /// The local id on `axis` of the item that is number `index` in its group. Items are counted
  /// along the launch's axes.
  Value *local_id_of(Value *index, unsigned axis) {
    uint64_t below = 1;
    for (unsigned lower = 0; lower < launch_axis(item_, axis); ++lower) {
      below *= required_size(item_, launch_axis(item_, lower));
    }
    return builder_.CreateURem(builder_.CreateUDiv(index, builder_.getInt32(below)), size(axis));
  }

  void set_from_group(unsigned axis, Value *group, Value *local) {
    const auto global_id = [&](Type *type) {
      const auto cast = [&](Value *value) { return builder_.CreateZExtOrTrunc(value, type); };
      Value *start = builder_.CreateMul(cast(group), cast(size(axis)), "", true, true);
      Value *place = builder_.CreateAdd(start, cast(local), "", true, true);
      return builder_.CreateAdd(place, cast(offset(axis)), "", true, true);
    };
    set(axis, global_id(builder_.getInt64Ty()), global_id(builder_.getInt32Ty()), group, local);
  }

  /// For the item that is number `index` in a group of any size, in a launch of any size.
  void set_from_index(Value *index) {
    Type *wide = builder_.getInt64Ty();
    for (unsigned axis = 0; axis < axes; ++axis) {
      Value *length = item_.getArg(field::local_size + axis);
      Value *local = axis + 1 < axes ? builder_.CreateURem(index, length) : index;
      index = builder_.CreateUDiv(index, length);
      Value *group = item_.getArg(field::group_id + axis);
      Value *whole = builder_.CreateZExt(item_.getArg(field::whole_local_size + axis), wide);
      Value *start = builder_.CreateAdd(builder_.CreateMul(group, whole),
                                        item_.getArg(field::global_offset + axis));
      Value *global = builder_.CreateAdd(start, builder_.CreateZExt(local, wide));
      set(axis, global, builder_.CreateAdd(builder_.CreateTrunc(start, local->getType()), local),
          group, local);
    }
  }

  /// Returns the local id and the group's, as the digits of the item's place in the launch.
  std::array<Digit, 2> set_from_global(unsigned axis) {
    Value *global = narrow(field::narrow_global_id + axis);
    Value *place = builder_.CreateSub(global, offset(axis), "", true, true);
    Value *group = builder_.CreateUDiv(place, size(axis));
    Value *local = builder_.CreateURem(place, size(axis));
    set(axis, item_.getArg(field::global_id + axis), global, group, local);
    return {Digit{local, 1, local}, Digit{group, required_size(item_, axis), place}};
  }

  Value *remainder(Value *value, uint64_t divisor) {
    return builder_.CreateURem(value, builder_.getInt32(divisor));
  }

private:
  Value *size(unsigned axis) { return builder_.getInt32(required_size(item_, axis)); }

  Value *offset(unsigned axis) {
    return has_offset_ ? narrow(field::global_offset + axis) : builder_.getInt32(0);
  }

  void set(unsigned axis, Value *global, Value *narrow_global, Value *group, Value *local) {
    const std::pair<unsigned, Value *> ids[] = {
        {field::global_id, global},
        {field::narrow_global_id, narrow_global},
        {field::group_id, builder_.CreateZExt(group, builder_.getInt64Ty())},
        {field::local_id, local}};
    for (const auto &[first, value] : ids) {
      stand_ins_[first + axis]->replaceAllUsesWith(value);
      stand_ins_[first + axis]->eraseFromParent();
    }
  }

  Function &item_;
  bool has_offset_;
  FoldingBuilder builder_;
  std::array<Instruction *, field::local_size> stand_ins_{};
};

/// The ranges of the parameters by which the item loops count.
void describe_loops(Function &item) {
  for (unsigned axis = 0; axis < axes; ++axis) {
    const uint64_t length = loop_length(item, axis);
    set_range(item, field::local_id + axis, 0, length - 1);
    set_range(item, field::local_size + axis, length, length);
  }
}

bool holds_barrier(const BasicBlock *block) { return any_of(*block, is_barrier); }

/// Whether the work-items that go on from `branch` to a barrier all come to the same one.
bool leads_to_one_barrier(const BranchInst &branch, const DenseSet<BasicBlock *> &before_barrier,
                          const PostDominatorTree &post_dominators) {
  const auto goes_on = [&](const BasicBlock *next) { return before_barrier.contains(next); };
  if (!all_of(successors(&branch), goes_on)) {
    return true;
  }
  const DomTreeNode *meeting = post_dominators[branch.getParent()]->getIDom();
  df_iterator_default_set<const BasicBlock *> seen;
  seen.insert(meeting ? meeting->getBlock() : nullptr);
  return none_of(successors(&branch), [&](const BasicBlock *next) {
    return any_of(depth_first_ext(next, seen), holds_barrier);
  });
}

bool barriers_agree_across_groups(Function &item) {
  DenseSet<BasicBlock *> before_barrier;
  df_iterator_default_set<BasicBlock *> seen;
  for (BasicBlock *block : make_filter_range(make_pointer_range(item), holds_barrier)) {
    for (BasicBlock *earlier : inverse_depth_first_ext(block, seen)) {
      before_barrier.insert(earlier);
    }
  }
  const Shapes shapes(item, ComparedItems::launch());
  const PostDominatorTree post_dominators(item);
  return all_of(before_barrier, [&](const BasicBlock *block) {
    const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    return !branch || branch->isUnconditional() || shapes.of(branch->getCondition()).is_uniform() ||
           leads_to_one_barrier(*branch, before_barrier, post_dominators);
  });
}

} // namespace

Function *transposed_copy(Function &item, unsigned axis) {
  Function *transposed =
      create_sibling(item, item.getFunctionType(), item.getName() + ".transposed");
  // What is made from the item itself stays first.
  Module::FunctionListType &functions = item.getParent()->getFunctionList();
  functions.splice(std::next(item.getIterator()), functions, transposed);
  fact::vector_axis.set(*transposed, axis);
  ValueToValueMapTy copies;
  for (const Argument &parameter : item.args()) {
    const unsigned index = parameter.getArgNo();
    const unsigned own_axis = index % axes;
    copies[&parameter] = transposed->getArg(
        index < field::rank ? index - own_axis + launch_axis(*transposed, own_axis) : index);
    transposed->getArg(index)->setName(parameter.getName());
  }
  SmallVector<ReturnInst *> returns;
  // Cloning gives it all the item's facts anew.
  drop_facts(*transposed);
  CloneFunctionInto(transposed, &item, copies, CloneFunctionChangeType::LocalChangesOnly, returns);
  fact::vector_axis.set(*transposed, axis);
  return transposed;
}

void flatten_items(Function &item, const target::LaunchShape &shape) {
  fact::flat.set(item);
  describe_loops(item);
  IdRewriter ids(item, shape.has_offset);
  Value *index = ids.narrow(field::local_id);
  SmallVector<Digit> digits;
  uint64_t place_value = 1;
  for (unsigned axis = 0; axis < axes; ++axis) {
    const uint64_t size = required_size(item, axis);
    Value *local = ids.local_id_of(index, axis);
    if (size > 1) {
      digits.push_back({local, place_value, ids.remainder(index, place_value * size)});
    }
    place_value *= size;
    ids.set_from_group(axis, ids.narrow(field::group_id + axis), local);
  }
  recombine_ids(item, digits);
}

void flatten_any_group(Function &item) {
  fact::flat.set(item);
  // Zero, for any size, wraps to the greatest number.
  const uint64_t items = required_items(item);
  set_range(item, field::local_id, 0, std::min(items - 1, limits::group_size.most - 1));
  IdRewriter(item, true).set_from_index(item.getArg(field::local_id));
}

bool can_join_groups(const Function &item) { return !has_barrier(item) && !shares_memory(item); }

void join_groups(Function &item, const target::LaunchShape &shape) {
  IdRewriter ids(item, shape.has_offset);
  const std::array<Digit, 2> digits = ids.set_from_global(0);
  for (unsigned axis = 1; axis < axes; ++axis) {
    ids.set_from_global(axis);
  }
  if (required_size(item, 0) > 1) {
    recombine_ids(item, digits);
  }
}

bool can_fuse_groups(Function &item) {
  return fact::item_memory_size.of(item) == 0 && can_interleave_local_memory(item) &&
         (!has_barrier(item) || barriers_agree_across_groups(item));
}

void fuse_groups(Function &item, const target::LaunchShape &shape, unsigned groups) {
  fact::fused_groups.set(item, groups);
  const uint32_t length = shape.length[launch_axis(item, 0)];
  fact::groups_in_row.set(item, length < target::longest_known_axis ? length : 0);
  describe_loops(item);
  // The groups together may have more items than any one can.
  set_range(item, field::item_index, 0, groups * required_items(item) - 1);
  IdRewriter ids(item, shape.has_offset);
  for (unsigned axis = 0; axis < axes; ++axis) {
    ids.set_from_group(axis,
                       ids.narrow((axis == 0 ? field::narrow_global_id : field::group_id) + axis),
                       ids.local_id_of(ids.narrow(field::local_id + 1), axis));
  }
  interleave_local_memory(item, shape, groups);
}

} // namespace cpudev::compiler
