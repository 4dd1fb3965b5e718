#include "cost/own_vectors.hpp"

#include "ir/facts.hpp"
#include "ir/subroutine.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <cmath>
#include <map>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr double most_of_the_work = 0.75;
constexpr double vector_pipes = 4;
/// Of floating-point arithmetic and of integer products.
constexpr double slow_latency = 4;
/// The CPU itself overlaps the chains of several work-items if they are as short as this.
constexpr double overlapped_cycles = 64;

double words_in(const Type *type) {
  return std::ceil(static_cast<double>(type->getPrimitiveSizeInBits()) / 32);
}

/// The words that the instruction computes. Zero if it only moves data, or makes a condition.
double computed_words(const Instruction &instruction) {
  const Type *type = instruction.getType();
  if (!isa<BinaryOperator, UnaryOperator, SelectInst, CallInst, ShuffleVectorInst>(instruction) ||
      type->isIntOrIntVectorTy(1)) {
    return 0;
  }
  return words_in(type);
}

/// How much work is done on vectors of each size.
class WorkBySize {
public:
  void add(const Instruction &instruction, double weight) {
    const bool is_copied = isa<LoadInst>(instruction) && instruction.getType()->isVectorTy() &&
                           any_of(instruction.users(), IsaPred<StoreInst>);
    const double words = is_copied ? words_in(instruction.getType()) : computed_words(instruction);
    add(instruction.getType()->isVectorTy() ? words : 1, weight * words);
  }

  void add(double words, double work) {
    work_[words] += work;
    all_work_ += work;
  }

  double usual_words() const {
    double work = 0;
    for (const auto &[words, own_work] : reverse(work_)) {
      work += own_work;
      if (work > most_of_the_work * all_work_) {
        return words;
      }
    }
    return 1;
  }

private:
  std::map<double, double> work_;
  double all_work_ = 0;
};

/// With the subroutines that it calls, each counted once.
double usual_words_in(Function &subroutine) {
  SmallVector<Function *> functions = subroutines_below(&subroutine);
  functions.push_back(&subroutine);
  WorkBySize work;
  for (const Function *function : functions) {
    for (const Instruction &instruction : instructions(function)) {
      work.add(instruction, 1);
    }
  }
  return work.usual_words();
}

} // namespace

double usual_vector_words(const Shapes &shapes) {
  WorkBySize work;
  MapVector<Function *, double> calls;
  for (const BasicBlock *block : shapes.flow().blocks()) {
    const double weight = block_weight(shapes.flow(), *block);
    for (const Instruction &instruction : *block) {
      if (shapes.of(&instruction).is_strided()) {
        continue;
      }
      work.add(instruction, weight);
      if (Function *callee = vectorizable_callee(instruction)) {
        calls[callee] += weight;
      }
    }
  }
  for (const auto &[callee, weight] : calls) {
    const double words = usual_words_in(*callee);
    work.add(words, weight * words * static_cast<double>(fact::work.of(*callee)));
  }
  return work.usual_words();
}

double items_to_hide_latency(ArrayRef<const BasicBlock *> blocks, bool is_loop,
                             const Shapes &shapes, const VectorUnit &unit) {
  DenseMap<const Value *, double> ready_at;
  double longest = 0;
  double words = 0;
  for (const BasicBlock *block : blocks) {
    for (const Instruction &instruction : *block) {
      // The chains within a subroutine are not known, nor the registers that they take.
      if (vectorizable_callee(instruction)) {
        return 1;
      }
      double cycles = 0;
      for (const Value *operand : instruction.operand_values()) {
        cycles = std::max(cycles, ready_at.lookup(operand));
      }
      const Type *type = instruction.getType();
      if (type->isVectorTy() && computed_words(instruction) > 0 &&
          !shapes.of(&instruction).is_uniform()) {
        const bool is_slow =
            type->isFPOrFPVectorTy() || instruction.getOpcode() == Instruction::Mul;
        cycles += is_slow ? slow_latency : 1;
        words += computed_words(instruction);
      }
      ready_at[&instruction] = cycles;
      longest = std::max(longest, cycles);
    }
  }
  return is_loop || longest > overlapped_cycles
             ? longest * vector_pipes * unit.native_lanes() / std::max(words, 1.0)
             : 1;
}

} // namespace cpudev::compiler
