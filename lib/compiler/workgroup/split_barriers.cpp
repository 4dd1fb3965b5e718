#include "workgroup/split_barriers.hpp"

#include "ir/cloning.hpp"
#include "ir/item.hpp"
#include "pass_runner.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/widen_indices.hpp"
#include "workgroup/barrier_liveness.hpp"
#include "workgroup/item_memory.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A value that is live across some barrier.
struct Kept {
  /// Stands for it within a region.
  AllocaInst *variable = nullptr;
  BasicBlock *defined_in = nullptr;
  SmallVector<BasicBlock *, 2> crossed;
  /// Its slot if the whole group shares it; otherwise zero, and it has a column.
  unsigned slot = 0;
  ItemMemory::Column column;
  /// Between neighbouring items, if that is known.
  std::optional<int64_t> stride;
};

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
/// to keep a value that follows the stride, even one that overflows and never uses it.
void compute_as_base(Instruction &step, const Derivation &derivation) {
  IRBuilder<> builder(&step);
  step.replaceAllUsesWith(
      emit_base(builder, step, derivation, to_vector_of<Value *>(step.operand_values())));
  step.eraseFromParent();
}

class Splitter {
public:
  Splitter(Function &item, Optimizer &optimizer) : item_(item), optimizer_(optimizer) {}

  Regions split() {
    memory_.adopt_variables(item_);
    optimizer_.run(item_, Pipeline::Structure);
    barriers_ = isolate_barriers(item_);
    widen_indices(Shapes(item_, Across::longest_vector()));
    plan_storage();
    verify_after("planning what crosses barriers", item_);
    result_.list.push_back(cut_region(nullptr));
    for (BasicBlock *barrier : barriers_) {
      result_.list.push_back(cut_region(barrier));
    }
    result_.item_memory_size = memory_.size();
    item_.eraseFromParent();
    return std::move(result_);
  }

private:
  void plan_storage() {
    const Shapes in_group(item_, Across::group());
    result_.items_may_leave = any_of(barriers_, [&](const BasicBlock *barrier) {
      return !in_group.flow().block_node(barrier).whole;
    });
    if (result_.items_may_leave) {
      present_ = memory_.add(4, 4);
    }
    SmallVector<Type *> slot_types{Type::getInt32Ty(item_.getContext())};
    const Crossings crossings = find_crossings(item_, barriers_, in_group);
    const Shapes in_row(item_, Across::longest_vector());
    SmallVector<Instruction *> strided;
    for (const auto &[value, crossed] : crossings) {
      Kept &kept = kept_.emplace_back();
      kept.defined_in = value->getParent();
      kept.crossed = crossed;
      // In a divergent loop, items may come to one barrier on different turns.
      if (in_group.of(value).is_uniform() &&
          !in_group.flow().is_in_divergent_loop(kept.defined_in)) {
        kept.slot = slot_types.size();
        slot_types.push_back(value->getType());
        continue;
      }
      const uint64_t size = item_.getDataLayout().getTypeAllocSize(stored_type(value->getType()));
      kept.column = memory_.add(size, size);
      // The base is read from a vector's first item, which must not have left.
      if (const Shape shape = in_row.of(value); shape.is_exact() && !result_.items_may_leave) {
        kept.stride = shape.stride;
        strided.push_back(value);
      }
    }
    result_.slots = StructType::get(item_.getContext(), slot_types);
    const SmallVector<Instruction *> steps = find_strided_steps(strided, in_row);
    for (auto [kept, crossing] : zip(kept_, crossings)) {
      kept.variable = DemoteRegToStack(*crossing.first);
    }
    for (Instruction *step : steps) {
      compute_as_base(*step, in_row.derivation(*step));
    }
  }

  /// The blocks from `start` up to and including the next barriers.
  SmallSetVector<BasicBlock *, 16> blocks_from(BasicBlock *start) const {
    SmallSetVector<BasicBlock *, 16> blocks;
    blocks.insert(start);
    for (size_t index = 0; index < blocks.size(); ++index) {
      if (BasicBlock *block = blocks[index]; !barriers_.contains(block)) {
        blocks.insert(succ_begin(block), succ_end(block));
      }
    }
    return blocks;
  }

  void restore(IRBuilder<> &builder, const Kept &kept, Value *variable) const {
    Type *type = kept.variable->getAllocatedType();
    if (kept.slot != 0) {
      const Function &region = *builder.GetInsertBlock()->getParent();
      builder.CreateStore(region.getArg(item_.arg_size() + kept.slot - 1), variable);
      return;
    }
    LoadInst *load =
        builder.CreateLoad(stored_type(type), ItemMemory::address(builder, kept.column));
    if (kept.stride) {
      load->setMetadata(stride_metadata, stride_hint(item_.getContext(), *kept.stride));
    }
    builder.CreateStore(load->getType() == type ? load : builder.CreateIsNotNull(load), variable);
  }

  Value *slot_address(IRBuilder<> &builder, unsigned slot) const {
    const Function &region = *builder.GetInsertBlock()->getParent();
    return builder.CreateStructGEP(result_.slots, region.getArg(field::group_slots), slot);
  }

  void save(IRBuilder<> &builder, const Kept &kept, Value *variable) const {
    Value *value = builder.CreateLoad(kept.variable->getAllocatedType(), variable);
    if (kept.slot != 0) {
      builder.CreateStore(value, slot_address(builder, kept.slot));
    } else {
      builder.CreateStore(builder.CreateSExt(value, stored_type(value->getType())),
                          ItemMemory::address(builder, kept.column));
    }
  }

  void mark_present(IRBuilder<> &builder, bool present) const {
    builder.CreateStore(builder.getInt32(present), ItemMemory::address(builder, present_));
  }

  /// `barrier` is where it starts; null for the kernel's start.
  Region cut_region(BasicBlock *barrier) {
    Region region{create_extended(item_, item_.getReturnType(),
                                  result_.slots->elements().drop_front(),
                                  item_.getName() + "." + Twine(result_.list.size())),
                  {}};
    Function &function = *region.function;
    IRBuilder<> builder(BasicBlock::Create(item_.getContext(), "", &function));
    BasicBlock *start = barrier ? barrier->getSingleSuccessor() : &item_.getEntryBlock();
    const auto blocks = blocks_from(start);

    ValueToValueMapTy copies;
    for (Argument &parameter : item_.args()) {
      copies[&parameter] = function.getArg(parameter.getArgNo());
    }
    SmallVector<BasicBlock *> copied;
    for (BasicBlock *block : blocks) {
      copied.push_back(CloneBasicBlock(block, copies, "", &function));
      copies[block] = copied.back();
    }
    for (const Kept &kept : kept_) {
      copies[kept.variable] = builder.CreateAlloca(kept.variable->getAllocatedType());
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

    if (result_.items_may_leave && barrier) {
      skip_absent_item(builder);
    } else if (result_.items_may_leave) {
      mark_present(builder, true);
    }
    for (const Kept &kept : kept_) {
      if (is_contained(kept.crossed, barrier)) {
        restore(builder, kept, copies[kept.variable]);
      }
    }
    builder.CreateBr(copied.front());

    SmallSetVector<unsigned, 2> next;
    for (auto [block, copy] : zip(blocks, copied)) {
      if (barriers_.contains(block)) {
        builder.SetInsertPoint(copy);
        for (const Kept &kept : kept_) {
          if (blocks.contains(kept.defined_in) && is_contained(kept.crossed, block)) {
            save(builder, kept, copies[kept.variable]);
          }
        }
        const unsigned number = 1 + std::distance(barriers_.begin(), find(barriers_, block));
        builder.CreateStore(builder.getInt32(number), slot_address(builder, 0));
        builder.CreateRetVoid();
        next.insert(number);
      } else if (isa<ReturnInst>(copy->getTerminator())) {
        if (result_.items_may_leave) {
          builder.SetInsertPoint(copy->getTerminator());
          mark_present(builder, false);
        }
        next.insert(0);
      }
    }
    region.next = next.takeVector();
    verify_after("cutting at barriers", function);
    optimizer_.run(function, Pipeline::Promote);
    optimizer_.run(function, Pipeline::Region);
    return region;
  }

  void skip_absent_item(IRBuilder<> &builder) const {
    Function *function = builder.GetInsertBlock()->getParent();
    BasicBlock *absent = BasicBlock::Create(item_.getContext(), "", function);
    BasicBlock *present = BasicBlock::Create(item_.getContext(), "", function);
    Value *flag = builder.CreateLoad(builder.getInt32Ty(), ItemMemory::address(builder, present_));
    builder.CreateCondBr(builder.CreateIsNull(flag), absent, present);
    builder.SetInsertPoint(absent);
    builder.CreateRetVoid();
    builder.SetInsertPoint(present);
  }

  Function &item_;
  Optimizer &optimizer_;
  Barriers barriers_;
  ItemMemory memory_;
  ItemMemory::Column present_;
  SmallVector<Kept> kept_;
  Regions result_;
};

} // namespace

Regions split_at_barriers(Function &item, Optimizer &optimizer) {
  if (any_of(instructions(item), is_barrier)) {
    return Splitter(item, optimizer).split();
  }
  Regions regions;
  regions.list.push_back({&item, {0}});
  regions.slots = StructType::get(item.getContext(), {Type::getInt32Ty(item.getContext())}, false);
  return regions;
}

} // namespace cpudev::compiler
