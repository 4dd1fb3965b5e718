#include "builtins/widen_function.hpp"

#include "analysis/rare_blocks.hpp"
#include "builtins/external.hpp"
#include "ir/facts.hpp"
#include "ir/structured_control.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

using BlockOrder = ReversePostOrderTraversal<const Function *>;

bool has_external_form(const CallInst &call, unsigned count, const TargetMachine &machine) {
  return isPowerOf2_32(count) && vector_form(*call.getCalledFunction(), count, machine);
}

/// In a rare block, a call may also run for each element in turn.
bool has_vector_equivalent(const Instruction &instruction, unsigned count, bool is_rare,
                           const TargetMachine &machine) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    return isa<Argument>(store->getPointerOperand());
  }
  if (instruction.getType()->isVectorTy() || instruction.getType()->isPointerTy()) {
    return false;
  }
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
    return isTriviallyVectorizable(intrinsic->getIntrinsicID());
  }
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    const Function &callee = *call->getCalledFunction();
    return has_external_form(*call, count, machine) ||
           (is_rare && fact::outlined.of(callee) && callee.doesNotAccessMemory() &&
            !callee.hasLocalLinkage());
  }
  if (instruction.isIntDivRem()) {
    return instruction.getParent()->isEntryBlock();
  }
  return isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst, CastInst, FreezeInst, PHINode,
             BranchInst, ReturnInst>(instruction);
}

class FunctionWidener {
public:
  FunctionWidener(Definition &body, unsigned count) : body_(body), count_(count) {}

  Value *widen(const Function &scalar, ArrayRef<Value *> arguments) {
    for (const auto [parameter, argument] : zip(scalar.args(), arguments)) {
      widened_[&parameter] = argument;
    }
    for (const BasicBlock *block : BlockOrder(&scalar)) {
      widen_block(*block);
    }
    if (second_result_) {
      Value *second = read(body_, second_result_);
      body_.CreateAlignedStore(second, arguments.back(),
                               Align(second->getType()->getScalarSizeInBits() / 8));
    }
    return read(body_, result_);
  }

private:
  struct Edge {
    Value *mask;
    bool is_rare;
  };

  void widen_block(const BasicBlock &block) {
    const SmallVector<Edge, 2> entries = entries_.lookup(&block);
    Value *mask = ConstantInt::getBool(vector_of(body_.getInt1Ty()), entries.empty());
    bool is_rare = !entries.empty();
    for (const Edge &edge : entries) {
      mask = body_.CreateOr(edge.mask, mask);
      is_rare &= edge.is_rare;
    }
    if (is_rare) {
      run_if_any(block, mask);
    } else {
      run(block, mask);
    }
    if (const auto *branch = dyn_cast<BranchInst>(block.getTerminator())) {
      add_edges(*branch, mask, is_rare);
    }
  }

  void add_edges(const BranchInst &branch, Value *mask, bool is_rare) {
    Value *condition =
        branch.isConditional() ? body_.CreateFreeze(widened_of(branch.getCondition())) : nullptr;
    for (const unsigned index : seq(branch.getNumSuccessors())) {
      Value *taken =
          condition ? body_.CreateAnd(index == 0 ? condition : body_.CreateNot(condition), mask)
                    : mask;
      entries_[branch.getSuccessor(index)].push_back(
          {taken, is_rare || is_rarely_taken(branch, index)});
    }
  }

  void run(const BasicBlock &block, Value *mask) {
    for (const Instruction &instruction : block) {
      if (isa<StoreInst, ReturnInst>(instruction)) {
        assign(isa<StoreInst>(instruction) ? second_result_ : result_, instruction.getOperand(0),
               mask);
      } else if (!isa<BranchInst>(instruction)) {
        Value *widened = isa<PHINode>(instruction) ? read(body_, phis_[&instruction])
                                                   : widen_computation(instruction, mask);
        widened_[&instruction] = widened;
      }
    }
    // Elements that go the other way overwrite these values later, if they come there at all.
    for (const BasicBlock *next : successors(&block)) {
      for (const PHINode &phi : next->phis()) {
        assign(phis_[&phi], phi.getIncomingValueForBlock(&block), mask);
      }
    }
  }

  void run_if_any(const BasicBlock &block, Value *mask) {
    BasicBlock *before = body_.GetInsertBlock();
    BasicBlock *rare = add_block(body_);
    BasicBlock *after = add_block(body_);
    branch_on(body_, body_.CreateNot(any_of_mask(body_, mask)), after, rare, Odds::Likely);
    body_.SetInsertPoint(rare);
    run(block, mask);
    BasicBlock *rare_end = body_.GetInsertBlock();
    body_.CreateBr(after);
    body_.SetInsertPoint(after);
    for (const Instruction &instruction : block) {
      if (Value *widened = widened_.lookup(&instruction)) {
        PHINode *phi = body_.CreatePHI(widened->getType(), 2);
        phi->addIncoming(PoisonValue::get(widened->getType()), before);
        phi->addIncoming(widened, rare_end);
        widened_[&instruction] = phi;
      }
    }
  }

  Value *widen_computation(const Instruction &instruction, Value *mask) {
    Type *type = vector_of(instruction.getType());
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (!call) {
      Instruction *copy = instruction.clone();
      for (Use &operand : copy->operands()) {
        operand = widened_of(operand);
      }
      copy->mutateType(type);
      return body_.Insert(copy);
    }
    SmallVector<Value *, 3> operands;
    for (const Use &operand : call->args()) {
      const bool stays =
          isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), operand.getOperandNo());
      operands.push_back(stays ? operand.get() : widened_of(operand));
    }
    if (isa<IntrinsicInst>(call)) {
      return body_.CreateIntrinsic(type, call->getIntrinsicID(), operands);
    }
    const TargetMachine &machine = body_.library.machine();
    return has_external_form(*call, count_, machine)
               ? call_vector_forms(body_, *call->getCalledFunction(), operands, machine)
               : call_for_mask(*call->getCalledFunction(), operands, mask);
  }

  Value *call_for_mask(const Function &callee, ArrayRef<Value *> operands, Value *mask) {
    Value *results = PoisonValue::get(vector_of(callee.getReturnType()));
    for (const unsigned index : seq(count_)) {
      const auto element = [&](Value *vector) { return body_.CreateExtractElement(vector, index); };
      const auto with_result = [&] {
        Value *result = body_.CreateCall(body_.library.declare(callee),
                                         to_vector(map_range(operands, element)));
        return body_.CreateInsertElement(results, result, index);
      };
      results =
          build_choice(body_, element(mask), Odds::Even, with_result, [&] { return results; });
    }
    return results;
  }

  Type *vector_of(Type *element) const { return FixedVectorType::get(element, count_); }

  Value *widened_of(Value *value) {
    Value *copy = isa<Constant>(value) ? value : widened_.lookup(value);
    return copy->getType()->isVectorTy() ? copy : body_.CreateVectorSplat(count_, copy);
  }

  /// The first assignment makes the variable, and need not keep any element.
  void assign(AllocaInst *&variable, Value *scalar, Value *mask) {
    Value *value = widened_of(scalar);
    if (variable) {
      value = body_.CreateSelect(mask, value, read(body_, variable));
    } else {
      variable = add_variable(body_, value->getType());
    }
    body_.CreateAlignedStore(value, variable, variable->getAlign());
  }

  Definition &body_;
  unsigned count_;
  DenseMap<const Value *, Value *> widened_;
  DenseMap<const Value *, AllocaInst *> phis_;
  DenseMap<const BasicBlock *, SmallVector<Edge, 2>> entries_;
  AllocaInst *result_ = nullptr;
  /// What the function stores through its pointer, which is its last parameter.
  AllocaInst *second_result_ = nullptr;
};

} // namespace

bool can_widen(const Function &scalar, unsigned count, const TargetMachine &machine) {
  // It changes nothing.
  const DominatorTree dominators(const_cast<Function &>(scalar));
  SmallPtrSet<const BasicBlock *, 8> earlier;
  return all_of(BlockOrder(&scalar), [&](const BasicBlock *block) {
    earlier.insert(block);
    return none_of(successors(block),
                   [&](const BasicBlock *next) { return earlier.contains(next); }) &&
           all_of(*block, [&](const Instruction &instruction) {
             return has_vector_equivalent(instruction, count, is_rare(*block, dominators), machine);
           });
  });
}

Value *widen_function(Definition &body, const Function &scalar, ArrayRef<Value *> arguments,
                      unsigned count) {
  return FunctionWidener(body, count).widen(scalar, arguments);
}

} // namespace cpudev::compiler
