#include "workgroup/split_barriers.hpp"

#include "ir/cloning.hpp"
#include "ir/intrinsics.hpp"
#include "ir/region.hpp"
#include "transforms/optimize.hpp"
#include "transforms/stride_bases.hpp"
#include "transforms/widen_indices.hpp"
#include "workgroup/barrier_liveness.hpp"
#include "workgroup/item_memory.hpp"
#include "workgroup/rematerialize.hpp"
#include "workgroup/repeat_marks.hpp"
#include "workgroup/shared_tails.hpp"
#include "workgroup/stack_variables.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Every region takes every slot, so a kernel of very many barriers gets columns instead.
constexpr size_t most_slots_in_all_regions = 1024;
constexpr size_t least_slots = 8;

/// A value that is live across some barrier.
struct LiveValue {
  /// Stands for it within a region.
  AllocaInst *variable = nullptr;
  BasicBlock *defined_in = nullptr;
  SmallVector<BasicBlock *, 2> crossed;
  /// Its slot if the whole group shares it; otherwise zero, and it has a column.
  unsigned slot = 0;
  ItemMemory::Column column;
  /// The difference between neighbouring items' values, if that is known.
  std::optional<int64_t> stride;
};

/// Gives each barrier a block of its own.
Barriers isolate_barriers(Function &item) {
  Barriers barriers;
  for (Instruction *call :
       to_vector(make_pointer_range(make_filter_range(instructions(item), is_barrier)))) {
    // Flags that are computed would be live into the block. mark-ordering has read them already.
    call->setOperand(0, ConstantInt::getAllOnesValue(call->getOperand(0)->getType()));
    barriers.insert(isolate_barrier(*call));
  }
  return barriers;
}

/// Vectors of bits have no useful layout in memory.
Type *stored_type(Type *type) {
  return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(32) : type;
}

/// The arithmetic on values that differ between lanes, from which `results` are computed.
SmallVector<Instruction *> find_strided_steps(ArrayRef<Instruction *> results,
                                              const Shapes &shapes) {
  SmallSetVector<Instruction *, 16> sources(results.begin(), results.end());
  SmallVector<Instruction *> steps;
  for (size_t index = 0; index < sources.size(); ++index) {
    Instruction *source = sources[index];
    assert(shapes.of(source).is_exact() && "an exact stride comes from exact strides");
    bool differs = false;
    for (Value *operand : source->operand_values()) {
      differs |= !shapes.of(operand).is_uniform();
      if (auto *earlier = dyn_cast<Instruction>(operand)) {
        sources.insert(earlier);
      }
    }
    if (differs && !isa<PHINode>(source)) {
      steps.push_back(source);
    }
  }
  return steps;
}

/// After a barrier, any item may be a vector's first, and give the base for the others. So each has
/// to store a value that follows the stride, even one that overflows and never uses it.
void compute_as_base(Instruction &step, const Derivation &derivation) {
  IRBuilder<> builder(&step);
  step.replaceAllUsesWith(
      emit_base(builder, step, derivation, to_vector_of<Value *>(step.operand_values())));
  step.eraseFromParent();
}

class Splitter {
public:
  Splitter(Function &item, Compilation &compilation) : item_(item), compilation_(compilation) {}

  Regions split() {
    const SmallVector<AllocaInst *> kept = keep_on_stack(item_);
    on_stack_.assign(kept.begin(), kept.end());
    memory_.adopt_variables(item_, kept);
    optimize(item_, Passes::Structure, compilation_);
    barriers_ = isolate_barriers(item_);
    for (Value *variable : on_stack_) {
      if (variable) {
        sink_addresses(*variable);
      }
    }
    // A further barrier could lie between the uses of a variable on the stack.
    if (on_stack_.empty()) {
      split_shared_tails(item_, barriers_);
    }
    repeat_marks(item_, barriers_);
    widen_indices(Shapes(item_, ComparedItems::longest_vector()));
    plan_storage();
    fact::item_memory_size.set(item_, memory_.size());
    fact::items_may_leave.set(item_, items_may_leave_);
    Regions regions{cut_region(nullptr, 0)};
    for (BasicBlock *barrier : barriers_) {
      regions.push_back(cut_region(barrier, regions.size()));
    }
    item_.eraseFromParent();
    return regions;
  }

private:
  void plan_storage() {
    const Shapes in_group(item_, ComparedItems::group());
    items_may_leave_ = any_of(barriers_, [&](const BasicBlock *barrier) {
      return !in_group.flow().block_node(barrier).has_all_lanes;
    });
    if (items_may_leave_) {
      running_ = memory_.add(4, 4);
    }
    SmallVector<Type *> slot_types{Type::getInt32Ty(item_.getContext())};
    rematerialize(item_, barriers_, in_group);
    const BarrierLiveness liveness = find_live_values(item_, barriers_);
    const Shapes in_row(item_, ComparedItems::longest_vector());
    const size_t most_slots = std::max(least_slots, most_slots_in_all_regions / barriers_.size());
    SmallVector<Instruction *> strided;
    for (const auto &[value, crossed] : liveness) {
      LiveValue &live = live_values_.emplace_back();
      live.defined_in = value->getParent();
      live.crossed = crossed;
      // In a divergent loop, items may come to one barrier in different iterations.
      if (slot_types.size() <= most_slots && in_group.of(value).is_uniform() &&
          !in_group.flow().is_in_divergent_loop(live.defined_in)) {
        live.slot = slot_types.size();
        slot_types.push_back(value->getType());
        continue;
      }
      const uint64_t size = item_.getDataLayout().getTypeAllocSize(stored_type(value->getType()));
      live.column = memory_.add(size, size);
      // The base is read from a vector's first item, which must not have left.
      if (const Shape shape = in_row.of(value); shape.is_exact() && !items_may_leave_) {
        live.stride = shape.stride;
        strided.push_back(value);
      }
    }
    slots_ = StructType::get(item_.getContext(), slot_types);
    const SmallVector<Instruction *> steps = find_strided_steps(strided, in_row);
    for (auto [live, entry] : zip(live_values_, liveness)) {
      live.variable = DemoteRegToStack(*entry.first);
      by_variable_[live.variable] = &live;
    }
    for (Instruction *step : steps) {
      compute_as_base(*step, in_row.derivation(*step));
    }
  }

  /// Those that `blocks` define or use, in the order of `live_values_`.
  SmallVector<const LiveValue *> live_values_in(ArrayRef<BasicBlock *> blocks) const {
    SmallVector<const LiveValue *> found;
    for (const BasicBlock *block : blocks) {
      for (const Instruction &instruction : *block) {
        if (const LiveValue *live = by_variable_.lookup(getLoadStorePointerOperand(&instruction))) {
          found.push_back(live);
        }
      }
    }
    sort(found);
    found.erase(llvm::unique(found), found.end());
    return found;
  }

  void restore(IRBuilder<> &builder, const LiveValue &live, Value *variable) const {
    Type *type = live.variable->getAllocatedType();
    if (live.slot != 0) {
      const Function &region = *builder.GetInsertBlock()->getParent();
      builder.CreateStore(region.getArg(item_.arg_size() + live.slot - 1), variable);
      return;
    }
    LoadInst *load =
        builder.CreateLoad(stored_type(type), ItemMemory::address(builder, live.column));
    if (live.stride) {
      load->setMetadata(stride_metadata, stride_hint(item_.getContext(), *live.stride));
    }
    builder.CreateStore(load->getType() == type ? load : builder.CreateIsNotNull(load), variable);
  }

  Value *slot_address(IRBuilder<> &builder, unsigned slot) const {
    const Function &region = *builder.GetInsertBlock()->getParent();
    return builder.CreateStructGEP(slots_, region.getArg(field::group_slots), slot);
  }

  void save(IRBuilder<> &builder, const LiveValue &live, Value *variable) const {
    Value *value = builder.CreateLoad(live.variable->getAllocatedType(), variable);
    if (live.slot != 0) {
      builder.CreateStore(value, slot_address(builder, live.slot));
    } else {
      builder.CreateStore(builder.CreateSExt(value, stored_type(value->getType())),
                          ItemMemory::address(builder, live.column));
    }
  }

  void mark_running(IRBuilder<> &builder, bool running) const {
    builder.CreateStore(builder.getInt32(running), ItemMemory::address(builder, running_));
  }

  /// `barrier` is where it starts; null for the kernel's start.
  Function *cut_region(BasicBlock *barrier, size_t own_number) {
    Function &function =
        *create_extended(item_, item_.getReturnType(), slots_->elements().drop_front(),
                         item_.getName() + "." + Twine(own_number));
    IRBuilder<> builder(BasicBlock::Create(item_.getContext(), "", &function));
    BasicBlock *start = barrier ? barrier->getSingleSuccessor() : &item_.getEntryBlock();
    const auto blocks = region_blocks(start, barriers_);
    const SmallVector<const LiveValue *> used = live_values_in(blocks.getArrayRef());

    ValueToValueMapTy copies;
    for (Argument &parameter : item_.args()) {
      copies[&parameter] = function.getArg(parameter.getArgNo());
    }
    SmallVector<BasicBlock *> copied;
    for (BasicBlock *block : blocks) {
      copied.push_back(CloneBasicBlock(block, copies, "", &function));
      copies[block] = copied.back();
    }
    for (const LiveValue *live : used) {
      copies[live->variable] = builder.CreateAlloca(live->variable->getAllocatedType());
    }
    for (Value *variable : on_stack_) {
      if (variable) {
        copies[variable] = builder.Insert(cast<Instruction>(variable)->clone());
      }
    }
    for (BasicBlock *copy : copied) {
      for (PHINode &phi : copy->phis()) {
        phi.removeIncomingValueIf(
            [&](unsigned index) { return !blocks.contains(phi.getIncomingBlock(index)); });
      }
    }
    for (auto [block, copy] : zip(blocks, copied)) {
      if (barriers_.contains(block)) {
        copy->getTerminator()->eraseFromParent();
        copy->front().eraseFromParent();
      }
    }
    remapInstructionsInBlocks(copied, copies);

    if (items_may_leave_ && barrier) {
      skip_returned_item(builder);
    } else if (items_may_leave_) {
      mark_running(builder, true);
    }
    for (const LiveValue *live : used) {
      if (is_contained(live->crossed, barrier)) {
        restore(builder, *live, copies[live->variable]);
      }
    }
    builder.CreateBr(copied.front());

    SmallSetVector<uint64_t, 2> next;
    for (auto [block, copy] : zip(blocks, copied)) {
      if (barriers_.contains(block)) {
        builder.SetInsertPoint(copy);
        builder.SetCurrentDebugLocation(block->front().getDebugLoc());
        for (const LiveValue *live : used) {
          if (blocks.contains(live->defined_in) && is_contained(live->crossed, block)) {
            save(builder, *live, copies[live->variable]);
          }
        }
        const unsigned number = 1 + std::distance(barriers_.begin(), find(barriers_, block));
        builder.CreateStore(builder.getInt32(number), slot_address(builder, 0));
        builder.CreateRetVoid();
        next.insert(number);
      } else if (isa<ReturnInst>(copy->getTerminator())) {
        if (items_may_leave_) {
          builder.SetInsertPoint(copy->getTerminator());
          mark_running(builder, false);
        }
        next.insert(0);
      }
    }
    fact::next_regions.set(function, next.getArrayRef());
    optimize(function, Passes::Promote, compilation_);
    optimize(function, Passes::Region, compilation_);
    return &function;
  }

  void skip_returned_item(IRBuilder<> &builder) const {
    Function *function = builder.GetInsertBlock()->getParent();
    BasicBlock *returned = BasicBlock::Create(item_.getContext(), "", function);
    BasicBlock *running = BasicBlock::Create(item_.getContext(), "", function);
    Value *flag = builder.CreateLoad(builder.getInt32Ty(), ItemMemory::address(builder, running_));
    builder.CreateCondBr(builder.CreateIsNull(flag), returned, running);
    builder.SetInsertPoint(returned);
    builder.CreateRetVoid();
    builder.SetInsertPoint(running);
  }

  Function &item_;
  Compilation &compilation_;
  Barriers barriers_;
  ItemMemory memory_{fact::item_memory_size.of(item_)};
  /// The variables of which each region has its own. Null for one that has proved dead.
  SmallVector<WeakVH> on_stack_;
  /// Nonzero until the item returns. Used only if items may leave.
  ItemMemory::Column running_;
  SmallVector<LiveValue> live_values_;
  DenseMap<const Value *, const LiveValue *> by_variable_;
  StructType *slots_ = nullptr;
  bool items_may_leave_ = false;
};

} // namespace

void split_barriers(Function &item, Compilation &compilation) {
  Regions regions{&item};
  if (has_barrier(item)) {
    regions = Splitter(item, compilation).split();
  } else {
    fact::next_regions.set(item, {0});
  }
  const bool joins_groups = regions.size() == 1 && !sees_groups(*regions.front());
  const bool has_rows =
      any_of(regions, [](const Function *region) { return asks_about_axis(*region, 1); });
  for (const auto &[number, region] : enumerate(regions)) {
    set_stage(*region, Stage::Region);
    fact::region_number.set(*region, number);
    fact::joins_groups.set(*region, joins_groups);
    fact::tiled.set(*region, has_rows && !joins_groups);
  }
}

} // namespace cpudev::compiler
