#include "transforms/widen_indices.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned least_shared_uses = 4;

/// The operands that an integer is made of, which leaves out a select's condition.
auto parts_of(Instruction &step) {
  return drop_begin(step.operands(), isa<SelectInst>(step) ? 1 : 0);
}

/// Moves the extensions of one signedness up to the values whose lanes are known not to wrap.
class IndexWidener {
public:
  IndexWidener(ArrayRef<Instruction *> strided, const Shapes &shapes, bool is_signed)
      : strided_(strided), shapes_(shapes), is_signed_(is_signed) {
    find_steps();
  }

  bool can_widen(const Instruction &extension) const {
    const bool suits =
        is_signed_ ? isa<SExtInst>(extension) || extension.hasNonNeg() : isa<ZExtInst>(extension);
    return suits && steps_.contains(extension.getOperand(0));
  }

  /// Gives the operands of `extensions`, and all the steps that lead to them, 64-bit twins.
  void build_twins(ArrayRef<Instruction *> extensions) {
    SmallSetVector<Value *, 16> needed;
    for (Instruction *extension : extensions) {
      needed.insert(extension->getOperand(0));
    }
    for (size_t index = 0; index < needed.size(); ++index) {
      for (Value *part : parts_of(*cast<Instruction>(needed[index]))) {
        if (steps_.contains(part)) {
          needed.insert(part);
        }
      }
    }
    for (Instruction *step : strided_) {
      if (needed.contains(step)) {
        Value *twin = build_twin(*step);
        twins_[step] = twin;
      }
    }
    for (Value *step : needed) {
      if (auto *phi = dyn_cast<PHINode>(step)) {
        connect_twin(*phi);
      }
    }
  }

  Value *widened(IRBuilderBase &builder, Value *value) {
    if (Value *twin = twins_.lookup(value)) {
      return twin;
    }
    assert(!steps_.contains(value) && "a step comes after its parts");
    if (keeps_stride_when_extended(value)) {
      return builder.CreateIntCast(value, builder.getInt64Ty(), is_signed_);
    }
    auto &start = *cast<Instruction>(value);
    BasicBlock *block = start.getParent();
    IRBuilder<> early(block, isa<PHINode>(start) ? block->getFirstInsertionPt()
                                                 : std::next(start.getIterator()));
    return twins_[value] = early.CreateIntCast(value, builder.getInt64Ty(), is_signed_);
  }

private:
  bool keeps_stride_when_extended(const Value *value) const {
    const Shape shape = shapes_.of(value);
    // The extension of `undef` folds to zero, which would spoil the stride of a phi.
    return shape.is_exact() && (shape.stride == 0 || shape.never_wraps(is_signed_)) &&
           (!isa<UndefValue>(value) || isa<PoisonValue>(value));
  }

  /// Whether it is worth one check of its own, in place of one for each index that is made from it.
  bool is_shared_start(const Value *value) const {
    const auto *start = dyn_cast<Instruction>(value);
    return start && shapes_.of(start).is_exact() && start->hasNUsesOrMore(least_shared_uses);
  }

  /// Whether extending its parts gives the same as extending its result, unless that is poison.
  bool commutes_with_extension(const Instruction &step) const {
    if (const auto *arithmetic = dyn_cast<OverflowingBinaryOperator>(&step)) {
      return is_signed_ ? arithmetic->hasNoSignedWrap() : arithmetic->hasNoUnsignedWrap();
    }
    const auto *bits = dyn_cast<PossiblyDisjointInst>(&step);
    return bits ? bits->isDisjoint() : isa<PHINode, SelectInst>(step);
  }

  /// Takes all that could be steps, then drops those with an unfit part, so that cycles remain.
  void find_steps() {
    SmallVector<Instruction *> pending;
    for (Instruction *step : strided_) {
      if (!keeps_stride_when_extended(step) && commutes_with_extension(*step)) {
        steps_.insert(step);
        pending.push_back(step);
      }
    }
    const auto is_fit = [this](const Value *part) {
      return steps_.contains(part) || keeps_stride_when_extended(part) || is_shared_start(part);
    };
    while (!pending.empty()) {
      Instruction *step = pending.pop_back_val();
      if (steps_.contains(step) && !all_of(parts_of(*step), is_fit)) {
        steps_.erase(step);
        for (User *user : step->users()) {
          pending.push_back(cast<Instruction>(user));
        }
      }
    }
  }

  Value *build_twin(Instruction &step) {
    IRBuilder<> builder(&step);
    if (isa<PHINode>(step)) {
      return builder.CreatePHI(builder.getInt64Ty(), step.getNumOperands());
    }
    SmallVector<Value *, 2> parts;
    for (Value *part : parts_of(step)) {
      parts.push_back(widened(builder, part));
    }
    if (isa<SelectInst>(step)) {
      return builder.CreateSelect(step.getOperand(0), parts[0], parts[1]);
    }
    const Instruction::BinaryOps operation = cast<BinaryOperator>(step).getOpcode();
    return builder.CreateBinOp(operation == Instruction::Or ? Instruction::Add : operation,
                               parts[0], parts[1]);
  }

  void connect_twin(PHINode &phi) {
    auto &twin = *cast<PHINode>(twins_.lookup(&phi));
    for (const auto &[incoming, block] : zip(phi.incoming_values(), phi.blocks())) {
      IRBuilder<> builder(block->getTerminator());
      // Two edges from one block must bring one value.
      const int earlier = twin.getBasicBlockIndex(block);
      twin.addIncoming(earlier < 0 ? widened(builder, incoming) : twin.getIncomingValue(earlier),
                       block);
    }
  }

  ArrayRef<Instruction *> strided_;
  const Shapes &shapes_;
  bool is_signed_;
  /// Those that can be computed in 64 bits, from values that keep their strides when extended.
  DenseSet<const Value *> steps_;
  DenseMap<const Value *, Value *> twins_;
};

} // namespace

bool widen_indices(const Shapes &shapes) {
  SmallVector<Instruction *> strided;
  SmallVector<Instruction *> checked;
  for (BasicBlock *block : shapes.flow().blocks()) {
    for (Instruction &instruction : *block) {
      if (instruction.getType()->isIntegerTy() && shapes.of(&instruction).is_exact()) {
        strided.push_back(&instruction);
      }
      if (isa<SExtInst, ZExtInst>(instruction) &&
          shapes.derivation(instruction).check == Check::InRange) {
        checked.push_back(&instruction);
      }
    }
  }
  // Nothing is replaced until all is built, since new values have no shape.
  SmallVector<std::pair<Instruction *, Value *>> replacements;
  for (const bool is_signed : {true, false}) {
    IndexWidener widener(strided, shapes, is_signed);
    const auto can_widen = [&](const Instruction *extension) {
      return widener.can_widen(*extension);
    };
    const auto chosen = to_vector(make_filter_range(checked, can_widen));
    erase_if(checked, can_widen);
    widener.build_twins(chosen);
    for (Instruction *extension : chosen) {
      IRBuilder<> builder(extension);
      Value *twin = widener.widened(builder, extension->getOperand(0));
      replacements.emplace_back(extension, builder.CreateTrunc(twin, extension->getType()));
    }
  }
  SmallVector<WeakTrackingVH> replaced;
  for (const auto &[extension, twin] : replacements) {
    extension->replaceAllUsesWith(twin);
    replaced.emplace_back(extension);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
  return !replacements.empty();
}

} // namespace cpudev::compiler
