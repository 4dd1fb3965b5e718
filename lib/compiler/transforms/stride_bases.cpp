#include "transforms/stride_bases.hpp"

#include "ir/cloning.hpp"

namespace cpudev::compiler {
using namespace llvm;

Value *emit_without_flags(IRBuilderBase &builder, const Instruction &instruction,
                          ArrayRef<Value *> operands) {
  Instruction *copy =
      copy_with_operands(instruction, [&](Use &use) { return operands[use.getOperandNo()]; });
  copy->dropPoisonGeneratingAnnotations();
  copy->dropUBImplyingAttrsAndMetadata();
  return builder.Insert(copy);
}

Value *emit_base(IRBuilderBase &builder, const Instruction &instruction,
                 const Derivation &derivation, ArrayRef<Value *> bases) {
  if (isa<ZExtInst>(instruction) && derivation.is_signed) {
    return builder.CreateSExt(bases[0], instruction.getType());
  }
  const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
  if (disjoint && disjoint->isDisjoint()) {
    return builder.CreateAdd(bases[0], bases[1]);
  }
  if (derivation.check == Check::Selected || derivation.check == Check::Unclamped) {
    return bases[derivation.operand];
  }
  return emit_without_flags(builder, instruction, bases);
}

} // namespace cpudev::compiler
