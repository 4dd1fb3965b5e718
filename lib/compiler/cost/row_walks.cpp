#include "cost/row_walks.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Lanes that start closer than this share their lines.
constexpr int64_t least_row_distance = 256;
/// A cache line of floats.
constexpr uint64_t least_long_step = 16;

class RowWalk {
public:
  RowWalk(const Loop &loop, const Shapes &shapes) : loop_(loop), shapes_(shapes) {}

  /// Whether `value` changes little from one iteration to the next, whatever the data.
  bool creeps(const Value *value) {
    if (!seen_.insert(value).second || value->getType()->isIntegerTy(1)) {
      return true;
    }
    if (loop_.isLoopInvariant(value)) {
      const Shape shape = shapes_.of(value);
      starts_apart_ |= !shape.is_strided() || std::abs(shape.stride) >= least_row_distance;
      return true;
    }
    const auto &step = *cast<Instruction>(value);
    const bool adds =
        is_contained({Instruction::Add, Instruction::Sub, Instruction::Or}, step.getOpcode());
    const bool passes_on =
        isa<PHINode, SelectInst, GetElementPtrInst, SExtInst, ZExtInst, TruncInst, MinMaxIntrinsic>(
            step);
    return (adds ? !is_long_step(step) : passes_on) &&
           all_of(step.operand_values(), [this](const Value *operand) { return creeps(operand); });
  }

  /// Of the values that creeps() has seen: whether one may differ widely between lanes.
  bool starts_apart() const { return starts_apart_; }

private:
  /// A counter that grows by a variable or by much, as in a grid-stride loop.
  bool is_long_step(const Instruction &sum) const {
    const auto *counter = dyn_cast<PHINode>(sum.getOperand(0));
    const Value *amount = sum.getOperand(1);
    const auto *constant = dyn_cast<ConstantInt>(amount);
    return counter && is_contained(counter->operands(), &sum) && loop_.isLoopInvariant(amount) &&
           (!constant || constant->getValue().abs().uge(least_long_step));
  }

  const Loop &loop_;
  const Shapes &shapes_;
  SmallPtrSet<const Value *, 16> seen_;
  bool starts_apart_ = false;
};

} // namespace

bool walks_own_row(const Instruction &access, const Shapes &shapes) {
  const Loop *loop = shapes.flow().loops().getLoopFor(access.getParent());
  const Value *address = getLoadStorePointerOperand(&access);
  // If most work-items skip the loop, few rows are walked at once.
  if (!loop || loop->isLoopInvariant(address) ||
      !shapes.flow().entered_node(loop->getOutermostLoop()->getHeader()).has_all_lanes) {
    return false;
  }
  RowWalk walk(*loop, shapes);
  return walk.creeps(address) && walk.starts_apart();
}

} // namespace cpudev::compiler
