// Bounds of a kernel's integers that hold for every work-item of a launch. They are values of the
// kernel, computed in its entry block from the arguments and the launch's sizes.
//
// How it works. It is interval arithmetic on signed values. The comparisons that lead to a block
// narrow the values there, and a loop's counter is bounded on one side by its start.
//
// Why it is correct. Bounds are doubles, which are exact below 2^52. A result that may lie beyond
// that, or may have wrapped, gets the whole range of its type. A counter is taken to be monotonic
// only if its overflow is undefined or is ruled out. An operand dominates its user, so a comparison
// that dominates a block tells of the same operand that values there were computed from.
//
// Cost. A fixed budget of values is looked at, and the rest are unbounded.
#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

namespace cpudev::compiler {

class Intervals {
public:
  /// A bound is null if there is none but the type's.
  struct Interval {
    llvm::Value *low = nullptr;
    llvm::Value *high = nullptr;

    bool is_bounded() const { return low != nullptr && high != nullptr; }
  };

  /// The entry block must hold nothing that differs between work-items.
  explicit Intervals(llvm::Function &kernel);

  /// Whether the entry block can use it.
  bool is_invariant(const llvm::Value *value) const;

  /// Of the sum of `terms`, which are of 64 bits, wherever `block` runs.
  Interval of_sum(llvm::ArrayRef<llvm::Value *> terms, llvm::BasicBlock *block);

  /// A bound as an integer. It is 2^63 if the bound is not exact.
  llvm::Value *to_integer(llvm::Value *bound);

private:
  struct Fact {
    llvm::CmpInst::Predicate predicate;
    llvm::Value *left;
    llvm::Value *right;
  };

  /// The nearest dominator that only one side of a branch leads to, or null.
  using Context = llvm::BasicBlock *;

  Context context_of(llvm::BasicBlock *block) const;
  /// Those about `value`, with it on the left.
  llvm::SmallVector<Fact> facts_of(llvm::Value *value, Context context) const;

  Interval of(llvm::Value *value, Context context);
  Interval narrow(Interval interval, llvm::Value *value, Context context);
  Interval derive(llvm::Instruction &instruction, Context context);
  Interval of_query(llvm::CallInst &call);
  Interval of_binary(llvm::BinaryOperator &operation, Context context);
  Interval of_phi(llvm::PHINode &phi);
  Interval of_counter(llvm::PHINode &phi, llvm::BinaryOperator &next, Interval start);

  llvm::Value *number(double value);
  llvm::Value *least(llvm::Value *one, llvm::Value *other);
  llvm::Value *greatest(llvm::Value *one, llvm::Value *other);
  llvm::Value *is_natural(Interval interval);
  Interval exactly(llvm::Value *integer);
  Interval join(Interval one, Interval other);
  /// `interval` if `condition` holds, and otherwise all that `type` can be.
  Interval provided(llvm::Value *condition, Interval interval, llvm::Type *type);
  Interval unless_wrapped(Interval interval, llvm::Type *type);

  llvm::DominatorTree dominators_;
  llvm::IRBuilder<> builder_;
  std::map<std::pair<llvm::Value *, Context>, Interval> known_;
  unsigned depth_ = 0;
};

} // namespace cpudev::compiler
