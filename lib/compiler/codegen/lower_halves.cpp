#include "codegen/lower_halves.hpp"

#include "codegen/half_builder.hpp"

#include <llvm/CodeGen/AtomicExpandUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstVisitor.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool involves_halves(const Instruction &instruction) {
  return holds_halves(&instruction) || any_of(instruction.operand_values(), holds_halves);
}

/// Each visit gives the instruction's result, with bits in place of halves, or null to leave it.
class HalfLowering : public InstVisitor<HalfLowering, Value *> {
public:
  HalfLowering(LLVMContext &context, bool can_convert) : builder_(context, can_convert) {}

  void lower(Instruction &instruction) {
    builder_.SetInsertPoint(&instruction);
    if (Value *result = visit(instruction)) {
      if (!instruction.use_empty()) {
        instruction.replaceAllUsesWith(builder_.CreateBitCast(result, instruction.getType()));
      }
      instruction.eraseFromParent();
    }
  }

  Value *visitInstruction(Instruction &instruction) {
    if (!isa<LoadInst, StoreInst, AtomicRMWInst, SelectInst, FreezeInst, ShuffleVectorInst,
             InsertElementInst, ExtractElementInst>(instruction)) {
      return nullptr;
    }
    Instruction *copy = instruction.clone();
    for (Use &operand : copy->operands()) {
      operand = builder_.bits_of(operand);
    }
    copy->mutateType(replace_halves(copy->getType(), builder_.getInt16Ty()));
    return builder_.Insert(copy);
  }

  Value *visitPHINode(PHINode &phi) {
    PHINode *copy = builder_.CreatePHI(replace_halves(phi.getType(), builder_.getInt16Ty()),
                                       phi.getNumIncomingValues());
    for (const auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
      builder_.SetInsertPoint(from->getTerminator());
      // All edges from one block must bring the same value.
      const int earlier = copy->getBasicBlockIndex(from);
      copy->addIncoming(earlier >= 0 ? copy->getIncomingValue(earlier) : builder_.bits_of(value),
                        from);
    }
    builder_.SetInsertPoint(phi.getParent()->getFirstInsertionPt());
    return copy;
  }

  Value *visitUnaryOperator(UnaryOperator &negation) {
    return builder_.CreateXor(builder_.bits_of(negation.getOperand(0)), half_sign_bit);
  }

  Value *visitBinaryOperator(BinaryOperator &operation) {
    Value *left = extended(operation, 0);
    return builder_.round(
        builder_.CreateBinOp(operation.getOpcode(), left, extended(operation, 1)));
  }

  Value *visitFCmpInst(FCmpInst &compare) {
    Value *left = extended(compare, 0);
    return builder_.CreateFCmp(compare.getPredicate(), left, extended(compare, 1));
  }

  static Value *visitBitCastInst(BitCastInst &) { return nullptr; }

  Value *visitFPTruncInst(FPTruncInst &cast) { return builder_.round(cast.getOperand(0)); }

  Value *visitCastInst(CastInst &cast) {
    Value *result = builder_.CreateCast(cast.getOpcode(), extended(cast, 0),
                                        replace_halves(cast.getType(), builder_.getFloatTy()));
    return holds_halves(&cast) ? builder_.round(result) : result;
  }

  Value *visitIntrinsicInst(IntrinsicInst &call) {
    const auto bits = [&](unsigned index) { return builder_.bits_of(call.getArgOperand(index)); };
    const auto magnitude = [&] { return builder_.CreateAnd(bits(0), half_sign_bit - 1); };
    switch (call.getIntrinsicID()) {
    case Intrinsic::fabs:
      return magnitude();
    case Intrinsic::copysign: {
      Value *sign = builder_.CreateAnd(bits(1), half_sign_bit);
      return builder_.CreateOr(magnitude(), sign);
    }
    case Intrinsic::is_fpclass:
      return builder_.CreateIntrinsic(call.getType(), Intrinsic::is_fpclass,
                                      {builder_.float_of_same_class(bits(0)), bits(1)});
    case Intrinsic::fma:
      return builder_.fused_multiply_add(call.getArgOperand(0), call.getArgOperand(1),
                                         call.getArgOperand(2));
    default:
      return call.getType()->isStructTy() ? nullptr : call_on_other_type(call);
    }
  }

private:
  Value *extended(Instruction &instruction, unsigned operand) {
    return builder_.extend(instruction.getOperand(operand));
  }

  Value *call_on_other_type(IntrinsicInst &call) {
    const bool computes = call.doesNotAccessMemory();
    const auto arguments = to_vector(map_range(call.args(), [&](Value *argument) {
      return computes ? builder_.extend(argument) : builder_.bits_of(argument);
    }));
    Type *element = computes ? builder_.getFloatTy() : builder_.getInt16Ty();
    Value *result = builder_.CreateIntrinsic(replace_halves(call.getType(), element),
                                             call.getIntrinsicID(), arguments);
    return computes && holds_halves(&call) ? builder_.round(result) : result;
  }

  HalfBuilder builder_;
};

void exchange_half_bits(IRBuilderBase &builder, Value *address, Value *expected, Value *wanted,
                        Align alignment, AtomicOrdering ordering, SyncScope::ID scope,
                        Value *&swapped, Value *&seen) {
  Value *expected_bits = builder.CreateBitCast(expected, builder.getInt16Ty());
  Value *outcome = builder.CreateAtomicCmpXchg(
      address, expected_bits, builder.CreateBitCast(wanted, builder.getInt16Ty()), alignment,
      ordering, AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope);
  swapped = builder.CreateExtractValue(outcome, 1);
  seen = builder.CreateBitCast(builder.CreateExtractValue(outcome, 0), expected->getType());
}

SmallVector<Instruction *> instructions_on_halves(Function &function) {
  return to_vector_of<Instruction *>(
      make_pointer_range(make_filter_range(instructions(function), involves_halves)));
}

/// Each lowered instruction has left a cast to half for its users, which cast that back.
void remove_casts_through_half(Function &function) {
  const SmallVector<Instruction *> remaining = instructions_on_halves(function);
  for (Instruction *outer : remaining) {
    while (isa<BitCastInst>(outer) && isa<BitCastInst>(outer->getOperand(0))) {
      outer->setOperand(0, cast<BitCastInst>(outer->getOperand(0))->getOperand(0));
    }
  }
  for (Instruction *cast : make_filter_range(remaining, IsaPred<BitCastInst>)) {
    if (cast->getType() == cast->getOperand(0)->getType()) {
      cast->replaceAllUsesWith(cast->getOperand(0));
    }
    if (cast->use_empty()) {
      cast->eraseFromParent();
    }
  }
}

} // namespace

void lower_halves(Function &function, Compilation &compilation) {
  const Machine &machine = compilation.machine;
  if (machine.has("avx512_fp16") || machine.has("asimdhp") ||
      none_of(instructions(function), involves_halves)) {
    return;
  }
  for (Instruction *instruction : instructions_on_halves(function)) {
    auto *update = dyn_cast<AtomicRMWInst>(instruction);
    if (update && update->isFloatingPointOperation()) {
      expandAtomicRMWToCmpXchg(update, exchange_half_bits);
    }
  }
  HalfLowering lowering(function.getContext(), machine.has("f16c") || machine.has("asimd"));
  for (Instruction *instruction : instructions_on_halves(function)) {
    lowering.lower(*instruction);
  }
  remove_casts_through_half(function);
}

} // namespace cpudev::compiler
